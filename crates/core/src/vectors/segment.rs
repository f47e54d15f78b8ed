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

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64;

use super::SEGMENT_ROWS;
use super::fingerprints::Fingerprints;
use super::sketch::{SKETCH_BYTES, Sketch, inverse_length, sketch, widened};
use crate::files::{File, FileError, FileResult};

pub const BLOCK_ROWS: u32 = 256;
/// As many as [`Run::live`] has bits.
const RUN_ROWS: u16 = 32;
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
    #[inline]
    fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (item, rest) = bytes.split_first_chunk()?;
        let (hash, rest) = rest.split_first_chunk()?;
        Some((Self { item: u32::from_le_bytes(*item), hash: u64::from_le_bytes(*hash) }, rest))
    }

    fn bytes(self) -> [u8; KEY_BYTES] {
        let mut bytes = [0; KEY_BYTES];
        bytes[..4].copy_from_slice(&self.item.to_le_bytes());
        bytes[4..].copy_from_slice(&self.hash.to_le_bytes());
        bytes
    }

    #[inline]
    fn of(entry: &Entry) -> Self {
        Self::read(entry).expect("an entry starts with its key").0
    }

    fn entry(self, sketch: Sketch) -> Entry {
        let mut entry = [0; ENTRY_BYTES];
        entry[..KEY_BYTES].copy_from_slice(&self.bytes());
        entry[KEY_BYTES..].copy_from_slice(&sketch);
        entry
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
            bytes.extend(self.key.bytes());
            bytes.extend(self.inverse_length.to_le_bytes());
            bytes.extend(&self.values);
        });
    }

    pub fn entry(&self) -> Entry {
        self.key.entry(sketch(&self.values))
    }
}

/// What a summary says of a row: its key, then its sketch.
pub type Entry = [u8; ENTRY_BYTES];

/// The sketch that a held or read row ends with.
#[inline(always)]
pub fn sketch_in<const BYTES: usize>(row: &[u8; BYTES]) -> &Sketch {
    row.last_chunk().expect("a row ends with its sketch")
}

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
    Read(&'a [Entry]),
}

pub struct Segment {
    pub file: Rc<dyn File>,
    row_bytes: usize,
    /// How many have been loaded or appended.
    rows: u32,
    /// One for each row, unless they have been released.
    sketches: Option<Vec<Sketch>>,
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
            sketches: Some(Vec::new()),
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

    fn rows_on_disk(&self) -> u32 {
        let (blocks, rest) =
            (self.file.size() / self.block_bytes(), self.file.size() % self.block_bytes());
        blocks as u32 * BLOCK_ROWS + (rest as u32 / self.row_bytes as u32).min(BLOCK_ROWS)
    }

    /// How many rows it has once it is loaded.
    pub fn rows_to_load(&self) -> u32 {
        // Asking a file for its size is slow.
        if self.rows == SEGMENT_ROWS { self.rows } else { self.rows_on_disk().min(SEGMENT_ROWS) }
    }

    /// Whether a crash left part of a row at the end.
    pub fn is_torn(&self) -> bool {
        self.file.size() > self.offset(self.rows())
    }

    fn summary_offset(&self, block: u32) -> u64 {
        self.offset((block + 1) * BLOCK_ROWS) - SUMMARY_BYTES as u64
    }

    /// Takes the next rows, which are of one block, into memory. `dead` is sorted, and out of use.
    pub fn take_in(&mut self, entries: &[Entry], dead: &[u16], fingerprints: &mut Fingerprints) {
        self.reserve_sketches(self.rows + entries.len() as u32);
        if let Some(held) = &mut self.sketches {
            held.extend(entries.iter().map(sketch_in));
        }
        for of_one_item in entries.chunk_by(|one, next| Key::of(one).item == Key::of(next).item) {
            let (item, first) = (Key::of(&of_one_item[0]).item, self.rows);
            if item == NO_ITEM {
                (self.rows, self.must_go) = (first + of_one_item.len() as u32, true);
                continue;
            }
            self.push(item, of_one_item.len() as u32);
            let hashes = of_one_item.iter().map(|entry| Key::of(entry).hash);
            let mut sum = hashes.fold(0, u64::wrapping_add);
            let from = dead.partition_point(|&row| u32::from(row) < first);
            let end = self.rows;
            for row in dead[from..].iter().map(|&row| u32::from(row)).take_while(|&row| row < end) {
                let run = self.runs.partition_point(|run| run.rows().end <= row);
                self.kill(run as u16, row);
                sum = sum.wrapping_sub(Key::of(&of_one_item[(row - first) as usize]).hash);
            }
            fingerprints.add(item, sum);
        }
    }

