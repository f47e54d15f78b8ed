//! Exports [`MiniSearch`] to `js/index.ts`. Options, queries and results cross as JSON.

use retrace_core::index::minisearch::MiniSearch;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawIndex {
    search: MiniSearch,
    loaded: String,
}

#[wasm_bindgen]
impl RawIndex {
    #[wasm_bindgen(constructor)]
    pub fn new(config: &str) -> Result<Self, JsError> {
        Ok(Self { search: MiniSearch::new(from_json(config)?)?, loaded: String::new() })
    }

    pub fn load(json: &[u8], config: &str) -> Result<Self, JsError> {
        let (search, loaded) = MiniSearch::load(str::from_utf8(json)?, from_json(config)?)?;
        Ok(Self { search, loaded: format!("[{},{}]", loaded.document_ids, loaded.stored_fields) })
    }

    /// The `documentIds` and `storedFields` that `load` met.
    #[wasm_bindgen(js_name = takeLoaded)]
    pub fn take_loaded(&mut self) -> String {
        std::mem::take(&mut self.loaded)
    }

    /// `texts` is the fields' UTF-8, end to end. A negative length is a field that is absent.
    pub fn add(&mut self, texts: &[u8], lengths: &[i32]) -> Result<u32, JsError> {
        let mut rest = str::from_utf8(texts)?;
        let next_text = |&length: &i32| {
            let text;
            (text, rest) = rest.split_at_checked(length.try_into().ok()?)?;
            Some(text)
        };
        Ok(self.search.add(&lengths.iter().map(next_text).collect::<Vec<_>>())?)
    }

    pub fn discard(&mut self, id: u32) {
        self.search.discard(id);
    }

    pub fn vacuum(&mut self) -> Result<(), JsError> {
        Ok(self.search.vacuum()?)
    }

    pub fn search(&mut self, query: &str, options: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.search.search(&from_json(query)?, &from_json(options)?)?)?)
    }

    pub fn suggest(&mut self, query: &str, options: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.search.suggest(&from_json(query)?, &from_json(options)?)?)?)
    }

    pub fn save(&mut self) -> Result<String, JsError> {
        Ok(self.search.to_json()?)
    }
}

/// An error names the option that caused it.
fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, JsError> {
    Ok(serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))?)
}
