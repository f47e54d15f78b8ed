//! The derived files, in a folder.

use std::cell::RefCell;
use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::rc::Rc;

use retrace_core::files::{File, FileError, FileResult, Files};

use super::Gate;
use crate::data_folder::{create_folder, open_file, remove_file};

pub fn file_error(error: io::Error) -> FileError {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => FileError::Full,
        io::ErrorKind::UnexpectedEof => FileError::Corrupt("a file ends early".into()),
        _ => FileError::Io(error.to_string()),
    }
}

fn changing<T>(gate: &Gate, change: impl FnOnce() -> io::Result<T>) -> FileResult<T> {
    gate.pass(change).flatten().map_err(file_error)
}

#[cfg(unix)]
fn read_exact_at(file: &mut fs::File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(not(unix))]
fn read_exact_at(file: &mut fs::File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    io::Read::read_exact(file, buffer)
}

pub struct DiskFiles {
    folder: PathBuf,
    gate: Rc<Gate>,
    last_read: LastRead,
}

/// A search makes thousands of small reads, nearly all in the file that it read just before.
type LastRead = Rc<RefCell<Option<(PathBuf, fs::File)>>>;

impl DiskFiles {
    pub fn open(folder: PathBuf, gate: Rc<Gate>) -> io::Result<Self> {
        create_folder(&folder).map(|()| Self { folder, gate, last_read: LastRead::default() })
    }

    fn handle(&self, name: &str) -> Rc<dyn File> {
        // The name may now be another file's.
        self.last_read.take();
        let (gate, last_read) = (self.gate.clone(), self.last_read.clone());
        Rc::new(DiskFile { path: self.folder.join(name), gate, last_read })
    }
}

impl Files for DiskFiles {
    fn list(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn open(&self, name: &str) -> Option<Rc<dyn File>> {
        self.folder.join(name).is_file().then(|| self.handle(name))
    }

    fn create(&self, name: &str) -> FileResult<Rc<dyn File>> {
        changing(&self.gate, || open_file(&self.folder.join(name))?.set_len(0))?;
        Ok(self.handle(name))
    }

    fn remove(&self, name: &str) -> FileResult<()> {
        self.last_read.take();
        changing(&self.gate, || remove_file(&self.folder.join(name)))
    }
}

/// It holds nothing open. A large archive has more files than macOS lets a process keep open.
struct DiskFile {
    path: PathBuf,
    gate: Rc<Gate>,
    last_read: LastRead,
}

impl DiskFile {
    fn for_writing(&self) -> io::Result<fs::File> {
        fs::File::options().write(true).open(&self.path)
    }
}

impl File for DiskFile {
    fn size(&self) -> u64 {
        fs::metadata(&self.path).map_or(0, |metadata| metadata.len())
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> FileResult<()> {
        let mut last = self.last_read.borrow_mut();
        let (_, file) = match &mut *last {
            Some(open) if open.0.as_os_str() == self.path.as_os_str() => open,
            last => {
                last.insert((self.path.clone(), fs::File::open(&self.path).map_err(file_error)?))
            }
        };
        read_exact_at(file, buffer, offset).map_err(file_error)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> FileResult<()> {
        changing(&self.gate, || {
            let mut file = self.for_writing()?;
            file.seek(SeekFrom::Start(offset))?;
            file.write_all(bytes)
        })
    }

    fn truncate(&self, size: u64) -> FileResult<()> {
        changing(&self.gate, || self.for_writing()?.set_len(size))
    }

    fn flush(&self) -> FileResult<()> {
        self.for_writing().and_then(|file| file.sync_data()).map_err(file_error)
    }
}
