//! Parts of the engine on their own as WASM, for the benchmarks to time.

// The engine's own file adapter, without the rest of its module.
#[path = "../../../crates/wasm/src/errors.rs"]
mod errors;
#[path = "../../../crates/wasm/src/opfs.rs"]
mod opfs;
pub mod vectors;
pub mod words;
