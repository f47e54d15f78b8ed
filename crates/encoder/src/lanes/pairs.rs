//! Two 16-bit integers in each lane, which multiply at twice the rate of floats.

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i16x8, i32x4, u32x4};

use super::{LANES, Lanes, ROUNDER, bits};

/// One lane's two integers.
pub type Pair = u32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Pairs(pub [Pair; LANES]);

impl Pairs {
    /// Rounds lanes that fit 16 bits.
    #[inline(always)]
    pub fn round(first: Lanes, second: Lanes) -> Self {
        let join = |low, high| cast(bits(low) & i32x4::splat(0xFFFF) | bits(high) << 16);
        cast((first + ROUNDER).zip(second + ROUNDER, join))
    }
}

/// For each row, the sum of `vectors`, each weighted by that row's pair. It must fit 32 bits.
#[inline(always)]
pub fn weighted_sums<const ROWS: usize>(rows: [&[Pair]; ROWS], vectors: &[Pairs]) -> [Lanes; ROWS] {
    let rows = rows.map(|row| &row[..vectors.len()]);
    let mut sums = [[i32x4::ZERO; 4]; ROWS];
    for (index, vector) in bytemuck::cast_slice::<_, [i16x8; 4]>(vectors).iter().enumerate() {
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, &pairs) in sums.iter_mut().zip(vector) {
                *sum += pairs.dot(cast(u32x4::splat(row[index])));
            }
        }
    }
    sums.map(|row| Lanes(row.map(f32x4::from_i32x4)))
}
