//! Forgetting, the Trash, rules and the age limit, across devices.

use retrace_protocol::DAY;
use serde_json::{Value, json};

use super::{Device, address, meet, paragraph, sync_each, synced};

fn forget_all(device: &Device) -> Value {
    let ids = device.engine.archive.ids_where(|_| true);
    device.ask("forgetItems", json!({"ids": ids}))["undo"].take()
}

#[test]
fn a_forgotten_page_leaves_every_device_and_the_packs() {
    let devices @ [a, b] = &synced();
    a.read("clinic", "embarrassing");
    a.read("other", "harmless");
    meet(devices);
    assert!(a.packs_text().contains("embarrassing"));
    b.tag("clinic", &["later"], &[]);
    a.forget("clinic");
    meet(devices);
    for device in devices {
        device.work();
        assert_eq!(device.status(), (1, 0));
        assert!(!device.holds_bytes("embarrass") && !device.holds_bytes("clinic"));
    }
    let packs = a.packs_text();
    assert!(
        packs.contains("harmless") && !packs.contains("embarrassing") && !packs.contains("clinic")
    );
}

#[test]
fn whatever_the_clocks_say_it_stays_forgotten_and_can_be_read_anew() {
    for skew in [-400 * DAY, 400 * DAY] {
        let [a, b] = &synced();
        a.rig.advance(skew);
        b.read("page", "before");
        sync_each([b, a]);
        a.forget("page");
        b.tag("page", &["later"], &[]);
        sync_each([b, a, b, a]);
        assert!(!a.has("page") && !b.has("page"));

        b.rig.advance(1_000);
        assert_eq!(b.read("page", "afresh"), Value::Null);
        sync_each([b, a]);
        assert!(a.text().contains("afresh") && !a.text().contains("before"));
    }
}

#[test]
fn what_is_read_or_added_after_the_forgetting_stays_without_the_old_text() {
    let devices @ [a, b] = &synced();
    for name in ["read", "added"] {
        a.read(name, &"before ".repeat(12));
    }
    meet(devices);
    forget_all(a);
    b.read("read", "since");
    b.ask(
        "add",
        json!({"items": [{"url": address("added"), "title": "", "text": paragraph("since")}]}),
    );
    meet(devices);
    assert_eq!((a.status(), a.seen()), ((2, 0), b.seen()));
    assert!(!a.text().contains("before"));
}

#[test]
fn old_packs_that_come_back_bring_nothing_back() {
    let devices @ [a, b] = &synced();
    a.read("page", "secret");
    meet(devices);
    let old = a.rig.place.files.borrow().clone();
    a.forget("page");
    meet(devices);
    a.rig.place.files.replace(old);
    meet(devices);
    assert!(!a.has("page") && !b.has("page") && !a.packs_text().contains("secret"));
}

#[test]
fn a_mass_deletion_arrives_in_the_trash_and_stays_out_of_the_packs() {
    let devices @ [a, b] = &synced();
    a.read_many(12);
    meet(devices);
    forget_all(a);
    meet(devices);
    assert_eq!((a.status(), b.status()), ((0, 0), (0, 12)));
    assert!(!a.packs_text().contains("word3x"));

    let ids = b.trash_ids();
    b.ask("restoreFromTrash", json!({"ids": ids[..5]}));
    b.ask("emptyTrash", json!({"ids": ids[5..]}));
    meet(devices);
    assert_eq!((a.status(), b.status()), ((5, 0), (5, 0)));
}

#[test]
fn undo_reaches_a_device_that_had_already_heard() {
    let devices @ [a, b] = &synced();
    a.read_many(12);
    meet(devices);
    let undo = forget_all(a);
    sync_each([a, b]);
    a.ask("undo", json!({"id": undo}));
    meet(devices);
    assert_eq!((b.status(), b.seen()), ((12, 0), a.seen()));
}

#[test]
fn undo_leaves_out_what_another_device_has_forgotten_too() {
    let devices @ [a, b] = &synced();
    a.read("both", "secret");
    a.read("slip", "wanted");
    meet(devices);
    b.forget("both");
    b.sync();
    let undo = forget_all(a);
    a.sync();
    a.ask("undo", json!({"id": undo}));
    meet(devices);
    assert!(devices.iter().all(|it| it.has("slip") && !it.has("both")));
}

#[test]
fn a_second_forgetting_holds_though_a_fast_clock_dated_the_first() {
    let devices @ [a, b] = &synced();
    a.rig.advance(400 * DAY);
    a.read("page", "first");
    a.forget("page");
    sync_each([a, b]);
    b.read("page", "second");
    sync_each([b, a]);
    b.forget("page");
    a.tag("page", &["later"], &[]);
    meet(devices);
    assert!(!a.has("page") && !b.has("page"));
}

