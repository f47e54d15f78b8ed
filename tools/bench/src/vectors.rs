//! The vector store on its own as WASM, for the encoder benchmark.

use std::rc::Rc;

use retrace_core::files::{Files, MemoryFiles};
use retrace_core::vectors::{Probe, VectorStore};
use wasm_bindgen::prelude::*;

use crate::{errors, opfs};

#[wasm_bindgen]
pub struct Vectors(VectorStore);

#[wasm_bindgen]
impl Vectors {
    /// Each vector is an item of its own, numbered from 0.
    pub async fn store(vectors: &[f32], dimensions: usize, on_disk: bool) -> Result<Self, JsValue> {
        let files: Rc<dyn Files> = if on_disk {
            let files = opfs::Opfs::open().await.map_err(errors::to_js)?;
            files.open_spares().await;
            files
        } else {
            Rc::new(MemoryFiles::default())
        };
        let mut store = VectorStore::open(files, "bench", dimensions);
        for (item, vector) in (0..).zip(vectors.chunks_exact(dimensions)) {
            store.append(item, &[1], vector).map_err(JsError::from)?;
        }
        store.flush().map_err(JsError::from)?;
        Ok(Self(store))
    }

    pub fn nearest(&mut self, query: &[f32], limit: usize) -> Result<Vec<u32>, JsError> {
        let nearest = self.0.nearest(&Probe::new(query), &|_| true, limit)?;
        Ok(nearest.iter().map(|neighbour| neighbour.item).collect())
    }
}
