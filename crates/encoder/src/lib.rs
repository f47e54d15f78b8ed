//! The embedding and reranking models, on int8 SIMD kernels.
//!
//! All are six-layer MiniLMs. Every build, native or WASM, gives the same bits: the matrix
//! products are exact integers, and floats are added in one fixed order and never fused.

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!(
    "SIMD is off, which makes the encoder many times slower. \
     Unset RUSTFLAGS: it replaces the flags in .cargo/config.toml."
);

mod activations;
mod attention;
#[cfg(target_arch = "wasm32")]
mod bindings;
mod format;
mod forward;
mod kernels;
mod lanes;
mod model;
#[cfg(not(target_arch = "wasm32"))]
mod on_disk;
#[cfg(not(target_arch = "wasm32"))]
pub mod pack;
mod tokenizer;

pub use format::{DIMENSIONS, MAX_TOKENS};
pub use kernels::Kernel;
pub use model::{Model, ModelError, TABLE_ROW_BYTES};
#[cfg(not(target_arch = "wasm32"))]
pub use on_disk::ModelOnDisk;
pub use tokenizer::Tokenizer;
