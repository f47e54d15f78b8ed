//! Adding, reading back and forgetting.

use retrace_engine::Engine;
use retrace_engine::testing::{Rig, send};
use retrace_protocol::{DAY, ErrorCode, MAX_TEXT_CHARS};
use serde_json::{Value, json};

fn add(engine: &Engine, items: Value) -> Value {
    send(engine, json!({"type": "add", "items": items})).unwrap()
}

fn get(engine: &Engine, url: &str) -> Value {
    send(engine, json!({"type": "get", "url": url})).unwrap()
}

fn page(url: &str, text: &str) -> Value {
    json!({"url": url, "title": "A page", "text": text})
}

#[test]
fn every_spelling_of_an_address_is_one_item() {
    let engine = Rig::default().open().unwrap();
    let spellings = ["?b=2&a=1", "?a=1&b=2#part", "?a=1&utm_source=x&b=2&gclid=9"];
    let items = spellings.map(|rest| page(&format!("https://a.example/guide{rest}"), rest));
    assert_eq!(add(&engine, json!(items)), json!({"added": 1, "updated": 2}));
    assert_eq!(get(&engine, "HTTPS://A.example/guide?a=1&b=2")["text"], spellings[2]);
    assert_eq!(get(&engine, "https://a.example/guide?a=1"), Value::Null);
}

#[test]
fn a_visit_becomes_a_page_and_keeps_each_day_it_was_seen() {
    let rig = Rig::default();
    let (engine, first) = (rig.open().unwrap(), rig.now());
    add(&engine, json!([{"url": "https://a.example/", "title": "Only a title"}]));
    assert_eq!(get(&engine, "https://a.example/")["kind"], "visit");
    for wait in [2 * DAY, 1000] {
        rig.advance(wait);
        add(&engine, json!([page("https://a.example/", "Now with text.")]));
    }
    let item = get(&engine, "https://a.example/");
    assert_eq!((&item["kind"], &item["visits"]), (&json!("page"), &json!(3)));
    assert_eq!(item["seen"], json!([first, rig.now()]));
}

#[test]
fn text_and_turns_come_back_exactly() {
    let rig = Rig::default();
    let text = "KEY=\"a'b\" \\ \n\n\t🦦 <b>&amp;</b> \u{0} שלום  ";
    let turns = json!([{"role": "user", "text": text}, {"role": "assistant", "text": "Yes."}]);
    let chat = json!({"url": "https://claude.ai/chat/abc-1", "title": "", "turns": turns});
    add(&rig.open().unwrap(), json!([page("https://a.example/", text), chat]));
    let reopened = rig.open().unwrap();
    assert_eq!(get(&reopened, "https://a.example/")["text"], text);
    assert_eq!(get(&reopened, "https://claude.ai/chat/abc-1")["turns"], turns);
}

#[test]
fn one_bad_item_refuses_the_whole_request_by_name() {
    let engine = Rig::default().open().unwrap();
    let items = json!([page("https://a.example/", "Fine."), page("not an address", "Bad.")]);
    let error = send(&engine, json!({"type": "add", "items": items})).unwrap_err();
    assert_eq!(error.code, ErrorCode::BadRequest);
    assert!(error.message.starts_with("items[1].url: "), "{error}");
    assert_eq!(get(&engine, "https://a.example/"), Value::Null);
}

#[test]
fn search_pages_and_local_files_are_left_out() {
    let engine = Rig::default().open().unwrap();
    let urls = ["https://www.google.com/search?q=otter", "file:///notes.txt", "chrome://history"];
    let added = add(&engine, json!(urls.map(|url| page(url, "Text."))));
    assert_eq!(added, json!({"added": 0, "updated": 0, "skipped": 3}));
}

#[test]
fn text_past_the_limit_is_cut_and_marked() {
    let engine = Rig::default().open().unwrap();
    add(&engine, json!([page("https://a.example/", &format!("é{}b", " ".repeat(MAX_TEXT_CHARS)))]));
    let item = get(&engine, "https://a.example/");
    assert_eq!(item["text"].as_str().unwrap().chars().count(), MAX_TEXT_CHARS);
    assert_eq!(item["notices"], json!(["cut"]));
}

#[test]
fn forgetting_counts_and_adding_brings_back() {
    let engine = Rig::default().open().unwrap();
    let forget = || send(&engine, json!({"type": "forget", "url": "https://a.example/#top"}));
    for _ in 0..2 {
        assert_eq!(add(&engine, json!([page("https://a.example/", "Text.")]))["added"], 1);
        assert_eq!(forget().unwrap(), json!({"forgotten": 1}));
        assert_eq!(forget().unwrap(), json!({"forgotten": 0}));
    }
}

#[test]
fn a_saved_index_is_opened_without_reading_any_text() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    add(&engine, json!([page("https://a.example/", "A heron.")]));
    rig.settle(&engine);
    drop(engine);
    rig.store.rows.borrow_mut().retain(|(table, _), _| table.name() != "bodies");
    let search = json!({"type": "search", "query": "heron", "mode": "words"});
    assert_eq!(send(&rig.open().unwrap(), search).unwrap()["hits"][0]["url"], "https://a.example/");
}
