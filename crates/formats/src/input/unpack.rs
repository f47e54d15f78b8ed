//! Readers for one zip entry that own their input, so that they can be kept between steps.

use std::io::{self, Read, Seek, SeekFrom};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::{Section, SeekableInput, seek_within};
use crate::Problem;

/// Holds the directory of a zip with over 100,000 files.
const TAIL_BYTES: u64 = 16 << 20;
const SKIP_STEP_BYTES: u64 = 2 << 20;

#[derive(Clone)]
pub struct PackedBytes {
    pub bytes: Section,
    pub deflated: bool,
    pub size: u64,
    pub crc: u32,
}

impl PackedBytes {
    pub fn read(&self) -> Unpacking {
        let bytes: Box<dyn Read> = match self.deflated {
            true => Box::new(DeflateDecoder::new(self.bytes.clone())),
            false => Box::new(self.bytes.clone()),
        };
        Unpacking { bytes: CrcReader::new(bytes), position: 0, size: self.size, crc: self.crc }
    }

    /// For a zip within a zip, whose directory is at its end.
    pub fn seekable(self) -> Section {
        if !self.deflated {
            return self.bytes;
        }
        let size = self.size;
        let tail_start = size.saturating_sub(TAIL_BYTES);
        let stream = self.read();
        Section::new(Rewinding { packed: self, stream, tail_start, tail: None, position: 0 }, size)
    }
}

/// Fails as soon as the bytes disagree with the size or checksum that the zip declares.
pub struct Unpacking {
    bytes: CrcReader<Box<dyn Read>>,
    position: u64,
    size: u64,
    crc: u32,
}

impl Read for Unpacking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.bytes.read(buffer)?;
        self.position += read as u64;
        let ended = read == 0 && !buffer.is_empty();
        let intact = self.position == self.size && self.bytes.crc().sum() == self.crc;
        if self.position > self.size || (ended && !intact) {
            let reason = "it does not match the zip's checksum";
            return Err(io::Error::other(Problem::Damaged(reason.into())));
        }
        Ok(read)
    }
}

/// Seeks in deflated bytes by unpacking them again. The end is kept, since a zip's directory is
/// read back and forth, while its entries are read in order.
struct Rewinding {
    packed: PackedBytes,
    stream: Unpacking,
    tail_start: u64,
    tail: Option<Vec<u8>>,
    position: u64,
}

impl SeekableInput for Rewinding {
    fn approach(&mut self, offset: u64) -> io::Result<bool> {
        let in_tail = offset >= self.tail_start;
        if in_tail && self.tail.is_some() {
            return Ok(true);
        }
        let target = offset.min(self.tail_start);
        if target < self.stream.position {
            self.stream = self.packed.read();
        }
        let step = (target - self.stream.position).min(SKIP_STEP_BYTES);
        io::copy(&mut (&mut self.stream).take(step), &mut io::sink())?;
        let arrived = self.stream.position == target;
        if arrived && in_tail {
            let mut tail = Vec::with_capacity((self.packed.size - target) as usize);
            self.stream.read_to_end(&mut tail)?;
            self.tail = Some(tail);
        }
        Ok(arrived)
    }
}

impl Read for Rewinding {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.approach(self.position)? {}
        let read = match (&self.tail, self.position.checked_sub(self.tail_start)) {
            (Some(tail), Some(offset)) => {
                tail.get(offset as usize..).unwrap_or_default().read(buffer)?
            }
            _ => (&mut self.stream).take(self.tail_start - self.position).read(buffer)?,
        };
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for Rewinding {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        seek_within(self.packed.size, &mut self.position, to)
    }
}
