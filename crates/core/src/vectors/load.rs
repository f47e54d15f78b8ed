//! Reads the summaries in short steps, and remembers which rows are out of use.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::VectorStore;
use super::segment::Segment;
use crate::files::{FileResult, Files, Slots};

/// About 2 MB of summaries.
const BLOCKS_PER_STEP: usize = if cfg!(test) { 1 } else { 128 };

/// The rows that edits have put out of use, kept beside the segments because those never change.
pub struct DeadRows {
    slots: Slots,
    /// Sorted rows by segment, as saved. Emptied once the store is loaded.
    saved: BTreeMap<u32, Vec<u16>>,
    /// No new segment may take a number that the saved record speaks of.
    pub last_segment: u32,
    pub changed: bool,
}

impl DeadRows {
    pub fn open(files: Rc<dyn Files>, stem: &str) -> Self {
        let (slots, record) = Slots::open(files, &format!("{stem}dead"));
        let saved: BTreeMap<u32, Vec<u16>> =
            record.and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default();
        let last_segment = saved.last_key_value().map_or(0, |(&number, _)| number);
        Self { slots, saved, last_segment, changed: false }
    }

    pub fn save(&mut self, segments: &BTreeMap<u32, Segment>) -> FileResult<()> {
        if !self.changed {
            return Ok(());
        }
        let dead = |segment: &Segment| -> Vec<u16> {
            let runs = segment.runs.iter().filter(|run| run.live.count_ones() < run.length.into());
            let rows = runs.flat_map(|&run| run.rows().filter(move |&row| !run.is_live(row)));
            rows.map(|row| row as u16).collect()
        };
        let record: BTreeMap<_, _> =
            segments.iter().map(|(&number, segment)| (number, dead(segment))).collect();
        self.slots.save(&postcard::to_allocvec(&record).expect("integers always serialise"))?;
        self.changed = false;
        Ok(())
    }
}

impl VectorStore {
    pub fn is_loaded(&self) -> bool {
        self.loaded
    }

    /// Loads for a few milliseconds. Returns true while more remains.
    pub fn load_step(&mut self) -> FileResult<bool> {
        if self.loaded {
            return Ok(false);
        }
        let mut blocks_left = BLOCKS_PER_STEP;
        for (number, is_held) in self.segment_numbers() {
            if let Some(segment) = self.segments.get_mut(&number).filter(|_| !is_held) {
                segment.release_sketches();
            }
            blocks_left -= self.load_blocks(number, blocks_left)?;
            if blocks_left == 0 {
                return Ok(true);
            }
        }
        self.finish_loading();
        Ok(false)
    }

    /// Oldest first, each with whether its sign bits are to stay in memory.
    pub(super) fn segment_numbers(&self) -> Vec<(u32, bool)> {
        let older = self.segments.len().saturating_sub(self.held_segments);
        self.segments.keys().enumerate().map(|(age, &number)| (number, age >= older)).collect()
    }

    /// Loads up to `limit` of a segment's unread blocks, and counts them.
    pub(super) fn load_blocks(&mut self, number: u32, limit: usize) -> FileResult<usize> {
        let segment = self.segments.get_mut(&number).filter(|_| !self.loaded);
        let Some(segment) = segment else { return Ok(0) };
        let dead = self.dead_rows.saved.get(&number).map_or(&[][..], Vec::as_slice);
        let (rows, mut buffer, mut blocks) = (segment.rows_to_load(), Vec::new(), 0);
        segment.reserve_sketches(rows);
        while blocks < limit && segment.rows() < rows {
            let entries = segment.read_next_block(&mut buffer)?;
            segment.take_in(&entries, dead, &mut self.fingerprints);
            blocks += 1;
        }
        segment.order_new_runs();
        Ok(blocks)
    }

    fn finish_loading(&mut self) {
        let saved = std::mem::take(&mut self.dead_rows.saved);
        for (number, segment) in &mut self.segments {
            // Rows that the record names but a cut-off file lacks must not be written again.
            let last_dead = saved.get(number).and_then(|dead| dead.last());
            let is_cut_off = last_dead.is_some_and(|&row| u32::from(row) >= segment.rows());
            segment.must_go |= is_cut_off || segment.is_torn();
            segment.runs.shrink_to_fit();
        }
        self.loaded = true;
    }

    pub(super) fn load(&mut self) -> FileResult<()> {
        while self.load_step()? {}
        Ok(())
    }
}
