//! The two small forms of a vector: `i8`s for the disk and sign bits for memory.

use super::kernels;

pub const SKETCH_BYTES: usize = 48;
const SKETCH_BITS: usize = SKETCH_BYTES * 8;
/// With `i8` rows of [`super::MAX_DIMENSIONS`], a dot product still fits an `i32`.
const QUERY_PEAK: f32 = 2047.0;

/// A vector's signs. A longer vector is first folded, by adding up dimensions that are 384 apart,
/// which keeps angles roughly as they were and makes memory the same for every model.
pub type Sketch = [u8; SKETCH_BYTES];

fn scaled(vector: &[f32], peak: f32) -> impl Iterator<Item = f32> {
    let scale = peak / vector.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
    vector.iter().map(move |value| (value * scale).round())
}

/// The vector's direction as `i8`s.
pub fn quantise(vector: &[f32]) -> Vec<u8> {
    scaled(vector, 127.0).map(|value| value as i8 as u8).collect()
}

/// What turns a dot product with these values into a cosine. 0 for the zero vector.
pub fn inverse_length(values: impl Iterator<Item = i16>) -> f32 {
    let squares: i64 = values.map(|value| i64::from(value).pow(2)).sum();
    if squares == 0 { 0.0 } else { 1.0 / (squares as f32).sqrt() }
}

pub fn widened(row: &[u8]) -> impl Iterator<Item = i16> {
    row.iter().map(|&value| i16::from(value as i8))
}

fn folded(values: impl Iterator<Item = i16>) -> [i32; SKETCH_BITS] {
    let mut sums = [0; SKETCH_BITS];
    for (dimension, value) in values.enumerate() {
        sums[dimension % SKETCH_BITS] += i32::from(value);
    }
    sums
}

fn signs(sums: &[i32; SKETCH_BITS]) -> Sketch {
    std::array::from_fn(|byte| (0..8).map(|bit| u8::from(sums[byte * 8 + bit] > 0) << bit).sum())
}

pub fn sketch(row: &[u8]) -> Sketch {
    signs(&folded(widened(row)))
}

/// A query vector, prepared for three measures of likeness, each slower and truer than the last.
pub struct Probe {
    sketch: Sketch,
    /// For each byte of a sketch and each value it can take, the sum of the query's dimensions
    /// whose bits are set.
    sums: Box<[[i32; 256]]>,
    values: Vec<i16>,
    inverse_length: f32,
}

impl Probe {
    pub fn new(vector: &[f32]) -> Self {
        let values: Vec<i16> = scaled(vector, QUERY_PEAK).map(|value| value as i16).collect();
        let folded = folded(values.iter().copied());
        let table = |dimensions: &[i32]| {
            let mut sums = [0; 256];
            for (bit, dimension) in dimensions.iter().enumerate() {
                let (without, with) = sums.split_at_mut(1 << bit);
                with.iter_mut()
                    .zip(without)
                    .for_each(|(with, without)| *with = *without + dimension);
            }
            sums
        };
        Self {
            sketch: signs(&folded),
            sums: folded.chunks(8).map(table).collect(),
            inverse_length: inverse_length(values.iter().copied()),
            values,
        }
    }

    pub(super) fn dimensions(&self) -> usize {
        self.values.len()
    }

    /// Signs against signs. Lower is nearer.
    #[inline(always)]
    pub(super) fn distance(&self, sketch: &Sketch) -> u32 {
        kernels::distance(&self.sketch, sketch)
    }

    /// The whole query against a row's signs. Higher is nearer.
    pub(super) fn estimate(&self, sketch: &Sketch) -> i32 {
        self.sums.iter().zip(sketch).map(|(sums, &byte)| sums[usize::from(byte)]).sum()
    }

    pub(super) fn cosine(&self, row: &[u8], inverse_length: f32) -> f32 {
        kernels::dot(&self.values, row) as f32 * self.inverse_length * inverse_length
    }
}
