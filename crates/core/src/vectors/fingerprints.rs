//! A number for each item, at eight bytes each. Ids are dense, but whole ranges may be unused.

use rustc_hash::FxHashMap;

const PAGE_ITEMS: u32 = 256;

#[derive(Default)]
pub struct Fingerprints(FxHashMap<u32, Box<[u64; PAGE_ITEMS as usize]>>);

impl Fingerprints {
    /// 0 for an item that was never set.
    pub fn get(&self, item: u32) -> u64 {
        self.0.get(&(item / PAGE_ITEMS)).map_or(0, |page| page[(item % PAGE_ITEMS) as usize])
    }

    pub fn set(&mut self, item: u32, fingerprint: u64) {
        if fingerprint != self.get(item) {
            *self.slot(item) = fingerprint;
        }
    }

    pub fn add(&mut self, item: u32, hash: u64) {
        let sum = self.slot(item);
        *sum = sum.wrapping_add(hash);
    }

    fn slot(&mut self, item: u32) -> &mut u64 {
        let page = self.0.entry(item / PAGE_ITEMS).or_insert_with(|| Box::new([0; _]));
        &mut page[(item % PAGE_ITEMS) as usize]
    }
}
