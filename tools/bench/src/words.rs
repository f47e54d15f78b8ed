//! The product's word index on the product's files, without the rest of the engine.

use std::rc::Rc;

use retrace_core::query;
use retrace_core::words::{Document, WordIndex};
use wasm_bindgen::prelude::*;

use crate::{errors, opfs};

#[wasm_bindgen]
pub struct Words {
    index: WordIndex,
    files: Rc<opfs::Opfs>,
}

#[wasm_bindgen]
impl Words {
    pub async fn open() -> Result<Words, JsValue> {
        let files = opfs::Opfs::open().await.map_err(errors::to_js)?;
        Ok(Self { index: WordIndex::open(files.clone()), files })
    }

    pub async fn clear(&mut self) -> Result<(), JsError> {
        self.files.open_spares().await;
        Ok(self.index.clear()?)
    }

    /// Takes UTF-8, which `TextEncoder` makes faster than the generated glue does.
    pub fn put(&mut self, id: u32, title: &[u8], text: &[u8]) -> Result<(), JsError> {
        let (title, text) = (str::from_utf8(title)?, str::from_utf8(text)?);
        self.index.put(id, &Document { title, text, ..Document::default() });
        Ok(())
    }

    /// Makes the changes durable, and does all the merging that they call for.
    pub async fn save(&mut self) -> Result<(), JsError> {
        self.files.open_spares().await;
        self.index.commit(self.index.revision() + 1)?;
        while self.index.maintain(false)? {}
        Ok(())
    }

    pub fn search(&self, text: &str, limit: usize) -> Result<Vec<u32>, JsError> {
        let results =
            self.index.search(&query::parse(text, &Default::default()), &|_| true, limit)?;
        Ok(results.hits.iter().map(|hit| hit.id).collect())
    }

    #[wasm_bindgen(js_name = diskBytes)]
    pub fn disk_bytes(&self) -> f64 {
        self.index.disk_bytes() as f64
    }
}