    /// In powers of two, so that a full segment has no room to spare.
    pub fn reserve_sketches(&mut self, rows: u32) {
        if let Some(held) = &mut self.sketches {
            held.reserve_exact((rows.next_power_of_two() as usize).saturating_sub(held.len()));
        }
    }

    /// Adds `count` rows of an item, all in use.
    fn push(&mut self, item: u32, count: u32) {
        let end = self.rows + count;
        self.live_rows += count;
        while self.rows < end {
            let goes_on = |run: &mut Run| {
                run.item == item && run.rows().end == self.rows && run.length < RUN_ROWS
            };
            let new = Run { item, first: self.rows as u16, length: 0, live: 0 };
            let mut run = self.runs.pop_if(goes_on).unwrap_or(new);
            let added = (end - self.rows).min((RUN_ROWS - run.length).into());
            run.live |= u32::MAX >> (u32::BITS - added) << run.length;
            run.length += added as u16;
            self.rows += added;
            self.runs.push(run);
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

    /// Frees the sign bits of a full file, unless one of its summaries is known to be missing.
    pub fn release_sketches(&mut self) {
        let is_releasable = self.sketches.is_some() && !self.lacks_a_summary;
        if is_releasable && self.rows_to_load() == SEGMENT_ROWS {
            self.sketches = None;
        }
    }

    fn hold_sketches(&mut self) -> FileResult<()> {
        if let Sketches::Read(entries) = self.sketches(0..self.rows, &mut Vec::new())? {
            self.sketches = Some(entries.iter().map(|entry| *sketch_in(entry)).collect());
        }
        Ok(())
    }

    /// What is read is not checked again: it was at loading, and it only chooses the rows to read.
    pub fn sketches<'a>(
        &'a self,
        rows: Range<u32>,
        buffer: &'a mut Vec<u8>,
    ) -> FileResult<Sketches<'a>> {
        if let Some(held) = &self.sketches {
            return Ok(Sketches::Held(&held[rows.start as usize..rows.end as usize]));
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
        let damaged = Key { item: NO_ITEM, hash: 0 }.entry([0; SKETCH_BYTES]);
        Ok(self.read_rows(rows)?.iter().map(|it| it.as_ref().map_or(damaged, Row::entry)).collect())
    }

    /// The entries of the first block that is not yet in memory.
    pub fn read_next_block<'a>(&mut self, buffer: &'a mut Vec<u8>) -> FileResult<Cow<'a, [Entry]>> {
        let (first, end) = (self.rows(), self.rows() + BLOCK_ROWS);
        buffer.resize(SUMMARY_BYTES, 0);
        match self.file.read_at(self.summary_offset(first / BLOCK_ROWS), buffer) {
            Err(FileError::Corrupt(_)) => buffer.clear(),
            read => read?,
        }
        if let Some(entries) = verified(buffer) {
            return Ok(entries.as_chunks().0.into());
        }
        self.lacks_a_summary |= end <= self.rows_on_disk();
        self.hold_sketches()?;
        Ok(self.entries_from_rows(first..end.min(self.rows_on_disk()))?.into())
    }

    /// Writes rows that fit the current block, and its summary if they fill it. The caller takes them in.
    pub fn write(&mut self, rows: &[Row]) -> FileResult<()> {
        let (first, mut bytes) = (self.rows(), Vec::with_capacity(rows.len() * self.row_bytes));
        rows.iter().for_each(|row| row.write(&mut bytes));
        if (first + rows.len() as u32).is_multiple_of(BLOCK_ROWS) {
            let earlier = self.entries_from_rows(first - first % BLOCK_ROWS..first)?;
            checksummed(&mut bytes, |bytes| {
                bytes.extend(earlier.as_flattened());
                rows.iter().for_each(|row| bytes.extend(row.entry()));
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
