//! One append-only file of vectors, and what memory holds of it.
//!
//! ```text
//! file    = block*                                   the last may lack rows and its summary
//! block   = row × 256 | summary
//! row     = checksum: u32 | item: u32 | hash: u64 | 1 / length: f32 | i8 × dimensions
//! summary = checksum: u32 | (item: u32 | hash: u64 | sketch) × 256
//! ```
//!
//! Everything has a fixed place, so damage never spreads. Loading reads only the summaries, an
//! eighth of the file, and reads a block's rows where its summary is missing or damaged. A scan
//! reads the summaries again for sign bits that memory has let go of.

use std::ops::Range;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::SEGMENT_ROWS;
use super::sketch::{SKETCH_BYTES, Sketch, inverse_length, sketch, widened};
use crate::files::{File, FileError, FileResult};

pub const BLOCK_ROWS: u32 = 256;
const CHECKSUM_BYTES: usize = 4;
const KEY_BYTES: usize = 12;
const ROW_HEADER_BYTES: usize = CHECKSUM_BYTES + KEY_BYTES + 4;
const ENTRY_BYTES: usize = KEY_BYTES + SKETCH_BYTES;
const SUMMARY_BYTES: usize = CHECKSUM_BYTES + BLOCK_ROWS as usize * ENTRY_BYTES;
/// In a summary, the item of a row that was unreadable when the summary was written.
const NO_ITEM: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Key {
    pub item: u32,
    pub hash: u64,
}

impl Key {
    fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (item, rest) = bytes.split_first_chunk()?;
        let (hash, rest) = rest.split_first_chunk()?;
        Some((Self { item: u32::from_le_bytes(*item), hash: u64::from_le_bytes(*hash) }, rest))
    }

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.item.to_le_bytes());
        bytes.extend(self.hash.to_le_bytes());
    }
}

pub struct Row {
    pub key: Key,
    pub inverse_length: f32,
    /// `i8`s.
    pub values: Vec<u8>,
}

impl Row {
    pub fn new(key: Key, values: Vec<u8>) -> Self {
        Self { key, inverse_length: inverse_length(widened(&values)), values }
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (key, rest) = Key::read(verified(bytes)?)?;
        let (length, values) = rest.split_first_chunk()?;
        Some(Self { key, inverse_length: f32::from_le_bytes(*length), values: values.to_vec() })
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        checksummed(bytes, |bytes| {
            self.key.write(bytes);
            bytes.extend(self.inverse_length.to_le_bytes());
            bytes.extend(&self.values);
        });
    }

    pub fn entry(&self) -> Entry {
        Some((self.key, sketch(&self.values)))
    }
}

/// What a summary says of a row. `None` for a damaged one.
pub type Entry = Option<(Key, Sketch)>;

fn checksummed(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    bytes.extend([0; CHECKSUM_BYTES]);
    let start = bytes.len();
    write(bytes);
    let checksum = xxh3_64(&bytes[start..]) as u32;
    bytes[start - CHECKSUM_BYTES..start].copy_from_slice(&checksum.to_le_bytes());
}

fn verified(bytes: &[u8]) -> Option<&[u8]> {
    let (checksum, rest) = bytes.split_first_chunk()?;
    (u32::from_le_bytes(*checksum) == xxh3_64(rest) as u32).then_some(rest)
}

/// Up to 32 neighbouring rows of one item. A scan filters and ranks runs rather than rows.
#[derive(Clone, Copy)]
pub struct Run {
    pub item: u32,
    pub first: u16,
    pub length: u16,
    /// A bit for each row that is still in use.
    pub live: u32,
}

impl Run {
    pub fn rows(self) -> Range<u32> {
        u32::from(self.first)..u32::from(self.first) + u32::from(self.length)
    }

    pub fn is_live(self, row: u32) -> bool {
        self.live >> (row - u32::from(self.first)) & 1 == 1
    }
}

