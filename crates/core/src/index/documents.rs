//! A segment's documents: their keys, their field lengths, and which are deleted.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A set of small numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bits(Vec<u64>);

impl Bits {
    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.0.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    #[inline]
    pub fn insert(&mut self, number: u32) {
        let word = number as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (number % 64);
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn keep_common(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn take_away(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().zip((0..).step_by(64)).flat_map(|(&word, first)| {
            let remaining = |word: u64| (word != 0).then_some(word);
            std::iter::successors(remaining(word), move |word| remaining(word & (word - 1)))
                .map(move |word| first + word.trailing_zeros())
        })
    }
}

impl FromIterator<u32> for Bits {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut bits = Self::default();
        numbers.into_iter().for_each(|number| bits.insert(number));
        bits
    }
}

/// What changes after a segment is written, and so lives in the manifest.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Deletions {
    pub documents: Bits,
    /// One of them was removed for good, not just replaced, so a purge must rewrite the segment.
    pub holds_removed: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Documents {
    pub fields: usize,
    pub keys: Vec<u32>,
    /// `fields` lengths for each document.
    lengths: Vec<u32>,
    #[serde(skip)]
    pub deletions: Deletions,
    /// The last document under each key. Searching never needs it.
    #[serde(skip)]
    by_key: OnceCell<FxHashMap<u32, u32>>,
}

impl Documents {
    pub fn new(fields: usize) -> Self {
        Self { fields, ..Self::default() }
    }

    pub fn is_whole(&self, fields: usize) -> bool {
        self.fields == fields && self.keys.len().checked_mul(fields) == Some(self.lengths.len())
    }

    /// Deleted documents included.
    pub fn count(&self) -> u32 {
        self.keys.len() as u32
    }

    pub fn deleted_count(&self) -> u32 {
        self.deletions.documents.count()
    }

    #[inline]
    pub fn is_live(&self, document: u32) -> bool {
        !self.deletions.documents.contains(document)
    }

    #[inline]
    pub fn lengths(&self, document: u32) -> &[u32] {
        &self.lengths[document as usize * self.fields..][..self.fields]
    }

    pub fn push(&mut self, key: u32, lengths: &[u32]) {
        let document = self.count();
        if let Some(by_key) = self.by_key.get_mut() {
            by_key.insert(key, document);
        }
        self.keys.push(key);
        self.lengths.extend_from_slice(lengths);
    }

    /// The document under `key`, even if it is deleted.
    pub fn find(&self, key: u32) -> Option<u32> {
        let by_key = self.by_key.get_or_init(|| self.keys.iter().copied().zip(0..).collect());
        by_key.get(&key).copied()
    }
}
