//! Open WebUI's chats: a list or a single one, each bare or wrapped in its row of the database.

use std::collections::BTreeMap;

use retrace_protocol::Role;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::branch::{self, Parent};
use super::chat::{self, Transcript};
use super::fields::{Moment, Text, parse, text};
use super::record::{Parsed, Record};

/// The file does not say which server it is from.
const ADDRESS: &str = "retrace:conversation/open-webui/";

/// A row has `chat`, and a chat has the messages.
#[derive(Deserialize)]
struct Chat<'a> {
    id: Option<Text>,
    title: Option<Text>,
    #[serde(default)]
    created_at: Moment,
    #[serde(default)]
    timestamp: Moment,
    #[serde(default)]
    meta: Value,
    #[serde(default)]
    tags: Value,
    #[serde(borrow)]
    chat: Option<Box<Chat<'a>>>,
    #[serde(borrow)]
    history: Option<History<'a>>,
    /// The shown branch again, which is all that the oldest chats have.
    #[serde(borrow)]
    messages: Option<Vec<Option<Message<'a>>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct History<'a> {
    #[serde(borrow)]
    messages: BTreeMap<String, Message<'a>>,
    current_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    id: Option<Text>,
    parent_id: Option<String>,
    role: Option<Text>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(default)]
    timestamp: Moment,
    files: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
struct Part {
    text: Option<Text>,
}

pub fn is_history(json: &str) -> bool {
    parse::<History>(json).is_ok()
}

pub fn is_chat(json: &str) -> bool {
    let has_messages = |chat: &Chat| chat.history.is_some() || chat.messages.is_some();
    parse::<Chat>(json)
        .is_ok_and(|it| it.history.is_some() || it.chat.as_deref().is_some_and(has_messages))
}

/// A string, or parts of which some are text.
fn content(raw: &RawValue) -> String {
    serde_json::from_str::<Text>(raw.get()).map(|text| text.0).unwrap_or_else(|_| {
        let parts: Vec<Part> = serde_json::from_str(raw.get()).unwrap_or_default();
        chat::joined(parts.into_iter().filter_map(|part| part.text))
    })
}

fn add(transcript: &mut Transcript, message: &Message) {
    let said = message.content.map(content).unwrap_or_default();
    let (role, said) = match text(&message.role) {
        "user" => (Role::User, said),
        // Reasoning and tool calls are folded into the reply.
        "assistant" => {
            let said = chat::without(&said, "<details type=\"", "</details>");
            (Role::Assistant, chat::without(&said, "<think>", "</think>"))
        }
        _ => return,
    };
    transcript.omits |= message.files.as_ref().is_some_and(|files| !files.is_empty());
    transcript.push(role, &said, text(&message.id), message.timestamp.0);
}

fn transcript(chat: &Chat) -> Transcript {
    let mut transcript = Transcript::default();
    let Some(history) = chat.history.as_ref().filter(|it| !it.messages.is_empty()) else {
        chat.messages.iter().flatten().flatten().for_each(|it| add(&mut transcript, it));
        return transcript;
    };
    let (ids, messages): (Vec<_>, Vec<_>) = history.messages.iter().unzip();
    let place = |id: &str| ids.binary_search_by(|other| other.as_str().cmp(id)).ok();
    let tree = Vec::from_iter(messages.iter().map(|message| {
        let parent = message.parent_id.as_deref().unwrap_or_default();
        (Parent::named(parent, place(parent)), message.timestamp.0)
    }));
    for (at, gap) in branch::shown(&tree, history.current_id.as_deref().and_then(place)) {
        transcript.gap |= gap;
        add(&mut transcript, messages[at]);
    }
    transcript
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let row: Chat = parse(json)?;
    let inner = row.chat.as_deref().unwrap_or(&row);
    let transcript = transcript(inner);
    // Every chat that was never stored on the server has the id "local".
    let ids = [text(&row.id), text(&inner.id)];
    let id = ids.into_iter().find(|id| !matches!(*id, "" | "local")).unwrap_or_default();
    let first = transcript.turns.first().ok_or("it has no messages with text")?;
    let url = chat::address(ADDRESS, id, first);
    let title = row.title.as_ref().or(inner.title.as_ref()).map(|title| title.0.as_str());
    let mut item = chat::item(url, title, transcript, [row.created_at.0.or(inner.timestamp.0)]);
    let tags = [&row.meta["tags"], &inner.tags].into_iter().filter_map(Value::as_array).flatten();
    let names = tags.filter_map(|tag| tag.as_str().or(tag["name"].as_str()));
    item.tags = Some(names.map(String::from).collect());
    Ok(Parsed::Whole(Record::Item(item)))
}
