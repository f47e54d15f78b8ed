//! One model's passage vectors: `i8`s and their sign bits on disk, the newest sign bits in memory.
//!
//! A row is keyed by its item and its passage's hash. The store keeps the wrapping sum of each
//! item's hashes, its [`fingerprint`](VectorStore::fingerprint), and that is the whole recovery
//! plan: whatever a crash or damage loses, repeats or brings back makes the sum differ from the
//! archive's, and the owner then calls [`retain`](VectorStore::retain) and embeds what is missing.
//!
//! Memory is 14 bytes for each run of an item's rows, and 48 more for each of the newest million
//! rows, whatever the model. A search reads the sign bits of older rows from the files.

mod compaction;
mod fingerprints;
mod kernels;
mod load;
mod search;
mod segment;
mod sketch;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::rc::Rc;

use fingerprints::Fingerprints;
use rustc_hash::FxHashSet;
pub use search::Neighbour;
use segment::{BLOCK_ROWS, Key, Row, Segment};
pub use sketch::Probe;
use xxhash_rust::xxh3::xxh3_64;

use crate::files::{FileError, FileResult, Files};

pub const MAX_DIMENSIONS: usize = 8_192;
/// Starts every file's name. The digit is the format's version.
const FILE_PREFIX: &str = "vectors1-";
/// Forgetting an item rewrites the segments it is in, and each segment is a file to open at start.
const SEGMENT_ROWS: u32 = if cfg!(test) { 2 * BLOCK_ROWS } else { 1 << 16 };
/// The sign bits of this many segments stay in memory, at 3 MB each.
const HELD_SEGMENTS: usize = if cfg!(test) { 1 } else { 16 };
const HASH_BYTES: usize = 8;

#[derive(Clone, Copy)]
struct RunAt {
    segment: u32,
    run: u16,
}

pub struct VectorStore {
    files: Rc<dyn Files>,
    /// Starts the name of each of this model's files.
    stem: String,
    dimensions: usize,
    /// By number. Only the last is appended to.
    segments: BTreeMap<u32, Segment>,
    held_segments: usize,
    fingerprints: Fingerprints,
    dead_rows: load::DeadRows,
    loaded: bool,
    damage_found: u64,
}

impl VectorStore {
    /// Reads no vectors; [`load_step`](Self::load_step) does, and any other call loads what is left.
    pub fn open(files: Rc<dyn Files>, model: &str, dimensions: usize) -> Self {
        assert!((1..=MAX_DIMENSIONS).contains(&dimensions), "{dimensions} dimensions");
        let stem = format!("{FILE_PREFIX}{:016x}-{dimensions}-", xxh3_64(model.as_bytes()));
        let segment = |name: String| {
            let number = name.strip_prefix(&stem)?.parse().ok()?;
            Some((number, Segment::new(files.open(&name)?, dimensions)))
        };
        Self {
            segments: files.list().into_iter().filter_map(segment).collect(),
            dead_rows: load::DeadRows::open(files.clone(), &stem),
            held_segments: if files.are_for_one_request() { 0 } else { HELD_SEGMENTS },
            fingerprints: Fingerprints::default(),
            loaded: false,
            damage_found: 0,
            files,
            stem,
            dimensions,
        }
    }

    /// Deletes the vectors of every model but those in `keep`.
    pub fn delete_others(files: &dyn Files, keep: &[&Self]) -> FileResult<()> {
        let is_other = |name: &String| {
            name.starts_with(FILE_PREFIX) && !keep.iter().any(|kept| name.starts_with(&kept.stem))
        };
        files.list().into_iter().filter(is_other).try_for_each(|name| files.remove(&name))
    }

    /// Rows in use, of those loaded.
    pub fn rows(&self) -> usize {
        self.segments.values().map(|segment| segment.live_rows as usize).sum()
    }

    pub fn disk_bytes(&self) -> u64 {
        self.segments.values().map(|segment| segment.file.size()).sum()
    }

    /// The wrapping sum of the item's hashes, or 0. Meaningful once the store is loaded.
    pub fn fingerprint(&self, item: u32) -> u64 {
        self.fingerprints.get(item)
    }

    /// Rises when a read finds a damaged row, which changes its item's fingerprint.
    pub fn damage_found(&self) -> u64 {
        self.damage_found
    }

    /// Adds one row for each hash, which the item must not have yet. `vectors` are concatenated and
    /// need not be of unit length. The rows are durable after [`flush`](Self::flush).
    pub fn append(&mut self, item: u32, hashes: &[u64], vectors: &[f32]) -> FileResult<()> {
        assert_eq!(vectors.len(), hashes.len() * self.dimensions, "one vector for each hash");
        let row = |(&hash, vector)| Row::new(Key { item, hash }, sketch::quantise(vector));
        let rows: Vec<_> = hashes.iter().zip(vectors.chunks(self.dimensions)).map(row).collect();
        self.append_rows(&rows)
    }

    /// Drops the item's rows that are unwanted, repeated or damaged. Returns the hashes that remain.
    pub fn retain(
        &mut self,
        item: u32,
        wanted: &dyn Fn(u64) -> bool,
    ) -> FileResult<FxHashSet<u64>> {
        Ok(self.retain_rows(item, wanted)?.iter().map(|row| row.key.hash).collect())
    }

