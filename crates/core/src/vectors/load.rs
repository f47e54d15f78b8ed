//! Reads the sign bits into memory in short steps, and remembers which rows are out of use.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::segment::Segment;
use super::{SEGMENT_ROWS, VectorStore};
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
        // Asking a file for its size is slow, so each is asked once in a step.
        let size = |(&number, segment): (&u32, &Segment)| (number, segment.rows_on_disk());
        let sizes: BTreeMap<u32, u32> = self.segments.iter().map(size).collect();
        let is_unread = |(number, segment): &(&u32, &mut Segment)| {
            segment.rows() < sizes[number].min(SEGMENT_ROWS)
        };
        for _ in 0..BLOCKS_PER_STEP {
            let Some((&number, segment)) = self.segments.iter_mut().find(is_unread) else {
                self.finish_loading();
                return Ok(false);
            };
            let (first, entries) = (segment.rows(), segment.read_next_block()?);
            let dead = self.dead_rows.saved.remove(&number).unwrap_or_default();
            let live = (first..).map(|row| dead.binary_search(&(row as u16)).is_err());
            self.take_in(number, entries.into_iter().zip(live));
            self.dead_rows.saved.insert(number, dead);
        }
        self.order_new_runs();
        Ok(true)
    }

    fn finish_loading(&mut self) {
        self.order_new_runs();
        let saved = std::mem::take(&mut self.dead_rows.saved);
        for (number, segment) in &mut self.segments {
            // Rows that the record names but a cut-off file lacks must not be written again.
            let last_dead = saved.get(number).and_then(|dead| dead.last());
            let is_cut_off = last_dead.is_some_and(|&row| u32::from(row) >= segment.rows());
            segment.must_go |= is_cut_off || segment.is_torn();
        }
        self.loaded = true;
    }

    pub(super) fn load(&mut self) -> FileResult<()> {
        while self.load_step()? {}
        Ok(())
    }
}
