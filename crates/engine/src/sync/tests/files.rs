//! What sync asks of the place, when, and what it makes of bad files.

use serde_json::json;

use super::{Device, meet, sync_each, synced};
use crate::Lane;
use crate::sync::compact::MAX_SMALL_PACKS;
use crate::sync::pack::FULL_BYTES;

fn newcomer(to: &Device) -> Device {
    let device = Device::new(&to.rig.place);
    device.start(json!({"key": to.ask("recoveryKey", json!({}))["key"]})).unwrap();
    device.sync();
    device
}

#[test]
fn with_nothing_new_a_sync_is_one_listing_and_writes_nothing() {
    let [a, mut b] = synced();
    a.read_many(40);
    a.work();
    sync_each([&a, &b, &a]);
    b.work();
    b.sync();
    b.restart();
    let rows = b.rig.store.rows.borrow().clone();
    b.rig.place.calls.take();
    assert_eq!(b.sync(), (0, 0));
    assert_eq!(b.rig.place.calls.take(), ["list"]);
    assert!(rows == *b.rig.store.rows.borrow());
}

#[test]
fn a_change_goes_out_within_a_minute_and_a_forget_at_once() {
    let [a, b] = &synced();
    a.embedder.failing.set(true);
    a.read("page", "word");
    for _ in 0..55 {
        a.rig.advance(1_000);
        a.step(Lane::Sync);
    }
    b.rig.advance(61_000);
    assert!(b.step(Lane::Sync) && b.has("page"));

    a.forget("page");
    assert!(a.step(Lane::Sync));
    assert!(!a.packs_text().contains("word is"));
    b.sync();
    assert!(!b.has("page"));
}

#[test]
fn a_first_sync_goes_in_packs_of_bounded_size_and_resumes() {
    let [a, b] = &synced();
    a.read_many(150);
    a.rig.place.fails_after.set(Some(3));
    assert!(a.try_ask("syncNow", json!({})).is_err());
    assert!(a.ask("syncStatus", json!({}))["problem"].is_object());
    a.rig.place.fails_after.take();
    assert_eq!(a.sync(), (150, 0));
    let state = a.engine.syncer.state.borrow().clone().unwrap();
    assert!(state.packs.len() > 4 && state.packs.values().all(|it| it.line_bytes < 2 * FULL_BYTES));
    assert_eq!((b.sync(), b.seen()), ((0, 150), a.seen()));
    assert_eq!(b.ask("syncStatus", json!({}))["unreadable"], 0);
}

#[test]
fn the_number_of_files_stays_bounded() {
    let [a] = &synced();
    for number in 0..100 {
        a.read(&format!("p{}", number % 5), &format!("word{}", number % 10));
        a.sync();
        assert!(a.rig.place.files.borrow().len() <= MAX_SMALL_PACKS + 3);
    }
    assert_eq!(newcomer(a).seen(), a.seen());
}

#[test]
fn forgetting_rewrites_only_the_packs_that_held_it() {
    let [a] = &synced();
    a.read_many(150);
    a.sync();
    a.forget("p7");
    a.rig.place.calls.take();
    a.sync();
    assert_eq!(a.rig.place.calls.take(), ["list", "put", "get", "put", "get", "delete"]);
    assert_eq!(newcomer(a).seen(), a.seen());
}

#[test]
fn no_damage_to_the_place_deletes_anything_and_it_is_mended() {
    type Files = std::collections::BTreeMap<String, Vec<u8>>;
    let damages: [fn(&mut Files); 4] = [
        |files| files.clear(),
        |files| files.values_mut().for_each(|bytes| bytes.truncate(bytes.len() / 2)),
        |files| files.values_mut().for_each(Vec::clear),
        |files| {
            *files =
                files.iter().map(|(name, it)| (format!("{name} (conflict)"), it.clone())).collect()
        },
    ];
    for damage in damages {
        let devices @ [a, b] = &synced();
        a.read_many(30);
        meet(devices);
        damage(&mut a.rig.place.files.borrow_mut());
        meet(devices);
        assert_eq!((a.status(), b.status()), ((30, 0), (30, 0)));
        assert_eq!(newcomer(a).seen(), a.seen());
    }
}

#[test]
fn foreign_and_forged_files_are_left_alone() {
    let ([a], [stranger]) = (&synced(), &synced());
    a.read("ours", "word");
    stranger.read("theirs", "word");
    sync_each([a, stranger]);
    let (ours, theirs) = (a.rig.place.files.borrow().clone(), stranger.rig.place.files.take());
    let (name, pack) = ours.last_key_value().unwrap();
    let mut foreign = theirs.clone();
    foreign.extend(
        theirs.into_iter().map(|(it, bytes)| (format!("{}{}", &name[..12], &it[12..]), bytes)),
    );
    foreign.extend([
        ("notes.txt".into(), vec![1]),
        (format!("{}-erased.age", &name[..12]), pack.clone()),
    ]);
    a.rig.place.files.borrow_mut().extend(foreign.clone());

    assert_eq!((a.sync(), a.status()), ((0, 0), (1, 0)));
    assert!(foreign.keys().all(|name| a.rig.place.files.borrow().contains_key(name)));
    assert!(a.ask("syncStatus", json!({}))["unreadable"].as_u64() > Some(0));
}

#[test]
fn a_half_copied_pack_is_read_once_it_is_whole() {
    let [a, b] = &synced();
    a.read("page", "word");
    a.sync();
    let files = &a.rig.place.files;
    let (name, whole) = files.borrow_mut().pop_last().unwrap();
    files.borrow_mut().insert(name.clone(), whole[..whole.len() - 1].to_vec());
    assert_eq!(b.sync(), (0, 0));
    files.borrow_mut().insert(name, whole);
    b.rig.advance(61_000);
    assert!(b.step(Lane::Sync) && b.has("page"));
}
