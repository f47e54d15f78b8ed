//! The packed store against the plain one in memory, with failing commits, restarts and damage.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::task::Poll;

use async_trait::async_trait;
use futures::executor::block_on;
use futures::future::{join, poll_fn};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_protocol::Result;

use super::packed::PackedStore;
use super::{SHARED, number_key};
use crate::platform::{Batch, Store, Table};
use crate::testing::MemoryStore;

const TABLES: [Table; 5] =
    [Table::Items, Table::Bodies, Table::Keys, Table::Changes, Table::Tombstones];
const NUMBERS: u32 = 600;

/// Counts requests as IndexedDB would, and answers each call only after other tasks have run.
#[derive(Default)]
struct Counted {
    memory: MemoryStore,
    requests: Cell<usize>,
}

impl Counted {
    async fn request(&self, count: usize) {
        self.requests.set(self.requests.get() + count);
        let mut has_waited = false;
        let wait = poll_fn(|context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
        });
        wait.await;
    }
}

#[async_trait(?Send)]
impl Store for Counted {
    async fn get(&self, table: Table, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        self.request(keys.len()).await;
        self.memory.get(table, keys).await
    }

    async fn scan(
        &self,
        table: Table,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        self.request(1).await;
        self.memory.scan(table, from, to, limit).await
    }

    async fn commit(&self, batch: Batch) -> Result<()> {
        self.request(batch.len()).await;
        self.memory.commit(batch).await
    }

    async fn erase(&self) -> Result<()> {
        self.memory.erase().await
    }

    fn scrub(&self) {}
}

fn key(table: Table, number: u32) -> String {
    match table {
        Table::Keys | Table::Tombstones => format!("{}.test/{number}", number * 7_919 % 101),
        _ => number_key(number),
    }
}

fn keys(table: Table, numbers: impl Iterator<Item = u32>) -> Vec<String> {
    numbers.map(|number| key(table, number)).collect()
}

/// The three rows of each visit, or their deletion with that of its body.
fn visits(numbers: impl Iterator<Item = u32>, title: Option<&str>) -> Batch {
    let mut batch = Batch::new();
    for number in numbers {
        for table in [Table::Items, Table::Keys, Table::Changes] {
            let value = title.map(|title| format!("{title} {number}").into());
            batch.insert((table, key(table, number)), value);
        }
        batch.extend(title.is_none().then(|| ((Table::Bodies, number_key(number)), None)));
    }
    batch
}

struct Twins {
    raw: Rc<Counted>,
    packed: PackedStore,
    plain: MemoryStore,
}

impl Twins {
    fn new() -> Self {
        let raw = Rc::new(Counted::default());
        Self { packed: PackedStore::new(raw.clone()), raw, plain: MemoryStore::default() }
    }

    fn restart(&mut self) {
        self.packed = PackedStore::new(self.raw.clone());
    }

    fn commit(&self, batch: Batch) {
        block_on(self.packed.write(&batch)).unwrap();
        block_on(self.plain.commit(batch)).unwrap();
    }

    fn get(&self, table: Table, keys: &[String]) -> [Vec<Option<Vec<u8>>>; 2] {
        [&self.packed as &dyn Store, &self.plain].map(|it| block_on(it.get(table, keys)).unwrap())
    }

    fn assert_same_scan(&self, table: Table, from: &str, to: &str, limit: u32) {
        let scan = |store: &dyn Store| block_on(store.scan(table, from, to, limit)).unwrap();
        assert_eq!(scan(&self.packed), scan(&self.plain), "{table:?} {from}..{to}, {limit}");
    }

    fn assert_same(&self, numbers: u32) {
        for table in TABLES {
            let [packed, plain] = self.get(table, &keys(table, 0..numbers));
            assert_eq!(packed, plain, "{table:?}");
            self.assert_same_scan(table, "", SHARED, u32::MAX);
        }
    }

    fn shared_rows(&self, series: &str) -> Vec<(Table, String)> {
        let (rows, prefix) = (self.raw.memory.rows.borrow(), format!("{SHARED}{series}"));
        rows.keys().filter(|(_, key)| key.starts_with(&prefix)).cloned().collect()
    }

    fn damage(&mut self, place: &(Table, String), damage: impl FnOnce(&mut Vec<u8>)) {
        damage(self.raw.memory.rows.borrow_mut().get_mut(place).unwrap());
        self.restart();
    }

    /// The keys that read as lost. Every other must read as it was written.
    fn lost(&self, table: Table) -> Vec<String> {
        let keys = keys(table, 0..NUMBERS);
        let [packed, plain] = self.get(table, &keys);
        let differing = (0..keys.len()).filter(|&at| packed[at] != plain[at]);
        let lost = differing.inspect(|&at| assert_eq!(packed[at], Some(Vec::new())));
        lost.map(|at| keys[at].clone()).collect()
    }

    fn requests(&self, work: impl FnOnce()) -> usize {
        self.raw.requests.set(0);
        work();
        self.raw.requests.get()
    }
}

