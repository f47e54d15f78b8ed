//! The table of keys in runs. Addresses come in no order, so those of one commit are appended
//! together, and found again through [`Hashes`].

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::try_join;
use retrace_protocol::Result;

use super::hashes::{self, Edits, Hashes, RUNS_A_GROUP};
use super::rows::{Plan, Rows};
use super::slots;
use super::{BULK, MAX_SHARED_BYTES, Series, Write};
use crate::platform::Table;

const TABLE: Table = Table::Keys;
const RUNS: Series = Series("run");
const KEYS_A_RUN: usize = 64;
const RUNS_A_SCAN: u32 = 256;

/// The rows of a run that are intact.
type Run<'a> = Vec<(&'a str, &'a [u8])>;

fn decode(run: &[u8]) -> Run<'_> {
    let slots = slots::decode(run).unwrap_or_default().into_iter();
    slots.filter_map(|(_, row)| postcard::from_bytes(row).ok()).collect()
}

fn encode(run: &[(&str, &[u8])]) -> Option<Vec<u8>> {
    let slot = |row| postcard::to_allocvec(row).expect("it holds only plain data");
    let rows = Vec::from_iter(run.iter().map(slot));
    slots::encode((0..=u8::MAX).zip(rows.iter().map(Vec::as_slice)))
}

fn fits(key: &str, value: &[u8]) -> bool {
    !value.is_empty() && key.len() + value.len() <= MAX_SHARED_BYTES / KEYS_A_RUN
}

pub async fn load_hashes(rows: &Rows) -> Result<Hashes> {
    let rebuild = async |group: usize| {
        let first = group as u64 * RUNS_A_GROUP;
        let runs = rows.shared_from(TABLE, RUNS, first, RUNS_A_GROUP as u32).await?;
        let entries =
            runs.iter().filter(|(run, _)| *run < first + RUNS_A_GROUP).flat_map(|(run, bytes)| {
                decode(bytes).into_iter().map(|(key, _)| hashes::entry(hashes::hash(key), *run).1)
            });
        Ok((!runs.is_empty()).then(|| entries.collect()))
    };
    Hashes::load(rows, rebuild).await
}

/// The runs that may hold some keys.
struct Candidates {
    /// As [`Hashes::runs_for`] gives them, sorted.
    pairs: Vec<(usize, u64)>,
    stored: BTreeMap<u64, Rc<[u8]>>,
}

/// A key's run and its value there, which is empty if it is lost.
type Found<'a> = Option<(u64, &'a [u8])>;

impl Candidates {
    async fn read(rows: &Rows, hashes: &Hashes, keys: &[&str]) -> Result<Self> {
        let mut pairs = hashes.runs_for(keys);
        pairs.sort_unstable();
        let stored = rows.shared(TABLE, RUNS, pairs.iter().map(|&(_, run)| run)).await?;
        Ok(Self { pairs, stored })
    }

    fn find(&self, keys: &[&str]) -> (Vec<Found<'_>>, BTreeMap<u64, Run<'_>>) {
        let runs = BTreeMap::from_iter(self.stored.iter().map(|(&run, it)| (run, decode(it))));
        let mut found = vec![None; keys.len()];
        for entries in self.pairs.chunk_by(|one, next| one == next) {
            let (at, run) = entries[0];
            let rows = runs.get(&run).map_or(&[][..], Vec::as_slice);
            if let Some(&(_, value)) = rows.iter().find(|(key, _)| *key == keys[at]) {
                found[at] = Some((run, value));
                continue;
            }
            // An entry that no row of the run accounts for is that of a lost one.
            let hash = hashes::hash(keys[at]);
            if rows.iter().filter(|(key, _)| hashes::hash(key) == hash).count() < entries.len() {
                found[at].get_or_insert((run, &[]));
            }
        }
        (found, runs)
    }
}

pub async fn get(rows: &Rows, hashes: &Hashes, keys: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
    let (own, candidates) =
        try_join(rows.own(TABLE, keys), Candidates::read(rows, hashes, keys)).await?;
    let either = |(own, found): (Option<Vec<u8>>, Found)| own.or_else(|| Some(found?.1.into()));
    Ok(own.into_iter().zip(candidates.find(keys).0).map(either).collect())
}

/// Reads every run. Lost rows are left out, since their keys are lost with them.
pub async fn scan(rows: &Rows, from: &str, to: &str, limit: u32) -> Result<Vec<(String, Vec<u8>)>> {
    let mut found = BTreeMap::from_iter(rows.raw.scan(TABLE, from, to, limit).await?);
    let mut next = Some(0);
    while let Some(first) = next {
        let runs = rows.shared_from(TABLE, RUNS, first, RUNS_A_SCAN).await?;
        next = runs.get(RUNS_A_SCAN as usize - 1).map(|(last, _)| last + 1);
        let all = runs.iter().flat_map(|(_, run)| decode(run));
        for (key, value) in all.filter(|(key, _)| (from..to).contains(key)) {
            found.insert(key.into(), value.into());
            if found.len() > limit as usize {
                found.pop_last();
            }
        }
    }
    Ok(found.into_iter().collect())
}

/// A row stays where it is if it can. New ones make new runs if there are enough of them.
pub async fn plan(rows: &Rows, hashes: &Hashes, writes: &[Write<'_>]) -> Result<(Plan, Edits)> {
    let keys = Vec::from_iter(writes.iter().map(|(key, _)| *key));
    let candidates = Candidates::read(rows, hashes, &keys).await?;
    let (found, mut runs) = candidates.find(&keys);
    let is_intact = |found: &Found| found.is_some_and(|(_, value)| !value.is_empty());
    let unplaced = keys.iter().zip(&found).filter(|(_, found)| !is_intact(found));
    rows.list(TABLE, &Vec::from_iter(unplaced.map(|(key, _)| *key))).await?;

    let (mut plan, mut edits) = (Plan::default(), Edits::default());
    let (mut changed, mut new) = (Vec::new(), Vec::new());
    for (&(key, value), found) in writes.iter().zip(found) {
        let shareable = value.filter(|value| fits(key, value));
        if let Some((number, _)) = found {
            changed.push(number);
            let run = runs.entry(number).or_default();
            run.retain(|(other, _)| *other != key);
            if let Some(value) = shareable.filter(|_| is_intact(&found)) {
                run.push((key, value));
                continue;
            }
            edits.remove(hashes, key, number);
        }
        match shareable {
            Some(value) if !rows.may_have_own(TABLE, key) => new.push((key, value)),
            None if value.is_none() && is_intact(&found) => {}
            _ => plan.write_own(rows, TABLE, key, value),
        }
    }
    changed.sort_unstable();
    changed.dedup();
    plan.writes.extend(changed.iter().map(|run| (RUNS.key(*run), encode(&runs[run]))));
    plan.outdated = changed.into_iter().map(|run| RUNS.key(run)).collect();

    if new.len() < BULK {
        new.drain(..).for_each(|(key, value)| plan.write_own(rows, TABLE, key, Some(value)));
    }
    for (number, run) in (hashes.next_run()..).zip(new.chunks(KEYS_A_RUN)) {
        run.iter().for_each(|(key, _)| edits.add(hashes, key, number));
        plan.writes.push((RUNS.key(number), encode(run)));
    }
    plan.writes.extend(edits.finish(hashes));
    Ok((plan, edits))
}