#[test]
fn forgetting_a_stretch_holds_though_a_fast_clock_had_covered_it() {
    for read_before in [false, true] {
        let devices @ [a, b] = &synced();
        a.rig.advance(400 * DAY);
        a.read("page", "first");
        a.forget("page");
        sync_each([a, b]);
        if read_before {
            b.read("page", "harmless");
        }
        b.rig.advance(2 * DAY);
        b.read("page", "secret");
        sync_each([b, a]);
        b.ask("forgetItems", json!({"ids": [b.id("page")], "after": b.rig.now() - DAY}));
        a.tag("page", &["later"], &[]);
        meet(devices);
        for text in [a.text(), b.text(), a.packs_text()] {
            assert!(!text.contains("secret"));
            assert_eq!(text.contains("harmless"), read_before);
        }
    }
}

#[test]
fn a_note_that_was_being_edited_elsewhere_waits_in_that_trash() {
    let devices @ [a, b] = &synced();
    let url = a.write_note(Value::Null, "Short.");
    meet(devices);
    a.forget(&url);
    b.write_note(b.id(&url), "An hour's work.");
    sync_each([b, a]);
    meet(devices);
    assert_eq!((a.status(), b.status()), ((0, 0), (0, 1)));
    b.ask("restoreFromTrash", json!({"ids": b.trash_ids()}));
    assert_eq!(b.get(&url)["text"], "An hour's work.");
}

#[test]
fn clearing_one_browsers_history_takes_only_what_was_read_in_it() {
    let devices @ [a, b] = &synced();
    a.read("here", "one");
    b.read("there", "two");
    meet(devices);
    let clearing = json!({
        "at": a.rig.now(), "followed": true, "allHistory": true, "heldSince": 1,
        "urls": [], "justVisited": [],
    });
    a.ask("historyRemoved", json!({"deletions": [clearing], "found": []}));
    meet(devices);
    assert!(devices.iter().all(|it| it.has("there") && it.status() == (1, 1)));

    b.ask("emptyTrash", json!({"ids": b.trash_ids()}));
    meet(devices);
    assert_eq!((a.status(), b.status()), ((1, 0), (1, 0)));
}

#[test]
fn one_devices_age_limit_deletes_nothing_from_another() {
    let [mut a, b] = synced();
    a.configure(json!({"maxAgeDays": 1}));
    let devices @ [a, b] = &[a, b];
    a.read("page", "ancient");
    for (days, expected) in [(2, (0, 1)), (40, (0, 0))] {
        meet(devices);
        a.rig.advance(days * DAY);
        a.work();
        meet(devices);
        assert_eq!((a.status(), b.status()), (expected, (1, 0)));
    }
    a.read("page", "recent");
    meet(devices);
    assert!(b.text().contains("ancient") && b.text().contains("recent"));
}

#[test]
fn a_rule_catches_what_another_device_saved_before_hearing_of_it() {
    let devices @ [a, b] = &synced();
    a.read("https://b.test/kept", "earlier");
    meet(devices);
    a.ask("setRule", json!({"pattern": "b.test", "level": "nothing"}));
    b.read("https://b.test/new", "unaware");
    meet(devices);
    assert_eq!((a.status(), b.status()), ((1, 0), (1, 1)));
    assert!(!a.packs_text().contains("unaware"));
    assert_eq!(b.read("https://b.test/next", "aware")["reason"], "rule");
}

#[test]
fn a_purge_reaches_the_others_but_for_what_the_person_spared() {
    let devices @ [a, b] = &synced();
    for name in ["purged", "spared"] {
        a.read(&format!("https://b.test/{name}"), name);
    }
    meet(devices);
    b.read("https://b.test/unsent", "unsent");
    a.rig.advance(5_000);
    a.ask("setRule", json!({"pattern": "b.test", "level": "nothing"}));
    a.ask("purgeRule", json!({"pattern": "b.test", "ids": [a.id("https://b.test/purged")]}));
    meet(devices);
    assert_eq!((a.status(), b.status()), ((1, 0), (1, 1)));
    assert!(b.has("https://b.test/spared") && !a.packs_text().contains("purged is"));
}

#[test]
fn erasing_this_device_leaves_the_others_alone() {
    let devices @ [a, b] = &synced();
    a.read_many(3);
    meet(devices);
    a.ask("eraseEverything", json!({}));
    a.rig.settle(&a.engine);
    b.sync();
    assert_eq!((a.status(), b.status()), ((0, 0), (3, 0)));
    assert_eq!(a.ask("syncStatus", json!({})), Value::Null);
    assert!(!a.holds_bytes("AGE-SECRET") && !a.holds_bytes("hunter2"));
}

#[test]
fn erasing_everywhere_empties_the_place_and_fills_the_others_trash() {
    let devices @ [a, b] = &synced();
    a.read_many(3);
    meet(devices);
    b.read("unsent", "word");
    a.rig.place.fails_after.set(Some(0));
    assert!(a.try_ask("eraseEverything", json!({"everywhere": true})).is_err());
    a.rig.place.fails_after.take();
    b.sync();
    assert_eq!((a.status(), b.status()), ((3, 0), (4, 0)));

    a.ask("eraseEverything", json!({"everywhere": true}));
    b.sync();
    assert_eq!((a.status(), b.status()), ((0, 0), (0, 4)));
    assert_eq!(
        (a.rig.place.files.borrow().len(), b.ask("syncStatus", json!({}))),
        (1, Value::Null)
    );
    a.start(json!({})).unwrap();
}
