//! Native kernels for 64-bit ARM. Stored weights are below 128, so they can be taken as signed.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::{Kernel, Panel};
use crate::activations::ROWS;

pub fn kernels() -> impl Iterator<Item = Kernel> {
    let has_dot = is_aarch64_feature_detected!("dotprod");
    let dot = has_dot.then_some(Kernel { name: "neon-dotprod", multiply: dot_product });
    dot.into_iter().chain([Kernel { name: "neon", multiply: widening }])
}

#[target_feature(enable = "neon,dotprod")]
fn dot_product(panel: Panel) {
    panel.multiply(|tile, steps| {
        let mut sums = [[vdupq_n_s32(0); 4]; ROWS];
        for (sum, block) in sums.iter_mut().zip(tile) {
            *sum = [vdupq_n_s32(block.corrections[0] + block.corrections[1]); 4];
        }
        for (index, &step) in steps.iter().enumerate() {
            for (row, block) in sums.iter_mut().zip(tile) {
                let inputs = vdupq_n_s32(cast(block.steps[index]));
                for (sum, weights) in row.iter_mut().zip(cast::<_, [int8x16_t; 4]>(step)) {
                    // SAFETY: it touches only these registers. Its intrinsic is not stable yet.
                    unsafe {
                        asm!(
                            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
                            inout(vreg) *sum,
                            in(vreg) weights,
                            in(vreg) inputs,
                            options(pure, nomem, nostack, preserves_flags),
                        );
                    }
                }
            }
        }
        let mut floats = [vdupq_n_f32(0.0); 4 * ROWS];
        for (float, &sum) in floats.iter_mut().zip(sums.as_flattened()) {
            *float = vcvtq_f32_s32(sum);
        }
        cast(floats)
    });
}

/// Sums in 16-bit lanes, two for each column, like the AVX2 kernel.
#[target_feature(enable = "neon")]
fn widening(panel: Panel) {
    panel.multiply(|tile, steps| {
        let mut floats = [[vdupq_n_f32(0.0); 4]; ROWS];
        for (row, block) in floats.iter_mut().zip(tile) {
            // Here a column has four lanes, one for each input of a step. They may wrap.
            let mut sums = [[vdupq_n_s16(0); 2]; 4];
            for (&inputs, &step) in block.steps.iter().zip(steps) {
                let inputs = vreinterpretq_s8_s32(vdupq_n_s32(cast(inputs)));
                for ([low, high], weights) in sums.iter_mut().zip(cast::<_, [int8x16_t; 4]>(step)) {
                    *low = vmlal_s8(*low, vget_low_s8(weights), vget_low_s8(inputs));
                    *high = vmlal_high_s8(*high, weights, inputs);
                }
            }
            let corrections = vreinterpretq_s16_s32(vdupq_n_s32(cast(block.narrow_corrections)));
            for (float, [low, high]) in row.iter_mut().zip(sums) {
                let halves = vaddq_s16(vpaddq_s16(low, high), corrections);
                *float = vcvtq_f32_s32(vpaddlq_s16(halves));
            }
        }
        cast(floats)
    });
}
