//! Removes the bytes of forgotten items and old versions, by moving a segment's other rows on.
//!
//! Progress needs no record. After a restart the owner names the forgotten items again, and a row
//! that was copied just before a crash is a repeat, which shows in its item's fingerprint.

use super::segment::Segment;
use super::{RunAt, VectorStore};
use crate::files::FileResult;

const ROWS_PER_STEP: usize = if cfg!(test) { 100 } else { 1_024 };
/// Below this, space is not worth a rewrite.
const MIN_WASTED_ROWS: u32 = if cfg!(test) { 50 } else { 2_048 };

fn is_wasteful(segment: &Segment) -> bool {
    segment.rows() - segment.live_rows >= MIN_WASTED_ROWS.max(segment.rows() / 4)
}

fn forget_run(segment: &mut Segment, run: u16) {
    segment.must_go = true;
    segment.runs[usize::from(run)].rows().for_each(|row| segment.kill(run, row));
}

impl VectorStore {
    /// Hides at once every item that `is_gone`, and has [`compact_step`](Self::compact_step) remove
    /// its bytes. This writes nothing, so call it again after each start.
    pub fn forget(&mut self, is_gone: &dyn Fn(u32) -> bool) -> FileResult<()> {
        self.load()?;
        for segment in self.segments.values_mut() {
            for run in 0..segment.runs.len() {
                let item = segment.runs[run].item;
                if is_gone(item) {
                    forget_run(segment, run as u16);
                    self.fingerprints.set(item, 0);
                }
            }
        }
        Ok(())
    }

    /// The same for one item, without a pass over all.
    pub fn forget_item(&mut self, item: u32) -> FileResult<()> {
        self.load()?;
        for at in self.runs_of(item) {
            if let Some(segment) = self.segments.get_mut(&at.segment) {
                forget_run(segment, at.run);
            }
        }
        self.fingerprints.set(item, 0);
        Ok(())
    }

    pub fn needs_compaction(&self) -> bool {
        self.segments.values().any(|segment| segment.must_go || is_wasteful(segment))
    }

    /// Compacts for a few milliseconds. Returns true while more remains.
    pub fn compact_step(&mut self) -> FileResult<bool> {
        self.load()?;
        let due = self.segments.iter_mut().filter(|(_, s)| s.must_go || is_wasteful(s));
        // The emptiest first: it frees space soonest, and stays the emptiest until it is gone.
        let Some((&number, segment)) = due.min_by_key(|(_, segment)| segment.live_rows) else {
            return Ok(false);
        };
        segment.must_go = true;
        if segment.live_rows == 0 {
            self.delete_segment(number)?;
        } else {
            self.move_rows_from(number)?;
        }
        Ok(self.needs_compaction())
    }

    fn move_rows_from(&mut self, number: u32) -> FileResult<()> {
        let segment = &self.segments[&number];
        let (mut rows, mut places, mut damaged) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &run) in segment.runs.iter().enumerate().filter(|(_, run)| run.live != 0) {
            for (place, row) in segment.read_live_rows(run)? {
                let Some(row) = row else {
                    damaged.push(run.item);
                    continue;
                };
                rows.push(row);
                places.push((RunAt { segment: number, run: index as u16 }, place));
            }
            if rows.len() >= ROWS_PER_STEP {
                break;
            }
        }
        let rows_before = self.rows();
        let appended = self.append_rows(&rows);
        // A full disk may have taken only the first of them.
        for (row, (at, place)) in rows.iter().zip(places).take(self.rows() - rows_before) {
            self.kill(at, place);
            self.fingerprints.add(row.key.item, row.key.hash.wrapping_neg());
        }
        appended?;
        damaged.into_iter().try_for_each(|item| self.retain(item, &|_| true).map(drop))
    }

    fn delete_segment(&mut self, number: u32) -> FileResult<()> {
        for segment in self.segments.values().filter(|segment| segment.unflushed) {
            segment.file.flush()?;
        }
        self.files.remove(&format!("{}{number}", self.stem))?;
        self.dead_rows.last_segment = self.dead_rows.last_segment.max(number);
        self.segments.remove(&number);
        Ok(())
    }
}
