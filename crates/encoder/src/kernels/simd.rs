//! The kernel for plain WASM SIMD, which widens bytes and multiplies eight pairs at a time.

use std::arch::wasm32::*;

use bytemuck::{cast, cast_ref};

use super::Kernel;
use crate::activations::{ROWS, Tile};
use crate::format::{STEPS, Step};
use crate::lanes::Lanes;

pub const KERNEL: Kernel = Kernel { name: "simd", multiply: |panel| panel.multiply(sums) };

#[inline(always)]
fn sums(tile: &Tile, steps: &[Step; STEPS]) -> [Lanes; ROWS] {
    let (left, right) = (eight_columns::<0>(tile, steps), eight_columns::<1>(tile, steps));
    std::array::from_fn(|row| cast([left[row][0], left[row][1], right[row][0], right[row][1]]))
}

/// A column takes two lanes here, so only half of a panel fits the registers.
#[inline(always)]
fn eight_columns<const HALF: usize>(tile: &Tile, steps: &[Step; STEPS]) -> [[v128; 2]; ROWS] {
    let mut sums = tile.each_ref().map(|block| [i64x2_splat(cast(block.corrections)); 4]);
    for (index, step) in steps.iter().enumerate() {
        let inputs = tile
            .each_ref()
            .map(|block| i16x8_extend_low_i8x16(i32x4_splat(cast(block.steps[index]))));
        for (pair, weights) in cast_ref::<_, [[[u8; 8]; 4]; 2]>(step)[HALF].iter().enumerate() {
            // SAFETY: this reads the eight bytes of `weights`, and needs no alignment.
            let weights = unsafe { i16x8_load_extend_u8x8(weights.as_ptr()) };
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