/// The sign bits of neighbouring rows.
pub enum Sketches<'a> {
    Held(&'a [Sketch]),
    /// Each ends with its sketch.
    Read(&'a [[u8; ENTRY_BYTES]]),
}

pub struct Segment {
    pub file: Rc<dyn File>,
    row_bytes: usize,
    /// How many have been loaded or appended.
    rows: u32,
    /// One for each row, until they are released.
    sketches: Vec<Sketch>,
    lacks_a_summary: bool,
    pub runs: Vec<Run>,
    /// Indexes of `runs`, by item and then by age.
    by_item: Vec<u16>,
    pub live_rows: u32,
    /// Holds bytes of a forgotten item, or bytes that could be anyone's.
    pub must_go: bool,
    pub unflushed: bool,
}

impl Segment {
    pub fn new(file: Rc<dyn File>, dimensions: usize) -> Self {
        Self {
            file,
            row_bytes: ROW_HEADER_BYTES + dimensions,
            rows: 0,
            sketches: Vec::new(),
            lacks_a_summary: false,
            runs: Vec::new(),
            by_item: Vec::new(),
            live_rows: 0,
            must_go: false,
            unflushed: false,
        }
    }

    pub fn rows(&self) -> u32 {
        self.rows
    }

    fn block_bytes(&self) -> u64 {
        (BLOCK_ROWS as usize * self.row_bytes + SUMMARY_BYTES) as u64
    }

    fn offset(&self, row: u32) -> u64 {
        u64::from(row / BLOCK_ROWS) * self.block_bytes()
            + u64::from(row % BLOCK_ROWS) * self.row_bytes as u64
    }

    pub fn rows_on_disk(&self) -> u32 {
        let (blocks, rest) =
            (self.file.size() / self.block_bytes(), self.file.size() % self.block_bytes());
        blocks as u32 * BLOCK_ROWS + (rest as u32 / self.row_bytes as u32).min(BLOCK_ROWS)
    }

    /// Whether a crash left part of a row at the end.
    pub fn is_torn(&self) -> bool {
        self.file.size() > self.offset(self.rows())
    }

    fn summary_offset(&self, block: u32) -> u64 {
        self.offset((block + 1) * BLOCK_ROWS) - SUMMARY_BYTES as u64
    }

    /// Takes the next row into memory.
    pub fn push(&mut self, entry: Entry, live: bool) {
        let row = self.rows;
        self.rows += 1;
        if self.sketches.len() == self.sketches.capacity() {
            // In doublings from a whole block, so that a full segment has no room to spare.
            self.sketches.reserve_exact(self.sketches.len().max(BLOCK_ROWS as usize));
        }
        self.sketches.push(entry.map_or([0; SKETCH_BYTES], |(_, sketch)| sketch));
        let Some((Key { item, .. }, _)) = entry else {
            self.must_go = true;
            return;
        };
        self.live_rows += u32::from(live);
        match self.runs.last_mut() {
            Some(run) if run.item == item && run.rows().end == row && run.length < 32 => {
                run.live |= u32::from(live) << run.length;
                run.length += 1;
            }
            _ => self.runs.push(Run { item, first: row as u16, length: 1, live: u32::from(live) }),
        }
    }

    /// Brings the runs pushed since the last call within reach of [`Self::runs_of`].
    pub fn order_new_runs(&mut self) {
        let Self { runs, by_item, .. } = self;
        let (new, item) = (by_item.len()..runs.len(), |&run: &u16| runs[usize::from(run)].item);
        if new.len() > BLOCK_ROWS as usize {
            by_item.extend(new.map(|run| run as u16));
            by_item.sort_by_key(item);
            return;
        }
        for run in new.map(|run| run as u16) {
            by_item.insert(by_item.partition_point(|other| item(other) <= item(&run)), run);
        }
    }

    /// The indexes of the item's runs, oldest first.
    pub fn runs_of(&self, item: u32) -> impl Iterator<Item = u16> {
        let owner = |run: &u16| self.runs[usize::from(*run)].item;
        let ends = self.by_item.first().zip(self.by_item.last());
        let may_hold = ends.is_some_and(|(low, high)| (owner(low)..=owner(high)).contains(&item));
        let runs = if may_hold { &self.by_item[..] } else { &[] };
        let from = runs.partition_point(|run| owner(run) < item);
        runs[from..].iter().copied().take_while(move |run| owner(run) == item)
    }

    /// Frees the sign bits, if the file's summaries can stand in for all of them.
    pub fn release_sketches(&mut self) {
        if self.rows == SEGMENT_ROWS && !self.lacks_a_summary {
            self.sketches = Vec::new();
        }
    }

    /// What is read is not checked again: it was at loading, and it only chooses the rows to read.
    pub fn sketches<'a>(
        &'a self,
        rows: Range<u32>,
        buffer: &'a mut Vec<u8>,
    ) -> FileResult<Sketches<'a>> {
        if let Some(held) = self.sketches.get(rows.start as usize..rows.end as usize) {
            return Ok(Sketches::Held(held));
        }
        let length = rows.len() * ENTRY_BYTES;
        buffer.resize(length.max(buffer.len()), 0);
        let (mut first, mut unread) = (rows.start, &mut buffer[..length]);
        while first < rows.end {
            let count = (rows.end - first).min(BLOCK_ROWS - first % BLOCK_ROWS);
            let within = CHECKSUM_BYTES + (first % BLOCK_ROWS) as usize * ENTRY_BYTES;
            let part;
            (part, unread) = unread.split_at_mut(count as usize * ENTRY_BYTES);
            match self.file.read_at(self.summary_offset(first / BLOCK_ROWS) + within as u64, part) {
                Err(FileError::Corrupt(_)) => part.fill(0),
                read => read?,
            }
            first += count;
        }
        Ok(Sketches::Read(buffer[..length].as_chunks().0))
    }

    pub fn kill(&mut self, run: u16, row: u32) {
        let run = &mut self.runs[usize::from(run)];
        self.live_rows -= u32::from(run.is_live(row));
        run.live &= !(1 << (row - u32::from(run.first)));
    }

    /// `None` when the file ends first.
    fn read_bytes(&self, offset: u64, length: usize) -> FileResult<Option<Vec<u8>>> {
        let mut bytes = vec![0; length];
        match self.file.read_at(offset, &mut bytes) {
            Err(FileError::Corrupt(_)) => Ok(None),
            read => read.map(|()| Some(bytes)),
        }
    }

    /// One read for each block that `rows` touches. A damaged row is `None`.
    fn read_rows(&self, rows: Range<u32>) -> FileResult<Vec<Option<Row>>> {
        let mut found = Vec::with_capacity(rows.len());
        let mut first = rows.start;
        while first < rows.end {
            let count = (rows.end - first).min(BLOCK_ROWS - first % BLOCK_ROWS);
            match self.read_bytes(self.offset(first), count as usize * self.row_bytes)? {
                Some(bytes) => found.extend(bytes.chunks(self.row_bytes).map(Row::read)),
                None => found.extend((0..count).map(|_| None)),
            }
            first += count;
        }
        Ok(found)
    }

    /// The run's rows that are in use, each with its number. A damaged row is `None`.
    pub fn read_live_rows(
        &self,
        run: Run,
    ) -> FileResult<impl Iterator<Item = (u32, Option<Row>)> + use<>> {
        let rows = run.rows().zip(self.read_rows(run.rows())?);
        Ok(rows.filter(move |&(number, _)| run.is_live(number)))
    }

    fn entries_from_rows(&self, rows: Range<u32>) -> FileResult<Vec<Entry>> {
        Ok(self.read_rows(rows)?.iter().map(|row| row.as_ref().and_then(Row::entry)).collect())
    }

    /// The entries of the first block that is not yet in memory.
    pub fn read_next_block(&mut self) -> FileResult<Vec<Entry>> {
        let (first, end) = (self.rows(), self.rows() + BLOCK_ROWS);
        let summary = self.read_bytes(self.summary_offset(first / BLOCK_ROWS), SUMMARY_BYTES)?;
        let Some(entries) = summary.as_deref().and_then(verified) else {
            self.lacks_a_summary |= end <= self.rows_on_disk();
            return self.entries_from_rows(first..end.min(self.rows_on_disk()));
        };
        let entry = |bytes| {
            let (key, sketch) = Key::read(bytes).filter(|(key, _)| key.item != NO_ITEM)?;
            Some((key, sketch.try_into().ok()?))
        };
        Ok(entries.chunks(ENTRY_BYTES).map(entry).collect())
    }

    /// Writes rows that fit the current block, and its summary if they fill it. The caller pushes them.
    pub fn write(&mut self, rows: &[Row]) -> FileResult<()> {
        let (first, mut bytes) = (self.rows(), Vec::with_capacity(rows.len() * self.row_bytes));
        rows.iter().for_each(|row| row.write(&mut bytes));
        if (first + rows.len() as u32).is_multiple_of(BLOCK_ROWS) {
            let earlier = self.entries_from_rows(first - first % BLOCK_ROWS..first)?;
            checksummed(&mut bytes, |bytes| {
                for entry in earlier.into_iter().chain(rows.iter().map(Row::entry)) {
                    let (key, sketch) =
                        entry.unwrap_or((Key { item: NO_ITEM, hash: 0 }, [0; SKETCH_BYTES]));
                    key.write(bytes);
                    bytes.extend(sketch);
                }
            });
        }
        self.unflushed = true;
        let written = self.file.write_at(self.offset(first), &bytes);
        if written.is_err() && self.file.truncate(self.offset(first)).is_err() {
            self.must_go = true;
        }
        written
    }
}
