//! Making, editing and saving loci.

use retrace_protocol::DAY;

use super::*;

fn chat(archive: &Archive) -> Value {
    let turn = |role, text| json!({"role": role, "text": text});
    let turns =
        [turn("user", "Why tides?"), turn("assistant", "The moon."), turn("user", "Thanks")];
    archive.add(json!({"url": "https://claude.ai/chat/1", "title": "Tides: why?", "turns": turns}))
}

fn text_of(archive: &Archive, locus: &Value) -> Value {
    archive.ask("get", json!({"url": locus["url"]}))["text"].clone()
}

#[test]
fn chosen_turns_come_in_order_and_link_to_their_chat() {
    let archive = Archive::new();
    let id = chat(&archive);
    let locus = archive.ask("crystallise", json!({"id": id, "turns": [1, 0, 1]}));
    assert_eq!(text_of(&archive, &locus), "## You\n\nWhy tides?\n\n## Assistant\n\nThe moon.");
    assert_eq!(locus["source"], json!({"url": "https://claude.ai/chat/1", "title": "Tides: why?"}));
    // The clock has not moved, and a locus is known by its time.
    let whole = archive.ask("crystallise", json!({"id": id}));
    assert_ne!(whole["id"], locus["id"]);
    assert!(text_of(&archive, &whole).as_str().unwrap().ends_with("## You\n\nThanks"));
}

#[test]
fn a_note_is_made_once_and_in_the_projects_of_its_source() {
    let archive = Archive::new();
    let id = chat(&archive);
    archive.activate(&archive.project("Work"));
    let [first, second] = [(); 2].map(|()| archive.ask("crystallise", json!({"id": id})));
    assert_eq!(first["places"], json!([{"project": 0, "room": null}]));
    assert_eq!(first, second);
    archive.ask("saveLocus", json!({"id": first["id"], "title": "", "text": "Rewritten"}));
    assert_ne!(archive.ask("crystallise", json!({"id": id}))["id"], first["id"]);
}

#[test]
fn a_crystallised_page_reads_as_the_page_did() {
    let archive = Archive::new();
    let text = "# 2*3*4 <img src=x> ![a](https://a.example/p.png) $5-$9";
    let id = archive.add(json!({"url": url("a"), "title": "a", "text": text}));
    let locus = archive.ask("crystallise", json!({"id": id}));
    let parts = |id: &Value| archive.ask("read", json!({"id": id}))["parts"].clone();
    assert_eq!(parts(&locus["id"])[0][0]["runs"], parts(&id)[0][0]["runs"]);
}

#[test]
fn a_reply_cut_off_in_its_code_does_not_swallow_the_next_turn() {
    let archive = Archive::new();
    let turns =
        json!([{"role": "assistant", "text": "```\nlet"}, {"role": "user", "text": "Go on"}]);
    let id = archive.add(json!({"url": "https://claude.ai/chat/1", "title": "t", "turns": turns}));
    let locus = archive.ask("crystallise", json!({"id": id}));
    let blocks = archive.ask("read", json!({"id": locus["id"]}))["parts"][0].clone();
    assert_eq!(each(&blocks, "/type"), json!(["heading", "code", "heading", "paragraph"]));
}

#[test]
fn what_has_no_text_is_not_crystallised() {
    let archive = Archive::new();
    let (id, visit) = (chat(&archive), archive.add(json!({"url": url("a"), "title": "a"})));
    for turns in [json!([]), json!([0, 3])] {
        let (_, why) = archive.refusal("crystallise", json!({"id": id, "turns": turns}));
        assert!(why.starts_with("turns:"), "{why}");
    }
    assert!(archive.refusal("crystallise", json!({"id": visit})).1.starts_with("id:"));
    assert_eq!(archive.refusal("crystallise", json!({"id": 99})).0, ErrorCode::NotFound);
    assert_eq!(archive.listed(json!({"kind": "locus"})), json!([]));
}

