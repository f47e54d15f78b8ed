//! Every block that a chat showed is kept, or else the chat is marked.

use super::*;

fn claude_reply(blocks: Value) -> NewItem {
    let messages =
        json!([{"sender": "human", "text": "Go"}, {"sender": "assistant", "content": blocks}]);
    let chat =
        json!({"uuid": "a", "created_at": "2026-02-01T09:00:00Z", "chat_messages": messages});
    items(list(&[chat])).remove(0)
}

/// A prompt, then `message`, then "Done".
fn chatgpt_around(message: Value) -> NewItem {
    let mut chat = chatgpt("a", &["Go", "", "", "Done"]);
    chat["mapping"]["n2"]["message"] = message;
    items(list(&[chat])).remove(0)
}

fn call(recipient: Option<&str>, input: Value) -> Value {
    json!({"author": {"role": "assistant"}, "recipient": recipient,
        "content": {"content_type": "code", "text": input.to_string()}})
}

fn reply_and_mark(item: &NewItem) -> (&str, bool) {
    let is_marked = item.notices == Some(vec![Notice::PartsOmitted]);
    assert!(is_marked || item.notices.is_none(), "{:?}", item.notices);
    (&item.turns.as_ref().unwrap()[1].text, is_marked)
}

#[test]
fn claudes_blocks_are_kept_by_what_they_hold_whatever_the_tool_is_called() {
    let tool = |name, input| json!({"type": "tool_use", "name": name, "input": input});
    for (block, kept, marked) in [
        (tool("Write", json!({"content": "rope"})), "rope\n\nDone", false),
        (tool("Edit", json!({"old_string": "a", "new_string": "axe"})), "axe\n\nDone", false),
        (tool("Renamed", json!({"edits": [{"new_string": "map"}]})), "map\n\nDone", false),
        (
            json!({"type": "voice_note", "title": "Hut", "text": "Book"}),
            "Hut\n\nBook\n\nDone",
            false,
        ),
        (json!({"type": "poem", "text": "Snow"}), "Snow\n\nDone", false),
        (tool("WebSearch", json!({"query": "huts"})), "Done", false),
        (json!({"type": "injected_prompt_block", "prompt": "Today is"}), "Done", false),
        (tool("Bash", json!({"command": "ls"})), "Done", true),
        (json!({"type": "image"}), "Done", true),
        (json!({"type": "text", "text": 7}), "Done", true),
    ] {
        let item = claude_reply(json!([block, {"type": "text", "text": "Done"}]));
        assert_eq!(reply_and_mark(&item), (kept, marked), "{block}");
    }
}

#[test]
fn a_file_sent_to_claude_marks_the_chat_unless_its_text_is_there() {
    let marks = |attachments: Value| {
        let message = json!({"sender": "human", "text": "See", "created_at": "2026-02-01T09:00:00Z",
            "files": [{"file_name": "a.pdf"}], "attachments": attachments});
        items(list(&[json!({"chat_messages": [message]})])).remove(0).notices
    };
    assert_eq!(marks(json!([])), Some(vec![Notice::PartsOmitted]));
    assert_eq!(marks(json!([{"file_name": "a.pdf", "extracted_content": "Terms"}])), None);
}

#[test]
fn chatgpts_canvases_and_reports_are_kept() {
    let widget = |state: Value| {
        json!({"author": {"role": "tool"}, "content": {"content_type": "code", "text": "{}"},
            "metadata": {"chatgpt_sdk": {"widget_state": state}}})
    };
    let report = json!({"report_message": message("assistant", "Peat【1†a】")});
    let edit = json!({"updates": [{"replacement": "Dear"}, {"replacement": "Sir"}]});
    let shown = |role, content| json!({"author": {"role": role}, "content": content});
    let picture = json!({"content_type": "multimodal_text",
        "parts": [{"content_type": "image_asset_pointer"}]});
    for (message, kept, marked) in [
        (call(Some("canmore.create_textdoc"), json!({"content": "Hi"})), "Hi\n\nDone", false),
        (call(Some("canmore.update_textdoc"), edit.clone()), "Dear\n\nSir\n\nDone", false),
        (call(None, edit), "Dear\n\nSir\n\nDone", false),
        (
            call(Some("canmore.comment_textdoc"), json!({"comments": [{"comment": "Cut"}]})),
            "Cut\n\nDone",
            false,
        ),
        (widget(report.to_string().into()), "Peat\n\nDone", false),
        (widget(report), "Peat\n\nDone", false),
        (shown("assistant", json!({"content_type": "new", "text": "Yes"})), "Yes\n\nDone", false),
        (call(Some("web.run"), json!({"q": "peat"})), "Done", false),
        (shown("assistant", json!({"content_type": "thoughts"})), "Done", false),
        (call(Some("canmore.update_textdoc"), json!("torn")), "Done", true),
        (call(Some("python"), json!("print(1)")), "Done", true),
        (widget(json!({"status": "running"})), "Done", true),
        (shown("tool", picture), "Done", true),
        (shown("assistant", json!({"content_type": "new"})), "Done", true),
    ] {
        assert_eq!(reply_and_mark(&chatgpt_around(message.clone())), (kept, marked), "{message}");
    }
}

