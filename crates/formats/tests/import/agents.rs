//! Coding agents' transcripts.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::*;

const AT: &str = "2026-03-01T10:00:00Z";

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn packed(text: &[u8]) -> Vec<u8> {
    compress_to_vec(text, CompressionLevel::Fastest)
}

fn only(file: impl AsRef<[u8]>) -> NewItem {
    let [item] = items(file).try_into().unwrap();
    item
}

fn with(mut record: Value, name: &str, value: impl Into<Value>) -> Value {
    record[name] = value.into();
    record
}

fn claude(role: &str, content: impl Into<Value>) -> Value {
    json!({"parentUuid": null, "isSidechain": false, "type": role, "sessionId": "s-1",
        "cwd": "/src/kiln", "timestamp": AT, "message": {"role": role, "content": content.into()}})
}

fn codex_meta() -> Value {
    json!({"timestamp": AT, "type": "session_meta", "payload": {"id": "c-1", "cwd": "/src/kiln"}})
}

fn event(payload: Value) -> Value {
    json!({"timestamp": AT, "type": "event_msg", "payload": payload})
}

fn gemini_header() -> Value {
    json!({"sessionId": "g-1", "projectHash": "ab", "kind": "main"})
}

fn gemini(id: &str, role: &str, text: &str) -> Value {
    json!({"id": id, "timestamp": AT, "type": role, "content": [{"text": text}]})
}

fn cursor(role: &str, text: &str) -> Value {
    json!({"role": role, "message": {"content": [{"type": "text", "text": text}]}})
}

/// The same alternating texts, as each agent writes them.
fn transcripts(texts: &[String]) -> [String; 4] {
    let each = |header: Option<Value>, roles: [&str; 2], write: &dyn Fn(usize, &str) -> Value| {
        let said = (0..texts.len()).map(|at| write(at, roles[at % 2]));
        lines(&Vec::from_iter(header.into_iter().chain(said)))
    };
    [
        each(None, ["user", "assistant"], &|at, role| claude(role, &*texts[at])),
        each(Some(codex_meta()), ["user_message", "agent_message"], &|at, role| {
            event(json!({"type": role, "message": texts[at]}))
        }),
        each(Some(gemini_header()), ["user", "gemini"], &|at, role| {
            gemini(&format!("m{at}"), role, &texts[at])
        }),
        each(None, ["user", "assistant"], &|at, role| cursor(role, &texts[at])),
    ]
}

