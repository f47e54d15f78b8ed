//! The inverted index: immutable segments, deletion marks and a tail of new documents.
//!
//! It knows keys, fields, terms and positions. An [`Analysis`] and a scoring rule on top make a
//! search engine of it, and there are two: [`minisearch`] and the product's [`crate::words`].
//! [`StoredIndex`] keeps it in files. `writer.rs` gives the layout of a segment.

mod bits;
mod bm25;
mod commonest;
mod documents;
mod fuzzy;
mod insides;
mod lengths;
mod merge;
pub mod minisearch;
mod pages;
mod positions;
mod postings;
mod reader;
mod segment;
mod store;
mod tail;
mod terms;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod writer;

use std::ops::Range;

pub use bits::Bits;
pub use bm25::{Bm25, idf};
use documents::{Documents, FieldLengths};
pub use fuzzy::Edits;
pub use insides::{LEAD_LETTERS, RUN_LETTERS};
use merge::Merge;
use pages::Sink;
pub use positions::{Place, Positions, field_of};
pub use reader::{Reader, Term, Verdict};
use segment::Segment;
pub use store::StoredIndex;
use tail::Tail;
pub use terms::Gap;

use crate::files::{FileError, FileResult};

/// A tail this large is sealed, which makes it several times smaller.
const MAX_TAIL_BYTES: usize = 48 << 20;
/// Decoded blocks of terms are dropped when together they pass this.
const MAX_CACHE_BYTES: usize = 16 << 20;

/// Turns text into terms.
pub trait Analysis {
    /// Whether to record where in its field each term is, which phrases need.
    const POSITIONS: bool;

    fn tokens(text: &str) -> impl Iterator<Item = Range<usize>>;
    /// The terms of one token, which all take its position. They must depend on nothing else.
    fn terms(token: &str, each: impl FnMut(&str));
    /// A field's length, from the number of its tokens and of different ones among them.
    fn length(tokens: u32, distinct: u32) -> u32;
}

pub struct Index {
    fields: usize,
    segments: Vec<Segment>,
    tail: Tail,
    /// Changes whenever documents, or the numbers that a [`Reader`] gives them, do.
    version: u64,
}

impl Index {
    pub fn new(fields: usize) -> Self {
        Self { fields, segments: Vec::new(), tail: Tail::new(fields), version: 0 }
    }

    /// Adds a document in place of any under the same key, and returns its fields' lengths.
    pub fn put<A: Analysis>(&mut self, key: u32, texts: &[Option<&str>]) -> Vec<u32> {
        self.delete(key, false);
        let lengths = self.tail.add::<A>(key, texts);
        if self.tail.heap_bytes() > MAX_TAIL_BYTES {
            self.seal();
        }
        lengths
    }

    /// Hides a document at once, and marks every segment that holds a version of it for a purge.
    pub fn remove(&mut self, key: u32) {
        self.delete(key, true);
    }

    /// The lengths of a live document's fields.
    pub fn lengths(&self, key: u32) -> Option<FieldLengths> {
        let sealed = self.segments.iter().map(|segment| &segment.documents);
        sealed.chain([&self.tail.documents]).find_map(|documents| {
            let document = documents.find(key).filter(|&document| documents.is_live(document))?;
            Some(documents.lengths_of(document))
        })
    }

    /// A view of everything put so far. The tail is sealed first, so there is one way to read.
    pub fn reader(&mut self) -> FileResult<Reader<'_>> {
        self.seal();
        loop {
            let chosen = merge::plan(self.segments_where(is_in_memory));
            if chosen.is_empty() {
                break;
            }
            self.merge_in_memory(&chosen)?;
        }
        if self.segments.iter().map(Segment::cached_bytes).sum::<usize>() > MAX_CACHE_BYTES {
            self.segments.iter_mut().for_each(Segment::drop_cache);
        }
        Ok(Reader::new(&self.segments, self.version))
    }

    /// Makes one segment, with nothing deleted, of all that is not in a file.
    pub fn compact(&mut self) -> FileResult<()> {
        self.seal();
        let chosen: Vec<usize> = self.segments_where(is_in_memory).map(|(nth, _)| nth).collect();
        match chosen[..] {
            [] => Ok(()),
            [only] if self.segments[only].documents.deleted_count() == 0 => Ok(()),
            _ => self.merge_in_memory(&chosen),
        }
    }

    fn delete(&mut self, key: u32, for_good: bool) {
        self.version += 1;
        let sealed = self.segments.iter_mut().map(|segment| &mut segment.documents);
        for documents in sealed.chain([&mut self.tail.documents]) {
            if let Some(document) = documents.find(key) {
                let Documents { deletions, .. } = documents;
                deletions.documents.insert(document);
                deletions.holds_removed |= for_good;
            }
        }
    }

    fn seal(&mut self) {
        if self.tail.documents.count() > 0 {
            let tail = std::mem::replace(&mut self.tail, Tail::new(self.fields));
            self.replace(&[], Some(tail.seal()));
        }
    }

    fn segments_where(
        &self,
        test: fn(&Segment) -> bool,
    ) -> impl Iterator<Item = (usize, &Segment)> {
        self.segments.iter().enumerate().filter(move |(_, segment)| test(segment))
    }

    fn pick(&self, chosen: &[usize]) -> Vec<&Segment> {
        chosen.iter().map(|&nth| &self.segments[nth]).collect()
    }

    fn merge_in_memory(&mut self, chosen: &[usize]) -> FileResult<()> {
        let sources = self.pick(chosen);
        let mut merge = Merge::start(&sources, self.fields, Sink::default())?;
        while !merge.step(&sources, usize::MAX)? {}
        let merged = merge.finish(&sources)?;
        self.replace(chosen, merged);
        Ok(())
    }

    /// `chosen` is in rising order.
    fn replace(&mut self, chosen: &[usize], with: Option<Segment>) {
        self.version += 1;
        for &nth in chosen.iter().rev() {
            self.segments.remove(nth);
        }
        self.segments.extend(with);
    }
}

fn is_in_memory(segment: &Segment) -> bool {
    segment.source.file_number().is_none()
}

fn damaged(what: &str) -> FileError {
    FileError::Corrupt(format!("{what} in the word index"))
}
