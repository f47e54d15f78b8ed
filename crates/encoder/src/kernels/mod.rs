//! The matrix product of a linear layer. Kernels differ only in how they reach the same integers.

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(all(target_arch = "wasm32", feature = "relaxed"))]
mod relaxed;
#[cfg(target_arch = "wasm32")]
mod simd;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::activations::{BLOCK_LANES, ROWS, Tile, quantise};
use crate::format::{Linear, STEPS, Step, WEIGHT_OFFSET};
use crate::lanes::{LANES, Lanes};

/// One way to multiply, which this processor is known to support.
#[derive(Clone, Copy)]
pub struct Kernel {
    name: &'static str,
    multiply: unsafe fn(Panel),
}

impl Kernel {
    /// Fastest first. The last is the scalar twin that the others are tested against.
    pub fn available() -> Vec<Self> {
        let mut kernels = Vec::new();
        #[cfg(all(target_arch = "wasm32", feature = "relaxed"))]
        kernels.extend(relaxed::kernels());
        #[cfg(target_arch = "wasm32")]
        kernels.push(simd::KERNEL);
        #[cfg(target_arch = "aarch64")]
        kernels.extend(arm::kernels());
        #[cfg(target_arch = "x86_64")]
        kernels.extend(x86::kernels());
        kernels.extend([Self { name: "scalar", multiply: |panel| panel.multiply(scalar_sums) }]);
        kernels
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// Applies `layer` to each row of `input`, whose length is a multiple of [`ROWS`].
    pub(crate) fn apply<const IN: usize, const OUT: usize>(
        self,
        layer: &Linear<IN, OUT>,
        input: &[[Lanes; IN]],
        output: &mut [[Lanes; OUT]],
    ) {
        let mut tiles = bytemuck::zeroed_vec(input.len() / ROWS * IN / BLOCK_LANES);
        quantise(input.as_flattened(), &layer.smoothing, &mut tiles);
        for (column, steps) in layer.panels.iter().enumerate() {
            let panel = Panel {
                tiles: &tiles,
                blocks: steps.as_flattened().as_chunks().0,
                scale: &layer.scales[column],
                bias: &layer.biases[column],
                output: &mut output.as_flattened_mut()[column..],
                stride: OUT,
            };
            // SAFETY: `available` makes a kernel only after detecting the features that it uses.
            unsafe { (self.multiply)(panel) };
        }
    }
}

/// Sixteen output columns for every token. Their weights stay in the first-level cache meanwhile.
struct Panel<'a, Steps = [Step; STEPS]> {
    tiles: &'a [Tile],
    blocks: &'a [Steps],
    scale: &'a Lanes,
    bias: &'a Lanes,
    output: &'a mut [Lanes],
    stride: usize,
}

impl<Steps> Panel<'_, Steps> {
    /// `sums` gives one block's exact dot products, which are small enough to be exact as floats.
    #[inline(always)]
    fn multiply(self, sums: impl Fn(&Tile, &Steps) -> [Lanes; ROWS]) {
        for (group, tiles) in self.tiles.chunks_exact(self.blocks.len()).enumerate() {
            let mut totals = [Lanes::splat(0.0); ROWS];
            for (tile, steps) in tiles.iter().zip(self.blocks) {
                let sums = sums(tile, steps);
                // Left in registers, the totals would crowd some of the inner loop's sums out.
                #[cfg(target_arch = "wasm32")]
                let totals = std::hint::black_box(&mut totals);
                for row in 0..ROWS {
                    totals[row] = totals[row] + sums[row] * tile[row].scale;
                }
            }
            for (row, &total) in totals.iter().enumerate() {
                self.output[(group * ROWS + row) * self.stride] = total * *self.scale + *self.bias;
            }
        }
    }
}

fn scalar_sums(tile: &Tile, steps: &[Step; STEPS]) -> [Lanes; ROWS] {
    tile.each_ref().map(|block| {
        let mut sums = [0; LANES];
        for (inputs, step) in block.steps.iter().zip(steps) {
            for (sum, weights) in sums.iter_mut().zip(&step.0) {
                for (&input, &weight) in inputs.iter().zip(weights) {
                    *sum += i32::from(input) * (i32::from(weight) - WEIGHT_OFFSET);
                }
            }
        }
        bytemuck::cast(sums.map(|sum| sum as f32))
    })
}
