//! The catalog against a plain twin: a map of the stored records.

use std::collections::BTreeMap;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use retrace_core::files::MemoryFiles;
use retrace_protocol::trash::{TrashReason, Trashed};
use retrace_protocol::{Place, Time};

use super::page::Page;
use super::*;

type Twin = BTreeMap<ItemId, Stored>;

#[derive(Debug, Clone)]
enum Action {
    Put(Box<Stored>),
    Delete(ItemId),
    SaveStep,
    /// Lets this many changes to files through, and fails the next.
    Fail(u64),
    Restart,
}

fn visit(id: ItemId, site: &str) -> Stored {
    let mut stored =
        Stored::blank(id, &retrace_core::urls::identify(&format!("https://{site}/")).unwrap());
    stored.item.seen = vec![id.into()];
    stored
}

/// On both sides of the seams between five pages.
fn id() -> impl Strategy<Value = ItemId> {
    (1..5u32, 0..6u32).prop_map(|(page, near)| page * 1_024 + near - 3)
}

fn stored() -> impl Strategy<Value = Stored> {
    let labels = (vec("tag[a-f]", 0..3), 0..3u32, 0..8u8);
    (id(), "site[a-h]", btree_set(0..50i64, 1..4), labels, any::<u32>()).prop_map(
        |(id, site, seen, (tags, project, state), number)| {
            let mut stored = visit(id, &format!("{site}.example"));
            let reason =
                [TrashReason::AgedOut, TrashReason::HistoryDeleted].get(usize::from(state));
            stored.trashed = reason.map(|&reason| Trashed { at: 7, reason });
            stored.fingerprint = number.into();
            stored.item.kind = if state % 2 == 0 { Kind::Page } else { Kind::Visit };
            stored.item.places = vec![Place { project, room: None }];
            (stored.item.seen, stored.item.tags) = (Vec::from_iter(seen), tags);
            stored.item.visits = number % 9;
            stored
        },
    )
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        8 => stored().prop_map(|stored| Action::Put(stored.into())),
        4 => id().prop_map(Action::Delete),
        5 => Just(Action::SaveStep),
        1 => (0..8u64).prop_map(Action::Fail),
        1 => Just(Action::Restart),
    ]
}

fn assert_same(catalog: &Catalog, twin: &Twin) {
    assert!(catalog.even_trashed().map(|(id, _)| id).eq(twin.keys().copied()));
    for (&id, stored) in twin {
        let (entry, item) = (catalog.get_even_trashed(id).unwrap(), &stored.item);
        assert_eq!(
            (entry.kind, entry.visits, entry.trashed),
            (item.kind, item.visits, stored.trashed)
        );
        assert_eq!((entry.revision, entry.fingerprint), (stored.revision, stored.fingerprint));
        assert_eq!((entry.seen, entry.places), (&item.seen[..], &item.places[..]));
        assert_eq!(catalog.site_name(entry.site), item.site);
        assert!(entry.tags.iter().map(|&tag| catalog.tag_name(tag)).eq(&item.tags));
    }
    let visible = || twin.values().filter(|it| it.trashed.is_none()).map(|it| &it.item);
    assert_eq!(catalog.count() as usize, visible().count());
    assert_eq!((catalog.count() + catalog.trashed()) as usize, twin.len());
    let pages = visible().filter(|item| item.kind == Kind::Page);
    assert_eq!(catalog.count_of(Kind::Page) as usize, pages.count());

    let mut newest = Vec::from_iter(visible().map(|item| (item.last_seen(), item.id)));
    newest.sort_by(|a, b| b.cmp(a));
    newest.truncate(3);
    assert_eq!(catalog.newest(3, |_, _| true), newest);

    let (mut selector, mut found) = (Selector::everything(), Vec::new());
    selector.period = 30..45;
    catalog.for_each_sighting(&selector, |time, id| found.push((id, time)));
    found.sort_unstable();
    let days = visible().flat_map(|item| item.seen.iter().map(|&time: &Time| (item.id, time)));
    assert!(days.filter(|(_, time)| selector.period.contains(time)).eq(found));

    let (is_wanted, mut found) = (|site: &str| site < "sited", Vec::new());
    catalog.for_each_of_sites(is_wanted, |id, _| found.insert(0, id));
    assert!(visible().filter(|item| is_wanted(&item.site)).map(|item| item.id).eq(found));
}

