//! The exports of DeepSeek, Grok, Perplexity, Mistral, Copilot, AI Studio and Open WebUI.

use super::*;

fn is_marked(item: &NewItem, notice: Notice) -> bool {
    item.notices.iter().flatten().any(|it| *it == notice)
}

pub fn deepseek(texts: &[String]) -> Value {
    let mut mapping = json!({"root": {"parent": null, "message": null}});
    for (at, text) in texts.iter().enumerate() {
        let (kind, parent) =
            (["REQUEST", "RESPONSE"][at % 2], if at == 0 { "root".into() } else { at.to_string() });
        let message = json!({"fragments": [{"type": kind, "content": text}]});
        mapping[(at + 1).to_string()] = json!({"parent": parent, "message": message});
    }
    json!({"id": "d-1", "inserted_at": "2025-03-14T17:26:00+08:00", "mapping": mapping})
}

#[test]
fn deepseek_is_not_taken_for_chatgpt_and_keeps_the_newest_branch() {
    let mut chat = deepseek(&["Why salt?".into(), "An abandoned reply".into()]);
    let fragments = json!([
        {"type": "THINK", "content": "Musing"},
        {"type": "SEARCH", "results": [{"title": "A source"}]},
        {"type": "RESPONSE", "content": "It slows the yeast[citation:2]."},
    ]);
    let message = json!({"inserted_at": "2025-03-14T17:26:00+08:00", "fragments": fragments});
    chat["mapping"]["10"] = json!({"parent": "1", "message": message});
    for file in [json!([chat]).to_string(), chat.to_string()] {
        assert_eq!(surveyed(&file).0, [ImportFormat::Deepseek]);
        let item = only(file);
        assert_eq!((&*item.url, item.time), ("https://chat.deepseek.com/a/chat/s/d-1", Some(NOW)));
        assert_eq!(transcript(&item), ["U: Why salt?", "A: It slows the yeast."]);
    }
}

#[test]
fn groks_zip_gives_the_shown_branch_and_its_account_files_stay_closed() {
    let said = |id: &str, parent: &str, sender: &str, message: &str, second: i64| {
        let time = json!({"$date": {"$numberLong": (NOW + second * 1_000).to_string()}});
        json!({"response": {"_id": id, "parent_response_id": parent, "sender": sender,
            "message": message, "create_time": time, "thinking_trace": "Musing"}})
    };
    let cited = "Two bulges.<grok:render card_id=\"1\">\n<argument>7</argument>\n</grok:render> \
        <xaiArtifact title=\"a\">Table</xaiArtifact>";
    let responses = [
        said("c", "a", "ASSISTANT", cited, 0),
        said("a", "not-exported", "human", "Why two tides?", -9),
        said("b", "a", "assistant", "An abandoned reply", -5),
    ];
    let export = json!({"projects": [], "conversations": [
        {"conversation": {"id": "g-1", "title": "Tides"}, "responses": responses},
        {"conversation": {"id": "g-2", "temporary": true}, "responses": responses},
    ], "media_posts": [{"id": "m"}]})
    .to_string();
    let names =
        ["prod-mc-auth-mgmt-api.json", "prod-mc-asset-server/1/content", "prod-grok-backend.json"];
    let names = names.map(|name| format!("ttl/30d/export_data/1/{name}"));
    let file = zip(&names.each_ref().map(|name| (name.as_str(), export.as_bytes())));
    let item = only(&file);
    assert_eq!(
        (&*item.url, &*item.title, item.time),
        ("https://grok.com/c/g-1", "Tides", Some(NOW))
    );
    assert_eq!(transcript(&item), ["U: Why two tides?", "A: Two bulges. Table"]);
    assert!(item.turns.iter().flatten().all(|turn| !turn.gap_before));
    assert_eq!(surveyed(&file), (vec![ImportFormat::Grok], names[..2].to_vec()));
    assert!(skipped(&file)[0].contains("temporary chat"));
    assert_eq!(read_as("prod-mc-auth-mgmt-api.json", export), Err(Problem::AccountFile));
}

#[test]
fn perplexitys_entries_are_put_in_order_and_a_bad_thread_is_named() {
    let entries = json!([
        {"query": "And rye?", "answer": null, "created_at": "2025-03-14T09:26:00"},
        {"query": "Best flour?", "answer": "Strong white.", "created_at": "2025-03-14T09:00:00.5Z"},
    ]);
    let file = json!({"conversations": [
        {"context_uuid": "p-1", "context_title": "Flour", "entries": entries},
        {"context_uuid": "p-2", "context_title": "Blank", "entries": []},
    ]})
    .to_string();
    let item = only(&file);
    assert_eq!((&*item.url, item.time), ("https://www.perplexity.ai/search/p-1", Some(NOW)));
    assert_eq!(transcript(&item), ["U: Best flour?", "A: Strong white.", "U: And rye?"]);
    assert_eq!(skipped(&file), ["Record 2, “Blank”: It has no messages with text."]);
}

