//! Turns a published MiniLM checkpoint into a packed model file, at build time.

pub(crate) mod linear;

use std::f32::consts::LOG2_E;

use safetensors::{Dtype, SafeTensorError, SafeTensors};

use crate::format::{
    Classifier, DIMENSIONS, HEAD_WIDTH, Layer, Linear, MAGIC, Norm, VERSION, VOCABULARY_SIZE,
    Vocabulary, Weights,
};
use crate::lanes::{LANES, Lanes, floats_mut};
use linear::quantise_linear;

#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error("cannot read the checkpoint: {0}")]
    Checkpoint(#[from] SafeTensorError),
    #[error("the tensor {0} is not {1} 32-bit floats, as it is in MiniLM-L6")]
    Shape(String, usize),
    #[error("the vocabulary is not BERT's, of {VOCABULARY_SIZE} lines")]
    Vocabulary,
}

type Result<T = ()> = std::result::Result<T, PackError>;

/// Takes the contents of `model.safetensors` and `vocab.txt`.
pub fn pack(checkpoint: &[u8], vocabulary: &str) -> Result<Vec<u8>> {
    let checkpoint = Checkpoint(SafeTensors::deserialize(checkpoint)?);
    let mut weights: Box<Weights> = bytemuck::zeroed_box();
    weights.magic = MAGIC;
    weights.version = VERSION;
    weights.vocabulary = *Vocabulary::from_lines(vocabulary)
        .filter(|_| vocabulary.lines().count() == VOCABULARY_SIZE)
        .ok_or(PackError::Vocabulary)?;
    checkpoint.embeddings(&mut weights)?;
    for (index, layer) in weights.layers.iter_mut().enumerate() {
        checkpoint.layer(&format!("encoder.layer.{index}"), layer)?;
    }
    if checkpoint.0.tensor("classifier.weight").is_ok() {
        weights.has_classifier = 1;
        checkpoint.classifier(&mut weights.classifier)?;
    }
    Ok(bytemuck::bytes_of(&*weights).to_vec())
}

/// The largest magnitude, and never zero, since scales are divided by.
fn peak(values: &[f32]) -> f32 {
    values.iter().fold(1e-12, |peak, value| value.abs().max(peak))
}

struct Checkpoint<'a>(SafeTensors<'a>);

impl Checkpoint<'_> {
    fn floats(&self, name: &str, count: usize) -> Result<Vec<f32>> {
        // A checkpoint with a head keeps the rest under this prefix.
        let tensor = self.0.tensor(&format!("bert.{name}")).or_else(|_| self.0.tensor(name))?;
        if tensor.dtype() != Dtype::F32 || tensor.data().len() != count * size_of::<f32>() {
            return Err(PackError::Shape(name.to_owned(), count));
        }
        Ok(bytemuck::pod_collect_to_vec(tensor.data()))
    }

    fn copy(&self, name: &str, target: &mut [Lanes]) -> Result {
        let target = floats_mut(target);
        target.copy_from_slice(&self.floats(name, target.len())?);
        Ok(())
    }

    fn norm(&self, name: &str, norm: &mut Norm) -> Result {
        self.copy(&format!("{name}.LayerNorm.weight"), &mut norm.gains)?;
        self.copy(&format!("{name}.LayerNorm.bias"), &mut norm.biases)
    }

    fn dense<const IN: usize, const OUT: usize>(
        &self,
        name: &str,
        layer: &mut Linear<IN, OUT>,
    ) -> Result {
        let weights = self.floats(&format!("{name}.dense.weight"), IN * LANES * OUT * LANES)?;
        quantise_linear(&weights, &self.floats(&format!("{name}.dense.bias"), OUT * LANES)?, layer);
        Ok(())
    }

    fn embeddings(&self, weights: &mut Weights) -> Result {
        let words =
            self.floats("embeddings.word_embeddings.weight", VOCABULARY_SIZE * DIMENSIONS)?;
        for (word, values) in weights.words.iter_mut().zip(words.as_chunks::<DIMENSIONS>().0) {
            word.scale = peak(values) / 127.0;
            word.values = values.map(|value| (value / word.scale).round() as i8);
        }
        let positions = self.floats("embeddings.position_embeddings.weight", 512 * DIMENSIONS)?;
        let kept = floats_mut(weights.positions.as_flattened_mut());
        kept.copy_from_slice(&positions[..kept.len()]);
        self.copy("embeddings.token_type_embeddings.weight", weights.segments.as_flattened_mut())?;
        self.norm("embeddings", &mut weights.embedding_norm)
    }

    fn layer(&self, name: &str, layer: &mut Layer) -> Result {
        let (mut weights, mut biases) = (Vec::new(), Vec::new());
        for part in ["query", "key", "value"] {
            let part = format!("{name}.attention.self.{part}");
            weights.extend(self.floats(&format!("{part}.weight"), DIMENSIONS * DIMENSIONS)?);
            biases.extend(self.floats(&format!("{part}.bias"), DIMENSIONS)?);
        }
        let merged = &mut layer.query_key_value;
        quantise_linear(&weights, &biases, merged);
        for factors in [&mut merged.scales, &mut merged.biases] {
            for factor in &mut floats_mut(factors)[..DIMENSIONS] {
                *factor *= LOG2_E / (HEAD_WIDTH as f32).sqrt();
            }
        }
        self.dense(&format!("{name}.attention.output"), &mut layer.attention_output)?;
        self.norm(&format!("{name}.attention.output"), &mut layer.attention_norm)?;
        self.dense(&format!("{name}.intermediate"), &mut layer.expand)?;
        self.dense(&format!("{name}.output"), &mut layer.contract)?;
        self.norm(&format!("{name}.output"), &mut layer.output_norm)
    }

    fn classifier(&self, classifier: &mut Classifier) -> Result {
        self.dense("pooler", &mut classifier.pooler)?;
        classifier.bias = Lanes::splat(self.floats("classifier.bias", 1)?[0] / LANES as f32);
        self.copy("classifier.weight", &mut classifier.weights)
    }
}
