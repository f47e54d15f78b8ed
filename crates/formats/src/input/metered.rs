//! Parsers buffer a whole token or row, however long, so its limit is enforced beneath them.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use crate::Problem;

/// The bytes that may still be read.
pub type Allowance = Rc<Cell<usize>>;

pub struct Metered {
    input: Box<dyn Read>,
    allowance: Allowance,
}

impl Metered {
    pub fn new(input: Box<dyn Read>, limit: usize) -> (Self, Allowance) {
        let allowance = Rc::new(Cell::new(limit));
        (Self { input, allowance: allowance.clone() }, allowance)
    }
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 {
            return Err(io::Error::other(Problem::RecordTooLarge));
        }
        let read = self.input.read(buffer)?;
        self.allowance.set(self.allowance.get().saturating_sub(read));
        Ok(read)
    }
}
