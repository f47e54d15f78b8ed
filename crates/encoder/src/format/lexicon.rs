//! What a model knows of its tokens: how to find them in a text, and each one's vector.

use bytemuck::{Pod, Zeroable};

use super::{DIMENSIONS, VOCABULARY_SIZE, Vocabulary};
use crate::lanes::LANES;

pub const UNIGRAM_PIECES: usize = 250_002;
/// SentencePiece numbers the commonest pieces first. These stay in memory, at eight bits.
pub const COMMON_PIECES: usize = 4_096;
/// The sixteen values that stand best for a normal distribution (Max, 1960).
pub const LEVELS: [f32; 16] = [
    -2.733, -2.069, -1.618, -1.256, -0.942, -0.657, -0.388, -0.128, 0.128, 0.388, 0.657, 0.942,
    1.256, 1.618, 2.069, 2.733,
];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Word {
    pub scale: f32,
    pub values: [i8; DIMENSIONS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct WordPieces {
    pub vocabulary: Vocabulary,
    pub words: [Word; VOCABULARY_SIZE.next_multiple_of(LANES)],
}

/// Up to `ROOM` bytes in another library's format.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bytes<const ROOM: usize> {
    pub length: [u8; 4],
    pub room: [u8; ROOM],
}

// SAFETY: both fields are arrays of bytes.
unsafe impl<const ROOM: usize> Zeroable for Bytes<ROOM> {}
// SAFETY: as above, which leaves no padding.
unsafe impl<const ROOM: usize> Pod for Bytes<ROOM> {}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Unigrams {
    pub scores: [f32; UNIGRAM_PIECES],
    pub common: [Word; COMMON_PIECES],
    /// The mean and the deviation of each dimension, which are taken out of a [`TableRow`].
    pub means: [f32; DIMENSIONS],
    pub deviations: [f32; DIMENSIONS],
    pub table_hash: [u8; 8],
    pub normaliser: Bytes<{ 240 << 10 }>,
    pub ids: Bytes<{ 4_000 << 10 }>,
}

/// One of the other pieces. The token table is a file of these, which is never loaded whole.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TableRow {
    pub scale: [u8; 4],
    /// Two indexes of [`LEVELS`] in each, the low bits first.
    pub levels: [u8; DIMENSIONS / 2],
}

impl<const ROOM: usize> Bytes<ROOM> {
    pub fn get(&self) -> &[u8] {
        self.room.get(..u32::from_le_bytes(self.length) as usize).unwrap_or_default()
    }
}

impl Word {
    pub fn vector(&self) -> [f32; DIMENSIONS] {
        self.values.map(|value| f32::from(value) * self.scale)
    }
}

impl Unigrams {
    pub fn vector(&self, row: &TableRow) -> [f32; DIMENSIONS] {
        let scale = f32::from_le_bytes(row.scale);
        std::array::from_fn(|at| {
            let level = LEVELS[usize::from((row.levels[at / 2] >> (at % 2 * 4)) & 15)];
            level * scale * self.deviations[at] + self.means[at]
        })
    }
}
