//! Finds the items nearest a query in three passes, each truer and over fewer rows than the last:
//! signs against signs over everything, the whole query against the signs of the nearest runs, and
//! the cosines of the best runs, read from disk.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::kernels::with_fast_distances;
use super::segment::{Run, Segment, Sketches, sketch_in};
use super::{Probe, VectorStore};
use crate::files::FileResult;

/// Reads cost more than all the rest, so a long item gets only this many.
const RUNS_PER_ITEM: usize = 2;
/// Items read beyond those wanted. On real vectors the number needed hardly grows with the store.
const SPARE_ITEMS: usize = 60;
/// A row this many bits behind its run's nearest may still be the best: twice the noise in a distance.
const DISTANCE_SLACK: u32 = 18;
/// The scan takes the sign bits of about this many rows at once, which fit the processor's cache.
const SCAN_ROWS: u16 = if cfg!(test) { 300 } else { 4_096 };

/// An item's nearest passage.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Neighbour {
    pub item: u32,
    pub hash: u64,
    pub cosine: f32,
}

struct NearRun {
    distance: u32,
    /// How near its best row is, going by the whole query against its signs.
    estimate: i32,
    segment: u32,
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
        self.check(probe);
        let rows_of = if self.loaded { Segment::rows } else { Segment::rows_to_load };
        let rows: usize = self.segments.values().map(|it| rows_of(it) as usize).sum();
        // More rows put more strangers between a query and its neighbours, so the shortlist grows.
        let runs = self.nearest_runs(probe, accept, 4 * limit + 2 * rows.isqrt())?;
        self.load()?;
        let rescored = rescore(probe, &self.segments, &runs, limit + SPARE_ITEMS)?;
        let mut nearest = self.drop_damaged(rescored)?;
        nearest.truncate(limit);
        Ok(nearest)
    }

    /// The nearest passage of each of these items that has one, best first.
    pub fn nearest_within(&mut self, probe: &Probe, items: &[u32]) -> FileResult<Vec<Neighbour>> {
        self.check(probe);
        self.load()?;
        let (mut runs, mut buffer) = (Shortlist::new(usize::MAX), Vec::new());
        for at in items.iter().flat_map(|&item| self.runs_of(item)) {
            let segment = &self.segments[&at.segment];
            let run = &segment.runs[usize::from(at.run)..][..1];
            runs.scan(probe, (at.segment, segment), run, &|_| true, &mut buffer)?;
        }
        let runs = runs.finish();
        let rescored = rescore(probe, &self.segments, &runs, usize::MAX)?;
        self.drop_damaged(rescored)
    }

    fn check(&self, probe: &Probe) {
        assert_eq!(probe.dimensions(), self.dimensions, "the query is of this store's model");
    }

    /// A segment that is not loaded yet is read once, for both that and the scan.
    fn nearest_runs(
        &mut self,
        probe: &Probe,
        accept: &dyn Fn(u32) -> bool,
        count: usize,
    ) -> FileResult<Vec<NearRun>> {
        let (mut nearest, mut buffer) = (Shortlist::new(count), Vec::new());
        for (number, is_held) in self.segment_numbers() {
            self.load_blocks(number, usize::MAX)?;
            let Some(segment) = self.segments.get_mut(&number) else { continue };
            for runs in segment.runs.chunk_by(|a, b| a.first / SCAN_ROWS == b.first / SCAN_ROWS) {
                nearest.scan(probe, (number, segment), runs, accept, &mut buffer)?;
            }
            if !is_held {
                segment.release_sketches();
            }
        }
        Ok(nearest.finish())
    }

    fn drop_damaged(&mut self, (nearest, damaged): Rescored) -> FileResult<Vec<Neighbour>> {
        for item in damaged {
            self.retain(item, &|_| true)?;
        }
        Ok(nearest)
    }
}

/// The runs whose signs are nearest the query's, of those scanned so far.
struct Shortlist {
    wanted: usize,
    runs: Vec<NearRun>,
    /// A run must be nearer than this to get in.
    bound: u32,
}

