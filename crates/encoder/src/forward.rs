//! BERT's forward pass.

use bytemuck::zeroed_vec;

use crate::activations::ROWS;
use crate::attention::attend;
use crate::format::{DIMENSIONS, Norm, Row, Weights};
use crate::kernels::Kernel;
use crate::lanes::{Lanes, floats_mut};

/// Tokens pass the feed-forward layers this many at a time, so that they stay in the cache.
const BATCH: usize = 32;

pub struct Input<'a> {
    /// Each token's vector.
    pub tokens: &'a [[f32; DIMENSIONS]],
    /// Where the second text of a pair starts.
    pub second_segment: usize,
    /// How many tokens' final states are wanted. The last layer skips the others.
    pub wanted: usize,
}

/// The final states of the wanted tokens, padded to a multiple of [`ROWS`] rows.
pub fn forward(weights: &Weights, kernel: Kernel, input: &Input) -> Vec<Row> {
    let mut states = look_up(weights, input);
    let mut projections = zeroed_vec(states.len());
    let mut context = zeroed_vec(states.len());
    let mut expanded = zeroed_vec(states.len().min(BATCH));
    let mut update = zeroed_vec(expanded.len());

    for (index, layer) in weights.layers.iter().enumerate() {
        for (states, projections) in states.chunks(BATCH).zip(projections.chunks_mut(BATCH)) {
            kernel.apply(&layer.query_key_value, states, projections);
        }
        if index + 1 == weights.layers.len() {
            states.truncate(input.wanted.next_multiple_of(ROWS));
            context.truncate(states.len());
        }
        attend(&projections, input.tokens.len(), &mut context);

        for (states, context) in states.chunks_mut(BATCH).zip(context.chunks(BATCH)) {
            let expanded = &mut expanded[..states.len()];
            kernel.apply(&layer.attention_output, context, &mut update);
            add_and_normalise(states, &update, &layer.attention_norm);
            kernel.apply(&layer.expand, states, expanded);
            expanded.iter_mut().for_each(|row| gelu(row));
            kernel.apply(&layer.contract, expanded, &mut update);
            add_and_normalise(states, &update, &layer.output_norm);
        }
    }
    states
}

fn look_up(weights: &Weights, input: &Input) -> Vec<Row> {
    let mut states: Vec<Row> = zeroed_vec(input.tokens.len().next_multiple_of(ROWS));
    for (position, (state, token)) in states.iter_mut().zip(input.tokens).enumerate() {
        floats_mut(state).copy_from_slice(token);
        let segment = &weights.segments[usize::from(position >= input.second_segment)];
        for (lanes, &segment) in state.iter_mut().zip(segment) {
            *lanes = *lanes + segment;
        }
    }
    add_and_normalise(&mut states, &weights.positions, &weights.embedding_norm);
    states
}

#[inline(never)]
fn add_and_normalise(states: &mut [Row], updates: &[Row], norm: &Norm) {
    for (state, update) in states.iter_mut().zip(updates) {
        let (mut sum, mut squares) = (Lanes::splat(0.0), Lanes::splat(0.0));
        for (value, &change) in state.iter_mut().zip(update) {
            *value = *value + change;
            sum = sum + *value;
            squares = squares + *value * *value;
        }
        let mean = sum.sum() / DIMENSIONS as f32;
        let variance = squares.sum() / DIMENSIONS as f32 - mean * mean;
        let factor = 1.0 / (variance + 1e-12).sqrt();
        for ((value, &gain), &bias) in state.iter_mut().zip(&norm.gains).zip(&norm.biases) {
            *value = (*value - mean) * factor * gain + bias;
        }
    }
}

/// The tanh form of GELU, rewritten as `x / (1 + 2^u)`.
#[inline(never)]
fn gelu(values: &mut [Lanes]) {
    for value in values {
        let x = *value;
        let power = x * (x * x * -0.102_943_24 - 2.302_208_2);
        *value = x / (power.clamp(30.0).exp2() + 1.0);
    }
}
