//! The kernel for plain WASM SIMD, which widens bytes and multiplies eight pairs at a time.

use std::arch::wasm32::*;

use bytemuck::{cast, cast_ref};

use super::{Kernel, Panel};
use crate::activations::{ROWS, Tile};
use crate::format::STEPS;
use crate::lanes::Lanes;

pub const KERNEL: Kernel = Kernel { name: "simd", multiply };

/// A block's weights in 16 bits: for each half of the panel and each step, four pairs of columns.
type Widened = [[[v128; 4]; STEPS]; 2];

/// Widens the weights once for all the tokens.
fn multiply(Panel { tiles, blocks, scale, bias, output, stride }: Panel) {
    let mut widened: Vec<Widened> = bytemuck::zeroed_vec(blocks.len());
    for (halves, steps) in widened.iter_mut().zip(blocks) {
        for (index, step) in steps.iter().enumerate() {
            for (half, &[a, b]) in halves.iter_mut().zip(cast_ref::<_, [[v128; 2]; 2]>(step)) {
                let (low, high) = (u16x8_extend_low_u8x16, u16x8_extend_high_u8x16);
                half[index] = [low(a), high(a), low(b), high(b)];
            }
        }
    }
    Panel { tiles, blocks: &widened, scale, bias, output, stride }.multiply(sums);
}

#[inline(always)]
fn sums(tile: &Tile, [left, right]: &Widened) -> [Lanes; ROWS] {
    let (left, right) = (eight_columns(tile, left), eight_columns(tile, right));
    std::array::from_fn(|row| cast([left[row][0], left[row][1], right[row][0], right[row][1]]))
}

/// A column takes two lanes here, so only half of a panel fits the registers.
#[inline(always)]
fn eight_columns(tile: &Tile, steps: &[[v128; 4]; STEPS]) -> [[v128; 2]; ROWS] {
    let mut sums = tile.each_ref().map(|block| [i64x2_splat(cast(block.corrections)); 4]);
    for (index, step) in steps.iter().enumerate() {
        let inputs = tile
            .each_ref()
            .map(|block| i16x8_extend_low_i8x16(i32x4_splat(cast(block.steps[index]))));
        for (pair, &weights) in step.iter().enumerate() {
            for row in 0..ROWS {
                sums[row][pair] = i32x4_add(sums[row][pair], i32x4_dot_i16x8(inputs[row], weights));
            }
        }
    }
    let join = |a, b| {
        let (firsts, seconds) =
            (i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b));
        f32x4_convert_i32x4(i32x4_add(firsts, seconds))
    };
    sums.map(|[a, b, c, d]| [join(a, b), join(c, d)])
}
