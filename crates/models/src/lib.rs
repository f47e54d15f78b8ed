//! The packed models as a part of a native program, so that it is one file.
//!
//! The system reads in only the pages that are used. This is a crate of its own so that the 114 MB
//! are compiled once.

#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

static JOINED: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/models")));
/// The start and the size of each part.
const RANGES: [(usize, usize); 4] = include!(concat!(env!("OUT_DIR"), "/ranges.rs"));

#[derive(Clone, Copy)]
pub enum Part {
    Embedder,
    Multilingual,
    Reranker,
    /// The multilingual model's.
    TokenTable,
}

/// Everything from the part's start on, and the part's own size. It is 0 in a build with no models.
#[inline(never)]
pub fn bytes_from(part: Part) -> (&'static [u8], usize) {
    let (start, size) = RANGES[part as usize];
    (&JOINED.0[start..], size)
}
