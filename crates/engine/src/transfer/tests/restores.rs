//! A restore beside forgetting, the Trash, rules and the history copy.

use retrace_protocol::{DAY, Time, UNTIL_RESUMED};

use super::*;

fn get(engine: &Engine, name: &str) -> Value {
    ask(engine, json!({"type": "get", "url": format!("https://a.test/{name}")}))
}

fn configure(engine: &Engine, settings: Value) {
    ask(engine, json!({"type": "configure", "settings": settings}));
}

/// What is stored, whatever order it came in.
fn archive(engine: &Engine) -> (Vec<FullItem>, Value, Value) {
    let mut items = contents(engine);
    items.sort_by(|one, other| one.item.url.cmp(&other.item.url));
    (items, ask(engine, json!({"type": "rules"})), ask(engine, json!({"type": "trash"})))
}

#[test]
fn a_restore_gives_the_same_archive_before_or_after_the_history_copy() {
    let rig = Rig::default();
    let old = rig.open().unwrap();
    let mut history: Vec<(&str, Time)> = Vec::new();
    let mut browse = |url, is_read: bool| {
        rig.advance(1_000);
        history.push((url, rig.now()));
        let page = json!({"type": "capturePage", "url": url, "title": "Title", "openedAt": rig.now(),
            "text": if is_read { "Herons." } else { "" }});
        ask(&old, page);
        rig.advance(1_000);
    };
    let work = ask(&old, json!({"type": "createProject", "name": "Work"}))["id"].take();
    configure(&old, json!({"pages": true, "activeProject": work}));
    ask(&old, json!({"type": "setRule", "pattern": "chase.com", "level": "allow"}));
    ask(&old, json!({"type": "setRule", "pattern": "diary.test", "level": "nothing"}));
    browse("https://chase.com/guide", true);
    browse("https://diary.test/", true);
    browse("https://a.test/read", true);
    browse("https://a.test/forgotten", true);
    ask(&old, json!({"type": "forget", "url": "https://a.test/forgotten"}));
    configure(&old, json!({"pausedUntil": UNTIL_RESUMED}));
    browse("https://a.test/paused", true);
    configure(&old, json!({"pausedUntil": null}));
    let file = backup(&old);
    browse("https://chase.com/later", false);

    let visit = |(url, time): &(&str, Time)| json!({"url": url, "title": "Title", "time": time});
    let copy = json!({"type": "recordVisits", "visits": Vec::from_iter(history.iter().map(visit)),
        "copy": {"startedAt": 1, "reached": 0, "progress": 1}});
    let [first, later] = [true, false].map(|restores_first| {
        let rig = Rig::default();
        rig.advance(DAY);
        let new = rig.open().unwrap();
        for restores in [restores_first, !restores_first, true] {
            match restores {
                true => drop(import(&new, &file)),
                false => configure(&new, json!({"history": true})),
            }
            if ask(&new, json!({"type": "status"}))["historyCopy"] == 0.0 {
                ask(&new, copy.clone());
            }
        }
        archive(&new)
    });
    assert_eq!(first, later);
    let urls = Vec::from_iter(
        first.0.iter().map(|it| (it.item.url.as_str(), it.text.as_deref().unwrap())),
    );
    let expected = [
        ("https://a.test/read", "Herons."),
        ("https://chase.com/guide", "Herons."),
        ("https://chase.com/later", ""),
    ];
    assert_eq!(urls, expected);
}

#[test]
fn what_was_forgotten_since_is_named_and_comes_back_only_when_asked_for() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    let ids = ["one", "two"].map(|name| add(&engine, page(name, "heron")));
    let locus = ask(&engine, json!({"type": "saveLocus", "title": "Plan", "text": "otter"}));
    let file = backup(&engine);
    rig.advance(1);
    ask(&engine, json!({"type": "forgetItems", "ids": [ids[0], ids[1], locus["id"]]}));
    assert_eq!(import(&engine, &file).forgotten, 3);
    let names = || {
        let left_out = ask(&engine, json!({"type": "leftOut", "file": 0}));
        left_out.as_array().unwrap().iter().map(|it| it["title"].clone()).collect::<Value>()
    };
    assert_eq!(names(), json!(["one", "two", "Plan"]));
    assert!(
        rig.store.rows.borrow().values().all(|row| !String::from_utf8_lossy(row).contains("Plan"))
    );

    ask(
        &engine,
        json!({"type": "bringBack", "file": 0, "urls": [locus["url"], "https://a.test/two"]}),
    );
    while step(&engine) {}
    assert_eq!((names(), report(&engine)[0].forgotten), (json!(["one"]), 1));
    assert_eq!(
        Vec::from_iter(contents(&engine).into_iter().map(|it| it.item.title)),
        ["two", "Plan"]
    );
}

