//! The workers that run the local models, which the worker script starts and ends.

use retrace_engine::runtime::{Model, Task, WorkerId, Workers};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const ENCODER_WORKERS: &str = r#"
export type Model = "embedder" | "multilingual" | "reranker";
export type Task = { text: string } | { query: string; passage: string };
export interface EncoderWorkers {
  start(worker: number, model: Model): void;
  post(worker: number, task: Task): void;
  end(worker: number): void;
}"#;

#[wasm_bindgen]
extern "C" {
    pub type JsWorkers;

    #[wasm_bindgen(method, catch, js_name = start)]
    fn try_start(this: &JsWorkers, worker: WorkerId, model: JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = post)]
    fn try_post(this: &JsWorkers, worker: WorkerId, task: JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = end)]
    fn terminate(this: &JsWorkers, worker: WorkerId);
}

impl Workers for JsWorkers {
    fn start(&self, worker: WorkerId, model: Model) {
        let model = serde_wasm_bindgen::to_value(&model).unwrap_or_default();
        let _watchdog_reports_it = self.try_start(worker, model);
    }

    fn post(&self, worker: WorkerId, task: &Task) {
        let task = serde_wasm_bindgen::to_value(task).unwrap_or_default();
        let _watchdog_reports_it = self.try_post(worker, task);
    }

    fn end(&self, worker: WorkerId) {
        self.terminate(worker);
    }
}
