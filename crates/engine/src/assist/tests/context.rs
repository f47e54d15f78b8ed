//! The `context` request.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use retrace_protocol::ErrorCode;

use super::*;

const CHAT: &str = "https://claude.ai/chat/1";

fn context(desk: &Desk, fields: Value) -> String {
    desk.send("context", fields)["markdown"].as_str().unwrap().to_owned()
}

#[test]
fn a_chat_gives_the_exchange_that_matches_with_its_speakers_and_code() {
    let desk = Desk::new();
    let reply = "# Steps\n\nRun this:\n\n```bash\nif ok; then\n    tar -xzf a.tgz\nfi\n```";
    desk.chat(CHAT, &["Hello", "Hi.", "How do I unpack\na tarball?", reply, "Thanks", "Bye."]);
    let day = retrace_formats::day(desk.rig.now(), 0);
    let expected = format!(
        "## A chat\n<{CHAT}> · {day}\n\n…\n\n### User\n\nHow do I unpack  \na tarball?\n\n\
         ### Claude\n\n###{reply}\n\n…"
    );
    assert_eq!(context(&desk, json!({"query": "tarball"})), expected);
    let whole = context(&desk, json!({"urls": [format!("{CHAT}?x=1"), CHAT, KELP]}));
    assert!(whole.contains("Hello") && whole.contains("Bye.") && whole.ends_with("a day."));
    assert_eq!(whole.matches("\n## ").count(), 1);
}

#[test]
fn a_passage_from_the_middle_of_a_listing_is_still_code() {
    let desk = Desk::new();
    let line = |n| format!("       step_{n}(*args) # {}\n", if n == 900 { "quagga" } else { "go" });
    let listing = String::from_iter((0..2_000).map(line));
    desk.chat(CHAT, &["Write it", &format!("1. Save:\n\n   ```py\n{listing}   ```")]);
    let markdown = context(&desk, json!({"query": "quagga", "maxChars": 50_000}));
    assert!(
        markdown.contains("…\n\n```py\n    step_") && markdown.ends_with("```\n\n…"),
        "{markdown}"
    );
    assert!(markdown.contains("\n    step_900(*args) # quagga\n"));
    assert!(markdown.contains("step_1000(") && !markdown.contains("step_1500("), "{markdown}");
}

#[test]
fn every_item_has_its_best_passage_before_any_has_more() {
    let desk = Desk::new();
    let urls = Vec::from_iter((0..4).map(|n| format!("https://reef.example/{n}")));
    for (n, url) in urls.iter().enumerate() {
        let line = |m| {
            format!("Line {m} of reef {n} has {}.\n\n", ["sand", "wrasse"][usize::from(m == 150)])
        };
        desk.add(url, "Reef", &String::from_iter((0..300).map(line)), 0);
    }
    let within =
        |max: u32| context(&desk, json!({"urls": urls, "query": "wrasse", "maxChars": max}));
    assert_eq!(within(2_800).matches("wrasse").count(), 4);
    assert!(within(800).ends_with("items left out, for lack of room.)"));
    assert!(
        within(150).starts_with("## Reef\n<https://reef.example/0>")
            && within(150).contains("Line")
    );
    assert_eq!(within(5), "");
}

#[test]
fn the_trash_blocked_sites_and_secrets_stay_out() {
    let desk = Desk::new();
    let key = format!("sk-ant-api03-{}", "a1B2c3D4e5".repeat(9));
    desk.send("saveLocus", json!({"title": "Kelp", "text": format!("My kelp key is {key}")}));
    let markdown = context(&desk, json!({"query": "kelp"}));
    assert!(markdown.contains("My kelp key") && !markdown.contains("a1B2c3"), "{markdown}");
    desk.block("shore.example");
    desk.add("https://old.example/", "Old kelp", "Kelp of long ago.", 0);
    let id = desk.send("get", json!({"url": "https://old.example/"}))["id"].take();
    let project = desk.send("createProject", json!({"name": "Brief"}))["id"].take();
    desk.send("placeItems", json!({"ids": [id], "project": project, "copy": false}));
    desk.send("deleteProject", json!({"id": project}));
    assert_eq!(desk.send("status", json!({}))["trashed"], 1);
    let markdown = context(&desk, json!({"query": "kelp"}));
    assert!(!markdown.contains(".example"), "{markdown}");
    assert_eq!(
        context(&desk, json!({"urls": [KELP, "https://old.example/"]})),
        "(2 items left out, as not in the archive, or from a blocked site.)"
    );
}

#[test]
fn a_bad_request_names_its_field() {
    let desk = Desk::new();
    for (mut fields, field) in [
        (json!({}), "query"),
        (json!({"urls": ["kelp"]}), "urls"),
        (json!({"query": "kelp", "maxChars": -1}), "maxChars"),
    ] {
        fields["type"] = json!("context");
        let error = send(&desk.engine, fields).unwrap_err();
        assert!(
            error.code == ErrorCode::BadRequest && error.message.starts_with(field),
            "{error:?}"
        );
    }
}

const MARKUP: &str = "(\n|\n\n|\r|    |## |### User|```|~~~|---|===|> |- |1\\. |<!--|<img src=x>|\
    !\\[a\\]\\(http://b\\)|\\[a\\]: b|\\]\\(|\\||`|\\*\\*|🦦|word ){0,40}";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::with_cases(150)
    })]

    #[test]
    fn no_text_breaks_out_and_none_is_too_long(
        texts in [MARKUP, MARKUP, MARKUP, MARKUP],
        max_chars in 0..900usize,
    ) {
        let (desk, [title, page, prompt, reply]) = (Desk::new(), texts.map(|it| it + "z"));
        desk.add("https://a.example/(x)?y=<z>", &title, &page, 0);
        desk.chat(CHAT, &[&prompt, &reply]);
        let urls = json!(["https://a.example/(x)?y=<z>", CHAT, KELP]);
        let cut = context(&desk, json!({"urls": urls, "maxChars": max_chars}));
        prop_assert!(cut.encode_utf16().count() <= max_chars);

        let (whole, mut headings) = (context(&desk, json!({"urls": urls})), Vec::new());
        for event in Parser::new_ext(&whole, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { level, .. }) if level < HeadingLevel::H4 => {
                    headings.push(level as u8);
                }
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => {
                    prop_assert!(false, "{event:?} in {whole}");
                }
                _ => {}
            }
        }
        prop_assert_eq!(headings, [2, 2, 3, 3, 2], "{}", whole);
    }
}