#[test]
fn mistrals_messages_become_one_chat_without_reasoning() {
    let chunks = json!([
        {"type": "text", "text": "Musing", "_context": {"type": "reasoning"}},
        {"type": "text", "text": "Use oak"},
        {"type": "reference", "referenceIds": [1]},
        {"type": "text", "text": ", or ash."},
    ]);
    let chat = list(&[
        json!({"id": "2", "chatId": "m-1", "role": "assistant", "content": "MusingUse oak, or ash.",
            "contentChunks": chunks, "createdAt": NOW}),
        json!({"id": "1", "chatId": "m-1", "role": "user", "content": "Which wood?",
            "contentChunks": null, "createdAt": NOW, "files": [{"name": "plan.md"}]}),
    ]);
    let item = only(zip(&[("chat-m-1.json", &chat), ("chat-m-1-files/plan.md", b"A plan")]));
    assert_eq!((&*item.url, &*item.title), ("https://chat.mistral.ai/chat/m-1", "Which wood?"));
    assert_eq!(transcript(&item), ["U: Which wood?", "A: Use oak, or ash."]);
    assert!(is_marked(&item, Notice::PartsOmitted));
}

#[test]
fn copilots_chat_keeps_its_address_as_it_grows_or_loses_its_seconds() {
    let header = "\u{feff}Conversation,Time,Author,Message\r\n";
    let start = "Knots,2025-03-14T09:26:41,AI,\"A bowline.\n\nIt holds.\"\r\n\
        Knots,2025-03-14T09:26:41,Human,Which knot?\r\n";
    let later = "Knots,2025-03-15T10:00:00,AI,Yes.\r\nKnots,2025-03-15T10:00:00,Human,Even wet?\r\n\
        Other,2025-03-14T12:00:00,Human,Hello\r\n";
    let first = only(format!("{header}{start}"));
    let grown = items(format!("{header}{later}{start}"));
    assert_eq!(
        transcript(&grown[1]),
        ["U: Which knot?", "A: A bowline.\n\nIt holds.", "U: Even wet?", "A: Yes."]
    );
    assert_eq!((&*grown[0].title, &*grown[1].title), ("Other", "Knots"));
    let resaved = only(format!("{header}{start}").replace("2025-03-14T09:26:41", "3/14/2025 9:26"));
    assert_eq!([&grown[1].url, &resaved.url], [&first.url; 2]);
    assert_ne!(grown[0].url, first.url);
}

#[test]
fn copilots_other_table_writes_the_month_first() {
    let item = only(
        "CreatedAt,MessageContent,Author,ChatName\n3/4/2025 11:26:00 +02:00,Hi,user,Memo\n\
         3/4/2025 11:26:00 +02:00,Hello,Copilot,Memo\n",
    );
    assert_eq!(transcript(&item), ["U: Hi", "A: Hello"]);
    assert_eq!(item.time, Some(NOW - 10 * retrace_protocol::DAY));
}

#[test]
fn ai_studios_chat_is_titled_by_its_file_and_known_by_its_first_exchange() {
    let file = |reply: &str, more: &[Value]| {
        let start = [
            json!({"role": "user", "driveImage": {"id": "1"}}),
            json!({"role": "user", "text": "Hello"}),
            json!({"role": "model", "text": "Musing", "isThought": true}),
            json!({"role": "model", "text": reply}),
        ];
        let chunks = [&start, more].concat();
        json!({"runSettings": {"topK": 1}, "chunkedPrompt": {"chunks": chunks}}).to_string()
    };
    let item = only(zip(&[("Google AI Studio/Ferns v1.2", file("Hi.", &[]).as_bytes())]));
    assert_eq!(item.title, "Ferns v1.2");
    assert_eq!(transcript(&item), ["U: Hello", "A: Hi."]);
    assert!(is_marked(&item, Notice::Undated) && is_marked(&item, Notice::PartsOmitted));
    let grown = &items_as("a.json", file("Hi.", &[json!({"role": "user", "text": "More"})]))[0];
    assert_eq!((&grown.url, &*grown.title), (&item.url, "Hello"));
    assert_ne!(only(file("Good day.", &[])).url, item.url);
}

#[test]
fn open_webui_gives_the_current_branch_however_it_is_wrapped() {
    let reply = "<details type=\"reasoning\" done=\"true\">\n> Musing\n</details>\nIn spring.";
    let history = json!({"currentId": "b", "messages": {
        "a": {"parentId": null, "role": "user", "content": "When to prune?", "timestamp": NOW / 1_000},
        "b": {"parentId": "a", "role": "assistant", "content": reply, "timestamp": NOW / 1_000},
        "c": {"parentId": "a", "role": "assistant", "content": "Never.", "timestamp": NOW},
    }});
    let bare =
        json!({"id": "w-1", "title": "Roses", "history": history, "tags": [{"name": "garden"}]});
    let inner = json!({"id": "", "history": history});
    let row = json!({"id": "w-1", "title": "Roses", "chat": inner, "meta": {"tags": ["garden"]}});
    for file in [json!([row]), json!([bare]), row, bare] {
        let item = only(file.to_string());
        assert_eq!((&*item.url, &*item.title), ("retrace:conversation/open-webui/w-1", "Roses"));
        assert_eq!(transcript(&item), ["U: When to prune?", "A: In spring."]);
        assert_eq!((item.time, item.tags), (Some(NOW), Some(vec!["garden".into()])));
    }
}