#[test]
fn a_deleted_project_comes_back_full_and_a_renamed_one_is_not_doubled() {
    let engine = Rig::default().open().unwrap();
    for (name, project) in [("deleted", 1), ("renamed", 2)] {
        ask(&engine, json!({"type": "createProject", "name": name}));
        let ids = [add(&engine, page(name, "heron"))];
        ask(&engine, json!({"type": "placeItems", "ids": ids, "project": project, "copy": false}));
    }
    let file = backup(&engine);
    ask(&engine, json!({"type": "deleteProject", "id": 1}));
    ask(&engine, json!({"type": "renameProject", "id": 2, "name": "other"}));
    import(&engine, &file);
    let library = ask(&engine, json!({"type": "library"}));
    let counts =
        library["projects"].as_array().unwrap().iter().map(|it| json!([it["name"], it["items"]]));
    assert_eq!(counts.collect::<Value>(), json!([["", 0], ["other", 1], ["deleted", 1]]));
    assert_eq!(ask(&engine, json!({"type": "trash"})), json!([]));
}

#[test]
fn a_backup_holds_the_trash_and_the_copies() {
    let [old, new] = [(); 2].map(|()| Rig::default().open().unwrap());
    add(&old, page("rewritten", &"marmot ".repeat(100)));
    add(&old, page("rewritten", "quokka"));
    ask(&old, json!({"type": "createProject", "name": "Brief"}));
    let ids = [add(&old, page("trashed", "heron"))];
    ask(&old, json!({"type": "placeItems", "ids": ids, "project": 1, "copy": false}));
    ask(&old, json!({"type": "deleteProject", "id": 1}));
    import(&new, backup(&old));
    assert_eq!(found(&new, "marmot", "words"), found(&old, "marmot", "words"));
    assert_eq!((found(&new, "marmot", "words").len(), get(&new, "trashed")), (1, Value::Null));
    let ids = ask(&new, json!({"type": "trash"}))[0]["ids"].take();
    ask(&new, json!({"type": "restoreFromTrash", "ids": ids}));
    assert_eq!(get(&new, "trashed")["text"], "heron");
}

#[test]
fn the_later_edit_of_a_tag_wins_whenever_the_restore_is_run() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    let ids = [add(&engine, page("one", "heron"))];
    ask(&engine, json!({"type": "tagItems", "ids": ids, "add": ["old"], "remove": []}));
    let earlier = backup(&engine);
    rig.advance(-DAY);
    ask(&engine, json!({"type": "tagItems", "ids": ids, "add": ["new"], "remove": ["old"]}));
    let later = backup(&engine);
    for files in [[&earlier, &later], [&later, &earlier]] {
        let new = Rig::default().open().unwrap();
        files.into_iter().for_each(|file| drop(import(&new, file)));
        assert_eq!(get(&new, "one")["tags"], json!(["new"]));
    }
}

/// An archive with every source on, whose clock moves at each request.
struct Computer(Rig, Engine);

impl Computer {
    fn new(later: Time) -> Self {
        let rig = Rig::default();
        rig.advance(later);
        let engine = rig.open().unwrap();
        configure(&engine, json!({"pages": true, "chats": true}));
        Self(rig, engine)
    }

    fn ask(&self, message: Value) -> Value {
        self.0.advance(1_000);
        ask(&self.1, message)
    }

    /// Gives its id.
    fn read(&self, url: &str, text: &str, manual: bool) -> Value {
        let page = json!({"type": "capturePage", "url": url, "title": "Title", "text": text,
            "openedAt": self.0.now() + 1_000, "manual": manual});
        self.ask(page)["item"]["id"].take()
    }

