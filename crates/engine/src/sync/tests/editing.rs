//! What is written and arranged on one device, or on two at once.

use retrace_protocol::DAY;
use serde_json::{Value, json};

use super::{Device, meet, sync_each, synced};

fn project(device: &Device, name: &str) -> Value {
    device.ask("createProject", json!({"name": name}))["id"].take()
}

fn file(device: &Device, name: &str, project: &Value) {
    let ids = [device.id(name)];
    device.ask("placeItems", json!({"ids": ids, "project": project, "copy": false, "from": null}));
}

#[test]
fn the_whole_archive_arrives_and_nothing_is_embedded_again() {
    let [a, b] = &synced();
    a.read("bread", "sourdough");
    a.read("bread", "rye");
    a.tag("bread", &["Baking"], &[]);
    let work = project(a, "Work");
    let room = a.ask("createRoom", json!({"project": work, "name": "Ovens"}))["id"].take();
    a.ask("assignRoom", json!({"ids": [a.id("bread")], "project": work, "room": room}));
    a.write_note(Value::Null, "Feed the starter on Sundays.");
    a.ask("setRule", json!({"pattern": "b.test", "level": "nothing"}));
    a.work();

    assert_eq!((a.sync(), b.sync()), ((2, 0), (0, 2)));
    b.work();

    assert_eq!(b.seen(), a.seen());
    assert_eq!(b.places("bread"), ["/", "Work/Ovens"]);
    assert_eq!(b.get("bread")["copies"].as_array().unwrap().len(), 1);
    assert_eq!(*b.embedder.passages.borrow(), [""; 0]);
    assert_eq!(b.ask("status", json!({}))["unembedded"], 0);
    let found = b.ask("search", json!({"query": "starter", "mode": "meaning"}));
    assert_eq!(found["hits"][0]["title"], "Note");
    assert_eq!(b.sync(), (0, 0));
}

#[test]
fn vectors_that_were_not_ready_follow() {
    let [a, b] = &synced();
    a.read("bread", "sourdough");
    a.sync();
    a.work();
    a.sync();
    b.sync();
    b.work();
    assert!(b.has("bread") && b.embedder.passages.borrow().is_empty());
}

#[test]
fn settings_stay_on_their_device() {
    let [mut a, b] = synced();
    a.configure(json!({"pages": false, "maxAgeDays": 3}));
    let devices = [a, b];
    meet(&devices);
    assert!(devices[1].engine.archive.settings.borrow().pages);
    assert!(!["maxAgeDays", "hunter2"].iter().any(|it| devices[0].packs_text().contains(it)));
}

#[test]
fn two_edits_of_a_note_are_both_kept_however_slight() {
    let devices @ [a, b, c] = &synced();
    let long = "A long first paragraph that nobody touches. ".repeat(40);
    let url = a.write_note(Value::Null, &long);
    meet(devices);
    for (device, word) in [(a, "apples"), (b, "pears"), (c, "plums")] {
        device.write_note(device.id(&url), &format!("{long}\n\n{word}"));
    }
    meet(devices);
    assert!(["apples", "pears", "plums"].iter().all(|word| a.text().contains(word)));
    assert_eq!((a.seen(), a.seen()), (b.seen(), c.seen()));
}

#[test]
fn a_later_edit_wins_though_its_clock_is_a_year_behind() {
    let [a, b] = &synced();
    b.rig.advance(-365 * DAY);
    let url = a.write_note(Value::Null, "First words.");
    a.tag(&url, &["draft"], &[]);
    sync_each([a, b]);
    b.write_note(b.id(&url), "Better words.");
    b.tag(&url, &[], &["draft"]);
    sync_each([b, a]);
    let note = a.get(&url);
    assert_eq!((&note["text"], &note["tags"]), (&json!("Better words."), &json!([])));
    assert!(!a.text().contains("First"));
}

