//! Unpacks a document that is compressed with Zstandard, as Codex's older transcripts are.

use std::io::{self, BufRead, BufReader, Read, Take};

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::text::peek;
use crate::Problem;
use crate::limits::{MAX_PACKING_RATIO, MAX_UNPACKED_BYTES, PACKING_RATIO_FROM_BYTES};

const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// Any other document passes unchanged.
pub fn unpacked(bytes: Box<dyn Read>) -> io::Result<Box<dyn Read>> {
    let (start, bytes) = peek(bytes, MAGIC.len() as u64)?;
    if start != MAGIC {
        return Ok(bytes);
    }
    let packed = BufReader::new(bytes.take(u64::MAX));
    Ok(Box::new(Frames { packed, frame: FrameDecoder::new(), unpacked_bytes: 0 }))
}

/// A file that was added to after it was packed has several.
struct Frames {
    /// What its limit has lost is what has been read.
    packed: BufReader<Take<Box<dyn Read>>>,
    frame: FrameDecoder,
    unpacked_bytes: u64,
}

impl Frames {
    fn unpack(&mut self, buffer: &mut [u8]) -> Result<usize, Problem> {
        while self.frame.can_collect() == 0 {
            let outcome = if self.frame.is_finished() {
                let stated = self.frame.get_checksum_from_data();
                if stated.is_some() && stated != self.frame.get_calculated_checksum() {
                    return Err(Problem::Damaged("it does not match its checksum".into()));
                } else if self.packed.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.frame.reset(&mut self.packed)
            } else {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.packed, one_block).map(drop)
            };
            if outcome.is_err() {
                return Err(match self.packed.fill_buf()? {
                    [] => Problem::CutOff,
                    _ => Problem::Damaged("it cannot be unpacked".into()),
                });
            }
        }
        let read = self.frame.read(buffer)?;
        self.unpacked_bytes += read as u64;
        let ratio = self.unpacked_bytes / (u64::MAX - self.packed.get_ref().limit()).max(1);
        if self.unpacked_bytes > MAX_UNPACKED_BYTES {
            return Err(Problem::UnpacksTooLarge);
        } else if self.unpacked_bytes > PACKING_RATIO_FROM_BYTES && ratio > MAX_PACKING_RATIO {
            return Err(Problem::PackedTooTightly);
        }
        Ok(read)
    }
}

impl Read for Frames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.unpack(buffer).map_err(io::Error::other)
    }
}
