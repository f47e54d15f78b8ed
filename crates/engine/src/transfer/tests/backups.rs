//! Restoring a backup, into an empty archive and into one in use.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_protocol::DAY;

use super::*;
use crate::embedding::testing::WordHashEmbedder;

fn shelve(engine: &Engine, id: u32, project: &str, room: &str) {
    let project = &ask(engine, json!({"type": "createProject", "name": project}))["id"];
    let room = &ask(engine, json!({"type": "createRoom", "project": project, "name": room}))["id"];
    ask(engine, json!({"type": "assignRoom", "ids": [id], "project": project, "room": room}));
}

fn rooms(engine: &Engine) -> Vec<String> {
    let library = ask(engine, json!({"type": "library"}));
    let rooms = library["rooms"].as_array().unwrap().iter();
    rooms.map(|room| format!("{} {}", room["name"].as_str().unwrap(), room["items"])).collect()
}

fn rules(engine: &Engine) -> Value {
    ask(engine, json!({"type": "rules"}))
}

fn restored_settings(engine: &Engine) -> Value {
    ask(engine, json!({"type": "takeRestoredSettings"}))["settings"].take()
}

#[test]
fn a_restore_brings_back_rules_settings_and_ask_chats_but_no_key_consent_or_age_limit() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    let settings = json!({"maxAgeDays": 400, "history": true, "captureMode": "manual"});
    ask(
        &engine,
        json!({"type": "adopt", "settings": settings, "keys": {"https://p.test": "hush"}}),
    );
    add(&engine, page("otters", "Otters hold hands while they sleep."));
    rig.settle(&engine);
    ask(&engine, json!({"type": "ask", "question": "Do otters hold hands?"}));
    ask(&engine, json!({"type": "setRule", "pattern": "a.test", "level": "nothing"}));
    ask(&engine, json!({"type": "removeRule", "pattern": rules(&engine)[0]["pattern"]}));
    let file = backup(&engine);
    assert!(!String::from_utf8_lossy(&file).contains("hush"));

    let new = Rig::default().open().unwrap();
    let first = import(&new, &file);
    assert_eq!((first.added, first.questions), (1, 1));
    assert_eq!(rules(&new), rules(&engine));
    assert_eq!(restored_settings(&new), json!({"captureMode": "manual"}));
    assert_eq!(restored_settings(&new), json!({}));
    let log = |engine: &Engine| block_on(engine.assistant.saved_exchanges(0)).unwrap();
    assert_eq!(log(&new), log(&engine));
    assert_eq!(import(&new, &file).questions, 0);
}

#[test]
fn two_computers_are_combined() {
    let [home, work] = [(); 2].map(|()| Rig::default());
    let (at_home, at_work) = (home.open().unwrap(), work.open().unwrap());
    add(&at_home, page("both", "old text"));
    shelve(&at_home, add(&at_home, page("home", "sails")), "Boats", "Rigging");
    ask(&at_home, json!({"type": "setRule", "pattern": "secret.test", "level": "nothing"}));
    work.advance(DAY);
    ask(&at_work, json!({"type": "createProject", "name": "Taxes"}));
    shelve(&at_work, add(&at_work, page("both", "new text")), "boats", "rigging");
    add(&at_work, json!({"url": "https://secret.test/", "title": "No", "text": "no"}));
    let settings = json!({"maxAgeDays": 1, "followDeletions": false});
    ask(&at_work, json!({"type": "configure", "settings": settings}));

    let merged = import(&at_home, backup(&at_work));
    assert_eq!((merged.added, merged.updated, merged.excluded), (0, 1, 1));
    assert_eq!(rooms(&at_home), ["Rigging 2"]);
    assert_eq!(at_home.archive.meta.borrow().projects.len(), 3);
    let both = &contents(&at_home)[0];
    assert_eq!((both.text.as_deref(), both.item.seen.len()), (Some("new text"), 2));
    assert_eq!(restored_settings(&at_home), json!({"followDeletions": false}));
}

