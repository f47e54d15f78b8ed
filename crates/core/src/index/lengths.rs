//! The length of one field in each document of a segment, at two bytes each or none.

use std::collections::BTreeMap;

/// Stands for a length that is kept apart.
const LONG: u16 = u16::MAX;

#[derive(Default)]
pub struct Lengths {
    /// Ends at the last document that has the field, so titles alone cost no room for a body.
    short: Vec<u16>,
    long: BTreeMap<u32, u32>,
}

impl Lengths {
    #[inline]
    pub fn get(&self, document: u32) -> u32 {
        match self.short.get(document as usize) {
            None => 0,
            Some(&LONG) => self.long[&document],
            Some(&length) => length.into(),
        }
    }

    /// For a document after all that were pushed before.
    #[inline]
    pub fn push(&mut self, document: u32, length: u32) {
        if length == 0 {
            return;
        }
        self.short.resize(document as usize, 0);
        self.short.push(length.min(LONG.into()) as u16);
        if length >= LONG.into() {
            self.long.insert(document, length);
        }
    }

    /// The documents that have the field, in rising order, each with its length.
    pub fn present(&self) -> impl Iterator<Item = (u32, u32)> {
        let present = (0..).zip(&self.short).filter(|(_, length)| **length > 0);
        present.map(|(document, _)| (document, self.get(document)))
    }

    pub fn shrink_to_fit(&mut self) {
        self.short.shrink_to_fit();
    }
}
