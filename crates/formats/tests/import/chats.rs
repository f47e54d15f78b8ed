//! ChatGPT's and Claude's exports.

use super::*;

#[test]
fn a_malformed_chat_is_named_and_costs_only_itself() {
    let broken = json!({"title": "Tides", "mapping": {"a": {"message": {"author": "me"}}}});
    let file = list(&[chatgpt("a", &["One"]), broken, json!(7), chatgpt("b", &["Two"])]);
    assert_eq!(items(&file).len(), 2);
    assert_eq!(
        skipped(&file),
        [
            "Record 2, “Tides”: Its “mapping.a.message.author” holds the wrong kind of value.",
            "Record 3: It is not a JSON object."
        ]
    );
}

#[test]
fn chatgpt_shows_the_current_branch_or_else_the_newest() {
    let mut chat = chatgpt("a", &["Indent how?", "use tabs"]);
    chat["mapping"]["retry"] =
        json!({"parent": "n1", "message": message("assistant", "use spaces")});
    chat["mapping"]["n2"]["message"]["create_time"] = json!(1.8e9);
    for (current, reply) in [(json!("retry"), "A: use spaces"), (json!(null), "A: use tabs")] {
        chat["current_node"] = current;
        assert_eq!(transcript(&items(list(&[chat.clone()]))[0]), ["U: Indent how?", reply]);
    }
}

#[test]
fn chatgpt_keeps_only_what_the_page_showed() {
    let mut chat = chatgpt("a", &["profile", "search()", "hidden", "Hello", "", "again"]);
    let nodes = &mut chat["mapping"];
    nodes["n1"]["message"]["content"]["content_type"] = json!("user_editable_context");
    nodes["n2"]["message"]["recipient"] = json!("web");
    nodes["n3"]["message"]["metadata"] = json!({"is_visually_hidden_from_conversation": true});
    nodes["n0"]["parent"] = json!("n6");
    chat["title"] = json!(null);
    let item = &items(list(&[chat]))[0];
    assert_eq!(transcript(item), ["A: Hello\n\nagain"]);
    assert_eq!((&*item.title, &*item.url), ("Hello", "https://chatgpt.com/c/a"));
    assert_eq!(item.time, Some(1_700_000_000_000));
}

#[test]
fn half_an_emoji_does_not_spoil_its_chat() {
    let file = String::from_utf8(list(&[chatgpt("a", &["cut HERE"])])).unwrap();
    assert_eq!(transcript(&items(file.replace("HERE", "off\\ud83d"))[0]), ["U: cut off"]);
}

#[test]
fn claude_follows_the_newest_branch_with_its_attachments_and_artifacts() {
    let said = |id, parent, sender, minute, content: Value| {
        json!({"uuid": id, "parent_message_uuid": parent, "sender": sender, "text": "mixed",
            "created_at": format!("2026-02-01T09:0{minute}:00Z"), "content": content})
    };
    let text = |text| json!({"type": "text", "text": text});
    let mut prompt = said("p", "root", "human", 0, json!([text("Fix this")]));
    prompt["attachments"] = json!([{"file_name": "main.rs", "extracted_content": "fn main("}]);
    let artifact = json!({"type": "tool_use", "name": "artifacts", "input": {"content": "fixed"}});
    let blocks = json!([{"type": "thinking", "thinking": "hmm"}, text("Done"), artifact]);
    let newer = said("r2", "p", "assistant", 5, blocks);
    let older = said("r1", "p", "assistant", 1, json!([text("No")]));
    let old_style = json!([
        {"sender": "human", "text": "Hi"},
        {"sender": "assistant", "text": "<antThinking>hmm</antThinking><antArtifact a=\"b\">Poem</antArtifact>"},
    ]);
    let found = items(list(&[
        json!({"uuid": "a", "name": "Fix", "chat_messages": [prompt, newer, older]}),
        json!({"uuid": "b", "chat_messages": old_style}),
    ]));
    assert_eq!(found[0].url, "https://claude.ai/chat/a");
    assert_eq!(
        transcript(&found[0]),
        ["U: Fix this\n\n[Attached: main.rs]\n\nfn main(", "A: Done\n\nfixed"]
    );
    assert_eq!(transcript(&found[1]), ["U: Hi", "A: Poem"]);
}

#[test]
fn claudes_manifest_names_the_zip_and_not_its_secret_link() {
    let entry = |name| json!({"export_url": format!("https://example.test/{name}?token=secret")});
    let manifest =
        json!({"data_files": [entry("projects-000.zip"), entry("conversations-007.zip")]});
    let problem = read(manifest.to_string()).unwrap_err();
    assert_eq!(problem, Problem::ClaudeManifest("conversations-007.zip".into()));
}
