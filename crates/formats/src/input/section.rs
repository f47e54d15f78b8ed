//! Independent cursors over one seekable file.

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::rc::Rc;

pub trait SeekableInput: Read + Seek {
    /// Does one short step towards making `offset` quick to read, and says whether it now is.
    fn approach(&mut self, _offset: u64) -> io::Result<bool> {
        Ok(true)
    }
}

impl SeekableInput for std::fs::File {}
impl<T: AsRef<[u8]>> SeekableInput for Cursor<T> {}
impl<R: Read + Seek> SeekableInput for io::BufReader<R> {}

/// A range of a source. Each clone has a position of its own.
#[derive(Clone)]
pub struct Section {
    source: Rc<RefCell<dyn SeekableInput>>,
    start: u64,
    size: u64,
    position: u64,
}

impl Section {
    pub fn new(source: impl SeekableInput + 'static, size: u64) -> Self {
        Self { source: Rc::new(RefCell::new(source)), start: 0, size, position: 0 }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Cut short where it would reach past the end.
    pub fn part(&self, offset: u64, size: u64) -> Self {
        let offset = offset.min(self.size);
        let size = size.min(self.size - offset);
        Self { source: self.source.clone(), start: self.start + offset, size, position: 0 }
    }

    pub fn approach(&self, offset: u64) -> io::Result<bool> {
        self.source.borrow_mut().approach(self.start + offset.min(self.size))
    }
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let mut source = self.source.borrow_mut();
        let offset = self.start + self.position;
        if source.stream_position()? != offset {
            source.seek(SeekFrom::Start(offset))?;
        }
        let read = source.read(&mut buffer[..wanted])?;
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for Section {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        seek_within(self.size, &mut self.position, to)
    }
}

/// `Seek::seek` for a reader that only has to remember where it is.
pub fn seek_within(size: u64, position: &mut u64, to: SeekFrom) -> io::Result<u64> {
    let target = match to {
        SeekFrom::Start(offset) => Some(offset),
        SeekFrom::End(offset) => size.checked_add_signed(offset),
        SeekFrom::Current(offset) => position.checked_add_signed(offset),
    };
    *position = target.ok_or(io::ErrorKind::InvalidInput)?;
    Ok(*position)
}
