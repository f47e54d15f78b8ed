//! What forgetting removes, and what may bring an item back.

use retrace_protocol::DAY;

use super::*;

const PAGE: &str = "https://a.test/page";
const CHAT: &str = "https://claude.ai/chat/1";

/// What a chat sends when its layout is not recognised.
fn plain_copy(reader: &Reader) -> Value {
    json!({
        "url": CHAT, "title": "", "text": "walrus", "openedAt": reader.rig.now(),
        "notice": "layoutNotRecognised",
    })
}

#[test]
fn a_forgotten_page_leaves_no_readable_trace_even_across_a_restart() {
    let mut reader = Reader::new();
    let url = "https://zyxwv.test/go?rd=https%3A%2F%2Fexample.test%2Fa";
    reader.read(url, "marmot");
    reader.read(PAGE, "otter");
    reader.settle();
    assert!(reader.holds_bytes("marmot") && reader.holds_bytes("zyxwv"));

    assert_eq!(reader.ask("forget", json!({"url": url})), json!({"forgotten": 1}));
    reader.restart();
    assert_eq!((reader.hits("marmot"), reader.hits("otter")), (0, 1));
    reader.settle();
    assert!(!reader.holds_bytes("marmot") && !reader.holds_bytes("zyxwv"));
    assert_eq!(reader.ask("forget", json!({"url": url})), json!({"forgotten": 0}));
}

#[test]
fn only_a_fresh_visit_or_save_now_brings_a_page_back() {
    let reader = Reader::new();
    let opened = reader.rig.now();
    let forget = || reader.ask("forget", json!({"url": PAGE}));
    reader.capture(PAGE, "text", opened);
    forget();
    assert_eq!(reader.capture(PAGE, "more text", opened), "forgotten");
    reader.visit(PAGE, opened);
    assert!(!reader.has(PAGE));

    reader.read(PAGE, "text");
    assert_eq!(forget()["forgotten"], 1);
    reader.save_now(PAGE, "text");
    assert!(reader.has(PAGE));
}

#[test]
fn reopening_a_forgotten_chat_does_not_bring_it_back() {
    let reader = Reader::new();
    reader.chat(CHAT, "walrus", false);
    reader.ask("capturePage", plain_copy(&reader));
    assert_eq!(reader.ask("forget", json!({"url": CHAT}))["forgotten"], 2);
    reader.chat(CHAT, "walrus", false);
    reader.ask("capturePage", plain_copy(&reader));
    reader.visit(CHAT, reader.rig.now() + 1);
    assert_eq!(reader.ask("status", json!({}))["items"], 0);
    reader.chat(CHAT, "walrus", true);
    assert!(reader.has(CHAT));
}

#[test]
fn forgetting_only_the_plain_copy_of_a_chat_leaves_the_chat_growing() {
    let reader = Reader::new();
    reader.chat(CHAT, "walrus", false);
    let copy = reader.ask("capturePage", plain_copy(&reader))["item"]["id"].take();
    assert_eq!(reader.ask("forgetItems", json!({"ids": [copy]}))["forgotten"], 1);
    reader.chat(CHAT, "narwhal", false);
    assert_eq!(reader.hits("narwhal"), 1);
}

#[test]
fn forgetting_names_the_loci_and_the_history_entries_that_remain() {
    let reader = Reader::new();
    let spelling = format!("{PAGE}?utm_source=x");
    reader.read(&spelling, "lemming");
    reader.read("https://a.test/other", "vole");
    let locus = reader.ask("crystallise", json!({"id": reader.id(PAGE)}));
    reader.ask("crystallise", json!({"id": reader.id("https://a.test/other")}));
    let done = reader.ask("forgetItems", json!({"ids": [reader.id(PAGE)]}));
    assert_eq!(done["loci"], json!([locus]));
    assert_eq!(done["urls"], json!([PAGE, spelling]));
    assert_eq!(reader.hits("lemming"), 1);
}

