//! Files that remember what was flushed, so that a test can lose everything else.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use retrace_core::files::{File, FileResult, Files, MemoryFiles};

type Flushed = Rc<RefCell<BTreeMap<String, Vec<u8>>>>;

pub struct CachedFiles {
    files: Rc<MemoryFiles>,
    flushed: Flushed,
}

struct CachedFile {
    file: Rc<dyn File>,
    name: String,
    flushed: Flushed,
}

impl CachedFiles {
    pub fn new(files: Rc<MemoryFiles>) -> Self {
        Self { files, flushed: Flushed::default() }
    }

    pub fn cut_power(&self) {
        for name in self.files.list() {
            let file = self.files.create(&name).unwrap();
            file.write_at(0, self.flushed.borrow().get(&name).map_or(&[], Vec::as_slice)).unwrap();
        }
    }

    fn watch(&self, name: &str, file: Rc<dyn File>) -> Rc<dyn File> {
        Rc::new(CachedFile { file, name: name.to_owned(), flushed: self.flushed.clone() })
    }
}

impl Files for CachedFiles {
    fn list(&self) -> Vec<String> {
        self.files.list()
    }

    fn open(&self, name: &str) -> Option<Rc<dyn File>> {
        self.files.open(name).map(|file| self.watch(name, file))
    }

    fn create(&self, name: &str) -> FileResult<Rc<dyn File>> {
        let file = self.files.create(name)?;
        self.flushed.borrow_mut().remove(name);
        Ok(self.watch(name, file))
    }

    fn remove(&self, name: &str) -> FileResult<()> {
        self.files.remove(name)
    }
}

impl File for CachedFile {
    fn size(&self) -> u64 {
        self.file.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> FileResult<()> {
        self.file.read_at(offset, buffer)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> FileResult<()> {
        self.file.write_at(offset, bytes)
    }

    fn truncate(&self, size: u64) -> FileResult<()> {
        self.file.truncate(size)
    }

    fn flush(&self) -> FileResult<()> {
        self.file.flush()?;
        self.flushed.borrow_mut().insert(self.name.clone(), self.file.read_all()?);
        Ok(())
    }
}