#[test]
fn a_locus_edited_on_one_computer_is_updated_and_on_both_is_kept_twice() {
    let [home, work] = [(); 2].map(|()| Rig::default());
    let (at_home, at_work) = (home.open().unwrap(), work.open().unwrap());
    let save = |engine: &Engine, id: Option<u32>, text: &str| {
        ask(engine, json!({"type": "saveLocus", "id": id, "title": "Plan", "text": text}));
    };
    let texts = || contents(&at_home).into_iter().flat_map(|item| item.text).collect::<Vec<_>>();
    save(&at_home, None, "first");
    let oldest = backup(&at_home);
    import(&at_work, &oldest);
    work.advance(DAY);
    save(&at_work, Some(1), "second");
    import(&at_home, backup(&at_work));
    import(&at_home, &oldest);
    assert_eq!(texts(), ["second"]);

    home.advance(2 * DAY);
    work.advance(2 * DAY);
    save(&at_home, Some(1), "home");
    save(&at_work, Some(1), "work");
    import(&at_home, backup(&at_work));
    assert_eq!(texts(), ["home", "work"]);
}

#[test]
fn vectors_in_a_backup_spare_the_restore_from_embedding() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    add(&engine, page("otters", &"Otters hold hands while they sleep. ".repeat(60)));
    rig.settle(&engine);
    for vectors in [true, false] {
        let embedder = Rc::new(WordHashEmbedder::default());
        let other = Rig { embedder: embedder.clone(), ..Rig::default() };
        let new = other.open().unwrap();
        import(&new, export(&engine, json!({"format": "backup", "vectors": vectors})));
        other.settle(&new);
        assert_eq!(embedder.passages.borrow().is_empty(), vectors);
        assert_eq!(
            found(&new, "otters sleep", "meaning"),
            found(&engine, "otters sleep", "meaning")
        );
    }
}

#[test]
fn an_export_covers_its_scope_and_names_no_other_project() {
    let engine = Rig::default().open().unwrap();
    let (otter, heron) = (add(&engine, page("one", "otter")), add(&engine, page("two", "heron")));
    shelve(&engine, heron, "Birds", "Waders");
    for (mut scope, titles, projects) in [
        (json!({"ids": [otter, otter, 99]}), json!(["one"]), 1),
        (json!({"query": "otter"}), json!(["one"]), 1),
        (json!({"filter": {"project": 1}}), json!(["two"]), 2),
        (json!({}), json!(["one", "two"]), 2),
    ] {
        scope["format"] = json!("json");
        let file: Value = serde_json::from_slice(&export(&engine, scope)).unwrap();
        let items = file["items"].as_array().unwrap().iter();
        assert_eq!(items.map(|item| item["title"].clone()).collect::<Value>(), titles);
        assert_eq!(file["projects"].as_array().unwrap().len(), projects);
        assert_eq!((&file["rules"], &file["settings"]), (&json!([]), &json!({})));
    }
}

#[test]
fn the_loci_of_a_markdown_export_can_be_imported() {
    let [old, new] = [(); 2].map(|()| Rig::default().open().unwrap());
    add(&old, page("one", "otter"));
    for text in ["first", "second"] {
        ask(&old, json!({"type": "saveLocus", "title": "Same title", "text": text}));
    }
    let file = import(&new, export(&old, json!({"format": "markdown"})));
    assert_eq!((file.added, file.skipped), (2, 0));
    assert_eq!(contents(&new)[1].text.as_deref(), Some("second"));
}

/// A file written by the first release, which every later one must read.
#[test]
fn format_version_1_is_read() {
    let engine = Rig::default().open().unwrap();
    let file = import(&engine, include_bytes!("backup-1.json"));
    assert_eq!((file.added, file.questions, file.skipped), (4, 1, 0));
    assert_eq!(rooms(&engine), ["Charts 1"]);
    // That release had no rules for messaging, so it cannot have removed them.
    let rules = rules(&engine);
    let own = rules.as_array().unwrap().iter().filter(|rule| rule["group"] != "messaging");
    assert_eq!(Vec::from_iter(own.map(|rule| &rule["pattern"])), ["bank.example"]);
    assert!(rules.as_array().unwrap().len() > 1);
    assert_eq!(found(&engine, "bulges", "words").len(), 2);
}

