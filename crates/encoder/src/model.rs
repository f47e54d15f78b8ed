//! A loaded model, from text to a vector or a relevance score.

use std::f32::consts::LOG2_E;
use std::ops::Deref;

use fst::raw::Fst;
use spm_precompiled::Precompiled;

use crate::activations::ROWS;
use crate::format::{
    COMMON_PIECES, DIMENSIONS, HIDDEN, MAGIC, MAX_TOKENS, TableRow, Unigrams, VERSION, Weights,
    WordPieces,
};
use crate::forward::{Input, forward};
use crate::kernels::Kernel;
use crate::lanes::{Lanes, floats};
use crate::tokenizer::{Tokenizer, Unigram};

pub const TABLE_ROW_BYTES: usize = size_of::<TableRow>();
/// A longer query is cut, to leave room for the passage.
const MAX_QUERY_PIECES: usize = 64;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("the model file has {0} bytes instead of {1}")]
    WrongSize(usize, usize),
    #[error("the file is not a packed model")]
    NotAModel,
    #[error("the model file is in format {0}, and this build reads format {VERSION}")]
    WrongVersion(u32),
    #[error("this model makes vectors and cannot rerank")]
    NoClassifier,
    #[error("the model's token table is missing or cut off")]
    NoTable,
    #[error("the model file is damaged")]
    Damaged,
}

pub(crate) enum Image {
    Copied(Box<Weights>),
    InPlace(&'static Weights),
}

impl Deref for Image {
    type Target = Weights;

    fn deref(&self) -> &Weights {
        match self {
            Self::Copied(weights) => weights,
            Self::InPlace(weights) => weights,
        }
    }
}

pub struct Model {
    pub(crate) weights: Image,
    kernel: Kernel,
    /// Only a unigram tokenizer has one.
    normaliser: Option<Precompiled>,
}

impl Model {
    /// Copies the bytes of a packed file, about 23 MB.
    pub fn load(bytes: &[u8]) -> Result<Self, ModelError> {
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        for (target, &byte) in bytemuck::bytes_of_mut(&mut *weights).iter_mut().zip(bytes) {
            *target = byte;
        }
        Self::from_image(weights, bytes.len())
    }

    /// Copies nothing. `bytes` are aligned to 64, and go on past a shorter file to the longest's size.
    pub fn in_place(bytes: &'static [u8], file_size: usize) -> Result<Self, ModelError> {
        let image = bytes.get(..size_of::<Weights>()).map(bytemuck::try_from_bytes);
        let weights = image.and_then(Result::ok).ok_or(ModelError::NotAModel)?;
        Self::checked(Image::InPlace(weights), file_size)
    }

    /// Checks an image that was filled from a file of `file_size` bytes.
    pub(crate) fn from_image(weights: Box<Weights>, file_size: usize) -> Result<Self, ModelError> {
        Self::checked(Image::Copied(weights), file_size)
    }

    fn checked(weights: Image, file_size: usize) -> Result<Self, ModelError> {
        if weights.magic != MAGIC {
            return Err(ModelError::NotAModel);
        } else if weights.version != VERSION {
            return Err(ModelError::WrongVersion(weights.version));
        } else if file_size != weights.file_size() {
            return Err(ModelError::WrongSize(file_size, weights.file_size()));
        }
        let mut normaliser = None;
        if weights.card.is_unigram == 1 {
            let lexicon: &Unigrams = weights.lexicon();
            let ids = Fst::new(lexicon.ids.get());
            ids.and_then(|ids| ids.verify()).map_err(|_| ModelError::Damaged)?;
            let read = Precompiled::from(lexicon.normaliser.get());
            normaliser = Some(read.map_err(|_| ModelError::Damaged)?);
        }
        Ok(Self { weights, normaliser, kernel: Kernel::available()[0] })
    }

    /// Replaces the fastest kernel, to compare it with another.
    pub fn use_kernel(&mut self, kernel: Kernel) {
        self.kernel = kernel;
    }

    pub fn tokenizer(&self) -> Tokenizer<'_> {
        let Some(normaliser) = &self.normaliser else {
            return Tokenizer::WordPiece(&self.weights.lexicon::<WordPieces>().vocabulary);
        };
        let Unigrams { ids, scores, .. } = self.weights.lexicon();
        let ids = Fst::new(ids.get()).expect("it was checked when the model was loaded");
        Tokenizer::Unigram(Unigram { normaliser, ids, scores })
    }

    /// The numbers of the token table's rows that `text` needs. None for a model with no table.
    pub fn table_rows(&self, text: &str) -> Vec<u32> {
        let ids = if self.normaliser.is_some() { self.ids(text) } else { Vec::new() };
        ids.into_iter().filter_map(|id| id.checked_sub(COMMON_PIECES as u32)).collect()
    }

    /// For a model with no token table.
    pub fn embed(&self, text: &str) -> Result<[f32; DIMENSIONS], ModelError> {
        self.embed_with(text, &[])
    }

    /// A unit vector. `rows` holds those that [`Self::table_rows`] names, end to end.
    pub fn embed_with(&self, text: &str, rows: &[u8]) -> Result<[f32; DIMENSIONS], ModelError> {
        self.embed_ids(&self.ids(text), rows)
    }

