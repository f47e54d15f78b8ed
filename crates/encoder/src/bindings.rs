//! What the encoder worker imports.

use wasm_bindgen::prelude::*;

use crate::format::{COMMON_PIECES, TableRow, UNIGRAM_PIECES, Unigrams, Weights};
use crate::{Kernel, Model};

/// Room for a packed file in WASM memory. JavaScript writes into it, so the file is never held twice.
#[wasm_bindgen]
pub struct ModelImage(Box<Weights>);

#[wasm_bindgen]
impl ModelImage {
    pub fn allocate() -> Self {
        Self(bytemuck::zeroed_box())
    }

    pub fn address(&mut self) -> *mut u8 {
        bytemuck::bytes_of_mut(&mut *self.0).as_mut_ptr()
    }

    pub fn size(&self) -> usize {
        size_of::<Weights>()
    }
}

#[wasm_bindgen]
pub struct Encoder(Model);

#[wasm_bindgen]
impl Encoder {
    #[wasm_bindgen(constructor)]
    pub fn new(image: ModelImage, file_size: usize) -> Result<Self, JsError> {
        Ok(Self(Model::from_image(image.0, file_size)?))
    }

    #[wasm_bindgen(js_name = tableRows)]
    pub fn table_rows(&self, text: &str) -> Vec<u32> {
        self.0.table_rows(text)
    }

    #[wasm_bindgen(js_name = tableRowBytes)]
    pub fn table_row_bytes(&self) -> usize {
        size_of::<TableRow>()
    }

    #[wasm_bindgen(js_name = tableBytes)]
    pub fn table_bytes(&self) -> usize {
        (UNIGRAM_PIECES - COMMON_PIECES) * size_of::<TableRow>()
    }

    /// Tells this model's token table from any other.
    #[wasm_bindgen(js_name = tableStamp)]
    pub fn table_stamp(&self) -> Vec<u8> {
        self.0.weights.lexicon::<Unigrams>().table_hash.to_vec()
    }

    /// `rows` holds those that `tableRows` names, end to end.
    pub fn embed(&self, text: &str, rows: Option<Vec<u8>>) -> Result<Vec<f32>, JsError> {
        Ok(self.0.embed_with(text, &rows.unwrap_or_default())?.to_vec())
    }

    pub fn rerank(&self, query: &str, passage: &str) -> Result<f32, JsError> {
        Ok(self.0.rerank(query, passage)?)
    }

    pub fn pieces(&self, text: &str, limit: usize) -> Vec<u32> {
        self.0.tokenizer().pieces(text, limit)
    }

    /// The names of this build's kernels, starting with the one that it uses.
    pub fn kernels() -> Vec<String> {
        Kernel::available().into_iter().map(|kernel| kernel.name().to_owned()).collect()
    }

    #[wasm_bindgen(js_name = useKernel)]
    pub fn use_kernel(&mut self, name: &str) -> Result<(), JsError> {
        let kernel = Kernel::available().into_iter().find(|kernel| kernel.name() == name);
        self.0
            .use_kernel(kernel.ok_or_else(|| JsError::new(&format!("no kernel is named {name}")))?);
        Ok(())
    }
}
