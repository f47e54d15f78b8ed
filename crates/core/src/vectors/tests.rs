//! The vector store against an exact search, and across restarts.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::files::MemoryFiles;

/// The same vector for the same seed, like a model given the same text.
fn vector(seed: u64, dimensions: usize) -> Vec<f32> {
    let draw = |n: usize| xxh3_64(&(u128::from(seed) << 64 | n as u128).to_le_bytes());
    (0..dimensions).map(|n| (draw(n) % 2001) as f32 / 1000.0 - 1.0).collect()
}

fn blend(a: &[f32], b: &[f32], share_of_b: f32) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + share_of_b * b).collect()
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn hash(item: u32, passage: u64) -> u64 {
    xxh3_64(format!("{item} {passage}").as_bytes())
}

/// A store with an owner that keeps it in step with an archive, as the engine does.
struct Owned {
    files: Rc<MemoryFiles>,
    store: VectorStore,
    archive: BTreeMap<u32, BTreeSet<u64>>,
}

impl Owned {
    const DIMENSIONS: usize = 40;

    fn with_items(items: u32, passages: u64) -> Self {
        let files = Rc::new(MemoryFiles::default());
        let store = VectorStore::open(files.clone(), "model", Self::DIMENSIONS);
        let mut owned = Self { files, store, archive: BTreeMap::new() };
        (0..items).for_each(|item| owned.set(item, 0..passages));
        owned.catch_up().unwrap();
        owned
    }

    fn set(&mut self, item: u32, passages: std::ops::Range<u64>) {
        self.archive.insert(item, passages.map(|passage| hash(item, passage)).collect());
    }

    fn restart(&mut self) {
        self.files.faults.heal();
        self.store = VectorStore::open(self.files.clone(), "model", Self::DIMENSIONS);
    }

    /// Returns how many passages had to be embedded.
    fn catch_up(&mut self) -> FileResult<usize> {
        self.store.forget(&|item| !self.archive.contains_key(&item))?;
        let mut embedded = 0;
        for (&item, hashes) in &self.archive {
            if self.store.fingerprint(item) != hashes.iter().copied().fold(0, u64::wrapping_add) {
                let held = self.store.retain(item, &|hash| hashes.contains(&hash))?;
                let missing: Vec<_> =
                    hashes.iter().copied().filter(|h| !held.contains(h)).collect();
                let vectors: Vec<_> =
                    missing.iter().flat_map(|&hash| vector(hash, Self::DIMENSIONS)).collect();
                self.store.append(item, &missing, &vectors)?;
                embedded += missing.len();
            }
        }
        self.store.flush().map(|()| embedded)
    }

    fn compact(&mut self) -> FileResult<()> {
        while self.store.compact_step()? {}
        Ok(())
    }

    fn on_disk(&self, hash: u64) -> bool {
        let values = sketch::quantise(&vector(hash, Self::DIMENSIONS));
        self.files.list().iter().any(|name| {
            let bytes = self.files.open(name).unwrap().read_all().unwrap();
            bytes.windows(8).any(|window| window == hash.to_le_bytes() || window == &values[..8])
        })
    }

    fn assert_in_step(&mut self) {
        for (&item, hashes) in &self.archive {
            let held = self.store.retain(item, &|_| true).unwrap();
            assert_eq!(&held.into_iter().collect::<BTreeSet<_>>(), hashes, "item {item}");
            let Some(&hash) = hashes.first() else { continue };
            let probe = Probe::new(&vector(hash, Self::DIMENSIONS));
            let best = self.store.nearest(&probe, &|_| true, 1).unwrap()[0];
            assert_eq!((best.item, best.hash), (item, hash));
        }
        assert_eq!(self.store.rows(), self.archive.values().map(BTreeSet::len).sum::<usize>());
    }
}

#[test]
fn the_scan_finds_what_an_exact_search_finds() {
    for dimensions in [384, 1_536] {
        let mut store = VectorStore::open(Rc::new(MemoryFiles::default()), "model", dimensions);
        let topic = |item: u32| vector(u64::from(item % 20), dimensions);
        let mut rows = Vec::new();
        for item in 0..600 {
            for hash in (0..4).map(|passage| hash(item, passage)) {
                let passage =
                    blend(&vector(hash, dimensions), &topic(item), (hash % 9) as f32 / 9.0);
                store.append(item, &[hash], &passage).unwrap();
                rows.push((item, passage));
            }
        }
        let mut found = 0;
        for query in (0..10).map(topic) {
            let mut exact: Vec<_> =
                rows.iter().map(|row| (cosine(&query, &row.1), row.0)).collect();
            exact.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut seen = BTreeSet::new();
            exact.retain(|&(_, item)| seen.insert(item));
            let nearest = store.nearest(&Probe::new(&query), &|_| true, 20).unwrap();
            assert!((nearest[0].cosine - exact[0].0).abs() < 0.005);
            found += exact[..10].iter().filter(|e| nearest.iter().any(|n| n.item == e.1)).count();
        }
        assert!(found >= 99, "{found} of 100 with {dimensions} dimensions");
    }
}

