//! The two inner loops of a vector search. Both work on integers, so every platform agrees.

/// How many bits differ. Browsers count a word's bits in one instruction, which beats their SIMD.
#[inline(always)]
pub fn distance<const BYTES: usize>(a: &[u8; BYTES], b: &[u8; BYTES]) -> u32 {
    let words = a.as_chunks().0.iter().zip(b.as_chunks().0);
    words.map(|(a, b)| (u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b)).count_ones()).sum()
}

/// Runs `work` with the instruction that counts bits, which a build for any x86 may not assume.
/// It holds for the code that is inlined into `work`.
pub fn with_fast_distances(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "popcnt")]
        fn with_popcnt(work: impl FnOnce()) {
            work();
        }
        // SAFETY: this processor has just been found to have the instruction.
        return unsafe { with_popcnt(work) };
    }
    work();
}

/// `row` holds `i8`s. The compiler turns this into SIMD.
pub fn dot(query: &[i16], row: &[u8]) -> i32 {
    query.iter().zip(row).map(|(&a, &b)| i32::from(a) * i32::from(b as i8)).sum()
}
