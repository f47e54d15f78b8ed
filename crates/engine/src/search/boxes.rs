//! The searches that are running, so that a newer one from the same box can cancel an older.

use std::cell::{Cell, RefCell};

use retrace_protocol::{Error, ErrorCode, Result};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Searches {
    issued: Cell<u64>,
    running: Cell<u32>,
    latest: RefCell<FxHashMap<String, u64>>,
}

/// Held for as long as one search runs.
pub struct Ticket<'a> {
    searches: &'a Searches,
    search_box: Option<String>,
    number: u64,
}

impl Searches {
    pub fn begin(&self, search_box: Option<&str>) -> Ticket<'_> {
        let number = self.issued.replace(self.issued.get() + 1);
        self.running.set(self.running.get() + 1);
        self.latest.borrow_mut().extend(search_box.map(|name| (name.to_owned(), number)));
        Ticket { searches: self, search_box: search_box.map(str::to_owned), number }
    }

    pub fn any_running(&self) -> bool {
        self.running.get() > 0
    }
}

impl Ticket<'_> {
    pub fn check(&self) -> Result<()> {
        match &self.search_box {
            Some(name) if self.searches.latest.borrow().get(name) != Some(&self.number) => {
                Err(Error::new(ErrorCode::Cancelled, "a newer search has replaced this one"))
            }
            _ => Ok(()),
        }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.searches.running.set(self.searches.running.get() - 1);
        self.searches.latest.borrow_mut().retain(|_, number| *number != self.number);
    }
}
