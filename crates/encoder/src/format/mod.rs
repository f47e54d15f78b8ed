//! A packed model file is the memory image of [`Weights`], so loading it is one copy. It stops
//! where the model's own kind of lexicon ends.

mod lexicon;
mod vocabulary;

use bytemuck::{Pod, Zeroable};

use crate::lanes::{LANES, Lanes};
pub use lexicon::*;
pub use vocabulary::{VOCABULARY_SIZE, Vocabulary};

pub const MAGIC: [u8; 56] = *b"Retrace packed MiniLM: 6 layers, 384 wide, 7-bit weights";
pub const VERSION: u32 = 2;

/// The length of a vector.
pub const DIMENSIONS: usize = 384;
/// Text past this many word pieces, the special ones included, is not read.
pub const MAX_TOKENS: usize = 256;
pub const LAYERS: usize = 6;
pub const HEAD_WIDTH: usize = 32;

/// Widths in [`Lanes`].
pub const HIDDEN: usize = DIMENSIONS / LANES;
pub const QUERY_KEY_VALUE: usize = 3 * HIDDEN;
pub const EXPANDED: usize = 4 * HIDDEN;

/// Inputs are quantised, and their products summed as integers, in blocks of this many.
pub const BLOCK: usize = 128;
/// A kernel takes four inputs at each step.
pub const STEPS: usize = BLOCK / 4;
/// Weights lie in -63..=63 and are stored plus this, as relaxed SIMD wants one operand in 0..=127.
pub const WEIGHT_OFFSET: i32 = 64;
/// The greatest Euclidean length of a column's weights in half a block: the first two inputs of
/// each step, or the last two. Activations have a matching limit, so that by Cauchy–Schwarz the
/// sum over half a block always fits 16 bits.
pub const MAX_WEIGHT_LENGTH: f32 = 170.0;

pub type Row = [Lanes; HIDDEN];

/// One step's weights: four inputs for each of sixteen output columns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Step(pub [[u8; 4]; LANES]);

/// `output = (input * smoothing) · weights * scales + biases`, with widths in [`Lanes`].
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Linear<const IN: usize, const OUT: usize> {
    /// Shrinks the inputs that tend to be large; their weights are enlarged to match.
    pub smoothing: [Lanes; IN],
    pub scales: [Lanes; OUT],
    pub biases: [Lanes; OUT],
    /// For each panel of sixteen output columns, its steps in order.
    pub panels: [[[Step; LANES / 4]; IN]; OUT],
}

// SAFETY: every field is an array of a `Pod` type.
unsafe impl<const IN: usize, const OUT: usize> Zeroable for Linear<IN, OUT> {}
// SAFETY: as above, and each element has a size and alignment of 64, which leaves no padding.
unsafe impl<const IN: usize, const OUT: usize> Pod for Linear<IN, OUT> {}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Norm {
    pub gains: Row,
    pub biases: Row,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Layer {
    /// Queries come out already scaled for a softmax in base 2.
    pub query_key_value: Linear<HIDDEN, QUERY_KEY_VALUE>,
    pub attention_output: Linear<HIDDEN, HIDDEN>,
    pub attention_norm: Norm,
    pub expand: Linear<HIDDEN, EXPANDED>,
    pub contract: Linear<EXPANDED, HIDDEN>,
    pub output_norm: Norm,
}

/// The reranker's head. It is all zeros in the embedding model.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Classifier {
    pub pooler: Linear<HIDDEN, HIDDEN>,
    pub weights: Row,
    pub bias: Lanes,
}

/// How a model is run. Each field is 0 or 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Card {
    pub has_classifier: u8,
    /// Its lexicon is [`Unigrams`], and not [`WordPieces`].
    pub is_unigram: u8,
    /// A text's vector is its first token's state, and not the mean of all.
    pub pools_first: u8,
    pub is_centred: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    pub magic: [u8; 56],
    pub version: u32,
    pub card: Card,
    /// What the vectors of all texts have in common, if the model `is_centred`.
    pub centre: [f32; DIMENSIONS],
    pub positions: [Row; MAX_TOKENS],
    pub segments: [Row; 2],
    pub embedding_norm: Norm,
    pub layers: [Layer; LAYERS],
    pub classifier: Classifier,
    /// Room for the larger kind.
    lexicon: [u32; size_of::<WordPieces>() / 4],
}

impl Weights {
    pub fn lexicon<T: Pod>(&self) -> &T {
        bytemuck::from_bytes(&bytemuck::bytes_of(&self.lexicon)[..size_of::<T>()])
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn lexicon_mut<T: Pod>(&mut self) -> &mut T {
        bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(&mut self.lexicon)[..size_of::<T>()])
    }

    pub fn file_size(&self) -> usize {
        let is_unigram = self.card.is_unigram == 1;
        let lexicon = if is_unigram { size_of::<Unigrams>() } else { size_of::<WordPieces>() };
        std::mem::offset_of!(Self, lexicon) + lexicon
    }
}