#[derive(Debug, Clone)]
enum Step {
    Commit {
        batch: Batch,
        fails: bool,
    },
    /// Rows as an earlier release wrote them, where there is none yet.
    Inherit(Batch),
    Get(Table, Vec<u32>),
    Scan(Table, [u32; 2], u32),
    Restart,
    Erase,
}

fn numbers() -> impl Strategy<Value = Vec<u32>> {
    let count = prop_oneof![1..4usize, 30..300usize];
    (0..NUMBERS, 1..4usize, count)
        .prop_map(|(from, stride, count)| (from..NUMBERS).step_by(stride).take(count).collect())
}

fn batch() -> impl Strategy<Value = Batch> {
    let length = prop_oneof![8 => 1..40usize, 1 => Just(0), 1 => 200..5_000usize];
    let value = prop::option::weighted(0.65, (length, any::<u32>()));
    let part = (prop::sample::subsequence(&TABLES[..], 1..4), numbers(), value);
    prop::collection::vec(part, 1..4).prop_map(|parts| {
        let mut batch = Batch::new();
        for (tables, numbers, value) in parts {
            for (table, number) in
                tables.iter().flat_map(|&it| numbers.iter().map(move |&n| (it, n)))
            {
                let byte = |at: u32, seed: u32| (seed.wrapping_mul(at * at + number) >> 11) as u8;
                let bytes = |(length, seed)| (0..length as u32).map(|at| byte(at, seed)).collect();
                batch.insert((table, key(table, number)), value.map(bytes));
            }
        }
        batch
    })
}

fn step() -> impl Strategy<Value = Step> {
    let table = || prop::sample::select(&TABLES[..]);
    let commit = (batch(), prop::bool::weighted(0.15));
    prop_oneof![
        16 => commit.prop_map(|(batch, fails)| Step::Commit { batch, fails }),
        2 => batch().prop_map(Step::Inherit),
        6 => (table(), numbers()).prop_map(|(table, numbers)| Step::Get(table, numbers)),
        6 => (table(), [0..NUMBERS, 0..NUMBERS], 0..150u32)
            .prop_map(|(table, ends, limit)| Step::Scan(table, ends, limit)),
        3 => Just(Step::Restart),
        1 => Just(Step::Erase),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 200, ..ProptestConfig::default() })]

    #[test]
    fn it_answers_as_the_plain_store_does(steps in prop::collection::vec(step(), 1..30)) {
        let mut twins = Twins::new();
        for step in steps {
            match step {
                Step::Commit { batch, fails } => {
                    twins.raw.memory.faults.fail(0, fails.into());
                    if block_on(twins.packed.write(&batch)).is_ok() {
                        block_on(twins.plain.commit(batch)).unwrap();
                    }
                    twins.raw.memory.faults.heal();
                }
                Step::Inherit(mut batch) => {
                    batch.retain(|place, _| !twins.plain.rows.borrow().contains_key(place));
                    block_on(twins.raw.commit(batch.clone())).unwrap();
                    block_on(twins.plain.commit(batch)).unwrap();
                    twins.restart();
                }
                Step::Get(table, numbers) => {
                    let [packed, plain] = twins.get(table, &keys(table, numbers.into_iter()));
                    prop_assert_eq!(packed, plain);
                }
                Step::Scan(table, ends, limit) => {
                    let mut ends = ends.map(|number| key(table, number));
                    ends.sort();
                    twins.assert_same_scan(table, &ends[0], &ends[1], limit);
                }
                Step::Restart => twins.restart(),
                Step::Erase => {
                    block_on(twins.packed.erase()).unwrap();
                    block_on(twins.plain.erase()).unwrap();
                }
            }
        }
        twins.assert_same(NUMBERS);
        twins.restart();
        twins.assert_same(NUMBERS);
    }

    #[test]
    fn damage_loses_only_the_rows_that_it_touches_until_they_are_written(
        row: prop::sample::Index,
        at: prop::sample::Index,
        flip in prop::option::of(1..=u8::MAX),
    ) {
        let mut twins = Twins::new();
        twins.commit(visits(0..NUMBERS, Some("otter")));
        let place = row.get(&twins.shared_rows("")).clone();
        let table = place.0;
        twins.damage(&place, |bytes| match (at.index(bytes.len()), flip) {
            (at, Some(flip)) => bytes[at] ^= flip,
            (_, None) => bytes.truncate(bytes.len() / 2),
        });
        let lost = twins.lost(table);
        let most = match table {
            _ if place.1.contains("hashes") => 0,
            _ if flip.is_some() => 1,
            Table::Items => 17,
            Table::Keys => 34,
            _ => 130,
        };
        prop_assert!(lost.len() <= most, "{} lost", lost.len());
        if table != Table::Keys {
            let scanned = block_on(twins.packed.scan(table, "", SHARED, u32::MAX)).unwrap();
            let empty = scanned.into_iter().filter(|(_, value)| value.is_empty());
            prop_assert_eq!(&Vec::from_iter(empty.map(|(key, _)| key)), &lost);
        }

        let mut others = visits((0..NUMBERS).step_by(3), None);
        others.retain(|(of, key), _| *of != table || !lost.contains(key));
        twins.commit(others);
        twins.restart();
        prop_assert_eq!(&twins.lost(table), &lost);

        let mend = |(nth, key)| ((table, key), (nth % 2 == 0).then(|| b"mended".to_vec()));
        twins.commit(lost.into_iter().enumerate().map(mend).collect());
        twins.restart();
        twins.assert_same(NUMBERS);
    }
}