#[test]
fn a_missing_parent_leaves_a_gap_and_loses_nothing_before_it() {
    let texts = ["One", "Two", "Three", "Four"];
    let mut openai = chatgpt("a", &texts);
    let mut messages = Vec::new();
    for (at, text) in texts.iter().enumerate() {
        openai["mapping"][format!("n{}", at + 1)]["message"]["create_time"] =
            json!(1e9 + at as f64);
        let parent = ["00000000-0000-4000-8000-000000000000", "One", "gone", "Three"][at];
        let sender = ["human", "assistant"][at % 2];
        messages.push(
            json!({"uuid": text, "parent_message_uuid": parent, "sender": sender, "text": text}),
        );
    }
    openai["mapping"]["n3"]["parent"] = json!("gone");
    for chat in [openai, json!({"chat_messages": messages})] {
        let turns = items(list(&[chat])).remove(0).turns.unwrap();
        let found = Vec::from_iter(turns.iter().map(|turn| (&*turn.text, turn.gap_before)));
        assert_eq!(found, [("One", false), ("Two", false), ("Three", true), ("Four", false)]);
    }
}

#[test]
fn a_chat_is_the_same_alone_in_a_list_or_in_a_wrapper() {
    let claude = json!({"uuid": "a", "chat_messages": [{"sender": "human", "text": "Hi"}]});
    for chat in [chatgpt("a", &["Hi"]), claude] {
        let listed = read(json!([chat]).to_string()).unwrap();
        assert_eq!(listed.len(), 1);
        assert_eq!(read(format!("{chat:#}\n")).unwrap(), listed);
        assert_eq!(read(json!({"a": 1, "chats": [chat], "z": [2]}).to_string()).unwrap(), listed);
    }
}

#[test]
fn a_teams_export_is_refused_until_an_account_is_claimed() {
    let chat = |owner| json!({"account": {"uuid": owner}, "chat_messages": [{"sender": "human", "text": "Hi"}]});
    assert_eq!(items(list(&[chat("me"), chat("me")])).len(), 2);
    assert_eq!(read(list(&[chat("me"), chat("them")])), Err(Problem::SeveralAccounts));
}

#[test]
fn gemini_keeps_a_canvas_and_marks_a_picture() {
    let activity = |title, minute: u8, more: (&str, Value)| {
        json!({"header": "Gemini Apps", "title": title, "time": format!("2026-07-03T10:0{minute}:00Z"),
            "titleUrl": "https://gemini.google.com/app/0a", more.0: more.1})
    };
    let chat = items(list(&[
        activity("Prompted Thanks", 3, ("imageFile", json!("a.png"))),
        activity("Created Gemini Canvas titled Plan", 2, ("subtitles", json!([{"name": "Dig"}]))),
        activity("Prompted Plan it", 1, ("subtitles", json!([{"name": "A Gem was used"}]))),
    ]))
    .remove(0);
    let canvas = "A: Created Gemini Canvas titled Plan\n\nDig";
    assert_eq!(transcript(&chat), ["U: Plan it", canvas, "U: Thanks"]);
    assert_eq!(chat.notices, Some(vec![Notice::PartsOmitted]));
}

#[test]
fn gemini_in_workspace_is_read_from_its_text_files() {
    let chat = json!({"title": "Rota", "creation_time": "2026-03-01T08:00:00.5+00:00",
    "conversation_turns": [
        {"user_turn": {"prompt": "Who is on?"}},
        {"system_turn": {"text": [{"preamble": "Today:", "data": ""}, {"data": "Nobody."}]}},
    ]});
    let name = "Takeout/Gemini in Workspace/Conversation History/conversation_1.txt";
    let item = items(zip(&[(name, chat.to_string().as_bytes())])).remove(0);
    assert_eq!(transcript(&item), ["U: Who is on?", "A: Today:\n\nNobody."]);
    assert_eq!((&*item.title, item.notices), ("Rota", None));
}
