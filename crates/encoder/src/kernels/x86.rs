//! Native kernels for x86-64.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Kernel, Panel};
use crate::activations::ROWS;

pub fn kernels() -> impl Iterator<Item = Kernel> {
    let has_vnni = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni");
    let vnni = has_vnni.then_some(Kernel { name: "avx512-vnni", multiply: vnni });
    let avx2 = is_x86_feature_detected!("avx2").then_some(Kernel { name: "avx2", multiply: avx2 });
    vnni.into_iter().chain(avx2)
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn vnni(panel: Panel) {
    panel.multiply(|tile, steps| {
        let mut sums = [_mm512_setzero_si512(); ROWS];
        for (sum, block) in sums.iter_mut().zip(tile) {
            *sum = _mm512_set1_epi32(block.corrections[0] + block.corrections[1]);
        }
        for (index, &step) in steps.iter().enumerate() {
            for (sum, block) in sums.iter_mut().zip(tile) {
                let inputs = _mm512_set1_epi32(cast(block.steps[index]));
                *sum = _mm512_dpbusd_epi32(*sum, cast(step), inputs);
            }
        }
        let mut floats = [_mm512_setzero_ps(); ROWS];
        for (float, sum) in floats.iter_mut().zip(sums) {
            *float = _mm512_cvtepi32_ps(sum);
        }
        cast(floats)
    });
}

/// Sums in 16-bit lanes, like the narrow WASM kernel.
#[target_feature(enable = "avx2")]
fn avx2(panel: Panel) {
    panel.multiply(|tile, steps| {
        let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
        for (sum, block) in sums.iter_mut().zip(tile) {
            *sum = [_mm256_set1_epi32(cast(block.narrow_corrections)); 2];
        }
        for (index, &step) in steps.iter().enumerate() {
            for (row, block) in sums.iter_mut().zip(tile) {
                let inputs = _mm256_set1_epi32(cast(block.steps[index]));
                for (sum, weights) in row.iter_mut().zip(cast::<_, [__m256i; 2]>(step)) {
                    *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(weights, inputs));
                }
            }
        }
        let mut floats = [_mm256_setzero_ps(); 2 * ROWS];
        for (float, &sum) in floats.iter_mut().zip(sums.as_flattened()) {
            *float = _mm256_cvtepi32_ps(_mm256_madd_epi16(sum, _mm256_set1_epi16(1)));
        }
        cast(floats)
    });
}