proptest! {
    #![proptest_config(crate::index::testing::seeded(12))]

    #[test]
    fn sign_bits_read_from_the_files_find_what_those_in_memory_do(
        changes in proptest::collection::vec((0..400u32, 0..3u64, 0..40u64), 100..200),
        damaged_byte in 0..60_000u64,
    ) {
        let mut owned = Owned::with_items(0, 0);
        for some in changes.chunks(20) {
            some.iter().for_each(|&(item, first, count)| owned.set(item, first..first + count));
            owned.catch_up()?;
        }
        let first = owned.store.segments.values().next().unwrap();
        first.file.write_at(damaged_byte, &[0x55; 64])?;
        let mut answers = Vec::new();
        for (held_segments, loads_first) in [(usize::MAX, true), (0, true), (0, false)] {
            owned.restart();
            owned.store.held_segments = held_segments;
            while loads_first && owned.store.load_step()? {}
            let probe = Probe::new(&vector(damaged_byte, Owned::DIMENSIONS));
            let nearest = owned.store.nearest(&probe, &|item| item % 3 > 0, 5)?;
            answers.push((nearest, owned.store.nearest_within(&probe, &Vec::from_iter(0..400))?));
            for segment in owned.store.segments.values() {
                for item in 0..400 {
                    let plain = (0..).zip(&segment.runs).filter(|(_, run)| run.item == item);
                    prop_assert!(segment.runs_of(item).eq(plain.map(|(index, _)| index)));
                }
            }
        }
        prop_assert_eq!(&answers[0], &answers[1]);
        prop_assert_eq!(&answers[0], &answers[2]);
    }
}

#[test]
fn a_narrow_filter_finds_its_items_however_far_they_are() {
    let mut owned = Owned::with_items(900, 1);
    let probe = Probe::new(&vector(1, Owned::DIMENSIONS));
    let filtered = owned.store.nearest(&probe, &|item| item % 300 == 7, 5).unwrap();
    assert_eq!(filtered.len(), 3);
    assert_eq!(filtered, owned.store.nearest_within(&probe, &[7, 307, 607, 5_000]).unwrap());
}

#[test]
fn a_restart_loads_in_steps_and_embeds_nothing_again() {
    let mut owned = Owned::with_items(50, 27);
    owned.set(3, 5..30);
    assert_eq!(owned.catch_up(), Ok(3));
    owned.restart();
    assert!(owned.store.load_step().unwrap() && owned.store.rows() < 50 * 27 / 2);
    let writes = owned.files.faults.changes_seen();
    assert_eq!(owned.catch_up(), Ok(0));
    assert_eq!(owned.files.faults.changes_seen(), writes);
    owned.assert_in_step();
}

#[test]
fn compaction_removes_every_version_of_a_forgotten_item_whenever_it_is_interrupted() {
    for crash_after in 0..24 {
        let mut owned = Owned::with_items(25, 27);
        owned.set(3, 20..40);
        owned.catch_up().unwrap();
        owned.archive.remove(&3);
        assert!(owned.on_disk(hash(3, 0)) && owned.on_disk(hash(3, 39)));
        owned.files.faults.fail(crash_after, u64::MAX);
        owned.catch_up().and_then(|_| owned.compact()).ok();
        owned.restart();
        assert_eq!(owned.catch_up(), Ok(0), "crash after {crash_after}");
        owned.compact().unwrap();
        assert!([0, 25, 39].iter().all(|&passage| !owned.on_disk(hash(3, passage))));
        owned.assert_in_step();
    }
}

#[test]
fn old_versions_do_not_pile_up() {
    let mut owned = Owned::with_items(4, 27);
    let fresh = owned.store.disk_bytes();
    for version in 1..40 {
        owned.set(0, version * 27..version * 27 + 27);
        owned.catch_up().and_then(|_| owned.compact()).unwrap();
    }
    assert!(owned.store.disk_bytes() < 2 * fresh);
}

#[test]
fn a_backup_restores_under_another_id_and_only_once() {
    let (mut source, mut target) = (Owned::with_items(3, 40), Owned::with_items(0, 0));
    let exported = source.store.export(2).unwrap();
    target.store.import(9, &exported).and_then(|()| target.store.import(9, &exported)).unwrap();
    assert!(matches!(target.store.import(9, &exported[1..]), Err(FileError::Corrupt(_))));
    target.archive.insert(9, source.archive[&2].clone());
    assert_eq!(target.catch_up(), Ok(0));
    target.assert_in_step();
}