#[test]
fn a_preview_of_a_list_holds_what_it_shows_and_that_of_a_time_no_locus() {
    let mut reader = Reader::new();
    reader.read(PAGE, "lemming");
    reader.ask("crystallise", json!({"id": reader.id(PAGE)}));
    let project = reader.ask("createProject", json!({"name": "Other"}))["id"].take();
    reader.configure(json!({"activeProject": project}));
    reader.rig.advance(DAY);
    reader.read("https://b.test/", "lemming");
    let ticked = |fields: Value| {
        let candidates = reader.ask("previewForget", fields)["candidates"].take();
        candidates.as_array().unwrap().iter().filter(|row| row["ticked"] == true).count()
    };
    assert_eq!(ticked(json!({"query": "lemming", "filter": {"project": project}})), 1);
    assert_eq!(ticked(json!({"filter": {"site": "a.test", "project": project}})), 0);
    assert_eq!(ticked(json!({"filter": {"kind": "locus", "project": 0}})), 1);
    assert_eq!(ticked(json!({"filter": {"after": 0}, "allReading": true})), 2);
}

#[test]
fn a_locus_that_is_named_in_forgetting_a_time_goes_whole() {
    let reader = Reader::new();
    let id = reader.ask("saveLocus", json!({"title": "Plan", "text": "lemming"}))["id"].take();
    reader.rig.advance(DAY);
    let after = reader.rig.now();
    reader.ask("saveLocus", json!({"id": id, "title": "Plan", "text": "lemming\n\nvole"}));
    reader.ask("forgetItems", json!({"ids": [id], "after": after}));
    assert_eq!(reader.ask("items", json!({"ids": [id]})), json!([]));
}

#[test]
fn a_preview_says_when_a_search_has_more_hits_than_it_lists() {
    let reader = Reader::new();
    let more =
        || reader.ask("previewForget", json!({"query": "vole", "filter": {}}))["more"].take();
    reader.read(PAGE, "vole");
    assert_eq!(more(), false);
    let item = |n| json!({"url": format!("https://a.test/{n}"), "title": "vole"});
    reader.ask("add", json!({"items": (0..1_000).map(item).collect::<Vec<_>>()}));
    assert_eq!(more(), true);
}

#[test]
fn erasing_everything_shuts_out_open_tabs_and_the_history_copy() {
    let mut reader = Reader::new();
    let opened = reader.rig.now();
    reader.capture(PAGE, "marmot", opened);
    reader.settle();
    reader.ask("eraseEverything", json!({}));
    assert!(!reader.holds_bytes("marmot") && !reader.holds_bytes("a.test"));
    reader.restart();
    reader.capture(PAGE, "marmot", opened);
    reader.visit(PAGE, opened);
    let status = reader.ask("status", json!({}));
    assert_eq!((&status["items"], &status["pending"]), (&json!(0), &json!(0)));
    reader.read(PAGE, "marmot");
    assert_eq!(reader.hits("marmot"), 1);
}

#[test]
fn the_age_limit_spares_what_was_revisited_tagged_or_crystallised() {
    let mut reader = Reader::new();
    let [old, revisited, tagged] = ["old", "revisited", "tagged"].map(|at| format!("{PAGE}/{at}"));
    for url in [&old, &revisited, &tagged] {
        reader.read(url, "text");
    }
    reader.tag(&tagged);
    reader.ask("crystallise", json!({"id": reader.id(&old)}));
    reader.rig.advance(31 * DAY);
    reader.read(&revisited, "text");
    reader.settle();
    assert_eq!(reader.ask("countTooOld", json!({"days": 30})), 1);
    reader.configure(json!({"maxAgeDays": 30}));
    reader.settle();
    assert!(!reader.has(&old));
    let usage = reader.ask("usage", json!({}));
    assert_eq!((&usage["pages"], &usage["loci"]), (&json!(2), &json!(1)));
    assert!(usage["indexBytes"].as_u64() > Some(0));
}
