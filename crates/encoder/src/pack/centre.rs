//! Finds the direction that the vectors of all texts share, so that it can be taken out.
//!
//! Left in, it fixes many of a vector's signs, by which a search draws up its shortlist.

use xxhash_rust::xxh3::xxh3_64;

use super::error::Result;
use crate::format::{COMMON_PIECES, DIMENSIONS};
use crate::model::Model;

const TEXTS: u32 = 64;
const PIECES_PER_TEXT: u32 = 32;
/// Nonsense is more alike than real texts are, so its mean is too long by about this much.
const SHARE: f32 = 0.8;
/// The ids below this are markers.
const FIRST_PIECE: u32 = 4;

/// The mean vector of random runs of the commonest pieces, which favours no language or subject.
pub fn centre(model: &Model) -> Result<[f32; DIMENSIONS]> {
    let (start, end) = model.tokenizer().marks();
    let piece = |nth: u32| {
        FIRST_PIECE + xxh3_64(&nth.to_le_bytes()) as u32 % (COMMON_PIECES as u32 - FIRST_PIECE)
    };
    let mut centre = [0.0; DIMENSIONS];
    for text in 0..TEXTS {
        let pieces = (text * PIECES_PER_TEXT..(text + 1) * PIECES_PER_TEXT).map(piece);
        let ids = Vec::from_iter([start].into_iter().chain(pieces).chain([end]));
        for (sum, value) in centre.iter_mut().zip(model.embed_ids(&ids, &[])?) {
            *sum += SHARE * value / TEXTS as f32;
        }
    }
    Ok(centre)
}
