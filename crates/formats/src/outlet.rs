//! Lets bytes be taken while a writer still owns its output.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

/// Its clones share the bytes.
#[derive(Clone, Default)]
pub struct Outlet(Rc<RefCell<Vec<u8>>>);

impl Outlet {
    /// What has been written since the last call.
    pub fn take(&self) -> Vec<u8> {
        self.0.take()
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
