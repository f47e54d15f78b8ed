//! The engine as a WebAssembly module, with its IndexedDB, OPFS and network adapters.

mod detached;
mod errors;
mod host;
mod http;
mod indexed_db;
mod opfs;
mod places;
mod transfer;
mod workers;

use std::rc::Rc;

use async_trait::async_trait;
use futures::FutureExt;
use js_sys::{Array, JSON, Uint8Array};
use retrace_engine::platform::Platform;
use retrace_engine::runtime::{Encoders, Runtime, Service, WorkerId};
use retrace_engine::transfer::ImportFile;
use retrace_engine::{Lane, Reply, RescuableEngine};
use retrace_protocol::{Error, Request, Result, Time};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::detached::DetachedReads;
use crate::errors::to_js;
use crate::host::{JsHost, WorkerHost};
use crate::places::{BrowserPlaces, JsFolders};
use crate::workers::JsWorkers;

struct Opened {
    engine: RescuableEngine,
    files: Rc<opfs::Opfs>,
}

#[async_trait(?Send)]
impl Service for Opened {
    async fn handle(&self, request: Request, files: Vec<Rc<dyn ImportFile>>) -> Result<Reply> {
        self.engine.handle(request, files).await
    }

    async fn step(&self, lane: Lane) -> bool {
        self.files.open_spares().await;
        self.engine.step(lane).await
    }
}

async fn open(
    host: Rc<WorkerHost>,
    encoders: Rc<Encoders>,
    folders: JsFolders,
) -> Result<Rc<dyn Service>> {
    let (store, files) =
        futures::future::join(indexed_db::IndexedDb::open(), opfs::Opfs::open()).await;
    let files = files?;
    let platform = Platform {
        store: Rc::new(DetachedReads(Rc::new(store))),
        files: files.clone(),
        http: Rc::new(http::FetchHttp(host.0.clone())),
        host,
        embedder: encoders,
        places: Rc::new(BrowserPlaces(folders)),
    };
    Ok(Rc::new(Opened { engine: RescuableEngine::open(platform).await, files }))
}

/// JSON crosses into WASM in one piece, which is several times faster than a value at a time. It
/// cannot carry half a surrogate pair, though, and a page's text may hold one.
fn read_message(message: JsValue) -> Result<serde_json::Value> {
    let json = JSON::stringify(&message).ok().and_then(|json| json.as_string());
    let read = json.and_then(|json| serde_json::from_str(&json).ok());
    read.or_else(|| serde_wasm_bindgen::from_value(message).ok())
        .ok_or_else(|| Error::bad_field("type", "a message holds only JSON values"))
}

#[wasm_bindgen]
pub struct Retrace {
    runtime: Runtime,
    encoders: Rc<Encoders>,
}

#[wasm_bindgen]
impl Retrace {
    /// The archive is opened for the first request.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "EngineHost")] host: JsHost,
        #[wasm_bindgen(unchecked_param_type = "EncoderWorkers")] workers: JsWorkers,
        #[wasm_bindgen(unchecked_param_type = "SyncFolders")] folders: JsFolders,
        cores: usize,
    ) -> Self {
        host::report_panics_to(&host);
        let shared = Rc::new(WorkerHost(host.clone()));
        let encoders = Rc::new(Encoders::new(shared.clone(), Box::new(workers), cores));
        let (clock, embedder) = (shared.clone(), encoders.clone());
        let open =
            Box::new(move || open(shared.clone(), embedder.clone(), folders.clone()).boxed_local());
        let (runtime, running) = Runtime::start(clock, encoders.clone(), open);
        spawn_local(running.map(move |_| host.ended()));
        Self { runtime, encoders }
    }

    /// Rejects with `{code, message}`.
    #[wasm_bindgen(unchecked_return_type = "[unknown, Uint8Array<ArrayBuffer> | undefined]")]
    pub async fn submit(
        &self,
        message: JsValue,
        files: Vec<web_sys::File>,
        sent_at: f64,
    ) -> Result<Array, JsValue> {
        let message = read_message(message).map_err(to_js)?;
        let request = Request::parse(message).map_err(to_js)?;
        let sources = files.into_iter().map(transfer::source).collect();
        let reply = self.runtime.submit(request, sources, sent_at as Time).await.map_err(to_js)?;
        let bytes = reply.bytes.map(|bytes| Uint8Array::from(bytes.as_slice()));
        Ok(Array::of2(&JSON::parse(&reply.json)?, &bytes.into()))
    }

    #[wasm_bindgen(js_name = setOnBattery)]
    pub fn set_on_battery(&self, on_battery: bool) {
        self.encoders.set_on_battery(on_battery);
    }

    #[wasm_bindgen(js_name = encoderLoading)]
    pub fn encoder_loading(&self, worker: WorkerId) {
        self.encoders.loading(worker);
    }

    #[wasm_bindgen(js_name = encoderFinished)]
    pub fn encoder_finished(&self, worker: WorkerId, values: Vec<f32>) {
        self.encoders.finished(worker, Ok(values));
    }

    #[wasm_bindgen(js_name = encoderFailed)]
    pub fn encoder_failed(&self, worker: WorkerId, reason: String) {
        self.encoders.finished(worker, Err(reason));
    }
}
