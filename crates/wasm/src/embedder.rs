//! The local models, which run in workers of their own.

use std::rc::Rc;

use async_trait::async_trait;
use js_sys::{Float32Array, Promise};
use retrace_engine::embedding::{Embedder, LOCAL_MODEL};
use retrace_protocol::{Error, ErrorCode, Result};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    type EncoderPool;

    #[wasm_bindgen(method, js_name = embedQuery)]
    fn embed_query(this: &EncoderPool, text: &str) -> Promise;
    #[wasm_bindgen(method, js_name = embedPassages)]
    fn embed_passages(this: &EncoderPool, texts: Vec<String>) -> Promise;
    #[wasm_bindgen(method)]
    fn rerank(this: &EncoderPool, query: &str, passage: &str) -> Promise;
}

struct Local(EncoderPool);

pub fn local(pool: JsValue) -> Rc<dyn Embedder> {
    Rc::new(Local(pool.unchecked_into()))
}

async fn settled(promise: Promise) -> Result<JsValue> {
    JsFuture::from(promise).await.map_err(|thrown| {
        Error::new(ErrorCode::Model, thrown.unchecked_into::<js_sys::Error>().message())
    })
}

async fn floats(promise: Promise) -> Result<Vec<f32>> {
    Ok(settled(promise).await?.unchecked_into::<Float32Array>().to_vec())
}

#[async_trait(?Send)]
impl Embedder for Local {
    fn model(&self) -> &str {
        LOCAL_MODEL
    }

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        floats(self.0.embed_query(text)).await
    }

    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>> {
        floats(self.0.embed_passages(texts.to_vec())).await
    }

    async fn rerank(&self, query: &str, passage: &str) -> Result<f32> {
        Ok(settled(self.0.rerank(query, passage)).await?.unchecked_into_f64() as f32)
    }
}
