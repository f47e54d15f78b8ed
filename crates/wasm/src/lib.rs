//! The engine as a WebAssembly module, with its IndexedDB, OPFS and network adapters.

mod embedder;
mod errors;
mod host;
mod http;
mod indexed_db;
mod opfs;
mod transfer;

use std::rc::Rc;

use js_sys::{Array, JSON, Uint8Array};
use retrace_engine::platform::Platform;
use retrace_engine::{Engine, Lane};
use retrace_protocol::{Error, Request};
use wasm_bindgen::prelude::*;

use crate::errors::to_js;
use crate::host::{JsHost, WorkerHost};

#[wasm_bindgen]
pub struct Retrace {
    engine: Engine,
    files: Rc<opfs::Opfs>,
}

#[wasm_bindgen]
impl Retrace {
    /// Rejects, like `handle`, with `{code, message}`.
    pub async fn open(
        #[wasm_bindgen(unchecked_param_type = "EngineHost")] host: JsHost,
        encoders: JsValue,
    ) -> Result<Retrace, JsValue> {
        host::report_panics_to(&host);
        let (store, files) =
            futures::future::join(indexed_db::IndexedDb::open(), opfs::Opfs::open()).await;
        let (store, files) = (store.map_err(to_js)?, files.map_err(to_js)?);
        let platform = Platform {
            store: Rc::new(store),
            files: files.clone(),
            host: Rc::new(WorkerHost(host)),
            embedder: embedder::local(encoders),
            http: Rc::new(http::FetchHttp),
        };
        Ok(Self { engine: Engine::open(platform).await.map_err(to_js)?, files })
    }

    #[wasm_bindgen(unchecked_return_type = "[unknown, Uint8Array<ArrayBuffer> | undefined]")]
    pub async fn handle(
        &self,
        message: JsValue,
        files: Vec<web_sys::File>,
    ) -> Result<Array, JsValue> {
        let message = serde_wasm_bindgen::from_value(message)
            .map_err(|_| to_js(Error::bad_field("type", "a message holds only JSON values")))?;
        let request = Request::parse(message).map_err(to_js)?;
        let sources = files.into_iter().map(transfer::source).collect();
        let reply = self.engine.handle(request, sources).await.map_err(to_js)?;
        let bytes = reply.bytes.map(|bytes| Uint8Array::from(bytes.as_slice()));
        Ok(Array::of2(&JSON::parse(&reply.json)?, &bytes.into()))
    }

    pub fn lanes() -> usize {
        Lane::ALL.len()
    }

    /// One step of background work. True when there is more to do right now.
    pub async fn step(&self, lane: usize) -> bool {
        self.files.open_spares().await;
        self.engine.step(Lane::ALL[lane]).await
    }
}