    fn chat(&self, texts: &[&str]) {
        let turn = |(role, text)| json!({"role": role, "text": text});
        let turns = Vec::from_iter(["user", "assistant"].iter().cycle().zip(texts).map(turn));
        self.ask(json!({"type": "captureChat", "url": "https://claude.ai/chat/1", "title": "Chat",
            "turns": turns, "reachesEnd": true, "live": true}));
    }

    fn backup(&self) -> Vec<u8> {
        self.0.advance(1_000);
        backup(&self.1)
    }

    fn finds(&self, words: [&str; 2]) -> [bool; 2] {
        words.map(|word| !found(&self.1, word, "words").is_empty())
    }
}

const PAGE: &str = "https://a.test/page";

#[test]
fn a_later_backup_takes_out_what_an_earlier_one_brought_and_was_forgotten_between() {
    let (old, new) = (Computer::new(0), Computer::new(DAY));
    old.read(PAGE, "heron", false);
    let after = old.0.now() + 1;
    let id = old.read(PAGE, "quokka", false);
    import(&new.1, old.backup());
    old.ask(json!({"type": "forgetItems", "ids": [id], "after": after}));
    import(&new.1, old.backup());
    assert_eq!(new.finds(["heron", "quokka"]), [true, false]);
}

#[test]
fn the_trash_of_an_address_that_was_read_and_tagged_since_is_restored() {
    let (old, new) = (Computer::new(0), Computer::new(DAY));
    old.ask(json!({"type": "createProject", "name": "Brief"}));
    let ids = [old.read(PAGE, "heron", false)];
    old.ask(json!({"type": "placeItems", "ids": ids, "project": 1, "copy": false}));
    old.ask(json!({"type": "deleteProject", "id": 1}));
    let ids = [old.read(PAGE, "quokka", false)];
    old.ask(json!({"type": "tagItems", "ids": ids, "add": ["keep"], "remove": []}));
    import(&new.1, old.backup());
    let ids = new.ask(json!({"type": "trash"}))[0]["ids"].take();
    new.ask(json!({"type": "restoreFromTrash", "ids": ids}));
    assert_eq!(new.finds(["heron", "quokka"]), [true, true]);
}

#[test]
fn what_a_rule_purged_or_was_forgotten_before_save_now_does_not_come_back_unasked() {
    let here = Computer::new(0);
    here.read(PAGE, "marmot", false);
    here.read("https://b.test/", "quokka", false);
    let set = here.ask(json!({"type": "setRule", "pattern": "b.test", "level": "nothing"}));
    let file = here.backup();
    here.ask(json!({"type": "purgeRule", "pattern": "b.test", "ids": set["matches"]}));
    here.ask(json!({"type": "forget", "url": PAGE}));
    here.read(PAGE, "heron", true);
    import(&here.1, file);
    assert_eq!(
        [here.finds(["marmot", "quokka"]), here.finds(["heron"; 2])],
        [[false; 2], [true; 2]]
    );
}

#[test]
fn the_turns_of_a_pause_go_though_the_chat_was_opened_before_the_restore() {
    let (old, new) = (Computer::new(0), Computer::new(DAY));
    let all = ["heron", "otter", "quokka", "wombat"];
    old.chat(&all[..2]);
    configure(&old.1, json!({"pausedUntil": UNTIL_RESUMED}));
    old.chat(&all);
    new.chat(&all);
    import(&new.1, old.backup());
    assert_eq!(new.finds(["otter", "wombat"]), [true, false]);
}

#[test]
fn a_locus_edited_on_the_day_of_its_backup_is_not_doubled() {
    let here = Computer::new(0);
    let save = |id: Option<u32>, text| {
        here.ask(json!({"type": "saveLocus", "id": id, "title": "Plan", "text": text}))
    };
    save(None, "first");
    save(Some(1), "second");
    let file = here.backup();
    (0..60).for_each(|_| drop(save(Some(1), "third")));
    import(&here.1, file);
    assert_eq!(Vec::from_iter(contents(&here.1).into_iter().flat_map(|it| it.text)), ["third"]);
}