#[test]
fn a_shared_row_with_nothing_left_of_it_loses_only_its_own_rows() {
    for (series, table, count) in [("page", Table::Items, 32), ("run", Table::Keys, 64)] {
        let mut twins = Twins::new();
        twins.commit(visits(0..NUMBERS, Some("otter")));
        twins.damage(&twins.shared_rows(series)[1], |bytes| bytes.fill(0xff));
        assert_eq!(twins.lost(table).len(), count);
        twins.commit(visits(0..NUMBERS, Some("vole")));
        twins.assert_same(NUMBERS);
    }
}

#[test]
fn damaged_or_missing_hashes_are_rebuilt_and_written_again() {
    const COUNT: u32 = 17_000;
    let mut twins = Twins::new();
    let mut batch = visits(0..COUNT, Some("otter"));
    batch.retain(|(table, _), _| *table == Table::Keys);
    twins.commit(batch);
    let intact = twins.raw.memory.rows.borrow().clone();
    let [first, second, third] = &twins.shared_rows("hashes")[..] else { panic!() };
    twins.raw.memory.rows.borrow_mut().retain(|place, _| place != first && place != third);
    twins.damage(second, |bytes| bytes[100] ^= 1);
    assert_eq!(twins.lost(Table::Keys), [""; 0]);
    twins.commit(Batch::from([((Table::Keys, "absent".into()), None)]));
    assert!(*twins.raw.memory.rows.borrow() == intact);
}

#[test]
fn visits_in_bulk_cost_a_fraction_of_a_request_each() {
    let mut twins = Twins::new();
    let slices = || (0..8).map(|slice| slice * 250..(slice + 1) * 250);
    for title in [Some("otter"), None] {
        twins.restart();
        let requests = twins.requests(|| {
            for slice in slices() {
                for table in [Table::Keys, Table::Tombstones, Table::Bodies] {
                    twins.get(table, &keys(table, slice.clone()));
                }
                twins.commit(visits(slice, title));
            }
        });
        assert!(requests < 2_000 / 4, "{requests} requests");
    }
    assert_eq!(twins.raw.memory.rows.borrow().len(), twins.shared_rows("hashes").len());
}

#[test]
fn a_single_save_costs_no_more_requests_than_it_has_rows() {
    let twins = Twins::new();
    twins.commit(visits(0..NUMBERS, Some("otter")));
    let save = || twins.commit(visits(NUMBERS..=NUMBERS, Some("vole")));
    assert_eq!(twins.requests(save), 3);
}

#[test]
fn an_item_with_text_has_a_row_of_its_own() {
    let twins = Twins::new();
    let with_text = |numbers: std::ops::Range<u32>| {
        let bodies = numbers.clone().map(|it| ((Table::Bodies, number_key(it)), Some(vec![1])));
        Batch::from_iter(visits(numbers, Some("otter")).into_iter().chain(bodies))
    };
    twins.commit(visits(0..100, Some("vole")));
    twins.commit(with_text(50..200));
    twins.commit(visits(0..200, Some("tagged")));
    let own = block_on(twins.raw.keys(Table::Items, "", SHARED, u32::MAX)).unwrap();
    assert_eq!(own, keys(Table::Items, 50..200));
}

#[test]
fn a_deleted_row_is_in_no_shared_row() {
    let twins = Twins::new();
    let holders = || {
        let spells = |row: &[u8]| row.windows(6).any(|it| it == b"marmot");
        twins.raw.memory.rows.borrow().values().filter(|row| spells(row)).count()
    };
    let mut batch = visits(0..100, Some("otter"));
    batch.extend(visits(0..1, Some("marmot")));
    twins.commit(batch);
    assert_eq!(holders(), 3);
    twins.commit(visits(0..1, None));
    assert_eq!(holders(), 0);
}

#[test]
fn a_read_sees_all_of_a_commit_or_none_of_it() {
    for table in [Table::Items, Table::Keys] {
        for head_start in 0..8 {
            let mut twins = Twins::new();
            twins.commit(visits(0..100, Some("old")));
            twins.commit(visits(100..101, Some("old")));
            twins.restart();
            let (batch, asked) = (visits(90..101, Some("new")), keys(table, 90..101));
            let read = async {
                for _ in 0..head_start {
                    twins.raw.request(0).await;
                }
                twins.packed.get(table, &asked).await.unwrap()
            };
            let (values, written) = block_on(join(read, twins.packed.write(&batch)));
            written.unwrap();
            let titles = values.iter().map(|value| value.as_ref().map(|it| it[0]));
            assert_eq!(BTreeSet::from_iter(titles).len(), 1);
            block_on(twins.plain.commit(batch)).unwrap();
            twins.assert_same(NUMBERS);
        }
    }
}
