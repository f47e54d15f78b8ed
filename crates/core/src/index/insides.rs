//! Tells which blocks of a dictionary may have some letters inside a long word, without reading them.
//!
//! Each block has a Bloom filter of the runs of four letters in its long words, at a byte a run.
//! That costs far less than indexing the words' endings, which would repeat their postings.

use serde::{Deserialize, Serialize};

pub const RUN_LETTERS: usize = 4;
/// So many letters come before whatever is inside a word.
pub const LEAD_LETTERS: usize = 3;
const LONG_WORD_LETTERS: usize = 8;
const BITS_PER_RUN: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Insides {
    filters: Vec<u8>,
    /// Where each block's filter ends.
    ends: Vec<u32>,
    /// Those of the block being written.
    #[serde(skip)]
    runs: Vec<u64>,
}

impl Insides {
    pub fn add_term(&mut self, term: &str) {
        let is_other = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic();
        if term.len() < LONG_WORD_LETTERS || term.as_bytes().last().is_some_and(is_other) {
            return;
        }
        let word = &term[..term.as_bytes().iter().position(is_other).unwrap_or(term.len())];
        if word.chars().count() >= LONG_WORD_LETTERS {
            self.runs.extend(runs(word).skip(LEAD_LETTERS));
        }
    }

    pub fn end_block(&mut self) {
        self.runs.sort_unstable();
        self.runs.dedup();
        let (start, bytes) = (self.filters.len(), self.runs.len());
        self.filters.resize(start + bytes, 0);
        for (byte, mask) in self.runs.drain(..).flat_map(|run| bits(run, bytes)) {
            self.filters[start + byte] |= mask;
        }
        self.ends.push(self.filters.len() as u32);
    }

    pub fn block_count(&self) -> usize {
        self.ends.len()
    }

    /// Every block with `letters` inside a long word, and a few more.
    pub fn blocks_with(&self, letters: &str) -> impl Iterator<Item = usize> {
        let (runs, mut start) = (Vec::from_iter(runs(letters)), 0);
        self.ends.iter().enumerate().filter_map(move |(number, &end)| {
            let filter =
                self.filters.get(std::mem::replace(&mut start, end as usize)..end as usize)?;
            let has = |&run: &u64| bits(run, filter.len()).all(|(at, mask)| filter[at] & mask != 0);
            (!filter.is_empty() && runs.iter().all(has)).then_some(number)
        })
    }
}

/// The hash of each run of letters.
fn runs(word: &str) -> impl Iterator<Item = u64> {
    let windows = word.chars().scan(0u64, |window, letter| {
        *window = *window << 16 | u64::from(letter as u16);
        Some(*window)
    });
    let mix = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    windows.skip(RUN_LETTERS - 1).map(move |window| mix(mix(window)))
}

/// A run's bits in a filter of so many bytes, each as a byte and a mask.
fn bits(run: u64, bytes: usize) -> impl Iterator<Item = (usize, u8)> {
    (0..BITS_PER_RUN).map(move |nth| {
        let fraction = run.rotate_left(21 * nth) >> 32;
        let bit = ((fraction * 8 * bytes as u64) >> 32) as usize;
        (bit / 8, 1 << (bit % 8))
    })
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::index::testing::seeded(100))]

        #[test]
        fn the_block_is_always_named_and_few_others_are(
            blocks in vec(vec("[a-zа-я]{12,20}", 1..20), 40),
            chosen in 0..40usize,
        ) {
            let mut insides = Insides::default();
            for words in &blocks {
                words.iter().for_each(|word| insides.add_term(word));
                insides.end_block();
            }
            let letters = String::from_iter(blocks[chosen][0].chars().skip(LEAD_LETTERS).take(7));
            let named = Vec::from_iter(insides.blocks_with(&letters));
            prop_assert!(named.contains(&chosen) && named.len() <= 2);
        }
    }
}
