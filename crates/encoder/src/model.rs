//! A loaded model, from text to a vector or a relevance score.

use std::f32::consts::LOG2_E;

use crate::activations::ROWS;
use crate::format::{DIMENSIONS, HIDDEN, MAGIC, MAX_TOKENS, VERSION, Weights};
use crate::forward::{Input, forward};
use crate::kernels::Kernel;
use crate::lanes::{Lanes, floats};
use crate::tokenizer::{SEPARATOR, START, Tokenizer};

/// A longer query is cut, to leave room for the passage.
const MAX_QUERY_PIECES: usize = 64;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("the model file has {0} bytes instead of {expected}", expected = size_of::<Weights>())]
    WrongSize(usize),
    #[error("the file is not a packed model")]
    NotAModel,
    #[error("the model file is in format {0}, and this build reads format {VERSION}")]
    WrongVersion(u32),
    #[error("this model makes vectors and cannot rerank")]
    NoClassifier,
    #[error("the model file is damaged: its output is not a number")]
    Damaged,
}

pub struct Model {
    weights: Box<Weights>,
    kernel: Kernel,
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

    /// Checks an image that was filled from a file of `file_size` bytes.
    pub(crate) fn from_image(weights: Box<Weights>, file_size: usize) -> Result<Self, ModelError> {
        if weights.magic != MAGIC {
            Err(ModelError::NotAModel)
        } else if weights.version != VERSION {
            Err(ModelError::WrongVersion(weights.version))
        } else if file_size != size_of::<Weights>() {
            Err(ModelError::WrongSize(file_size))
        } else {
            Ok(Self { weights, kernel: Kernel::available()[0] })
        }
    }

    /// Replaces the fastest kernel, to compare it with another.
    pub fn use_kernel(&mut self, kernel: Kernel) {
        self.kernel = kernel;
    }

    pub fn tokenizer(&self) -> Tokenizer<'_> {
        Tokenizer(&self.weights.vocabulary)
    }

    /// The mean of the tokens' final states, as a unit vector.
    pub fn embed(&self, text: &str) -> Result<[f32; DIMENSIONS], ModelError> {
        let mut ids = vec![START];
        self.append(&mut ids, text, MAX_TOKENS);
        let input = Input { ids: &ids, second_segment: ids.len(), wanted: ids.len() };
        let mut vector = [0.0; DIMENSIONS];
        for state in &forward(&self.weights, self.kernel, &input)[..ids.len()] {
            for (sum, value) in vector.iter_mut().zip(floats(state)) {
                *sum += value;
            }
        }
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        length.is_normal().then(|| vector.map(|value| value / length)).ok_or(ModelError::Damaged)
    }

    /// How well `passage` answers `query`: a logit from about -12 to 11.
    pub fn rerank(&self, query: &str, passage: &str) -> Result<f32, ModelError> {
        if self.weights.has_classifier == 0 {
            return Err(ModelError::NoClassifier);
        }
        let mut ids = vec![START];
        self.append(&mut ids, query, MAX_QUERY_PIECES);
        let second_segment = ids.len();
        self.append(&mut ids, passage, MAX_TOKENS);
        let input = Input { ids: &ids, second_segment, wanted: 1 };
        let states = forward(&self.weights, self.kernel, &input);

        let classifier = &self.weights.classifier;
        let mut pooled = [[Lanes::splat(0.0); HIDDEN]; ROWS];
        self.kernel.apply(&classifier.pooler, &states, &mut pooled);
        let terms = pooled[0].iter().zip(&classifier.weights);
        let logit = terms.fold(classifier.bias, |sum, (&x, &weight)| sum + tanh(x) * weight).sum();
        logit.is_finite().then_some(logit).ok_or(ModelError::Damaged)
    }

    /// Adds at most `limit` pieces and a separator, within [`MAX_TOKENS`].
    fn append(&self, ids: &mut Vec<u32>, text: &str, limit: usize) {
        ids.extend(self.tokenizer().pieces(text, limit.min(MAX_TOKENS - 1 - ids.len())));
        ids.push(SEPARATOR);
    }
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
        assert_eq!(Model::load(&blank[..1000]).err(), Some(ModelError::WrongSize(1000)));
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
        let model = Model::load(&file(noise, VERSION)).unwrap();
        assert_eq!(model.embed("some words"), Err(ModelError::Damaged));
        assert_eq!(model.rerank("some", "words"), Err(ModelError::Damaged));
    }
}
