//! Reads a published checkpoint's tensors into the packed layers.

use std::f32::consts::LOG2_E;

use safetensors::{Dtype, SafeTensors};

use super::error::{PackError, Result};
use super::linear::quantise_linear;
use crate::format::{Classifier, DIMENSIONS, HEAD_WIDTH, Layer, Linear, Norm, Weights};
use crate::lanes::{LANES, Lanes, floats_mut};

/// How many tokens the published models can read.
const POSITIONS: usize = 512;

pub struct Checkpoint<'a>(pub SafeTensors<'a>);

/// From 32-bit floats, or from `bfloat16`s, which are their upper halves.
fn widen(bytes: &[u8], floats: &mut [f32]) {
    if bytes.len() == size_of_val(floats) {
        return bytemuck::cast_slice_mut(floats).copy_from_slice(bytes);
    }
    for (float, &half) in floats.iter_mut().zip(bytes.as_chunks().0) {
        *float = f32::from_bits(u32::from(u16::from_le_bytes(half)) << 16);
    }
}

impl Checkpoint<'_> {
    fn bytes(&self, name: &str, count: usize) -> Result<&[u8]> {
        // A checkpoint with a head keeps the rest under this prefix.
        let tensor = self.0.tensor(&format!("bert.{name}")).or_else(|_| self.0.tensor(name))?;
        let is_float = matches!(tensor.dtype(), Dtype::F32 | Dtype::BF16);
        if !is_float || tensor.data().len() != count * tensor.dtype().size() {
            return Err(PackError::Shape(name.to_owned(), count));
        }
        Ok(tensor.data())
    }

    fn floats(&self, name: &str, count: usize) -> Result<Vec<f32>> {
        let mut floats = vec![0.0; count];
        widen(self.bytes(name, count)?, &mut floats);
        Ok(floats)
    }

    /// Gives the row of each number, from a tensor that is too large to copy.
    pub fn rows(&self, name: &str, count: usize) -> Result<impl Fn(usize) -> [f32; DIMENSIONS]> {
        let bytes = self.bytes(name, count * DIMENSIONS)?;
        let width = bytes.len() / count;
        Ok(move |number: usize| {
            let mut row = [0.0; DIMENSIONS];
            widen(&bytes[number * width..][..width], &mut row);
            row
        })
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

    /// RoBERTa counts positions from 2, and BERT from 0.
    pub fn embeddings(&self, weights: &mut Weights, first_position: usize) -> Result {
        let rows =
            self.rows("embeddings.position_embeddings.weight", first_position + POSITIONS)?;
        for (position, number) in weights.positions.iter_mut().zip(first_position..) {
            floats_mut(position).copy_from_slice(&rows(number));
        }
        self.copy("embeddings.token_type_embeddings.weight", weights.segments.as_flattened_mut())?;
        self.norm("embeddings", &mut weights.embedding_norm)
    }

    pub fn layer(&self, name: &str, layer: &mut Layer) -> Result {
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

    pub fn classifier(&self, classifier: &mut Classifier) -> Result {
        self.dense("pooler", &mut classifier.pooler)?;
        classifier.bias = Lanes::splat(self.floats("classifier.bias", 1)?[0] / LANES as f32);
        self.copy("classifier.weight", &mut classifier.weights)
    }
}
