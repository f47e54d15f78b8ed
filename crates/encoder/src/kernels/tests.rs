//! Every kernel against the scalar one.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::format::{BLOCK, DIMENSIONS, HIDDEN, Row};
use crate::lanes::{floats, floats_mut};
use crate::pack::linear::quantise_linear;

type Layer = Linear<HIDDEN, 1>;

fn layer(weights: &[f32]) -> Box<Layer> {
    let mut layer = bytemuck::zeroed_box();
    quantise_linear(weights, &[0.5; LANES], &mut layer);
    layer
}

fn rows(values: &[f32]) -> Vec<Row> {
    let mut rows: Vec<Row> = bytemuck::zeroed_vec(values.len() / DIMENSIONS);
    floats_mut(rows.as_flattened_mut()).copy_from_slice(values);
    rows
}

fn apply(kernel: Kernel, layer: &Layer, input: &[Row]) -> Vec<f32> {
    let mut output = bytemuck::zeroed_vec(input.len());
    kernel.apply(layer, input, &mut output);
    floats(output.as_flattened()).to_vec()
}

/// From nearly all of one size, which strains the 16-bit sums, to a few far larger than the rest.
fn matrix() -> impl Strategy<Value = Vec<f32>> {
    (prop::collection::vec(-1.0f32..1.0, LANES * DIMENSIONS), 0.0f32..4.0).prop_map(
        |(values, power)| values.iter().map(|x| x.abs().powf(power).copysign(*x)).collect(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    /// An input parallel to a column of weights gives the largest sum there can be.
    #[test]
    fn every_kernel_equals_the_scalar_twin_on_the_worst_input(weights in matrix()) {
        let (layer, input) = (layer(&weights), rows(&weights));
        let kernels = Kernel::available();
        let expected = apply(*kernels.last().unwrap(), &layer, &input);
        for kernel in kernels {
            prop_assert_eq!(&apply(kernel, &layer, &input), &expected, "{}", kernel.name);
        }
    }

    #[test]
    fn half_a_block_always_sums_within_16_bits(weights in matrix()) {
        let layer = layer(&weights);
        let mut tiles = bytemuck::zeroed_vec(LANES / ROWS * DIMENSIONS / BLOCK);
        quantise(rows(&weights).as_flattened(), &layer.smoothing, &mut tiles);
        let blocks: &[[Step; STEPS]] = layer.panels[0].as_flattened().as_chunks().0;
        for (tile, steps) in tiles.iter().zip(blocks.iter().cycle()) {
            for half in [0..2, 2..4] {
                let mut tile = *tile;
                for inputs in tile.iter_mut().flat_map(|block| &mut block.steps) {
                    inputs[half.clone()].fill(0);
                }
                let sums = scalar_sums(&tile, steps);
                prop_assert!(floats(&sums).iter().all(|sum| sum.abs() <= f32::from(i16::MAX)));
            }
        }
    }

    #[test]
    fn the_product_is_close_to_the_unquantised_one(weights in matrix(), input in matrix()) {
        let output = apply(Kernel::available()[0], &layer(&weights), &rows(&input));
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        for (row, outputs) in input.chunks(DIMENSIONS).zip(output.chunks(LANES)) {
            for (column, output) in weights.chunks(DIMENSIONS).zip(outputs) {
                let lengths = (dot(row, row) * dot(column, column)).sqrt();
                prop_assert!((output - 0.5 - dot(row, column)).abs() < 0.01 * lengths);
            }
        }
    }
}

#[test]
fn zeros_give_the_bias() {
    let zeros = [0.0; LANES * DIMENSIONS];
    assert_eq!(apply(Kernel::available()[0], &layer(&zeros), &rows(&zeros)), [0.5; LANES * LANES]);
}
