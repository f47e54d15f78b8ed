//! Tells when two hits would show much the same text.

use xxhash_rust::xxh3::xxh3_64;

const LANES: usize = 16;
/// Copies share at least four fifths of their words.
const SHARED_FIFTHS: u32 = 4;

/// A bit for each distinct word. A passage sets under a tenth of them, so collisions are few.
pub struct Likeness {
    bits: [u64; LANES],
    count: u32,
}

impl Likeness {
    pub fn of(texts: [&str; 2]) -> Self {
        let mut bits = [0u64; LANES];
        for word in texts.into_iter().flat_map(crate::text::words) {
            let bit = (xxh3_64(word.as_bytes()) % (64 * LANES as u64)) as usize;
            bits[bit / 64] |= 1 << (bit % 64);
        }
        Self { bits, count: bits.iter().map(|lane| lane.count_ones()).sum() }
    }

    pub fn repeats(&self, other: &Self) -> bool {
        let shared: u32 = self.bits.iter().zip(other.bits).map(|(a, b)| (a & b).count_ones()).sum();
        shared > 0 && 5 * shared >= SHARED_FIFTHS * self.count.max(other.count)
    }
}
