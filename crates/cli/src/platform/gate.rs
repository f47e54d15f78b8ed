//! Keeps the archive still while it is being read. The system frees the lock of a process that dies.

use std::fs::File;
use std::io;

use crate::data_folder::{DataFolder, open_file};

pub struct Gate {
    lock: File,
    /// Passed on the way in, so that readers who overlap cannot keep the writer out for ever.
    queue: File,
}

impl Gate {
    pub fn open(folder: &DataFolder) -> io::Result<Self> {
        let [lock, queue] = ["gate.lock", "queue.lock"].map(|name| open_file(&folder.join(name)));
        Ok(Self { lock: lock?, queue: queue? })
    }

    fn enter(&self, lock: fn(&File) -> io::Result<()>) -> io::Result<()> {
        self.queue.lock()?;
        lock(&self.lock).and(self.queue.unlock())
    }

    pub fn hold(&self) -> io::Result<()> {
        self.enter(File::lock_shared)
    }

    pub fn release(&self) -> io::Result<()> {
        self.lock.unlock()
    }

    /// Makes one change while nobody reads.
    pub fn pass<T>(&self, change: impl FnOnce() -> T) -> io::Result<T> {
        self.enter(File::lock)?;
        let outcome = change();
        self.release().map(|()| outcome)
    }
}
