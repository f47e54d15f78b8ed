//! What must be true of each word. It knows nothing of records, versions or tombstones.

use retrace_protocol::Time;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Must {
    BeFound,
    /// Kept, and in no search.
    BeInTrash,
    BeFoundOrInTrash,
    BeNowhere,
    /// The promises allow either.
    Nothing,
}
use Must::*;

#[derive(Debug)]
pub struct Word {
    /// The address that shows it.
    pub at: usize,
    pub must: Must,
    pub written: Time,
    /// When it was stored, if it has been stored once and in one way.
    pub stored: Option<Time>,
    /// It was forgotten, so no backup may bring it back.
    pub forgotten: bool,
    /// A turn that showing again does not let in; `None` where that depends on more than is modelled.
    pub barred: Option<bool>,
}

impl Word {
    pub fn new(at: usize, written: Time) -> Self {
        Self { at, must: BeNowhere, written, stored: None, forgotten: false, barred: Some(false) }
    }

    pub fn is_kept(&self) -> bool {
        matches!(self.must, BeFound | BeInTrash | BeFoundOrInTrash)
    }

    pub fn store(&mut self, now: Time) {
        match self.must {
            BeFound => {}
            BeNowhere => self.stored = Some(now),
            _ => self.stored = None,
        }
        (self.must, self.forgotten) = (BeFound, false);
    }

    pub fn perhaps_store(&mut self) {
        self.must = match self.must {
            BeFound => return,
            BeInTrash | BeFoundOrInTrash => BeFoundOrInTrash,
            BeNowhere | Nothing => Nothing,
        };
        self.stored = None;
    }

    pub fn forget(&mut self) {
        self.forgotten |= self.is_kept();
        self.must = BeNowhere;
    }

    pub fn perhaps_forget(&mut self) {
        if self.must != BeNowhere {
            self.must = Nothing;
            self.barred = self.barred.filter(|barred| *barred);
        }
    }

    pub fn perhaps_trash(&mut self) {
        if self.must == BeFound {
            self.must = BeFoundOrInTrash;
        }
    }
}
