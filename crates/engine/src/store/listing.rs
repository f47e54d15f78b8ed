//! Which keys of one table may have a row of their own, so that the others need no request.
//!
//! The store lists keys many times faster than it looks them up. Listing is done a part at a time
//! and only for bulk work, so it never costs much more than the requests that it spares. A deleted
//! key stays listed, which costs a request and nothing else.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{BULK, SHARED, key_number, number_key};
use crate::platform::Table;

const BLOCK: u64 = 256;
/// A block is worth listing for this many of its keys.
const MIN_ASKED_OF_BLOCK: usize = 8;
const LISTED_PER_ASKED: usize = 4;

/// Keys to list: the first `limit` with `from <= key < to`.
pub struct Part {
    pub from: String,
    pub to: String,
    pub limit: u32,
}

pub enum Listing {
    /// One bit a number, for each block that has been listed.
    Numbers(FxHashMap<u64, [u64; BLOCK as usize / 64]>),
    /// The hashes of the keys before `until`.
    Names { until: String, hashes: FxHashSet<u32> },
}

fn hash(key: &str) -> u32 {
    xxh3_64(key.as_bytes()) as u32
}

/// A number's block, word and bit.
fn bit_of(number: u64) -> (u64, usize, u64) {
    (number / BLOCK, (number % BLOCK / 64) as usize, 1 << (number % 64))
}

impl Listing {
    pub fn new(table: Table) -> Self {
        match table {
            Table::Items | Table::Bodies | Table::Changes => Self::Numbers(FxHashMap::default()),
            _ => Self::Names { until: String::new(), hashes: FxHashSet::default() },
        }
    }

    pub fn may_have(&self, key: &str) -> bool {
        match self {
            Self::Numbers(blocks) => {
                key_number(key).map(bit_of).is_none_or(|(block, word, bit)| {
                    blocks.get(&block).is_none_or(|words| words[word] & bit != 0)
                })
            }
            Self::Names { until, hashes } => key >= until.as_str() || hashes.contains(&hash(key)),
        }
    }

    pub fn add(&mut self, key: &str) {
        match self {
            Self::Numbers(blocks) => {
                if let Some((block, word, bit)) = key_number(key).map(bit_of) {
                    blocks.entry(block).and_modify(|words| words[word] |= bit);
                }
            }
            Self::Names { until, hashes } => {
                hashes.extend((key < until.as_str()).then(|| hash(key)))
            }
        }
    }

    /// What is worth listing before `keys` are looked up.
    pub fn parts_for(&self, keys: &[&str]) -> Vec<Part> {
        match self {
            _ if keys.len() < BULK => Vec::new(),
            Self::Numbers(blocks) => {
                let asked = keys.iter().filter_map(|key| Some(key_number(key)? / BLOCK));
                let mut asked = Vec::from_iter(asked.filter(|block| !blocks.contains_key(block)));
                asked.sort_unstable();
                let wanted = asked.chunk_by(u64::eq).filter(|it| it.len() >= MIN_ASKED_OF_BLOCK);
                let wanted = Vec::from_iter(wanted.map(|asked| asked[0]));
                let part = |blocks: &[u64]| Part {
                    from: number_key(blocks[0] * BLOCK),
                    to: number_key((blocks[0] + blocks.len() as u64) * BLOCK),
                    limit: u32::MAX,
                };
                wanted.chunk_by(|one, next| one + 1 == *next).map(part).collect()
            }
            Self::Names { until, .. } if until == SHARED => Vec::new(),
            Self::Names { until, .. } => {
                let limit = (keys.len() * LISTED_PER_ASKED) as u32;
                vec![Part { from: until.clone(), to: SHARED.into(), limit }]
            }
        }
    }

    pub fn learn(&mut self, part: Part, found: &[String]) {
        match self {
            Self::Numbers(blocks) => {
                let [first, end] = [&part.from, &part.to].map(|it| key_number(it).unwrap_or(0));
                for block in first / BLOCK..end / BLOCK {
                    blocks.entry(block).or_default();
                }
            }
            Self::Names { until, .. } => {
                let last = found.last().filter(|_| found.len() == part.limit as usize);
                *until = last.cloned().unwrap_or(part.to).max(std::mem::take(until));
            }
        }
        found.iter().for_each(|key| self.add(key));
    }
}
