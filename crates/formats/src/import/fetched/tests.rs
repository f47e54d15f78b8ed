//! Responses in each site's shape, whole and in stretches.

use proptest::prelude::*;
use retrace_protocol::capture::CaptureResponse;
use serde_json::{Value, json};

use super::FetchedChat;

fn read(site: &str, body: &str, before: &str, earlier: &[&str]) -> Option<FetchedChat> {
    let response = CaptureResponse {
        url: String::new(),
        body: body.into(),
        before: before.into(),
        earlier: earlier.iter().map(|body| body.to_string()).collect(),
        opened_at: 0,
        arrived_at: 0,
        manual: None,
    };
    FetchedChat::read(site, "c1", &response)
}

/// A gap is written as "…".
fn texts(chat: &FetchedChat) -> Vec<String> {
    let gap = |is_there: bool| if is_there { "…" } else { "" };
    chat.turns.iter().map(|turn| format!("{}{}", gap(turn.gap_before), turn.text)).collect()
}

fn message(id: &str, role: &str, text: &str) -> Value {
    json!({"id": id, "author": {"role": role}, "content": {"content_type": "text", "parts": [text]}})
}

fn chatgpt_page(messages: &[Value], has_previous_page: bool) -> String {
    let page_info =
        json!({"start_cursor": messages[0]["id"], "has_previous_page": has_previous_page});
    json!({"conversation_id": "c1", "messages": messages, "page_info": page_info}).to_string()
}

fn gemini_answer(call: &str, payload: Value) -> String {
    format!(")]}}'\n\n9\n{}\n9\n[[\"e\",4]]\n", json!([["wrb.fr", call, payload.to_string()]]))
}

fn exchange(number: u8, drafts: Value) -> Value {
    let parent = (number > 1).then(|| json!(["c_c1", format!("r_{}", number - 1)]));
    let (ids, prompt) = (json!(["c_c1", format!("r_{number}")]), format!("ask {number}"));
    json!([
        ids,
        parent,
        [[prompt]],
        [drafts, null, null, "rc_b"],
        [1_700_000_000 + i64::from(number), 5e8 as i64]
    ])
}

#[test]
fn older_messages_join_the_page_that_named_them_and_no_other() {
    let newest =
        chatgpt_page(&[message("m3", "user", "three"), message("m4", "assistant", "four")], true);
    let older =
        chatgpt_page(&[message("m1", "user", "one"), message("m2", "assistant", "two")], false);
    let first = read("chatgpt", &newest, "", &[]).unwrap();
    assert_eq!((texts(&first), first.reaches_end), (vec!["…three".into(), "four".into()], true));
    let joined = read("chatgpt", &older, "m3", &[&newest]).unwrap();
    assert_eq!(texts(&joined), ["one", "two", "three"]);
    let apart = read("chatgpt", &older, "m9", &[&newest]).unwrap();
    assert_eq!(texts(&apart), ["one", "two"]);
    assert!(!joined.reaches_end && !apart.reaches_end);
}

#[test]
fn a_reply_has_its_canvas_and_its_last_id_and_a_prompt_names_its_files() {
    let mut prompt = message("m1", "user", "Shorten it");
    prompt["metadata"] = json!({"attachments": [{"name": "lease.pdf"}]});
    let canvas = json!({"id": "m2", "author": {"role": "assistant"}, "recipient": "canmore.create_textdoc",
        "content": {"content_type": "code", "text": json!({"content": "Rent is due"}).to_string()}});
    let body = chatgpt_page(&[prompt, canvas, message("m3", "assistant", "Done")], false);
    let chat = read("chatgpt", &body, "", &[]).unwrap();
    assert_eq!(texts(&chat), ["Shorten it\n\n[Attached: lease.pdf]", "Rent is due\n\nDone"]);
    assert_eq!(chat.turns[1].id.as_deref(), Some("m3"));
}

#[test]
fn a_temporary_chat_and_another_chat_give_nothing() {
    let claude = |uuid: &str, is_temporary: bool| {
        let messages = json!([{"sender": "human", "text": "hush"}]);
        json!({"uuid": uuid, "is_temporary": is_temporary, "chat_messages": messages}).to_string()
    };
    assert!(read("claude", &claude("C1", false), "", &[]).is_some());
    assert_eq!(read("claude", &claude("c1", true), "", &[]), None);
    assert_eq!(read("claude", &claude("c2", false), "", &[]), None);
    let mapping = json!({"m1": {"message": message("m1", "user", "hush")}});
    let tree = |hush: bool| json!({"is_temporary_chat": hush, "mapping": mapping}).to_string();
    assert!(read("chatgpt", &tree(false), "", &[]).is_some());
    assert_eq!(read("chatgpt", &tree(true), "", &[]), None);
}

#[test]
fn gemini_gives_the_chosen_draft_with_its_canvas_under_the_listed_title() {
    let mut chosen = vec![Value::Null; 31];
    chosen[0] = json!("rc_b");
    chosen[1] = json!([
        "[cite_start]Here [cite: 1, 2].\nhttp://googleusercontent.com/immersive_entry_chip/0\nMore?"
    ]);
    chosen[30] = json!([[null, null, "Plan", null, "# The plan"]]);
    let plain = |text: &str| json!([["rc_b", [text]]]);
    let exchanges =
        [exchange(3, json!([["rc_a", ["unchosen"]], chosen])), exchange(2, plain("two"))];
    let newest = gemini_answer("hNvQHb", json!([exchanges, "cursor"]));
    let list = gemini_answer("MaZiqc", json!([null, null, [["c_c0", "Other"], ["c_c1", "Plans"]]]));
    let chat = read("gemini", &newest, "", &[&list]).unwrap();
    assert_eq!(texts(&chat), ["…ask 2", "two", "ask 3", "Here.\n# The plan\nMore?"]);
    assert_eq!((chat.title.as_str(), chat.reaches_end, chat.omits), ("Plans", true, false));
    assert_eq!(chat.turns[0].time, Some(1_700_000_002_500));

    let older = gemini_answer("hNvQHb", json!([[exchange(1, plain("one"))], null]));
    let chat = read("gemini", &older, "", &[&list, &newest]).unwrap();
    assert_eq!((texts(&chat).join(" "), chat.reaches_end), ("ask 1 one ask 2".into(), false));
    assert_eq!(read("gemini", &list, "", &[]), None);
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        "(c_c1|.{0,9})".prop_map(Value::from)
    ];
    leaf.prop_recursive(6, 200, 6, |inner| prop::collection::vec(inner, 0..6).prop_map(Value::from))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(19), ..ProptestConfig::default() })]

    #[test]
    fn whatever_gemini_sends_gives_turns_with_text_or_nothing(payload in any_json()) {
        let list = gemini_answer("MaZiqc", payload.clone());
        let chat = read("gemini", &gemini_answer("hNvQHb", payload), "", &[&list]);
        prop_assert!(chat.iter().flat_map(|chat| &chat.turns).all(|turn| !turn.text.is_empty()));
    }

    #[test]
    fn a_response_that_was_cut_off_gives_nothing(share in 0.0..1.0) {
        let body = chatgpt_page(&[message("m1", "user", "one"), message("m2", "assistant", "two")], false);
        prop_assert_eq!(read("chatgpt", &body[..(body.len() as f64 * share) as usize], "", &[]), None);
    }
}