#[test]
fn labels_from_both_sides_are_combined() {
    let devices @ [a, b] = &synced();
    a.read("page", "word");
    a.tag("page", &["old"], &[]);
    meet(devices);
    a.tag("page", &["one"], &["old"]);
    b.tag("page", &["two"], &[]);
    meet(devices);
    let mut tags: Vec<String> = serde_json::from_value(a.get("page")["tags"].take()).unwrap();
    tags.sort();
    assert_eq!(tags, ["one", "two"]);
    assert_eq!(a.seen(), b.seen());
}

#[test]
fn projects_of_one_name_become_one_and_keep_their_numbers() {
    let devices @ [a, b] = &synced();
    let ids = [(a, "Work", "one"), (b, "work", "two")].map(|(device, name, page)| {
        let id = project(device, name);
        device.read(page, page);
        file(device, page, &id);
        id
    });
    meet(devices);
    for (device, id) in devices.iter().zip(ids) {
        assert_eq!(device.shelves().len(), 2);
        assert_eq!(
            ["one", "two"].map(|it| device.get(it)["places"][0]["project"].take()),
            [id.clone(), id]
        );
    }
}

#[test]
fn a_room_follows_its_project_that_is_renamed_while_it_joins_a_namesake() {
    for owner in 0..2 {
        let devices = &synced::<2>();
        let work = devices.each_ref().map(|device| project(device, "Work"))[owner].take();
        let (own, other) = (&devices[owner], &devices[1 - owner]);
        let room = own.ask("createRoom", json!({"project": work, "name": "Ovens"}))["id"].take();
        own.read("bread", "rye");
        own.ask("assignRoom", json!({"ids": [own.id("bread")], "project": work, "room": room}));
        sync_each([own, other]);
        own.ask("renameProject", json!({"id": work, "name": "Home"}));
        meet(devices);
        assert_eq!(other.places("bread"), ["/", "Home/Ovens"]);
        assert_eq!(other.seen(), own.seen());
    }
}

#[test]
fn a_deleted_project_takes_its_items_to_the_trash_but_not_one_filed_meanwhile() {
    let devices @ [a, b] = &synced();
    let trip = project(a, "Trip");
    a.read("old", "old");
    file(a, "old", &trip);
    meet(devices);
    b.read("new", "new");
    file(b, "new", &b.get("old")["places"][0]["project"]);
    let done = a.ask("deleteProject", json!({"id": trip, "moveTo": null}));
    sync_each([a, b]);
    assert_eq!(
        (b.status(), b.shelves(), b.places("new")),
        ((1, 1), vec!["/".into()], vec!["/".into()])
    );

    a.ask("undo", json!({"id": done["undo"]}));
    meet(devices);
    assert_eq!((b.status(), b.places("old")), ((2, 0), vec!["Trip/".into()]));
}

#[test]
fn a_cloned_profile_loses_nothing() {
    let [a] = synced();
    let url = a.write_note(Value::Null, "Shared.");
    a.sync();
    let devices @ [a, clone] = &[a.cloned(&a.rig.place), a];
    a.write_note(a.id(&url), "Shared.\n\nleft");
    for text in ["Shared.\n\nr", "Shared.\n\nright"] {
        clone.write_note(clone.id(&url), text);
        clone.sync();
    }
    meet(devices);
    assert!(a.text().contains("left") && a.text().contains("right"));
    assert_eq!(a.seen(), clone.seen());
}

#[test]
fn a_damaged_item_does_not_spread() {
    let devices @ [a, b] = &synced();
    a.read("page", "precious");
    meet(devices);
    for (_, bytes) in
        a.rig.store.rows.borrow_mut().iter_mut().filter(|it| it.0.0.name() == "bodies")
    {
        bytes.truncate(9);
    }
    a.tag("page", &["later"], &[]);
    a.work();
    meet(devices);
    assert!(b.text().contains("precious"));

    b.tag("page", &["mended"], &[]);
    meet(devices);
    assert!(a.text().contains("precious"));
    assert_eq!(a.seen(), b.seen());
}
