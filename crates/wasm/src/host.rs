//! The clock, and the worker script's side of the engine.

use std::cell::RefCell;

use async_trait::async_trait;
use js_sys::{Date, JSON, Promise};
use retrace_engine::platform::{Clock, Host};
use retrace_protocol::{Event, Time};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(typescript_custom_section)]
const ENGINE_HOST: &str = "
export interface EngineHost {
  announce(event: unknown): void;
  yieldNow(): Promise<void>;
  /** Answers a Chat Completions request with the browser's own model. */
  askBuiltIn(body: string, signal: AbortSignal): Promise<Response>;
  languages(): readonly string[];
  /** The runtime has ended, and the worker must too. */
  ended(): void;
  /** The module is about to abort and cannot be used again. */
  crashed(reason: string): void;
}";

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type JsHost;

    #[wasm_bindgen(method)]
    fn announce(this: &JsHost, event: JsValue);
    #[wasm_bindgen(method, js_name = yieldNow)]
    fn yield_now(this: &JsHost) -> Promise;
    #[wasm_bindgen(method, js_name = askBuiltIn)]
    pub fn ask_built_in(this: &JsHost, body: &str, signal: &web_sys::AbortSignal) -> Promise;
    #[wasm_bindgen(method)]
    fn languages(this: &JsHost) -> Vec<String>;
    #[wasm_bindgen(method)]
    pub fn ended(this: &JsHost);
    #[wasm_bindgen(method)]
    fn crashed(this: &JsHost, reason: &str);

    #[wasm_bindgen(js_namespace = crypto, js_name = randomUUID)]
    fn random_uuid() -> String;
}

thread_local! {
    static PANIC_LISTENER: RefCell<Option<JsHost>> = const { RefCell::new(None) };
}

pub fn report_panics_to(host: &JsHost) {
    PANIC_LISTENER.set(Some(host.clone()));
    std::panic::set_hook(Box::new(|panic| {
        // Only the place: a panic's message can quote the user's text.
        let path = panic.location().map(ToString::to_string).unwrap_or_default();
        let place = path.rsplit("/src/").next().unwrap_or_default();
        PANIC_LISTENER.with_borrow(|host| host.iter().for_each(|host| host.crashed(place)));
    }));
}

pub struct WorkerHost(pub JsHost);

impl Host for WorkerHost {
    fn utc_offset(&self, at: Time) -> i64 {
        (Date::new(&(at as f64).into()).get_timezone_offset() * -60_000.0) as i64
    }

    fn languages(&self) -> Vec<String> {
        self.0.languages()
    }

    fn random_id(&self) -> String {
        random_uuid()
    }

    fn announce(&self, event: Event) {
        self.0.announce(JSON::parse(&serde_json::json!(event).to_string()).unwrap_or_default());
    }
}

#[async_trait(?Send)]
impl Clock for WorkerHost {
    fn now(&self) -> Time {
        Date::now() as Time
    }

    async fn sleep(&self, milliseconds: Time) {
        gloo_timers::future::TimeoutFuture::new(milliseconds as u32).await;
    }

    async fn yield_now(&self) {
        let _never_rejects = JsFuture::from(self.0.yield_now()).await;
    }
}
