//! Which run holds a key, at four bytes a key.
//!
//! Runs are numbered, and grouped by 128. A group is a sorted list of entries, each 25 bits of a
//! key's hash and the run's number within the group. It is stored as it is held, in one row.
//! Among a million keys, one lookup in thirty reads a run in vain.

use std::collections::BTreeMap;

use retrace_protocol::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::Series;
use super::rows::Rows;
use super::slots::{seal, unseal};
use crate::platform::Table;

const GROUPS: Series = Series("hashes");
pub const RUNS_A_GROUP: u64 = 128;
const RUN_BITS: u32 = RUNS_A_GROUP as u32 - 1;
const GROUPS_A_SCAN: u32 = 8;

/// An entry, without its run.
pub fn hash(key: &str) -> u32 {
    xxh3_64(key.as_bytes()) as u32 & !RUN_BITS
}

/// The group of `run`, and the entry there for a key in it.
pub fn entry(hash: u32, run: u64) -> (usize, u32) {
    ((run / RUNS_A_GROUP) as usize, hash | (run % RUNS_A_GROUP) as u32)
}

fn decode(row: &[u8]) -> Option<Vec<u32>> {
    Some(unseal(row, 0)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

/// Groups as they will be once a commit has succeeded.
#[derive(Default)]
pub struct Edits(BTreeMap<usize, Vec<u32>>);

impl Edits {
    fn group(&mut self, hashes: &Hashes, number: usize) -> &mut Vec<u32> {
        let stored = || hashes.groups.get(number).cloned().unwrap_or_default();
        self.0.entry(number).or_insert_with(stored)
    }

    /// Removals must all come before the first addition.
    pub fn remove(&mut self, hashes: &Hashes, key: &str, run: u64) {
        let (number, entry) = entry(hash(key), run);
        let group = self.group(hashes, number);
        if let Ok(at) = group.binary_search(&entry) {
            group.remove(at);
        }
    }

    pub fn add(&mut self, hashes: &Hashes, key: &str, run: u64) {
        let (number, entry) = entry(hash(key), run);
        self.group(hashes, number).push(entry);
    }

    /// The rows to write. An emptied group keeps its row, since a missing one means damage.
    pub fn finish(&mut self, hashes: &Hashes) -> Vec<(String, Option<Vec<u8>>)> {
        for &number in &hashes.rebuilt {
            self.group(hashes, number);
        }
        let row = |(&number, group): (&usize, &mut Vec<u32>)| {
            group.sort();
            group.shrink_to_fit();
            let bytes = Vec::from_iter(group.iter().flat_map(|entry| entry.to_le_bytes()));
            (GROUPS.key(number as u64), Some(seal(&bytes, 0)))
        };
        self.0.iter_mut().map(row).collect()
    }
}

#[derive(Default)]
pub struct Hashes {
    groups: Vec<Vec<u32>>,
    /// Groups whose rows are damaged, and are written again with the next keys.
    rebuilt: Vec<usize>,
}

impl Hashes {
    /// `rebuild` gives a group's entries from its runs, or `None` if there is no run from there on.
    pub async fn load(
        rows: &Rows,
        rebuild: impl AsyncFn(usize) -> Result<Option<Vec<u32>>>,
    ) -> Result<Self> {
        let (mut stored, mut from) = (BTreeMap::new(), Some(0));
        while let Some(first) = from {
            let found = rows.shared_from(Table::Keys, GROUPS, first, GROUPS_A_SCAN).await?;
            from = found.get(GROUPS_A_SCAN as usize - 1).map(|(last, _)| last + 1);
            stored.extend(found.iter().map(|(number, row)| (*number as usize, decode(row))));
        }
        let mut hashes = Self::default();
        loop {
            let number = hashes.groups.len();
            let is_past_the_last = stored.is_empty();
            if let Some(group) = stored.remove(&number).flatten() {
                hashes.groups.push(group);
                continue;
            }
            let rebuilt = rebuild(number).await?;
            if rebuilt.is_none() && is_past_the_last {
                return Ok(hashes);
            }
            let mut group = rebuilt.unwrap_or_default();
            group.sort();
            hashes.groups.push(group);
            hashes.rebuilt.push(number);
        }
    }

    /// Each key's place in `keys` with each run that may hold it, once for every entry.
    pub fn runs_for(&self, keys: &[&str]) -> Vec<(usize, u64)> {
        let hashes = Vec::from_iter(keys.iter().map(|key| hash(key)));
        let mut found = Vec::new();
        // A group at a time, which then stays in the processor's cache.
        for (number, group) in (0..).zip(&self.groups) {
            for (at, &hash) in hashes.iter().enumerate() {
                let from = group.partition_point(|&entry| entry < hash);
                let entries = group[from..].iter().take_while(|&&entry| entry & !RUN_BITS == hash);
                found.extend(
                    entries.map(|it| (at, number * RUNS_A_GROUP + u64::from(it & RUN_BITS))),
                );
            }
        }
        found
    }

    /// The first number after every run that holds a key.
    pub fn next_run(&self) -> u64 {
        let Some(last) = self.groups.last() else { return 0 };
        let used = last.iter().map(|entry| (entry & RUN_BITS) + 1).max().unwrap_or(0);
        (self.groups.len() as u64 - 1) * RUNS_A_GROUP + u64::from(used)
    }

    pub fn apply(&mut self, edits: Edits) {
        self.rebuilt.retain(|number| !edits.0.contains_key(number));
        for (number, group) in edits.0 {
            self.groups.resize(self.groups.len().max(number + 1), Vec::new());
            self.groups[number] = group;
        }
    }
}
