//! Errors on their way from the browser, and back to it.

use retrace_core::files::FileError;
use retrace_protocol::Error;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::DomException;

pub fn to_js(error: Error) -> JsValue {
    serde_wasm_bindgen::to_value(&error).unwrap_or_else(JsValue::from)
}

pub fn storage_error(thrown: JsValue) -> FileError {
    match thrown.dyn_ref::<DomException>() {
        Some(exception) if exception.name() == "QuotaExceededError" => FileError::Full,
        Some(exception) => FileError::Io(format!("{}: {}", exception.name(), exception.message())),
        None => FileError::Io(format!("{thrown:?}")),
    }
}
