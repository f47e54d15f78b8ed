//! Keeping selected text, and listing it with its source.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn highlight(url: &str, quote: &str, comment: &str) -> Value {
    json!({"source": {"url": url, "title": "Tides"}, "quote": quote, "comment": comment})
}

#[test]
fn a_highlight_is_a_note_that_its_source_lists_under_any_spelling() {
    let archive = Archive::new();
    let (id, other) = (archive.page("a"), archive.page("b"));
    archive.activate(&archive.project("Work"));
    let request = highlight("http://www.a.example/?utm_source=x", "The *moon*\npulls", "**Why?**");
    let note = archive.ask("saveHighlight", request.clone());
    assert_eq!(archive.ask("saveHighlight", request), note);
    assert_eq!((&note["kind"], &note["title"]), (&json!("locus"), &json!("The *moon* pulls")));
    assert_eq!(note["source"], json!({"url": url("a"), "title": "Tides"}));
    assert_eq!(note["places"], json!([{"project": 0, "room": null}]));
    assert_eq!(archive.found("is:note why moon"), json!([note["id"]]));

    archive.ask("crystallise", json!({"id": id}));
    let notes = archive.ask("notesOn", json!({"id": id}));
    assert_eq!(each(&notes, "/quote"), json!([["The *moon*", "pulls"], []]));
    assert_eq!(each(&notes, "/comment"), json!(["Why?", ""]));
    assert_eq!(archive.ask("notesOn", json!({"id": other})), json!([]));
    let forgotten = archive.ask("forgetItems", json!({"ids": [id]}));
    assert_eq!(forgotten["loci"][0]["id"], note["id"]);
}

#[test]
fn a_page_that_is_archived_later_has_its_highlights() {
    let archive = Archive::new();
    let note = archive.ask("saveHighlight", highlight(&url("a"), &"word ".repeat(40), ""));
    assert_eq!(note["title"], format!("{}…", ["word"; 14].join(" ")));
    assert_eq!(archive.ask("notesOn", json!({"id": archive.page("a")}))[0]["item"], note);
}

#[test]
fn what_a_capture_would_not_keep_is_not_in_a_highlight() {
    let archive = Archive::new();
    let card = "4111 1111 1111 1111";
    let address = "https://me:hunter2@a.example/page";
    let note = archive.ask("saveHighlight", highlight(address, &format!("Card {card}"), "Mine"));
    let stored = archive.ask("get", json!({"url": note["url"]})).to_string();
    assert!(!stored.contains(card) && !stored.contains("hunter2"), "{stored}");
    let search = highlight("https://www.google.com/search?q=rash", "An answer", "");
    assert_eq!(archive.ask("saveHighlight", search)["source"], Value::Null);

    archive.ask("setRule", json!({"pattern": "diary.example", "level": "titleOnly"}));
    let mut framed = highlight(&url("a"), "Dear diary", "");
    framed["frame"] = url("diary").into();
    for request in [highlight(&url("diary"), "Dear diary", ""), framed] {
        assert_eq!(archive.refusal("saveHighlight", request).0, ErrorCode::Forbidden);
    }
    let blank = archive.refusal("saveHighlight", highlight(&url("a"), " \n", "Mine"));
    assert_eq!(blank.1, "quote: cannot be empty");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::with_cases(100)
    })]

    #[test]
    fn a_quote_reads_back_as_it_was_selected_and_apart_from_its_comment(
        quote in "([-+=#>*_`~|$&:!<\\[\\]\\\\ \n\r\té]|\n\n|```|1\\. |- \\[x\\] ){0,20}a",
    ) {
        let archive = Archive::new();
        let id = archive.page("a");
        archive.ask("saveHighlight", highlight(&url("a"), &quote, "> mine"));
        let note = archive.ask("notesOn", json!({"id": id}))[0].take();
        let lines: Vec<String> = serde_json::from_value(note["quote"].clone()).unwrap();
        let squeezed = |text: &str| String::from_iter(text.split_whitespace());
        prop_assert_eq!(squeezed(&lines.concat()), squeezed(&quote));
        prop_assert_eq!(&note["comment"], "mine");
    }
}
