//! Kernels for relaxed SIMD, which multiplies sixteen pairs of bytes in one instruction.

use std::arch::wasm32::*;
use std::hint::black_box;

use bytemuck::{cast, cast_ref};

use super::{Kernel, Panel};
use crate::activations::{Block, ROWS, Tile};
use crate::format::{STEPS, Step};
use crate::lanes::Lanes;

pub fn kernels() -> [Kernel; 2] {
    let narrow = Kernel { name: "relaxed-narrow", multiply: narrow };
    let fused = Kernel { name: "relaxed-fused", multiply: fused };
    if is_x86() { [narrow, fused] } else { [fused, narrow] }
}

/// Only x86 reads an out-of-range second operand as unsigned. Elsewhere, which in practice is ARM,
/// the fused form is one instruction and the narrow form four.
#[target_feature(enable = "relaxed-simd")]
fn is_x86() -> bool {
    let product = i16x8_relaxed_dot_i8x16_i7x16(i8x16_splat(1), black_box(i8x16_splat(-1)));
    i16x8_extract_lane::<0>(product) > 0
}

/// Sums a whole block in 16-bit lanes: one multiplication and one addition for sixteen products.
/// A lane may wrap on the way, but the quantiser's limits ensure that its final value fits.
#[target_feature(enable = "relaxed-simd")]
fn narrow(panel: Panel) {
    panel.multiply(|tile, steps| {
        let start = |block: &Block| i32x4_splat(cast(block.narrow_corrections));
        let add =
            |inputs, weights, sum| i16x8_add(sum, i16x8_relaxed_dot_i8x16_i7x16(inputs, weights));
        sums(tile, steps, start, add, |sum| i32x4_extadd_pairwise_i16x8(sum))
    });
}

#[target_feature(enable = "relaxed-simd")]
fn fused(panel: Panel) {
    panel.multiply(|tile, steps| {
        let start = |block: &Block| i32x4_splat(block.corrections[0] + block.corrections[1]);
        let add = |inputs, weights, sum| i32x4_relaxed_dot_i8x16_i7x16_add(inputs, weights, sum);
        sums(tile, steps, start, add, |sum| sum)
    });
}

#[inline(always)]
fn sums(
    tile: &Tile,
    steps: &[Step; STEPS],
    start: impl Fn(&Block) -> v128,
    add: impl Fn(v128, v128, v128) -> v128,
    widen: impl Fn(v128) -> v128,
) -> [Lanes; ROWS] {
    let mut sums = tile.each_ref().map(|block| [start(block); 4]);
    for (index, step) in steps.iter().enumerate() {
        let inputs = tile.each_ref().map(|block| i32x4_splat(cast(block.steps[index])));
        for (quad, &weights) in cast_ref::<_, [v128; 4]>(step).iter().enumerate() {
            for row in 0..ROWS {
                sums[row][quad] = add(inputs[row], weights, sums[row][quad]);
            }
        }
    }
    sums.map(|row| cast(row.map(|sum| f32x4_convert_i32x4(widen(sum)))))
}