fn all_bytes(files: &MemoryFiles) -> Vec<u8> {
    files.list().iter().flat_map(|name| files.open(name).unwrap().read_all().unwrap()).collect()
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_history_of_changes_faults_and_restarts_matches_the_twin(actions in vec(action(), 0..80)) {
        let files = Rc::new(MemoryFiles::default());
        let (mut catalog, mut twin) = (Catalog::open(files.clone(), 0), Twin::new());
        // The id that each revision changed.
        let mut log = Vec::new();
        for action in actions {
            let revision = log.len() as u64;
            match action {
                Action::Put(mut stored) => {
                    stored.revision = revision + 1;
                    catalog.follow([&*stored].into_iter(), &[], revision..revision + 1);
                    log.push(stored.item.id);
                    twin.insert(stored.item.id, *stored);
                }
                Action::Delete(id) => {
                    catalog.follow([].into_iter(), &[id], revision..revision + 1);
                    log.push(id);
                    twin.remove(&id);
                }
                Action::SaveStep => _ = catalog.purge_step(),
                Action::Fail(after) => files.faults.fail(after, 1),
                Action::Restart => {
                    let saved = catalog.snapshot.revision;
                    catalog = Catalog::open(files.clone(), revision);
                    let from = catalog.contents.revision;
                    prop_assert!(from >= saved);
                    let changed = &log[from as usize..];
                    catalog.follow(changed.iter().filter_map(|id| twin.get(id)), changed, from..revision);
                    assert_same(&catalog, &twin);
                }
            }
        }
        assert_same(&catalog, &twin);
        files.faults.heal();
        while catalog.purge_step()? {}
        assert_same(&Catalog::open(files.clone(), log.len() as u64), &twin);

        let on_disk = String::from_utf8_lossy(&all_bytes(&files)).into_owned();
        for name in ('a'..='h').flat_map(|it| [format!("site{it}.example"), format!("tag{it}")]) {
            let in_use = twin.values().any(|it| it.item.site == name || it.item.tags.contains(&name));
            prop_assert_eq!(on_disk.contains(&name), in_use, "{}", name);
        }
    }
}

fn saved_catalog(files: &Rc<MemoryFiles>, pages: u32) -> Catalog {
    let mut catalog = Catalog::open(files.clone(), 0);
    let visits = Vec::from_iter((0..pages).map(|page| visit(page * 1_024, "heron.example")));
    catalog.follow(visits.iter(), &[], 0..1);
    while catalog.purge_step().unwrap() {}
    catalog
}

#[test]
fn a_save_writes_only_the_pages_that_changed() {
    let writes = |pages| {
        let files = Rc::new(MemoryFiles::default());
        let mut catalog = saved_catalog(&files, pages);
        let (changes, bytes) = (files.faults.changes_seen(), all_bytes(&files).len());
        catalog.follow([&visit(5, "heron.example")].into_iter(), &[], 1..100);
        while catalog.save_step(true).unwrap() {}
        (files.faults.changes_seen() - changes, (all_bytes(&files).len() - bytes) / 1_000)
    };
    assert_eq!(writes(30), writes(3));
}

#[test]
fn a_snapshot_that_is_damaged_or_ahead_of_the_store_is_dropped() {
    for (store_revision, damaged_byte, items) in [(1, None, 2), (0, None, 0), (1, Some(40_000), 0)]
    {
        let files = Rc::new(MemoryFiles::default());
        saved_catalog(&files, 2);
        if let Some(at) = damaged_byte {
            files.open("catalog-5").unwrap().write_at(at, &[9]).unwrap();
        }
        assert_eq!(Catalog::open(files.clone(), store_revision).count(), items);
        assert_eq!(files.list().is_empty(), items == 0);
    }
}

/// There is no checksum here, so this reaches the decoder behind it.
#[test]
fn no_bytes_make_a_page_panic() {
    let catalog = saved_catalog(&Rc::new(MemoryFiles::default()), 1);
    let (bytes, entry) = (catalog.contents.page(0).unwrap().encode(), catalog.get(0));
    let mut refused = 0;
    for at in (0..bytes.len()).filter(|at| at % 101 == 0 || at + 40 > bytes.len()) {
        let mut bytes = bytes.clone();
        bytes[at] ^= [1, 0x80, 0xff][at % 3];
        match Page::decode(&bytes) {
            Some(mut page) => {
                [entry, None].into_iter().for_each(|entry| page.set(at % 1_024, entry))
            }
            None => refused += 1,
        }
    }
    assert!(refused > 40, "{refused}");
}
