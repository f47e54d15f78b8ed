//! The providers' network, over `fetch`, and the browser's own model.

use std::time::Duration;

use async_trait::async_trait;
use futures::{StreamExt, stream};
use js_sys::{Reflect, Uint8Array};
use retrace_providers::{BUILT_IN, Http, Request, Response, Unreachable};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, AbortSignal, ReadableStreamDefaultReader, RequestCredentials, RequestRedirect,
};

use crate::host::JsHost;

pub struct FetchHttp(pub JsHost);

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[async_trait(?Send)]
impl Http for FetchHttp {
    async fn send(&self, request: Request) -> Result<Response, Unreachable> {
        let guard = AbortOnDrop(AbortController::new().map_err(|_| Unreachable)?);
        let signal = guard.0.signal();
        let response = if request.url.starts_with(BUILT_IN) {
            let reply = self.0.ask_built_in(&request.body.ok_or(Unreachable)?, &signal);
            let reply = JsFuture::from(reply).await.map_err(|_| Unreachable)?;
            reply.unchecked_into::<web_sys::Response>().into()
        } else {
            fetch(request, &signal).await?
        };
        let reader = response.body().map(|body| body.get_reader().unchecked_into());
        let body = stream::unfold((reader, guard), |(reader, guard)| async {
            let chunk = next_chunk(reader.as_ref()?).await.map_err(|_| Unreachable);
            Some((chunk.transpose()?, (reader, guard)))
        });
        let headers = response.headers().entries().collect();
        Ok(Response { status: response.status(), headers, body: body.boxed_local() })
    }

    async fn sleep(&self, duration: Duration) {
        gloo_timers::future::sleep(duration).await;
    }

    fn random(&self) -> f64 {
        js_sys::Math::random()
    }
}

async fn fetch(
    request: Request,
    signal: &AbortSignal,
) -> Result<gloo_net::http::Response, Unreachable> {
    let mut builder = match request.body {
        Some(_) => gloo_net::http::Request::post(&request.url),
        None => gloo_net::http::Request::get(&request.url),
    }
    .credentials(RequestCredentials::Omit)
    .redirect(RequestRedirect::Error)
    .abort_signal(Some(signal));
    for (name, value) in &request.headers {
        builder = builder.header(name, value);
    }
    let built = builder.body(request.body).map_err(|_| Unreachable)?;
    built.send().await.map_err(|_| Unreachable)
}

async fn next_chunk(reader: &ReadableStreamDefaultReader) -> Result<Option<Vec<u8>>, JsValue> {
    let value = Reflect::get(&JsFuture::from(reader.read()).await?, &"value".into())?;
    Ok(value.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec))
}
