//! The local model, which runs in workers of its own.

use std::rc::Rc;

use retrace_engine::embedding::Embedder;
use wasm_bindgen::JsValue;

struct Local;
impl Embedder for Local {}

pub fn local(_pool: JsValue) -> Rc<dyn Embedder> {
    Rc::new(Local)
}