#[test]
fn claude_code_gives_only_what_was_typed_and_shown() {
    let text = |text: &str| json!({"type": "text", "text": text});
    let item = only(lines(&[
        json!({"type": "something-new"}),
        claude("user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
        claude("user", "<local-command-stdout>cleared</local-command-stdout>"),
        claude("user", json!([text("<ide_selection>fn a</ide_selection>"), text("Why <rules>?")])),
        with(claude("user", "A skill's instructions"), "isMeta", true),
        claude("assistant", json!([{"type": "thinking", "thinking": "Hm"}, text("Looking.")])),
        claude("user", json!([{"type": "tool_result", "content": [text("A file's text")]}])),
        with(claude("assistant", "A subagent's words"), "isSidechain", true),
        with(claude("assistant", "It cools too fast."), "cwd", "/src/kiln/glaze"),
        json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And now?"}}),
        claude("user", "[Request interrupted by user]"),
        with(claude("user", "The story so far"), "isCompactSummary", true),
        claude("user", "<command-name>/fix</command-name><command-args>the vent</command-args>"),
        claude("user", "<command-name>/review</command-name>"),
        claude("assistant", "Fine."),
        claude("user", "Thanks<system-reminder>Be brief</system-reminder>"),
        json!({"type": "custom-title", "customTitle": "Cooling"}),
        json!({"type": "ai-title", "aiTitle": "Kiln trouble"}),
    ]));
    let expected = [
        "U: Why <rules>?",
        "A: Looking.\n\nIt cools too fast.",
        "U: And now?",
        "U: /fix the vent",
        "U: /review",
        "A: Fine.",
        "U: Thanks",
    ];
    assert_eq!(transcript(&item), expected);
    assert_eq!((&*item.url, &*item.title), ("retrace:claude-code/s-1", "Cooling"));
    assert_eq!(item.tags.unwrap(), ["Claude Code", "kiln"]);
    assert_eq!((item.source.unwrap().title, item.time), ("/src/kiln".into(), Some(1772359200000)));
}

#[test]
fn codex_gives_each_message_once_in_either_spelling() {
    let completed = |kind: &str, text: &str| {
        let item = json!({"type": kind, "content": [{"type": "Text", "text": text}]});
        event(json!({"type": "item_completed", "item": item}))
    };
    let asked = "# Context from my IDE setup:\n## Open tabs: a.rs\n## My request for Codex:\nWhy?";
    let item = only(lines(&[
        codex_meta(),
        json!({"type": "session_meta", "payload": {"id": "parent", "parent_thread_id": "x"}}),
        json!({"type": "response_item", "payload": {"role": "user", "content": "Injected"}}),
        event(json!({"type": "user_message", "message": asked})),
        completed("UserMessage", "Why?"),
        completed("Reasoning", "Hm"),
        completed("AgentMessage", "The vent."),
    ]));
    assert_eq!(transcript(&item), ["U: Why?", "A: The vent."]);
    assert_eq!(item.url, "retrace:codex/c-1");
}

#[test]
fn gemini_cli_is_replayed_and_its_older_form_gives_the_same_item() {
    let asked = "Read @a\n--- Content from referenced files ---\nA file's text";
    let replayed = only(lines(&[
        gemini_header(),
        gemini("0", "user", "Replaced by the patch"),
        json!({"$set": {"messages": [gemini("1", "user", asked)]}}),
        gemini("2", "gemini", "Half"),
        gemini("2", "gemini", "Whole"),
        gemini("3", "info", "An update is out"),
        gemini("4", "user", "Taken back"),
        json!({"$rewindTo": "3"}),
    ]));
    assert_eq!(transcript(&replayed), ["U: Read @a", "A: Whole"]);
    let messages = json!([gemini("1", "user", "Read @a"), gemini("2", "gemini", "Whole")]);
    let older = with(gemini_header(), "messages", messages);
    assert_eq!(only(format!("{older:#}")), replayed);
    assert_eq!(only(older.to_string()), replayed);
}

#[test]
fn cursor_is_unwrapped_and_named_by_its_file() {
    let file = lines(&[
        cursor("user", "<user_info>Linux</user_info>\n<user_query>\nGo on\n</user_query>"),
        cursor("assistant", "Going.\n\n[REDACTED]"),
        cursor("assistant", "[REDACTED]"),
    ]);
    assert_eq!(transcript(&only(&file)), ["U: Go on", "A: Going."]);
    let id = "0a1b2c3d-0000-4000-8000-000000000001";
    let names = [&format!("billing/{id}.jsonl"), "a.jsonl", "b.jsonl"];
    let found = items(zip(&names.map(|name| (name, file.as_bytes()))));
    assert_eq!(found[0].url, format!("retrace:cursor/{id}"));
    assert_ne!(found[1].url, found[2].url);
}

#[test]
fn a_subagents_file_gives_nothing_and_is_no_error() {
    let meta = json!({"type": "session_meta", "payload": {"id": "c", "parent_thread_id": "p"}});
    for records in [
        vec![with(claude("user", "Search"), "isSidechain", true)],
        vec![meta, event(json!({"type": "user_message", "message": "Search"}))],
        vec![with(gemini_header(), "kind", "subagent"), gemini("1", "user", "Search")],
    ] {
        assert_eq!(read(lines(&records)), Ok(Vec::new()));
    }
}

#[test]
fn a_broken_line_is_named_and_costs_only_itself() {
    let file = format!("{}\n{{\"ty\n{}\n", claude("user", "A"), claude("assistant", "B"));
    assert_eq!(transcript(&only(&file)), ["U: A", "A: B"]);
    assert_eq!(skipped(&file), ["Record 2: It is not a JSON object."]);
}

#[test]
fn a_first_record_longer_than_the_look_ahead_is_recognised() {
    let long = "word ".repeat(40_000);
    let file = format!(r#"{{"role":"user","message":{{"content":"{long}"}}}}"#);
    assert_eq!(only(file).turns.unwrap()[0].text, long.trim());
}

fn texts() -> impl Strategy<Value = Vec<String>> {
    vec("[a-z][\\[\\]{}\",:\\\\<>&' \n#é語😀a-]{0,20}[a-z]", 2..6)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(18),
        failure_persistence: None,
        ..ProptestConfig::with_cases(24)
    })]

    #[test]
    fn every_way_of_saving_gives_the_exact_text(texts in texts(), cut: Index) {
        for file in transcripts(&texts) {
            let item = only(&file);
            prop_assert_eq!(&Vec::from_iter(item.turns.iter().flatten().map(|it| it.text.clone())), &texts);
            let marked = format!("\u{feff}{}", file.replace('\n', "\r\n\r\n"));
            let laid_out = |line| format!("{:#}\n", serde_json::from_str::<Value>(line).unwrap());
            let (head, tail) = file.as_bytes().split_at(cut.index(file.len()));
            for saved in [
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.into_bytes(),
                file.replace('\n', "\r").into_bytes(),
                file.lines().map(laid_out).collect::<String>().into_bytes(),
                packed(file.as_bytes()),
                [packed(head), packed(tail)].concat(),
            ] {
                prop_assert_eq!(&only(saved), &item);
            }
        }
    }

    #[test]
    fn a_line_that_is_half_written_is_left_for_later(texts in texts(), cut: Index) {
        let earlier = transcripts(&texts[..texts.len() - 1]);
        for (file, earlier) in transcripts(&texts).iter().zip(earlier) {
            let length = earlier.len() + cut.index(file.len() - earlier.len() - 1);
            prop_assert_eq!(read(&file.as_bytes()[..length]), read(earlier));
        }
    }

    #[test]
    fn a_packed_file_that_is_cut_or_damaged_gives_nothing_false(
        texts in texts(), at: Index, byte: u8,
    ) {
        let file = &transcripts(&texts)[1];
        let mut bytes = packed(file.as_bytes());
        prop_assert_eq!(read(&bytes[..4 + at.index(bytes.len() - 4)]), Err(Problem::CutOff));
        *at.get_mut(&mut bytes) = byte;
        prop_assert!(read(&bytes).is_err() || read(&bytes) == read(file));
    }
}