    pub(crate) fn embed_ids(
        &self,
        ids: &[u32],
        rows: &[u8],
    ) -> Result<[f32; DIMENSIONS], ModelError> {
        let Weights { card, centre, .. } = &*self.weights;
        let wanted = if card.pools_first == 1 { 1 } else { ids.len() };
        let input = Input { tokens: &self.vectors(ids, rows)?, second_segment: ids.len(), wanted };
        let mut sums = [0.0; DIMENSIONS];
        for state in &forward(&self.weights, self.kernel, &input)[..wanted] {
            for (sum, value) in sums.iter_mut().zip(floats(state)) {
                *sum += value;
            }
        }
        let vector = unit(sums)?;
        match card.is_centred {
            1 => unit(std::array::from_fn(|at| vector[at] - centre[at])),
            _ => Ok(vector),
        }
    }

    /// How well `passage` answers `query`: a logit from about -12 to 11.
    pub fn rerank(&self, query: &str, passage: &str) -> Result<f32, ModelError> {
        if self.weights.card.has_classifier == 0 {
            return Err(ModelError::NoClassifier);
        }
        let mut ids = vec![self.tokenizer().marks().0];
        self.append(&mut ids, query, MAX_QUERY_PIECES);
        let second_segment = ids.len();
        self.append(&mut ids, passage, MAX_TOKENS);
        let input = Input { tokens: &self.vectors(&ids, &[])?, second_segment, wanted: 1 };
        let states = forward(&self.weights, self.kernel, &input);

        let classifier = &self.weights.classifier;
        let mut pooled = [[Lanes::splat(0.0); HIDDEN]; ROWS];
        self.kernel.apply(&classifier.pooler, &states, &mut pooled);
        let terms = pooled[0].iter().zip(&classifier.weights);
        let logit = terms.fold(classifier.bias, |sum, (&x, &weight)| sum + tanh(x) * weight).sum();
        logit.is_finite().then_some(logit).ok_or(ModelError::Damaged)
    }

    fn ids(&self, text: &str) -> Vec<u32> {
        let mut ids = vec![self.tokenizer().marks().0];
        self.append(&mut ids, text, MAX_TOKENS);
        ids
    }

    /// Adds at most `limit` pieces and a separator, within [`MAX_TOKENS`].
    fn append(&self, ids: &mut Vec<u32>, text: &str, limit: usize) {
        let tokenizer = self.tokenizer();
        ids.extend(tokenizer.pieces(text, limit.min(MAX_TOKENS - 1 - ids.len())));
        ids.push(tokenizer.marks().1);
    }

    fn vectors(&self, ids: &[u32], rows: &[u8]) -> Result<Vec<[f32; DIMENSIONS]>, ModelError> {
        if self.normaliser.is_none() {
            let WordPieces { words, .. } = self.weights.lexicon();
            return Ok(ids.iter().map(|&id| words[id as usize].vector()).collect());
        }
        let lexicon: &Unigrams = self.weights.lexicon();
        let mut rows = rows.chunks_exact(TABLE_ROW_BYTES).map(bytemuck::from_bytes);
        let vector = |&id: &u32| match lexicon.common.get(id as usize) {
            Some(word) => Ok(word.vector()),
            None => rows.next().map(|row| lexicon.vector(row)).ok_or(ModelError::NoTable),
        };
        ids.iter().map(vector).collect()
    }
}

fn unit(vector: [f32; DIMENSIONS]) -> Result<[f32; DIMENSIONS], ModelError> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    length.is_normal().then(|| vector.map(|value| value / length)).ok_or(ModelError::Damaged)
}

/// The standard library's differs in its last bits from one target to another.
fn tanh(x: Lanes) -> Lanes {
    let power = (x.clamp(10.0) * (2.0 * LOG2_E)).exp2();
    (power - 1.0) / (power + 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(filler: impl FnMut() -> u8, version: u32) -> Vec<u8> {
        let header = MAGIC.into_iter().chain(version.to_le_bytes());
        header.chain(std::iter::repeat_with(filler)).take(size_of::<Weights>()).collect()
    }

    #[test]
    fn a_wrong_file_is_refused_with_its_cause() {
        let blank = file(|| 0, VERSION);
        assert_eq!(Model::load(b"").err(), Some(ModelError::NotAModel));
        let cut_off = ModelError::WrongSize(1000, blank.len());
        assert_eq!(Model::load(&blank[..1000]).err(), Some(cut_off));
        assert_eq!(Model::load(&file(|| 0, 99)).err(), Some(ModelError::WrongVersion(99)));
        assert_eq!(Model::load(&blank).unwrap().rerank("a", "b"), Err(ModelError::NoClassifier));
    }

    #[test]
    fn noise_in_place_of_weights_is_an_error_and_not_a_panic() {
        let mut state = 1u32;
        let noise = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 24) as u8
        };
        let mut bytes = file(noise, VERSION);
        bytes[60..64].copy_from_slice(&[1, 0, 0, 0]);
        let model = Model::load(&bytes).unwrap();
        assert_eq!(model.embed("some words"), Err(ModelError::Damaged));
        assert_eq!(model.rerank("some", "words"), Err(ModelError::Damaged));

        bytes[61] = 1;
        let Some(ModelError::WrongSize(_, size)) = Model::load(&bytes).err() else { panic!() };
        assert_eq!(Model::load(&bytes[..size]).err(), Some(ModelError::Damaged));
    }
}
