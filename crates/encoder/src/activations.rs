//! A linear layer's input, quantised to bytes with a scale for each block.

use bytemuck::Zeroable;

use crate::format::{BLOCK, MAX_WEIGHT_LENGTH, STEPS, WEIGHT_OFFSET};
use crate::lanes::{LANES, Lanes, larger};

/// How many tokens a kernel works on at once: as many as fit the target's registers.
pub const ROWS: usize = if cfg!(target_arch = "wasm32") { 2 } else { 4 };
pub const BLOCK_LANES: usize = BLOCK / LANES;
/// The counterpart of [`MAX_WEIGHT_LENGTH`]. Rounding can add ½ to each of half a block's values.
const MAX_LENGTH: f32 = i16::MAX as f32 / MAX_WEIGHT_LENGTH - (BLOCK / 8).isqrt() as f32 - 0.5;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Block {
    pub steps: [[i8; 4]; STEPS],
    pub scale: f32,
    /// For each half of the block, what cancels [`WEIGHT_OFFSET`] in its sum.
    pub corrections: [i32; 2],
    /// The same, modulo 2¹⁶.
    pub narrow_corrections: [i16; 2],
}

/// The same block of [`ROWS`] neighbouring tokens.
pub type Tile = [Block; ROWS];

impl Block {
    #[inline(always)]
    fn fill(&mut self, values: &[Lanes; BLOCK_LANES], smoothing: &[Lanes; BLOCK_LANES]) {
        let (mut peaks, mut squares) = (Lanes::splat(0.0), Lanes::splat(0.0));
        for (&value, &factor) in values.iter().zip(smoothing) {
            let smoothed = value * factor;
            peaks = peaks.max(smoothed.abs());
            squares = squares + smoothed * smoothed;
        }
        let [a, b, c, d] = squares.sums_of_fourths();
        let length = larger(a + b, c + d).sqrt();
        self.scale = larger(larger(peaks.largest() / 127.0, length / MAX_LENGTH), 1e-12);

        let inverse = 1.0 / self.scale;
        let mut sums = Lanes::splat(0.0);
        let bytes: &mut [[i8; LANES]; BLOCK_LANES] = bytemuck::cast_mut(&mut self.steps);
        for ((&value, &factor), bytes) in values.iter().zip(smoothing).zip(bytes) {
            let rounded;
            (rounded, *bytes) = (value * factor * inverse).round();
            sums = sums + rounded;
        }
        let [a, b, c, d] = (sums * -WEIGHT_OFFSET as f32).sums_of_fourths();
        self.corrections = [(a + b) as i32, (c + d) as i32];
        self.narrow_corrections = self.corrections.map(|correction| correction as i16);
    }
}

/// Fills `tiles` with all the blocks of the first [`ROWS`] rows, then of the next, and so on.
#[inline(never)]
pub fn quantise(rows: &[Lanes], smoothing: &[Lanes], tiles: &mut [Tile]) {
    let factors = smoothing.as_chunks().0;
    for (index, row) in rows.chunks_exact(smoothing.len()).enumerate() {
        let tiles = &mut tiles[index / ROWS * factors.len()..];
        for ((values, factors), tile) in row.as_chunks().0.iter().zip(factors).zip(tiles) {
            tile[index % ROWS].fill(values, factors);
        }
    }
}