    /// The item's rows for a backup, as `(hash: u64 | i8 × dimensions)*`.
    pub fn export(&mut self, item: u32) -> FileResult<Vec<u8>> {
        let mut bytes = Vec::new();
        for row in self.retain_rows(item, &|_| true)? {
            bytes.extend(row.key.hash.to_le_bytes());
            bytes.extend(row.values);
        }
        Ok(bytes)
    }

    /// Adds the exported rows that the item lacks. The item's id may differ from the exported one's.
    pub fn import(&mut self, item: u32, exported: &[u8]) -> FileResult<()> {
        let row_bytes = HASH_BYTES + self.dimensions;
        if !exported.len().is_multiple_of(row_bytes) {
            let problem = format!("{} bytes are not rows of {row_bytes} bytes", exported.len());
            return Err(FileError::Corrupt(problem));
        }
        let mut known = self.retain(item, &|_| true)?;
        let row = |bytes: &[u8]| {
            let (hash, values) = bytes.split_first_chunk()?;
            let hash = u64::from_le_bytes(*hash);
            known.insert(hash).then(|| Row::new(Key { item, hash }, values.to_vec()))
        };
        let rows: Vec<_> = exported.chunks(row_bytes).filter_map(row).collect();
        self.append_rows(&rows)
    }

    /// The mean direction of the item's passages, if it has any.
    pub fn centre(&mut self, item: u32) -> FileResult<Option<Vec<f32>>> {
        let rows = self.retain_rows(item, &|_| true)?;
        let mut centre = vec![0.0; self.dimensions];
        for row in &rows {
            for (sum, value) in centre.iter_mut().zip(sketch::widened(&row.values)) {
                *sum += f32::from(value) * row.inverse_length;
            }
        }
        Ok((!rows.is_empty()).then_some(centre))
    }

    pub fn flush(&mut self) -> FileResult<()> {
        for segment in self.segments.values_mut().filter(|segment| segment.unflushed) {
            segment.file.flush()?;
            segment.unflushed = false;
        }
        self.dead_rows.save(&self.segments)
    }

    /// Oldest first. Dead runs too, so that forgetting finds the bytes of earlier versions.
    fn runs_of(&self, item: u32) -> Vec<RunAt> {
        let within = |(&number, segment)| {
            Segment::runs_of(segment, item).map(move |run| RunAt { segment: number, run })
        };
        self.segments.iter().flat_map(within).collect()
    }

    fn retain_rows(&mut self, item: u32, wanted: &dyn Fn(u64) -> bool) -> FileResult<Vec<Row>> {
        self.load()?;
        let (mut kept, mut hashes, mut dropped) = (Vec::new(), FxHashSet::default(), Vec::new());
        // Newest first, so that of two copies the one that an unfinished compaction made survives.
        for at in self.runs_of(item).into_iter().rev() {
            let segment = &self.segments[&at.segment];
            let run = segment.runs[usize::from(at.run)];
            if run.live == 0 {
                continue;
            }
            for (number, row) in segment.read_live_rows(run)? {
                self.damage_found += u64::from(row.is_none());
                match row {
                    Some(row) if wanted(row.key.hash) && hashes.insert(row.key.hash) => {
                        kept.push(row)
                    }
                    _ => dropped.push((at, number)),
                }
            }
        }
        self.fingerprints.set(item, hashes.into_iter().fold(0, u64::wrapping_add));
        dropped.into_iter().for_each(|(at, row)| self.kill(at, row));
        Ok(kept)
    }

    /// Leaves the item's fingerprint to the caller.
    fn kill(&mut self, at: RunAt, row: u32) {
        if let Some(segment) = self.segments.get_mut(&at.segment) {
            segment.kill(at.run, row);
            self.dead_rows.changed = true;
        }
    }

    fn append_rows(&mut self, mut rows: &[Row]) -> FileResult<()> {
        self.load()?;
        while !rows.is_empty() {
            let has_room = |segment: &Segment| segment.rows() < SEGMENT_ROWS && !segment.must_go;
            let Some(segment) = self.segments.values_mut().next_back().filter(|it| has_room(it))
            else {
                self.start_segment()?;
                continue;
            };
            let room = BLOCK_ROWS - segment.rows() % BLOCK_ROWS;
            let (now, later) = rows.split_at(rows.len().min(room as usize));
            segment.write(now)?;
            let entries = Vec::from_iter(now.iter().map(Row::entry));
            segment.take_in(&entries, &[], &mut self.fingerprints);
            segment.order_new_runs();
            if segment.rows() == SEGMENT_ROWS {
                segment.runs.shrink_to_fit();
                let older = self.segments.values_mut().rev().skip(self.held_segments);
                older.for_each(Segment::release_sketches);
            }
            rows = later;
        }
        Ok(())
    }

    fn start_segment(&mut self) -> FileResult<()> {
        let last = self.segments.last_key_value().map_or(0, |(&number, _)| number);
        let number = last.max(self.dead_rows.last_segment) + 1;
        let file = self.files.create(&format!("{}{number}", self.stem))?;
        self.segments.insert(number, Segment::new(file, self.dimensions));
        Ok(())
    }
}
