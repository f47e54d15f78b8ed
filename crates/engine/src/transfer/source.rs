//! A file that the user chose.

use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

use retrace_formats::seek_within;
use retrace_protocol::Time;

pub use crate::platform::ImportFile;

/// Each read crosses to the browser's own process, so it should be a large one.
const BLOCK_BYTES: u64 = 1 << 20;

/// A name and its bytes, for tests.
pub struct MemorySource(pub String, pub Vec<u8>);

impl ImportFile for MemorySource {
    fn name(&self) -> String {
        self.0.clone()
    }

    fn size(&self) -> u64 {
        self.1.len() as u64
    }

    fn modified(&self) -> Time {
        0
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        (&self.1[offset as usize..]).read_exact(buffer)
    }
}

/// Keeps its block across seeks, as `BufReader` does not, since a zip is read in many short hops.
pub struct Blocks {
    source: Rc<dyn ImportFile>,
    size: u64,
    position: u64,
    block_start: u64,
    block: Vec<u8>,
}

impl Blocks {
    pub fn new(source: Rc<dyn ImportFile>) -> Self {
        Self { size: source.size(), source, position: 0, block_start: 0, block: Vec::new() }
    }
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        let start = self.position - self.position % BLOCK_BYTES;
        if self.block.is_empty() || start != self.block_start {
            let mut block = std::mem::take(&mut self.block);
            block.resize((self.size - start).min(BLOCK_BYTES) as usize, 0);
            self.source.read_at(start, &mut block)?;
            (self.block_start, self.block) = (start, block);
        }
        let read = (&self.block[(self.position - start) as usize..]).read(buffer)?;
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for Blocks {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        seek_within(self.size, &mut self.position, to)
    }
}

impl retrace_formats::SeekableInput for Blocks {}
