//! Finds the items nearest a query in three passes, each truer and over fewer rows than the last:
//! signs against signs over everything, the whole query against the signs of the nearest runs, and
//! the cosine of the best rows, read from disk.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::segment::{Run, Segment};
use super::{Probe, VectorStore};
use crate::files::FileResult;

/// Rows read for one item. More would let one long item crowd the others out of the shortlist.
const ROWS_PER_ITEM: usize = 4;
/// A row this many bits behind its run's nearest may still be the best: twice the noise in a distance.
const DISTANCE_SLACK: u32 = 18;

/// An item's nearest passage.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Neighbour {
    pub item: u32,
    pub hash: u64,
    pub cosine: f32,
}

struct NearRun<'a> {
    distance: u32,
    segment: &'a Segment,
    run: Run,
}

struct Candidate<'a> {
    estimate: i32,
    item: u32,
    segment: &'a Segment,
    row: u32,
}

/// The nearest passages that were read, and the items in which a damaged one was met.
type Rescored = (Vec<Neighbour>, Vec<u32>);

impl VectorStore {
    /// The `limit` nearest items that `accept` lets through, best first. `accept` is asked during
    /// the scan, so a narrow filter loses nothing.
    pub fn nearest(
        &mut self,
        probe: &Probe,
        accept: &dyn Fn(u32) -> bool,
        limit: usize,
    ) -> FileResult<Vec<Neighbour>> {
        self.prepare(probe)?;
        // More rows put more strangers between a query and its neighbours, so the shortlists grow.
        let spread = self.rows().isqrt();
        let runs = self.nearest_runs(probe, accept, 4 * limit + 2 * spread);
        let candidates = runs.iter().flat_map(|near| candidates(probe, near)).collect();
        let rescored = rescore(probe, candidates, ROWS_PER_ITEM * limit + spread / 4)?;
        let mut nearest = self.drop_damaged(rescored)?;
        nearest.truncate(limit);
        Ok(nearest)
    }

    /// The nearest passage of each of these items that has one, best first.
    pub fn nearest_within(&mut self, probe: &Probe, items: &[u32]) -> FileResult<Vec<Neighbour>> {
        self.prepare(probe)?;
        let mut rows = Vec::new();
        for at in items.iter().filter_map(|item| self.items.get(item)).flat_map(|held| &held.runs) {
            let segment = &self.segments[&at.segment];
            let run = segment.runs[usize::from(at.run)];
            let distance = nearest_in_run(probe, segment, run);
            rows.extend(candidates(probe, &NearRun { distance, segment, run }));
        }
        let rescored = rescore(probe, rows, usize::MAX)?;
        self.drop_damaged(rescored)
    }

    fn prepare(&mut self, probe: &Probe) -> FileResult<()> {
        assert_eq!(probe.dimensions(), self.dimensions, "the query is of this store's model");
        self.load()
    }

    fn nearest_runs(
        &self,
        probe: &Probe,
        accept: &dyn Fn(u32) -> bool,
        count: usize,
    ) -> Vec<NearRun<'_>> {
        let mut nearest = Vec::with_capacity(2 * count + 1);
        let mut bound = u32::MAX;
        let cut = |nearest: &mut Vec<NearRun>| {
            let bound = nearest.select_nth_unstable_by_key(count, |near| near.distance).1.distance;
            nearest.truncate(count);
            bound
        };
        for segment in self.segments.values() {
            for &run in &segment.runs {
                let distance = nearest_in_run(probe, segment, run);
                if distance < bound && accept(run.item) {
                    nearest.push(NearRun { distance, segment, run });
                    if nearest.len() > 2 * count {
                        bound = cut(&mut nearest);
                    }
                }
            }
        }
        if nearest.len() > count {
            cut(&mut nearest);
        }
        nearest
    }

    fn drop_damaged(&mut self, (nearest, damaged): Rescored) -> FileResult<Vec<Neighbour>> {
        for item in damaged {
            self.retain(item, &|_| true)?;
        }
        Ok(nearest)
    }
}

/// `u32::MAX` when no row is in use.
#[inline]
fn nearest_in_run(probe: &Probe, segment: &Segment, run: Run) -> u32 {
    let sketches = &segment.sketches[usize::from(run.first)..][..usize::from(run.length)];
    let (mut nearest, mut live) = (u32::MAX, run.live);
    for sketch in sketches {
        let all_ones_if_dead = (live & 1).wrapping_sub(1);
        nearest = nearest.min(probe.distance(sketch) | all_ones_if_dead);
        live >>= 1;
    }
    nearest
}

fn candidates<'a>(probe: &Probe, near: &NearRun<'a>) -> impl Iterator<Item = Candidate<'a>> {
    let NearRun { distance, segment, run } = *near;
    run.live_rows().filter_map(move |row| {
        let sketch = &segment.sketches[row as usize];
        let close = probe.distance(sketch) <= distance + DISTANCE_SLACK;
        close.then(|| Candidate { estimate: probe.estimate(sketch), item: run.item, segment, row })
    })
}

fn rescore(probe: &Probe, mut candidates: Vec<Candidate>, reads: usize) -> FileResult<Rescored> {
    candidates.sort_unstable_by_key(|candidate| (Reverse(candidate.estimate), candidate.item));
    let mut taken: FxHashMap<u32, usize> = FxHashMap::default();
    let shortlist = candidates.iter().filter(|candidate| {
        *taken.entry(candidate.item).and_modify(|rows| *rows += 1).or_insert(1) <= ROWS_PER_ITEM
    });
    let (mut nearest, mut damaged) = (Vec::new(), Vec::new());
    for &Candidate { item, segment, row, .. } in shortlist.take(reads) {
        match segment.read_row(row)? {
            Some(row) => {
                let cosine = probe.cosine(&row.values, row.inverse_length);
                nearest.push(Neighbour { item, hash: row.key.hash, cosine });
            }
            None => damaged.push(item),
        }
    }
    nearest.sort_by(|a, b| b.cosine.total_cmp(&a.cosine).then(b.item.cmp(&a.item)));
    nearest.retain(|neighbour| taken.remove(&neighbour.item).is_some());
    Ok((nearest, damaged))
}
