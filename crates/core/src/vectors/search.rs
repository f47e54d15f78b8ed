//! Finds the items nearest a query in three passes, each truer and over fewer rows than the last:
//! signs against signs over everything, the whole query against the signs of the nearest runs, and
//! the cosines of the best runs, read from disk.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::segment::{Run, Segment};
use super::{Probe, VectorStore};
use crate::files::FileResult;

/// Reads cost more than all the rest, so a long item gets only this many.
const RUNS_PER_ITEM: usize = 2;
/// Items read beyond those wanted. On real vectors the number needed hardly grows with the store.
const SPARE_ITEMS: usize = 60;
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
        // More rows put more strangers between a query and its neighbours, so the shortlist grows.
        let runs = self.nearest_runs(probe, accept, 4 * limit + 2 * self.rows().isqrt());
        let rescored = rescore(probe, &runs, limit + SPARE_ITEMS)?;
        let mut nearest = self.drop_damaged(rescored)?;
        nearest.truncate(limit);
        Ok(nearest)
    }

    /// The nearest passage of each of these items that has one, best first.
    pub fn nearest_within(&mut self, probe: &Probe, items: &[u32]) -> FileResult<Vec<Neighbour>> {
        self.prepare(probe)?;
        let mut runs = Vec::new();
        for at in items.iter().filter_map(|item| self.items.get(item)).flat_map(|held| &held.runs) {
            let segment = &self.segments[&at.segment];
            let run = segment.runs[usize::from(at.run)];
            let distance = nearest_in_run(probe, segment, run);
            runs.push(NearRun { distance, segment, run });
        }
        let rescored = rescore(probe, &runs, usize::MAX)?;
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

/// How near the run's best row is, going by the whole query against its signs.
fn estimate(probe: &Probe, &NearRun { distance, segment, run }: &NearRun) -> Option<i32> {
    let sketches = run.live_rows().map(|row| &segment.sketches[row as usize]);
    let close = sketches.filter(|sketch| probe.distance(sketch) <= distance + DISTANCE_SLACK);
    close.map(|sketch| probe.estimate(sketch)).max()
}

/// Reads the most promising runs of up to `items` items. A whole run costs little more than a row.
fn rescore(probe: &Probe, runs: &[NearRun], items: usize) -> FileResult<Rescored> {
    let mut order: Vec<_> =
        runs.iter().filter_map(|near| Some((estimate(probe, near)?, near))).collect();
    order.sort_unstable_by_key(|&(estimate, near)| (Reverse(estimate), near.run.item));
    let mut taken: FxHashMap<u32, usize> = FxHashMap::default();
    let (mut nearest, mut damaged) = (Vec::new(), Vec::new());
    for (_, &NearRun { segment, run, .. }) in order {
        let item = run.item;
        let is_full = taken.len() == items && !taken.contains_key(&item);
        if is_full || *taken.entry(item).and_modify(|runs| *runs += 1).or_insert(1) > RUNS_PER_ITEM
        {
            continue;
        }
        let mut best: Option<Neighbour> = None;
        for (_, row) in segment.read_live_rows(run)? {
            let Some(row) = row else {
                damaged.push(item);
                continue;
            };
            let cosine = probe.cosine(&row.values, row.inverse_length);
            if best.is_none_or(|best| cosine > best.cosine) {
                best = Some(Neighbour { item, hash: row.key.hash, cosine });
            }
        }
        nearest.extend(best);
    }
    nearest.sort_by(|a, b| b.cosine.total_cmp(&a.cosine).then(b.item.cmp(&a.item)));
    nearest.retain(|neighbour| taken.remove(&neighbour.item).is_some());
    damaged.dedup();
    Ok((nearest, damaged))
}
