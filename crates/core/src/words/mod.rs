//! The word index's interface. It finds nothing until the segment index is behind it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use crate::files::{FileResult, Files};
use crate::query::Query;

#[derive(Debug, Clone, Copy, Default)]
pub struct Document<'a> {
    pub title: &'a str,
    pub url: &'a str,
    /// A page's text, or the assistant's turns.
    pub text: &'a str,
    /// The user's turns.
    pub own_text: &'a str,
    pub conversation: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WordHit {
    pub id: u32,
    pub score: f64,
    pub coverage: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct WordTerm {
    pub text: String,
    pub idf: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    pub range: Range<usize>,
    pub term: usize,
    pub weight: f32,
}

#[derive(Debug, Clone, Default)]
pub struct Marker {}

impl Marker {
    pub fn find(&self, _text: &str) -> Vec<Mark> {
        Vec::new()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Allowed {}

impl Allowed {
    pub fn contains(&self, _id: u32) -> bool {
        true
    }
}

#[derive(Debug, Clone, Default)]
pub struct WordResults {
    pub hits: Vec<WordHit>,
    pub allowed: Allowed,
    pub marker: Marker,
    pub terms: Vec<WordTerm>,
}

pub struct WordIndex {
    ids: BTreeSet<u32>,
    revision: u64,
}

impl WordIndex {
    pub fn open(_files: Rc<dyn Files>) -> Self {
        Self { ids: BTreeSet::new(), revision: 0 }
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn put(&mut self, id: u32, _document: &Document) {
        self.ids.insert(id);
    }

    pub fn remove(&mut self, id: u32) {
        self.ids.remove(&id);
    }

    pub fn contains(&self, id: u32) -> bool {
        self.ids.contains(&id)
    }

    pub fn tail_bytes(&self) -> usize {
        0
    }

    pub fn disk_bytes(&self) -> u64 {
        0
    }

    pub fn clear(&mut self) -> FileResult<()> {
        self.ids.clear();
        self.commit(0)
    }

    pub fn commit(&mut self, revision: u64) -> FileResult<()> {
        self.revision = revision;
        Ok(())
    }

    pub fn maintain(&mut self, _purge: bool) -> FileResult<bool> {
        Ok(false)
    }

    pub fn search(
        &self,
        _query: &Query,
        _accept: &dyn Fn(u32) -> bool,
        _limit: usize,
    ) -> FileResult<WordResults> {
        Ok(WordResults::default())
    }
}
