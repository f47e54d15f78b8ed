//! The derived files as a reader has them: whatever it changes, it changes in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use retrace_core::files::{File, FileResult, Files, MemoryFiles};

pub struct Overlay(RefCell<BTreeMap<String, Rc<dyn File>>>);

fn in_memory() -> FileResult<Rc<dyn File>> {
    MemoryFiles::default().create("")
}

impl Overlay {
    pub fn over(disk: impl Files) -> Self {
        let entry = |name: String| {
            let file = CopiedOnWrite { disk: disk.open(&name)?, copy: RefCell::default() };
            Some((name, Rc::new(file) as Rc<dyn File>))
        };
        Self(RefCell::new(disk.list().into_iter().filter_map(entry).collect()))
    }
}

impl Files for Overlay {
    fn list(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }

    fn open(&self, name: &str) -> Option<Rc<dyn File>> {
        self.0.borrow().get(name).cloned()
    }

    fn create(&self, name: &str) -> FileResult<Rc<dyn File>> {
        let file = in_memory()?;
        self.0.borrow_mut().insert(name.into(), file.clone());
        Ok(file)
    }

    fn remove(&self, name: &str) -> FileResult<()> {
        self.0.borrow_mut().remove(name);
        Ok(())
    }

    fn are_for_one_request(&self) -> bool {
        true
    }
}

struct CopiedOnWrite {
    disk: Rc<dyn File>,
    copy: RefCell<Option<Rc<dyn File>>>,
}

impl CopiedOnWrite {
    fn current(&self) -> Rc<dyn File> {
        self.copy.borrow().as_ref().unwrap_or(&self.disk).clone()
    }

    fn own(&self) -> FileResult<Rc<dyn File>> {
        if self.copy.borrow().is_none() {
            let copy = in_memory()?;
            copy.write_at(0, &self.disk.read_all()?)?;
            self.copy.replace(Some(copy));
        }
        Ok(self.current())
    }
}

impl File for CopiedOnWrite {
    fn size(&self) -> u64 {
        self.current().size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> FileResult<()> {
        self.current().read_at(offset, buffer)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> FileResult<()> {
        self.own()?.write_at(offset, bytes)
    }

    fn truncate(&self, size: u64) -> FileResult<()> {
        self.own()?.truncate(size)
    }

    fn flush(&self) -> FileResult<()> {
        Ok(())
    }
}
