//! A block of the dictionary: up to 128 sorted terms, and where their lists are.
//!
//! Stored, each term is cut to what it does not share with the one before. The shared lengths stay
//! in memory too, because they let a scan step over every term under a dead prefix without looking
//! at it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::damaged;
use crate::files::FileResult;

pub const BLOCK_TERMS: usize = 128;

/// Sorted strings in one allocation.
#[derive(Default, Serialize, Deserialize)]
pub struct Strings {
    text: String,
    ends: Vec<u32>,
}

impl Strings {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Empty where stored offsets are wrong.
    #[inline]
    pub fn get(&self, nth: usize) -> &str {
        self.text.get(span(&self.ends, nth)).unwrap_or_default()
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
    }

    /// The first string from `from` on that is not `before`, which must hold for a leading run.
    pub fn partition_point(&self, from: usize, before: impl Fn(&str) -> bool) -> usize {
        let (mut low, mut high) = (from, self.count());
        while low < high {
            let middle = low.midpoint(high);
            if before(self.get(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The same, for a run that is usually empty.
    pub fn partition_point_near(&self, from: usize, before: impl Fn(&str) -> bool) -> usize {
        let is_empty = from == self.count() || !before(self.get(from));
        if is_empty { from } else { self.partition_point(from + 1, before) }
    }

    fn heap_bytes(&self) -> usize {
        self.text.capacity() + size_of_val(&*self.ends)
    }
}

#[inline]
fn span(ends: &[u32], nth: usize) -> Range<usize> {
    nth.checked_sub(1).map_or(0, |previous| ends[previous] as usize)..ends[nth] as usize
}

/// A run of unwanted terms: those that start with the first `prefix` bytes of the present one, and
/// go on with a character below `until`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gap {
    pub prefix: usize,
    pub until: u32,
}

impl Gap {
    /// For a term that has the prefix.
    #[inline]
    pub(super) fn covers(&self, term: &str) -> bool {
        let next = term.get(self.prefix..).and_then(|rest| rest.chars().next());
        next.is_some_and(|next| u32::from(next) < self.until)
    }
}

/// Where one term's postings and positions for one field are in a segment.
#[derive(Debug, Clone)]
pub struct List {
    pub field: usize,
    /// Deleted documents included.
    pub count: u32,
    pub(super) postings: Range<usize>,
    pub(super) positions: Range<usize>,
}

/// Lengths in bytes when stored; running totals once decoded.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ListSize {
    pub field: u32,
    pub count: u32,
    pub postings: u32,
    pub positions: u32,
}

/// A block as it is stored. All its lists' positions, then all their postings, come just before it.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredBlock {
    shared: Vec<u8>,
    suffixes: String,
    /// For each term, the length of its suffix and its number of lists.
    shapes: Vec<(u32, u32)>,
    lists: Vec<ListSize>,
}

impl StoredBlock {
    pub fn term_count(&self) -> usize {
        self.shared.len()
    }

    pub fn push_term(&mut self, term: &str, previous: &str) {
        let same = term.bytes().zip(previous.bytes()).take_while(|(a, b)| a == b).count();
        let limit = if self.shared.is_empty() { 0 } else { u8::MAX.into() };
        let shared = term.floor_char_boundary(same.min(limit));
        self.shared.push(shared as u8);
        self.suffixes.push_str(&term[shared..]);
        self.shapes.push(((term.len() - shared) as u32, 0));
    }

    /// Adds a list to the last term.
    pub fn push_list(&mut self, size: ListSize) {
        self.lists.push(size);
        if let Some((_, lists)) = self.shapes.last_mut() {
            *lists += 1;
        }
    }
}

pub struct TermBlock {
    pub terms: Strings,
    /// How many leading bytes each term has in common with the one before, at least.
    pub shared: Vec<u8>,
    list_ends: Vec<u32>,
    /// Starts with a row of zeros.
    totals: Vec<ListSize>,
    positions_start: usize,
    postings_start: usize,
}

impl TermBlock {
    /// `offset` is where `bytes` start in a segment that has `fields` fields.
    pub fn decode(bytes: &[u8], offset: usize, fields: usize) -> FileResult<Self> {
        let stored = postcard::from_bytes(bytes).ok();
        stored
            .and_then(|stored| Self::expand(stored, offset, fields))
            .ok_or_else(|| damaged("a block of terms"))
    }

    fn expand(stored: StoredBlock, offset: usize, fields: usize) -> Option<Self> {
        let StoredBlock { shared, suffixes, shapes, lists } = stored;
        let repeated: usize = shared.iter().map(|&bytes| usize::from(bytes)).sum();
        let mut terms = Strings {
            text: String::with_capacity(repeated + suffixes.len()),
            ends: Vec::with_capacity(shapes.len()),
        };
        let mut list_ends = Vec::with_capacity(shapes.len());
        let (mut rest, mut previous, mut list_end) = (suffixes.as_str(), 0, 0u32);
        for (&shared, &(suffix_bytes, list_count)) in shared.iter().zip(&shapes) {
            let prefix = previous..previous + usize::from(shared);
            terms.text.get(prefix.clone())?;
            previous = terms.text.len();
            terms.text.extend_from_within(prefix);
            let suffix;
            (suffix, rest) = rest.split_at_checked(suffix_bytes as usize)?;
            terms.push(suffix);
            list_end = list_end.checked_add(list_count)?;
            list_ends.push(list_end);
        }
        let mut total = ListSize::default();
        let mut totals = Vec::with_capacity(lists.len() + 1);
        totals.push(total);
        for list in &lists {
            total = ListSize {
                postings: total.postings.checked_add(list.postings)?,
                positions: total.positions.checked_add(list.positions)?,
                ..*list
            };
            totals.push(total);
        }
        let postings_start = offset.checked_sub(total.postings as usize)?;
        let positions_start = postings_start.checked_sub(total.positions as usize)?;
        let whole = !shared.is_empty()
            && shared.len() == shapes.len()
            && list_end as usize == lists.len()
            && lists.iter().all(|list| (list.field as usize) < fields);
        whole.then_some(Self { terms, shared, list_ends, totals, positions_start, postings_start })
    }

    /// The first term after the `nth` that may lie beyond `gap`.
    #[inline]
    pub fn after_gap(&self, nth: usize, gap: Gap) -> Option<usize> {
        let ends_gap = |&(later, &shared): &(usize, &u8)| {
            usize::from(shared) < gap.prefix
                || usize::from(shared) == gap.prefix && !gap.covers(self.terms.get(later))
        };
        (nth + 1..).zip(&self.shared[nth + 1..]).find(ends_gap).map(|(later, _)| later)
    }

    /// Over all the term's fields.
    #[inline]
    pub fn posting_count(&self, nth: usize) -> u32 {
        let lists = &self.totals[1..][span(&self.list_ends, nth)];
        lists.iter().fold(0, |sum, list| list.count.saturating_add(sum))
    }

    /// The lists of the `nth` term, by rising field.
    pub fn lists(&self, nth: usize) -> impl Iterator<Item = List> {
        let within = |start: usize, from: u32, to: u32| start + from as usize..start + to as usize;
        span(&self.list_ends, nth).map(move |list| {
            let (before, total) = (self.totals[list], self.totals[list + 1]);
            List {
                field: total.field as usize,
                count: total.count,
                postings: within(self.postings_start, before.postings, total.postings),
                positions: within(self.positions_start, before.positions, total.positions),
            }
        })
    }

    pub fn heap_bytes(&self) -> usize {
        self.terms.heap_bytes()
            + self.shared.len()
            + size_of_val(&*self.list_ends)
            + size_of_val(&*self.totals)
    }
}
