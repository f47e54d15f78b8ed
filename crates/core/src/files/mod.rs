//! Synchronous files with random reads: OPFS in the browser, memory in tests.
//!
//! There are no transactions and no rename. After a crash, bytes that were not flushed may be
//! missing or partly there, so every format on top carries checksums.

mod memory;
mod records;
mod slots;

use std::rc::Rc;

pub use memory::{Faults, MemoryFiles};
pub use records::RecordFile;
use retrace_protocol::{Error, ErrorCode};
pub use slots::Slots;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("the disk is full")]
    Full,
    #[error("a file could not be read or written: {0}")]
    Io(String),
    /// The bytes are missing or are not what was written. The remedy is to rebuild the file.
    #[error("stored data is damaged: {0}")]
    Corrupt(String),
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        let code = match error {
            FileError::Full => ErrorCode::DiskFull,
            FileError::Io(_) => ErrorCode::Storage,
            FileError::Corrupt(_) => ErrorCode::Corrupt,
        };
        Error::new(code, error.to_string())
    }
}

pub type FileResult<T> = Result<T, FileError>;

/// One flat folder. Names are ASCII and at most [`MAX_NAME_BYTES`] long.
pub trait Files {
    fn list(&self) -> Vec<String>;
    fn open(&self, name: &str) -> Option<Rc<dyn File>>;
    /// Makes an empty file, replacing any of that name. At most [`CREATES_PER_STEP`] calls succeed
    /// in one synchronous step, because the browser opens its handles ahead of time.
    fn create(&self, name: &str) -> FileResult<Rc<dyn File>>;
    /// Frees the file's bytes at once; handles to it must not be used again. A missing file is fine.
    fn remove(&self, name: &str) -> FileResult<()>;

    /// Then nothing is worth loading ahead of need, or keeping in memory for later.
    fn are_for_one_request(&self) -> bool {
        false
    }
}

pub const MAX_NAME_BYTES: usize = 60;
pub const CREATES_PER_STEP: usize = 6;

pub trait File {
    fn size(&self) -> u64;
    /// Fills `buffer`, or fails with [`FileError::Corrupt`] when the file ends first.
    /// In the browser a call costs about 5 µs plus the copy.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> FileResult<()>;
    /// On failure, any prefix of `bytes` may have been written.
    fn write_at(&self, offset: u64, bytes: &[u8]) -> FileResult<()>;
    fn truncate(&self, size: u64) -> FileResult<()>;
    /// Makes earlier writes durable. In the browser a call costs several milliseconds.
    fn flush(&self) -> FileResult<()>;

    fn read_all(&self) -> FileResult<Vec<u8>> {
        let mut bytes = vec![0; self.size() as usize];
        self.read_at(0, &mut bytes)?;
        Ok(bytes)
    }
}
