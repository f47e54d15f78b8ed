//! A page's secondary text is admitted, merged, ranked and forgotten with its main text.

use retrace_protocol::{DAY, MAX_TEXT_CHARS, UNTIL_RESUMED};

use super::*;

const PAGE: &str = "https://a.test/page";
const STORY: &str = "Herons nest by the weir.\n\nThey fish at dawn.";

/// A capture of a page that is being opened just now.
fn page(reader: &Reader, main: &str, secondary: &[&str]) -> Value {
    let mut forms = vec![json!({}); main.split("\n\n").count()];
    forms.extend(secondary.iter().map(|_| json!({"secondary": true})));
    let text = [&[main], secondary].concat().join("\n\n");
    let now = reader.rig.now() + 1;
    json!({"url": PAGE, "title": "Title", "text": text, "forms": forms, "openedAt": now})
}

fn visit(reader: &Reader, main: &str, secondary: &[&str]) -> Value {
    reader.rig.advance(DAY);
    reader.ask("capturePage", page(reader, main, secondary));
    reader.get(PAGE)
}

#[test]
fn it_is_found_below_main_text_and_is_neither_in_the_text_nor_embedded() {
    let reader = Reader::new();
    let other = format!("{}One avocet came.", "The tide went out. ".repeat(8));
    reader.read("https://b.test/", &other);
    let item = visit(&reader, STORY, &["An avocet! Avocet, avocet."]);
    assert_eq!([&item["text"], &item["secondary"]], [STORY, "An avocet! Avocet, avocet."]);
    let hits = &reader.ask("search", json!({"query": "avocet", "mode": "words"}))["hits"];
    assert_eq!([&hits[0]["url"], &hits[1]["url"]], ["https://b.test/", PAGE]);
    assert_eq!(hits[1]["excerpt"], "An avocet! Avocet, avocet.");
    let id = item["id"].as_u64().unwrap() as u32;
    let (_, body) = futures::executor::block_on(reader.engine.archive.load_one(id)).unwrap();
    assert_eq!((body.passages.len(), body.passage_hashes("").len()), (2, 1));
}

#[test]
fn later_visits_add_to_it_and_make_no_copy_and_figures_do_not_pile_up() {
    let reader = Reader::new();
    visit(
        &reader,
        STORY,
        &["I saw an otter.", "The river stands at 1.5 metres today", "2 min ago"],
    );
    let item =
        visit(&reader, STORY, &["The river stands at 2 metres today", "1 day ago", "A mink!"]);
    let expected = "I saw an otter.\n\nThe river stands at 2 metres today\n\n1 day ago\n\nA mink!";
    assert_eq!([&item["text"], &item["secondary"]], [STORY, expected]);
    assert!(item["copies"].is_null());
    assert_eq!(visit(&reader, STORY, &[])["secondary"], expected);
}

#[test]
fn a_wall_with_much_beside_it_does_not_replace_the_article() {
    let (reader, footer) = (Reader::new(), "Published by the river trust. ".repeat(200));
    visit(&reader, STORY, &[footer.trim()]);
    assert_eq!(visit(&reader, "Pay to read.", &[footer.trim()])["text"], STORY);
}

#[test]
fn a_page_stored_without_forms_takes_them_with_no_copy() {
    let reader = Reader::new();
    reader.read(PAGE, STORY);
    reader.rig.advance(DAY);
    let mut again = page(&reader, STORY, &[]);
    again["forms"][0] = json!({"shape": {"type": "heading", "level": 2}});
    reader.ask("capturePage", again);
    let reading = reader.ask("read", json!({"id": reader.id(PAGE)}));
    assert_eq!([&reading["item"]["text"], &reading["parts"][0][0]["type"]], [STORY, "heading"]);
    assert!(reading["item"]["copies"].is_null());
}

#[test]
fn it_shares_the_pages_limit_and_is_cut_first_with_a_notice() {
    let reader = Reader::new();
    let [first, second] =
        ["otter", "stoat"].map(|it| format!("{it}{}", " ".repeat(MAX_TEXT_CHARS * 3 / 5)));
    let item = visit(&reader, STORY, &[&first]);
    assert!(item["secondary"] == first.as_str() && item["notices"] == json!([]));
    // What no longer fits beside the new is a dated copy.
    visit(&reader, STORY, &[&second]);
    assert_eq!([reader.hits("otter"), reader.hits("stoat")], [1, 1]);
    let item = visit(&reader, STORY, &[&second, &first]);
    assert_eq!([&item["text"], &item["notices"]], [&json!(STORY), &json!(["cut"])]);
}

#[test]
fn it_is_masked_and_what_came_in_a_pause_stays_out() {
    let mut reader = Reader::new();
    let mut capture = page(&reader, STORY, &["4111 1111 1111 1111 is mine", "A paused walrus"]);
    let opened = reader.rig.now() + 1;
    reader.rig.advance(1_000);
    reader.configure(json!({"pausedUntil": UNTIL_RESUMED}));
    reader.rig.advance(1_000);
    let paused = reader.rig.now() - 500;
    reader.configure(json!({"pausedUntil": null}));
    capture["arrivals"] = json!([opened, opened, opened, paused].map(|time| [time, time]));
    reader.ask("capturePage", capture);
    assert_eq!(reader.get(PAGE)["secondary"], "[secret removed] is mine");
}

#[test]
fn a_rule_for_a_frame_keeps_its_text_out_even_of_save_now() {
    let reader = Reader::new();
    reader.ask("setRule", json!({"pattern": "a.test/inbox", "level": "titleOnly"}));
    let mut capture = page(&reader, STORY, &["A framed walrus", "A framed otter"]);
    capture["manual"] = true.into();
    capture["frames"] = json!([
        {"url": "https://a.test/inbox/1", "start": 2, "end": 3},
        {"url": "https://a.test/open", "start": 3, "end": 4},
    ]);
    reader.ask("capturePage", capture);
    assert_eq!(reader.get(PAGE)["secondary"], "A framed otter");
}

#[test]
fn account_figures_beside_a_harmless_text_stay_out() {
    let reader = Reader::new();
    let accounts =
        ["Checking ****4821 | Available balance $2,418.37", "Savings ****9034 | $11,207.12"];
    let mut capture = page(&reader, STORY, &accounts);
    capture["signs"] = json!({"controls": ["Sign out", "Transfers", "Statements", "Pay bills"]});
    reader.ask("capturePage", capture);
    assert!(reader.get(PAGE)["secondary"].is_null() && !reader.holds_bytes("4821"));
}

#[test]
fn a_purge_wipes_it() {
    let reader = Reader::new();
    visit(&reader, STORY, &["A walrus"]);
    let set = reader.ask("setRule", json!({"pattern": "a.test", "level": "titleOnly"}));
    reader.ask("purgeRule", json!({"pattern": "a.test", "ids": set["matches"]}));
    assert!(reader.get(PAGE)["secondary"].is_null() && reader.hits("walrus") == 0);
    assert!(visit(&reader, STORY, &["A walrus"])["secondary"].is_null());
}

#[test]
fn forgetting_a_time_takes_only_what_was_read_then() {
    let reader = Reader::new();
    visit(&reader, STORY, &["An otter"]);
    let from = reader.rig.now() + DAY / 2;
    visit(&reader, STORY, &["An otter", "A walrus"]);
    reader.ask("forgetItems", json!({"ids": [reader.id(PAGE)], "after": from}));
    let item = reader.get(PAGE);
    assert_eq!([&item["text"], &item["secondary"]], [STORY, "An otter"]);
    assert_eq!(reader.hits("walrus"), 0);
}
