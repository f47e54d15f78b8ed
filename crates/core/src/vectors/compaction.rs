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

impl VectorStore {
    /// Hides at once every item that `is_gone`, and has [`compact_step`](Self::compact_step) remove
    /// its bytes. This writes nothing, so call it again after each start.
    pub fn forget(&mut self, is_gone: &dyn Fn(u32) -> bool) -> FileResult<()> {
        self.load()?;
        for (_, held) in self.items.extract_if(|&item, _| is_gone(item)) {
            for at in held.runs {
                let Some(segment) = self.segments.get_mut(&at.segment) else { continue };
                segment.must_go = true;
                segment.runs[usize::from(at.run)].rows().for_each(|row| segment.kill(at.run, row));
            }
        }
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
            let held = self.items.entry(row.key.item).or_default();
            held.fingerprint = held.fingerprint.wrapping_sub(row.key.hash);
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
        for run in self.segments.remove(&number).into_iter().flat_map(|segment| segment.runs) {
            if let Some(held) = self.items.get_mut(&run.item) {
                held.runs.retain(|at| at.segment != number);
            }
        }
        Ok(())
    }
}
