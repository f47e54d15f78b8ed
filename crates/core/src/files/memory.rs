//! Files in memory that can fail on command.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{File, FileError, FileResult, Files};

/// Counts changes to storage and fails chosen ones. Clones share the count.
#[derive(Clone, Default)]
pub struct Faults {
    seen: Rc<Cell<u64>>,
    failing: Rc<RefCell<std::ops::Range<u64>>>,
}

impl Faults {
    /// Lets `after` more changes through, then fails the next `count`. A crash is `u64::MAX`.
    pub fn fail(&self, after: u64, count: u64) {
        let first = self.seen.get() + after;
        self.failing.replace(first..first.saturating_add(count));
    }

    pub fn heal(&self) {
        self.failing.replace(0..0);
    }

    pub fn changes_seen(&self) -> u64 {
        self.seen.get()
    }

    /// Counts one change and says whether it may happen.
    pub fn admit(&self) -> FileResult<()> {
        let change = self.seen.replace(self.seen.get() + 1);
        if self.failing.borrow().contains(&change) { Err(FileError::Full) } else { Ok(()) }
    }
}

#[derive(Default)]
pub struct MemoryFiles {
    files: RefCell<BTreeMap<String, Rc<MemoryFile>>>,
    pub faults: Faults,
}

struct MemoryFile {
    bytes: RefCell<Vec<u8>>,
    faults: Faults,
}

impl MemoryFiles {
    pub fn with_faults(faults: Faults) -> Self {
        Self { files: RefCell::default(), faults }
    }
}

impl Files for MemoryFiles {
    fn list(&self) -> Vec<String> {
        self.files.borrow().keys().cloned().collect()
    }

    fn open(&self, name: &str) -> Option<Rc<dyn File>> {
        self.files.borrow().get(name).map(|file| file.clone() as Rc<dyn File>)
    }

    fn create(&self, name: &str) -> FileResult<Rc<dyn File>> {
        self.faults.admit()?;
        let file = Rc::new(MemoryFile { bytes: RefCell::default(), faults: self.faults.clone() });
        self.files.borrow_mut().insert(name.to_owned(), file.clone());
        Ok(file)
    }

    fn remove(&self, name: &str) -> FileResult<()> {
        self.faults.admit()?;
        if let Some(file) = self.files.borrow_mut().remove(name) {
            file.bytes.take();
        }
        Ok(())
    }
}

impl File for MemoryFile {
    fn size(&self) -> u64 {
        self.bytes.borrow().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> FileResult<()> {
        let bytes = self.bytes.borrow();
        let wanted = bytes.get(offset as usize..).and_then(|rest| rest.get(..buffer.len()));
        buffer
            .copy_from_slice(wanted.ok_or_else(|| FileError::Corrupt("a file ends early".into()))?);
        Ok(())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> FileResult<()> {
        let admitted = self.faults.admit();
        // A failed write is cut short rather than skipped, as on a real disk.
        let written = if admitted.is_ok() { bytes } else { &bytes[..bytes.len() / 2] };
        let (start, end) = (offset as usize, offset as usize + written.len());
        let mut stored = self.bytes.borrow_mut();
        if stored.len() < end {
            stored.resize(end, 0);
        }
        stored[start..end].copy_from_slice(written);
        admitted
    }

    fn truncate(&self, size: u64) -> FileResult<()> {
        self.faults.admit()?;
        self.bytes.borrow_mut().resize(size as usize, 0);
        Ok(())
    }

    fn flush(&self) -> FileResult<()> {
        self.faults.admit()
    }
}
