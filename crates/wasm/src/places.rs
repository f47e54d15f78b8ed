//! The places that sync can use: a WebDAV server over `fetch`, and the folder that was picked.

use std::rc::Rc;

use async_trait::async_trait;
use gloo_net::http::RequestBuilder;
use js_sys::{Promise, Uint8Array};
use retrace_engine::platform::{Place, Places};
use retrace_engine::sync::{DavPlace, DavRequest, Network};
use retrace_protocol::sync::SyncPlace;
use retrace_protocol::{Error, ErrorCode, Result};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, RequestCache, RequestCredentials, RequestRedirect};

#[wasm_bindgen(typescript_custom_section)]
const SYNC_FOLDER: &str = "
/** Each rejects with `{code, message}`. */
export interface SyncFolder {
  list(): Promise<[name: string, size: number][]>;
  get(name: string): Promise<Uint8Array | undefined>;
  put(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<void>;
  remove(name: string): Promise<void>;
}

export interface SyncFolders {
  open(id: string): SyncFolder;
}";

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type JsFolders;

    #[wasm_bindgen(method)]
    fn open(this: &JsFolders, id: &str) -> JsFolder;

    type JsFolder;

    #[wasm_bindgen(method)]
    fn list(this: &JsFolder) -> Promise;
    #[wasm_bindgen(method)]
    fn get(this: &JsFolder, name: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn put(this: &JsFolder, name: &str, bytes: Uint8Array) -> Promise;
    #[wasm_bindgen(method)]
    fn remove(this: &JsFolder, name: &str) -> Promise;
}

pub struct BrowserPlaces(pub JsFolders);

impl Places for BrowserPlaces {
    fn open(&self, place: &SyncPlace) -> Result<Rc<dyn Place>> {
        Ok(match place {
            SyncPlace::Webdav(account) => Rc::new(DavPlace::new(Fetch, account)?),
            SyncPlace::Folder(id) => Rc::new(Folder(self.0.open(id))),
        })
    }
}

struct Fetch;

#[async_trait(?Send)]
impl Network for Fetch {
    async fn send(&self, request: DavRequest<'_>) -> Option<(u16, Vec<u8>)> {
        let mut builder = RequestBuilder::new(&request.url)
            .method(request.method.parse().ok()?)
            .credentials(RequestCredentials::Omit)
            .redirect(RequestRedirect::Error)
            .cache(RequestCache::NoStore)
            .abort_signal(Some(&AbortSignal::timeout_with_u32(request.seconds * 1_000)));
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        let built = builder.body(request.body.map(Uint8Array::from)).ok()?;
        let response = built.send().await.ok()?;
        Some((response.status(), response.binary().await.ok()?))
    }
}

struct Folder(JsFolder);

fn unexpected(cause: serde_wasm_bindgen::Error) -> Error {
    Error::new(ErrorCode::Sync, format!("The folder could not be used: {cause}"))
}

async fn outcome(promise: Promise) -> Result<JsValue> {
    let coded = |thrown| serde_wasm_bindgen::from_value(thrown).unwrap_or_else(unexpected);
    JsFuture::from(promise).await.map_err(coded)
}

#[async_trait(?Send)]
impl Place for Folder {
    async fn list(&self) -> Result<Vec<(String, Option<u64>)>> {
        serde_wasm_bindgen::from_value(outcome(self.0.list()).await?).map_err(unexpected)
    }

    async fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(outcome(self.0.get(name)).await?.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec))
    }

    async fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        outcome(self.0.put(name, bytes.into())).await.map(drop)
    }

    async fn delete(&self, name: &str) -> Result<()> {
        outcome(self.0.remove(name)).await.map(drop)
    }
}
