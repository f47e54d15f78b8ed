//! The two inner loops of a vector search, in WASM SIMD and as plain twins.
//!
//! Both work on integers, so every platform gives the same answer.

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
pub use plain::{distance, dot};
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use simd::{distance, dot};

mod plain {
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    use crate::vectors::sketch::Sketch;

    /// How many bits differ.
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    #[inline]
    pub fn distance(a: &Sketch, b: &Sketch) -> u32 {
        let words = a.as_chunks().0.iter().zip(b.as_chunks().0);
        words.map(|(a, b)| (u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b)).count_ones()).sum()
    }

    /// `row` holds `i8`s.
    pub fn dot(query: &[i16], row: &[u8]) -> i32 {
        query.iter().zip(row).map(|(&a, &b)| i32::from(a) * i32::from(b as i8)).sum()
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd {
    use std::arch::wasm32::*;

    use crate::vectors::sketch::Sketch;

    #[inline]
    fn load<T, const N: usize>(lanes: &[T; N]) -> v128 {
        const { assert!(size_of::<[T; N]>() == 16) };
        // SAFETY: the array is 16 bytes long, and WASM loads need no alignment.
        unsafe { v128_load(lanes.as_ptr().cast()) }
    }

    #[inline]
    fn total(lanes: v128) -> i32 {
        let pairs = i32x4_add(lanes, i32x4_shuffle::<2, 3, 0, 1>(lanes, lanes));
        i32x4_extract_lane::<0>(pairs) + i32x4_extract_lane::<1>(pairs)
    }

    #[inline]
    pub fn distance(a: &Sketch, b: &Sketch) -> u32 {
        let mut counts = u8x16_splat(0);
        for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
            counts = u8x16_add(counts, u8x16_popcnt(v128_xor(load(a), load(b))));
        }
        // A lane counts at most 24 bits, so adding the halves leaves eight bytes that cannot carry.
        let bytes = u64x2_extract_lane::<0>(counts) + u64x2_extract_lane::<1>(counts);
        let pairs = (bytes + (bytes >> 8)) & 0x00ff_00ff_00ff_00ff;
        (pairs.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
    }

    pub fn dot(query: &[i16], row: &[u8]) -> i32 {
        let (blocks, rest) = row.as_chunks::<16>();
        let mut sums = i32x4_splat(0);
        for ([low, high], block) in query.as_chunks::<8>().0.as_chunks().0.iter().zip(blocks) {
            let block = load(block);
            sums = i32x4_add(sums, i32x4_dot_i16x8(load(low), i16x8_extend_low_i8x16(block)));
            sums = i32x4_add(sums, i32x4_dot_i16x8(load(high), i16x8_extend_high_i8x16(block)));
        }
        total(sums) + super::plain::dot(&query[row.len() - rest.len()..], rest)
    }
}
