//! Quantises a linear layer's weights to seven bits and lays them out for the kernels.

use crate::format::{BLOCK, Linear, MAX_WEIGHT_LENGTH, WEIGHT_OFFSET};
use crate::lanes::{LANES, floats_mut};

/// `weights` holds each output column's weights in turn, as PyTorch stores them.
pub fn quantise_linear<const IN: usize, const OUT: usize>(
    weights: &[f32],
    biases: &[f32],
    layer: &mut Linear<IN, OUT>,
) {
    let smoothing = smoothing(weights, IN * LANES);
    floats_mut(&mut layer.smoothing).copy_from_slice(&smoothing);
    floats_mut(&mut layer.biases).copy_from_slice(biases);
    for (index, column) in weights.chunks_exact(IN * LANES).enumerate() {
        let column: Vec<f32> =
            column.iter().zip(&smoothing).map(|(w, factor)| w / factor).collect();
        let (scale, rounded) = quantise_column(&column);
        floats_mut(&mut layer.scales)[index] = scale;
        let steps = layer.panels[index / LANES].as_flattened_mut();
        for (step, four) in steps.iter_mut().zip(rounded.as_chunks::<4>().0) {
            step.0[index % LANES] = four.map(|weight| (weight as i32 + WEIGHT_OFFSET) as u8);
        }
    }
}

/// Training gives small weights to the few inputs that are always large, so the weights alone show
/// which inputs to shrink, with no sample text. A factor is the weights' length to the power ¾.
fn smoothing(weights: &[f32], inputs: usize) -> Vec<f32> {
    let mut squares = vec![1e-12; inputs];
    for column in weights.chunks_exact(inputs) {
        for (sum, weight) in squares.iter_mut().zip(column) {
            *sum += weight * weight;
        }
    }
    squares.into_iter().map(|sum: f32| (sum * sum.sqrt()).sqrt().sqrt()).collect()
}

/// The finest scale, to within 1%, at which the rounded weights keep both of their limits.
fn quantise_column(column: &[f32]) -> (f32, Vec<f32>) {
    let mut scale = (peak(column) / 63.0).max(longest_half(column) / MAX_WEIGHT_LENGTH);
    loop {
        let rounded: Vec<f32> = column.iter().map(|weight| (weight / scale).round()).collect();
        if longest_half(&rounded) <= MAX_WEIGHT_LENGTH {
            return (scale, rounded);
        }
        scale *= 1.01;
    }
}

/// The largest magnitude, and never zero, since scales are divided by.
pub fn peak(values: &[f32]) -> f32 {
    values.iter().fold(1e-12, |peak, value| value.abs().max(peak))
}

fn longest_half(column: &[f32]) -> f32 {
    let halves = column.chunks_exact(BLOCK).flat_map(|block| {
        let steps = block.as_chunks::<4>().0;
        [0, 2].map(|at| steps.iter().map(|w| w[at] * w[at] + w[at + 1] * w[at + 1]).sum::<f32>())
    });
    halves.fold(0.0, f32::max).sqrt()
}