#[test]
fn an_edit_is_searchable_and_keeps_the_locus_where_it_is() {
    let archive = Archive::new();
    let source = chat(&archive);
    let id = archive.ask("crystallise", json!({"id": source}))["id"].clone();
    let room = archive.shelve(&id, &json!(0), "Sea");
    archive.activate(&archive.project("Work"));
    let saved = archive.ask("saveLocus", json!({"id": id, "title": "Mine", "text": "Marzipan"}));
    assert_eq!(saved["places"], json!([{"project": 0, "room": room}]));
    assert_eq!(saved["source"]["title"], "Tides: why?");
    assert_eq!((archive.found("marzipan"), archive.found("moon")), (json!([id]), json!([source])));

    let save = |id: &Value, text| {
        archive.refusal("saveLocus", json!({"id": id, "title": "", "text": text})).1
    };
    assert_eq!(save(&id, "\n"), "text: a note cannot be empty");
    assert_eq!(save(&source, "x"), "id: is not a note");
}

#[test]
fn a_locus_outlives_its_source_and_every_clean_up_but_erasing() {
    let archive = Archive::new();
    let id = archive.ask("crystallise", json!({"id": chat(&archive)}))["id"].clone();
    archive.page("old");
    archive.ask("forget", json!({"url": "https://claude.ai/chat/1"}));
    archive.ask("configure", json!({"settings": {"maxAgeDays": 1, "history": true}}));
    let clearing = crate::testing::BrowserHistory::default().clear(archive.rig.now());
    archive.ask("historyRemoved", json!({"deletions": [clearing], "found": []}));
    archive.rig.advance(400 * DAY);
    archive.rig.settle(&archive.engine);
    let archive = archive.restarted();
    assert_eq!(archive.listed(json!({})), json!(["Tides: why?"]));
    assert_eq!(archive.found("moon"), json!([id]));
    archive.ask("eraseEverything", json!({}));
    assert_eq!(archive.item(&id), Value::Null);
}

#[test]
fn its_file_is_named_by_date_and_title_and_names_a_room_only_if_it_has_one() {
    let archive = Archive::new();
    let source = chat(&archive);
    archive.tag(&source, "sea");
    let id = archive.ask("crystallise", json!({"id": source, "turns": [1]}))["id"].clone();
    let file = || archive.ask("locusFile", json!({"id": id}));
    let text = || file()["text"].as_str().unwrap().to_owned();
    assert_eq!(file()["name"], "locus-2026-06-15-tides-why.md");
    let head = "---\nid: locus-2026-06-15-tides-why\ntitle: \"Tides: why?\"\ntags: [\"sea\"]\n";
    assert!(text().starts_with(&format!("{head}createdAt: {}\n", archive.rig.now())), "{}", text());
    archive.shelve(&id, &json!(0), "Sea");
    assert!(text().starts_with(&format!("{head}roomId: \"Sea\"\n")), "{}", text());
}

#[test]
fn a_locus_is_stored_as_written_and_an_edit_from_an_older_text_overwrites_nothing() {
    let engine = crate::testing::Rig::default().open().unwrap();
    let ask = |message| crate::testing::send(&engine, message).unwrap();
    let save = |id: &serde_json::Value, from: &str, text: &str| {
        ask(
            json!({"type": "saveLocus", "id": id, "title": "Plan", "text": text, "editedFrom": {"title": "Plan", "text": from}}),
        )
    };
    let text_of =
        |locus: &serde_json::Value| ask(json!({"type": "get", "url": locus["url"]}))["text"].take();
    let secret = "postgres://admin:hunter2@localhost/db 4111 1111 1111 1111";
    let locus = save(&json!(null), "", secret);
    assert_eq!(text_of(&locus), secret);
    let [one, other] = ["one tab", "another tab"].map(|text| save(&locus["id"], secret, text));
    assert_eq!([text_of(&one), text_of(&other)], ["one tab", "another tab"]);
    assert_eq!(one["id"], locus["id"]);
}

#[test]
fn a_new_title_overwrites_none_that_was_given_elsewhere() {
    let engine = crate::testing::Rig::default().open().unwrap();
    let save = |id: &serde_json::Value, title: &str| {
        let from = json!({"title": "Plan", "text": "Text"});
        let locus = json!({"type": "saveLocus", "id": id, "title": title, "text": "Text", "editedFrom": from});
        crate::testing::send(&engine, locus).unwrap()
    };
    let id = save(&json!(null), "Plan")["id"].take();
    let saved = ["First", "", "First", "Second"].map(|title| save(&id, title));
    assert_eq!(saved.each_ref().map(|it| &it["title"]), ["First", "First", "First", "Second"]);
    assert_eq!(saved.map(|it| it["id"] == id), [true, true, true, false]);
}
