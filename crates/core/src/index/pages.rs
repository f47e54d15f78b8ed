//! A segment's bytes, in memory or in a file of checksummed pages.
//!
//! Each page is `payload | checksum: u32`. Readers and writers see only the payloads, end to end,
//! and a read checks just the pages it touches.

use std::ops::Range;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::damaged;
use crate::files::{File, FileResult};

const PAGE_BYTES: usize = 4096;
const CHECKSUM_BYTES: usize = 4;
const PAYLOAD_BYTES: usize = PAGE_BYTES - CHECKSUM_BYTES;
const PAGES_PER_WRITE: usize = 64;
/// Flushing as a long file grows keeps the last flush short.
const PAGES_PER_FLUSH: usize = 1024;

#[derive(Clone)]
pub struct PagedFile {
    pub file: Rc<dyn File>,
    /// Part of every checksum, so a page of another file does not pass.
    pub number: u32,
}

pub enum SegmentBytes {
    Memory(Vec<u8>),
    File(PagedFile, usize),
}

/// The pages read last, which neighbouring reads often fall in.
#[derive(Default)]
pub struct Window {
    start: usize,
    bytes: Vec<u8>,
}

impl PagedFile {
    fn checksum(&self, page: usize, payload: &[u8]) -> [u8; CHECKSUM_BYTES] {
        let seed = u64::from(self.number) << 32 | page as u64;
        (xxh3_64_with_seed(payload, seed) as u32).to_le_bytes()
    }

    /// Reads the pages around `range`, of a file whose payloads come to `size` bytes.
    fn load(&self, range: &Range<usize>, size: usize, mut bytes: Vec<u8>) -> FileResult<Window> {
        let pages = range.start / PAYLOAD_BYTES..range.end.div_ceil(PAYLOAD_BYTES);
        let start = pages.start * PAYLOAD_BYTES;
        let payloads = size.min(pages.end * PAYLOAD_BYTES) - start;
        bytes.resize(payloads + pages.len() * CHECKSUM_BYTES, 0);
        self.file.read_at((pages.start * PAGE_BYTES) as u64, &mut bytes)?;
        for (nth, page) in pages.enumerate() {
            let from = nth * PAGE_BYTES;
            let end = bytes.len().min(from + PAGE_BYTES) - CHECKSUM_BYTES;
            // The fuzzer cannot guess checksums, and is after the decoders behind them.
            if !bytes[end..].starts_with(&self.checksum(page, &bytes[from..end])) && !cfg!(fuzzing)
            {
                return Err(damaged(&format!("page {page} of segment {}", self.number)));
            }
            if nth > 0 {
                bytes.copy_within(from..end, nth * PAYLOAD_BYTES);
            }
        }
        bytes.truncate(payloads);
        Ok(Window { start, bytes })
    }
}

impl SegmentBytes {
    pub fn open(paged: PagedFile, size: usize) -> FileResult<Self> {
        if paged.file.size() != file_bytes(size) {
            return Err(damaged(&format!("the length of segment {}", paged.number)));
        }
        Ok(Self::File(paged, size))
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Memory(bytes) => bytes.len(),
            Self::File(_, size) => *size,
        }
    }

    pub fn file_number(&self) -> Option<u32> {
        match self {
            Self::Memory(_) => None,
            Self::File(paged, _) => Some(paged.number),
        }
    }

    pub fn read<'a>(&'a self, range: Range<usize>, window: &'a mut Window) -> FileResult<&'a [u8]> {
        if range.start > range.end || range.end > self.size() {
            return Err(damaged("an offset in a segment"));
        }
        match self {
            Self::Memory(bytes) => Ok(&bytes[range]),
            Self::File(..) if range.is_empty() => Ok(&[]),
            Self::File(paged, size) => {
                if range.start < window.start || range.end > window.start + window.bytes.len() {
                    *window = paged.load(&range, *size, std::mem::take(window).bytes)?;
                }
                Ok(&window.bytes[range.start - window.start..range.end - window.start])
            }
        }
    }
}

pub fn file_bytes(size: usize) -> u64 {
    size as u64 + (size.div_ceil(PAYLOAD_BYTES) * CHECKSUM_BYTES) as u64
}

/// Takes a segment's bytes in order, and passes them on to a file if it has one.
#[derive(Default)]
pub struct Sink {
    pub pending: Vec<u8>,
    file: Option<PagedFile>,
    pages_written: usize,
}

impl Sink {
    pub fn to_file(file: PagedFile) -> Self {
        Self { file: Some(file), ..Self::default() }
    }

    pub fn offset(&self) -> usize {
        self.pages_written * PAYLOAD_BYTES + self.pending.len()
    }

    /// Writes out what has piled up, so memory stays small however long the segment is.
    pub fn drain(&mut self) -> FileResult<()> {
        let batch = PAGES_PER_WRITE * PAYLOAD_BYTES;
        if self.pending.len() < batch {
            Ok(())
        } else {
            self.write(self.pending.len() / batch * batch)
        }
    }

    pub fn finish(mut self) -> FileResult<SegmentBytes> {
        let size = self.offset();
        self.write(self.pending.len())?;
        match self.file {
            Some(paged) => paged.file.flush().map(|()| SegmentBytes::File(paged, size)),
            None => Ok(self.into_memory()),
        }
    }

    pub fn into_memory(mut self) -> SegmentBytes {
        self.pending.shrink_to_fit();
        SegmentBytes::Memory(self.pending)
    }

    fn write(&mut self, count: usize) -> FileResult<()> {
        let Some(paged) = &self.file else { return Ok(()) };
        let mut pages = Vec::with_capacity(PAGES_PER_WRITE * PAGE_BYTES);
        for batch in self.pending[..count].chunks(PAGES_PER_WRITE * PAYLOAD_BYTES) {
            let offset = (self.pages_written * PAGE_BYTES) as u64;
            pages.clear();
            for payload in batch.chunks(PAYLOAD_BYTES) {
                pages.extend_from_slice(payload);
                pages.extend_from_slice(&paged.checksum(self.pages_written, payload));
                self.pages_written += 1;
            }
            paged.file.write_at(offset, &pages)?;
            if self.pages_written.is_multiple_of(PAGES_PER_FLUSH) {
                paged.file.flush()?;
            }
        }
        self.pending.drain(..count);
        Ok(())
    }
}