#[test]
fn each_model_has_its_own_files() {
    let mut owned = Owned::with_items(2, 3);
    let mut other = VectorStore::open(owned.files.clone(), "other", Owned::DIMENSIONS);
    other.append(7, &[1], &vector(1, Owned::DIMENSIONS)).unwrap();
    assert_eq!((other.rows(), owned.files.list().len()), (1, 2));
    VectorStore::delete_others(&*owned.files, &[&owned.store]).unwrap();
    assert_eq!(owned.files.list().len(), 1);
    owned.restart();
    owned.assert_in_step();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(48) })]

    #[test]
    fn the_three_measures_equal_their_definitions(seed: u64, dimensions in 1..=384usize) {
        let (query, row) = (vector(seed, dimensions), vector(!seed, dimensions));
        let (probe, values) = (Probe::new(&query), sketch::quantise(&row));
        let row = Row::new(Key { item: 0, hash: 0 }, values);
        let signs = sketch::sketch(&row.values);
        let peak = query.iter().fold(0f32, |peak, value| peak.max(value.abs()));
        let scaled = query.iter().map(|value| (value * (2047.0 / peak)).round() as i32);
        let pairs: Vec<_> = scaled.zip(sketch::widened(&row.values)).collect();
        let differing = pairs.iter().filter(|(query, row)| (*query > 0) != (*row > 0)).count();
        prop_assert_eq!(probe.distance(&signs) as usize, differing);
        let where_set: i32 = pairs.iter().filter(|pair| pair.1 > 0).map(|pair| pair.0).sum();
        prop_assert_eq!(probe.estimate(&signs), where_set);
        let exact = cosine(&query, &vector(!seed, dimensions));
        prop_assert!((probe.cosine(&row.values, row.inverse_length) - exact).abs() < 0.01);
    }

    #[test]
    fn damage_costs_only_the_rows_it_touches(place in 0.0..1.0f64, length in 1..300usize, cut: bool) {
        let mut owned = Owned::with_items(25, 27);
        let file = owned.files.open(&owned.files.list()[0]).unwrap();
        let room = file.size() - length as u64;
        if cut {
            file.truncate(room).unwrap();
        } else {
            file.write_at((room as f64 * place) as u64, &vec![0xa5; length]).unwrap();
        }
        owned.restart();
        for item in 0..25 {
            owned.store.export(item).unwrap();
        }
        prop_assert!(owned.catch_up().unwrap() <= length / 60 + 2);
        owned.compact().unwrap();
        owned.restart();
        prop_assert_eq!(owned.catch_up(), Ok(0));
        owned.assert_in_step();
    }

    #[test]
    fn edits_faults_and_restarts_end_in_step_with_the_archive(
        steps in prop::collection::vec((0..6u8, 0..8u32, 0..60u64, 0..150u64), 1..30),
    ) {
        let mut owned = Owned::with_items(0, 0);
        for (action, item, first, count) in steps {
            match action {
                0 => drop(owned.archive.remove(&item)),
                1 => owned.files.faults.fail(first % 6, count % 4),
                2 => owned.restart(),
                3 => drop(owned.store.compact_step()),
                _ => owned.set(item, first..first + count),
            }
            owned.catch_up().ok();
        }
        owned.files.faults.heal();
        owned.catch_up().and_then(|_| owned.compact()).unwrap();
        owned.assert_in_step();
        owned.restart();
        prop_assert_eq!(owned.catch_up(), Ok(0));
        owned.assert_in_step();
    }
}

#[test]
fn a_search_that_meets_a_damaged_row_reports_it_and_still_answers() {
    let mut owned = Owned::with_items(20, 27);
    owned.files.open(&owned.files.list()[0]).unwrap().write_at(30, b"damage").unwrap();
    let lost = *owned.archive[&0].first().unwrap();
    let nearest = owned.store.nearest(&Probe::new(&vector(lost, Owned::DIMENSIONS)), &|_| true, 5);
    assert_eq!(nearest.unwrap().len(), 5);
    assert_eq!((owned.store.damage_found(), owned.catch_up()), (1, Ok(1)));
    owned.assert_in_step();
}

#[test]
fn rows_that_were_out_of_use_in_an_emptied_file_do_not_hide_new_ones() {
    let mut owned = Owned::with_items(2, 10);
    owned.set(0, 5..10);
    owned.catch_up().unwrap();
    let segment = owned.files.list().into_iter().find(|name| name.ends_with("-1")).unwrap();
    owned.files.open(&segment).unwrap().truncate(0).unwrap();
    owned.restart();
    assert_eq!(owned.catch_up(), Ok(15));
    owned.restart();
    assert_eq!(owned.catch_up(), Ok(0));
}