impl Shortlist {
    fn new(wanted: usize) -> Self {
        Self { wanted, runs: Vec::new(), bound: u32::MAX }
    }

    /// `runs` are neighbours in `segment`.
    fn scan(
        &mut self,
        probe: &Probe,
        (number, segment): (u32, &Segment),
        runs: &[Run],
        accept: &dyn Fn(u32) -> bool,
        buffer: &mut Vec<u8>,
    ) -> FileResult<()> {
        let Some((first, last)) = runs.first().zip(runs.last()) else { return Ok(()) };
        let sketches = segment.sketches(first.rows().start..last.rows().end, buffer)?;
        with_fast_distances(
            #[inline(always)]
            || match sketches {
                Sketches::Held(rows) => self.scan_rows(probe, number, runs, accept, rows),
                Sketches::Read(rows) => self.scan_rows(probe, number, runs, accept, rows),
            },
        );
        Ok(())
    }

    /// `rows` start with the first run's.
    #[inline(always)]
    fn scan_rows<const BYTES: usize>(
        &mut self,
        probe: &Probe,
        segment: u32,
        runs: &[Run],
        accept: &dyn Fn(u32) -> bool,
        rows: &[[u8; BYTES]],
    ) {
        for &run in runs {
            let rows = &rows[usize::from(run.first - runs[0].first)..][..usize::from(run.length)];
            let distance = nearest_in_run(probe, run, rows);
            if distance < self.bound && accept(run.item) {
                let estimate = estimate(probe, run, rows, distance);
                self.runs.push(NearRun { distance, estimate, segment, run });
                if self.runs.len() > self.wanted.saturating_mul(2) {
                    self.cut();
                }
            }
        }
    }

    fn cut(&mut self) {
        let by_distance = |near: &NearRun| near.distance;
        self.bound = self.runs.select_nth_unstable_by_key(self.wanted, by_distance).1.distance;
        self.runs.truncate(self.wanted);
    }

    fn finish(mut self) -> Vec<NearRun> {
        if self.runs.len() > self.wanted {
            self.cut();
        }
        self.runs
    }
}

/// `u32::MAX` when no row is in use.
#[inline(always)]
fn nearest_in_run<const BYTES: usize>(probe: &Probe, run: Run, rows: &[[u8; BYTES]]) -> u32 {
    let (mut nearest, mut live) = (u32::MAX, run.live);
    for row in rows {
        let all_ones_if_dead = (live & 1).wrapping_sub(1);
        nearest = nearest.min(probe.distance(sketch_in(row)) | all_ones_if_dead);
        live >>= 1;
    }
    nearest
}

fn estimate<const BYTES: usize>(
    probe: &Probe,
    run: Run,
    rows: &[[u8; BYTES]],
    nearest: u32,
) -> i32 {
    let live = run.rows().zip(rows).filter(|&(number, _)| run.is_live(number));
    let sketches = live.map(|(_, row)| sketch_in(row));
    let close = sketches.filter(|sketch| probe.distance(sketch) <= nearest + DISTANCE_SLACK);
    close.map(|sketch| probe.estimate(sketch)).fold(i32::MIN, i32::max)
}

/// Reads the most promising runs of up to `items` items. A whole run costs little more than a row.
fn rescore(
    probe: &Probe,
    segments: &BTreeMap<u32, Segment>,
    runs: &[NearRun],
    items: usize,
) -> FileResult<Rescored> {
    let mut order = Vec::from_iter(runs);
    order.sort_unstable_by_key(|near| (Reverse(near.estimate), near.run.item));
    let mut taken: FxHashMap<u32, usize> = FxHashMap::default();
    let (mut nearest, mut damaged) = (Vec::new(), Vec::new());
    for &NearRun { segment, run, .. } in order {
        let item = run.item;
        let is_full = taken.len() == items && !taken.contains_key(&item);
        if is_full || *taken.entry(item).and_modify(|runs| *runs += 1).or_insert(1) > RUNS_PER_ITEM
        {
            continue;
        }
        let mut best: Option<Neighbour> = None;
        for (_, row) in segments[&segment].read_live_rows(run)? {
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
