//! The product's search by words: [`crate::index`] with the analysis of [`crate::text`], BM25F
//! weighting, and forgiveness for the way people type.

mod compounds;
mod document;
mod expand;
mod flags;
mod marker;
mod phrases;
mod plan;
mod proximity;
mod score;
mod sequence;
#[cfg(test)]
mod tests;
mod weights;

use std::cell::RefCell;
use std::rc::Rc;

pub use document::Document;
use document::{FIELDS, ProductAnalysis};
pub use marker::{Mark, Marker};
use plan::Plan;
use weights::Weights;

use crate::files::{FileResult, Files};
use crate::index::{Bits, StoredIndex};
use crate::query::Query;

/// What any change adds to [`WordIndex::tail_bytes`], beside its text.
const BYTES_PER_CHANGE: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WordHit {
    pub id: u32,
    pub score: f64,
    /// The share of the query's idf that the item matches.
    pub coverage: f32,
}

/// A word of the query that counts toward the score.
#[derive(Debug, Clone, PartialEq)]
pub struct WordTerm {
    pub text: String,
    pub idf: f32,
}

/// The items that the query's phrases, exclusions, `title:` and `from:` permit.
#[derive(Debug, Clone, Default)]
pub struct Allowed {
    only: Option<Bits>,
}

impl Allowed {
    pub fn contains(&self, id: u32) -> bool {
        self.only.as_ref().is_none_or(|ids| ids.contains(id))
    }
}

#[derive(Debug, Clone, Default)]
pub struct WordResults {
    /// Best first; of equal scores, the higher id first.
    pub hits: Vec<WordHit>,
    pub allowed: Allowed,
    pub marker: Marker,
    /// [`Mark::term`] counts through these.
    pub terms: Vec<WordTerm>,
}

pub struct WordIndex {
    /// A search seals the tail and fills caches, which changes no answer.
    store: RefCell<StoredIndex>,
    weights: RefCell<Weights>,
    tail_bytes: usize,
}

impl WordIndex {
    /// Empty, at revision 0, when the files are missing or damaged.
    pub fn open(files: Rc<dyn Files>) -> Self {
        let store = RefCell::new(StoredIndex::open(files, FIELDS));
        Self { store, weights: RefCell::default(), tail_bytes: 0 }
    }

    /// Changes after this revision must be replayed. Replaying one that is already in is harmless.
    pub fn revision(&self) -> u64 {
        self.store.borrow().revision()
    }

    /// Adds the item, or replaces it.
    pub fn put(&mut self, id: u32, document: &Document) {
        let address = document.address_words();
        let texts = document.fields(&address);
        self.tail_bytes +=
            BYTES_PER_CHANGE + texts.iter().flatten().map(|text| text.len()).sum::<usize>();
        self.store.get_mut().index.put::<ProductAnalysis>(id, &texts);
    }

    pub fn remove(&mut self, id: u32) {
        self.tail_bytes += BYTES_PER_CHANGE;
        self.store.get_mut().index.remove(id);
    }

    pub fn contains(&self, id: u32) -> bool {
        self.store.borrow().index.lengths(id).is_some()
    }

    /// About how much text a restart would have to replay. Zero only when nothing is uncommitted.
    pub fn tail_bytes(&self) -> usize {
        self.tail_bytes
    }

    pub fn disk_bytes(&self) -> u64 {
        self.store.borrow().disk_bytes()
    }

    pub fn clear(&mut self) -> FileResult<()> {
        self.tail_bytes = 0;
        self.store.get_mut().clear()
    }

    /// Makes every change durable. On failure nothing in memory is lost.
    pub fn commit(&mut self, revision: u64) -> FileResult<()> {
        self.store.get_mut().commit(revision)?;
        self.tail_bytes = 0;
        Ok(())
    }

    /// One step of merging, about 10 ms; true while more remains. With `purge`, it goes on until
    /// no removed item's bytes or terms are on disk.
    pub fn maintain(&mut self, purge: bool) -> FileResult<bool> {
        self.store.get_mut().maintain(purge)
    }

    /// The best `limit` items that `accept` takes. It is asked only about items that could place.
    pub fn search(
        &self,
        query: &Query,
        accept: &dyn Fn(u32) -> bool,
        limit: usize,
    ) -> FileResult<WordResults> {
        if query.clauses.is_empty() && query.from.is_none() && query.pdf.is_none() {
            return Ok(WordResults::default());
        }
        let mut store = self.store.borrow_mut();
        let reader = store.index.reader()?;
        let mut weights = self.weights.borrow_mut();
        weights.refresh(&reader);
        let plan = Plan::new(&reader, query)?;
        let permitted = phrases::permitted(&reader, &plan, query)?;
        let scores = score::Scores::new(&reader, &weights, &plan)?;
        let admits = |document: u32, id: u32| {
            permitted.as_ref().is_none_or(|permitted| permitted.contains(document)) && accept(id)
        };
        let hits = scores.best(&reader, &weights, &plan, admits, limit)?;
        let only = permitted.map(|bits| bits.iter().map(|document| reader.key(document)).collect());
        let terms = plan.sought.iter().zip(&scores.idfs);
        Ok(WordResults {
            hits,
            allowed: Allowed { only },
            marker: Marker::new(&plan.sought, &scores.idfs),
            terms: terms
                .map(|(sought, &idf)| WordTerm { text: sought.text.clone(), idf })
                .collect(),
        })
    }
}
