//! This package exists for `build.rs` and `tests/*.rs`. The product is in `crates/`.