/// A chat's fallback page shares its address, so some pages are given the chats' addresses.
fn sighting() -> impl Strategy<Value = Value> {
    const TEXT: &str = "(otter |heron |KEY=\"a'b\" |\\\\|\n|😀|語 |\\]|\u{2028}){0,12}";
    (0..4, 0..3, 0..4i64, TEXT, vec(TEXT, 1..4), vec("[a-cA]", 0..3)).prop_map(
        |(kind, number, day, title, texts, tags)| {
            let mut item =
                json!({"title": title, "tags": tags, "time": 1_700_000_000_000 + day * DAY / 2});
            let turn = |(role, text)| json!({"role": role, "text": text});
            let roles = ["user", "assistant"].into_iter().cycle();
            item["url"] = json!(match kind {
                0 | 1 => format!("https://a.test/{number}"),
                _ => format!("https://claude.ai/chat/{number}"),
            });
            match kind {
                0 => {}
                1 => item["text"] = json!(texts[0]),
                2 => item["turns"] = roles.zip(texts).map(turn).collect(),
                _ => {
                    (item["text"], item["notices"]) =
                        (json!("heron"), json!(["layoutNotRecognised"]))
                }
            }
            item
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::with_cases(40)
    })]

    #[test]
    fn export_erase_import_gives_the_same_items_and_results(
        sightings in vec(sighting(), 1..10), sorted_and_indented: bool, vectors: bool,
    ) {
        let rig = Rig::default();
        let engine = rig.open().unwrap();
        let ids: Vec<u32> = sightings.into_iter().map(|item| add(&engine, item)).collect();
        shelve(&engine, ids[0], "Boats", "Rigging");
        ask(&engine, json!({"type": "saveLocus", "title": "Note", "text": "# otter"}));
        let later = rig.now() + DAY;
        let state = || {
            rig.settle(&engine);
            // Scores count an item's age.
            rig.host.now.set(later);
            let hits = ["otter", "heron key"].map(|query| found(&engine, query, "auto"));
            (contents(&engine), rooms(&engine), hits)
        };
        let before = state();
        let mut file = export(&engine, json!({"format": "backup", "vectors": vectors}));
        if sorted_and_indented {
            file = format!("{:#}", serde_json::from_slice::<Value>(&file).unwrap()).into_bytes();
        }
        ask(&engine, json!({"type": "eraseEverything"}));
        prop_assert_eq!(import(&engine, &file).added as usize, before.0.len());
        prop_assert_eq!(&state(), &before);
        prop_assert_eq!(import(&engine, &file).unchanged as usize, before.0.len());
    }
}

#[test]
fn a_page_comes_back_with_its_structure_and_its_secondary_text() {
    let [engine, elsewhere] = [(); 2].map(|()| Rig::default().open().unwrap());
    let forms = json!([{"shape": {"type": "heading", "level": 2}}, {}, {"secondary": true}]);
    let page = json!({
        "type": "capturePage", "url": "https://a.test/", "title": "Weir", "openedAt": 1,
        "manual": true, "text": "Herons\n\nThey fish.\n\nI saw an otter.", "forms": forms,
    });
    ask(&engine, page);
    let file = backup(&engine);
    let item = &serde_json::from_slice::<Value>(&file).unwrap()["items"][0];
    assert_eq!([&item["text"], &item["secondary"]], ["Herons\n\nThey fish.", "I saw an otter."]);
    import(&elsewhere, &file);
    let [ours, theirs] = [&engine, &elsewhere].map(|engine| {
        let id = &ask(engine, json!({"type": "get", "url": "https://a.test/"}))["id"];
        ask(engine, json!({"type": "read", "id": id}))["parts"][0].take()
    });
    assert_eq!([&theirs[0]["type"], &theirs[2]["type"]], ["heading", "secondary"]);
    assert_eq!(ours, theirs);
    assert_eq!(found(&elsewhere, "otter", "words").len(), 1);
}
