//! Mistral's `chat-<id>.json`: a list of one chat's messages, with no title and in no set order.

use std::collections::HashMap;

use retrace_protocol::{NewItem, Notice, Role, Turn};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::chat::{self, Transcript};
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;

const ADDRESS: &str = "https://chat.mistral.ai/chat/";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    id: Option<Text>,
    chat_id: Text,
    role: Text,
    content: Option<Text>,
    #[serde(borrow)]
    content_chunks: Option<Vec<&'a RawValue>>,
    #[serde(default)]
    created_at: Moment,
    files: Option<Vec<IgnoredAny>>,
    #[serde(borrow)]
    canvas: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Deserialize)]
struct Chunk {
    r#type: Option<Text>,
    text: Option<Text>,
    #[serde(rename = "_context")]
    context: Option<Context>,
}

#[derive(Deserialize)]
struct Context {
    r#type: Option<Text>,
}

#[derive(Deserialize)]
struct Canvas {
    content: Text,
}

pub fn message(json: &str) -> Result<Parsed, String> {
    let message: Message = parse(json)?;
    let role = match &*message.role.0 {
        "user" => Role::User,
        "assistant" => Role::Assistant,
        _ => return Ok(Parsed::Ignored),
    };
    let mut omits = message.files.is_some_and(|files| !files.is_empty());
    // `content` runs the chunks together, reasoning included.
    let mut said = None::<String>;
    for chunk in message.content_chunks.iter().flatten() {
        let chunk: Chunk = parse(chunk.get()).unwrap_or_default();
        let is_reasoning = chunk.context.is_some_and(|it| text(&it.r#type) == "reasoning");
        match (text(&chunk.r#type), &mut said) {
            ("text", said) if is_reasoning => drop(said.get_or_insert_default()),
            ("text", said) => said.get_or_insert_default().push_str(text(&chunk.text)),
            ("tool_call", Some(said)) if !said.ends_with('\n') => said.push_str("\n\n"),
            (kind, _) => omits |= kind.starts_with("image") || kind.starts_with("file"),
        }
    }
    let mut parts = Vec::from_iter(said.map(Text).or(message.content));
    for canvas in message.canvas.iter().flatten() {
        match parse::<Canvas>(canvas.get()) {
            Ok(canvas) => parts.push(canvas.content),
            Err(_) => omits = true,
        }
    }
    let mut transcript = Transcript::default();
    transcript.push(role, &chat::joined(parts), text(&message.id), message.created_at.0);
    let Some(turn) = transcript.turns.first() else { return Ok(Parsed::Ignored) };
    Ok(Parsed::Part(NewItem {
        url: chat::address(ADDRESS, &message.chat_id.0, turn),
        turns: Some(transcript.turns),
        notices: omits.then(|| vec![Notice::PartsOmitted]),
        ..NewItem::default()
    }))
}

/// A message that was written again keeps its id, and the last one stands.
pub fn chat(gathered: NewItem, mut turns: Vec<Turn>) -> NewItem {
    chat::put_in_order(&mut turns);
    let last: HashMap<_, usize> = turns.iter().map(|turn| turn.id.clone()).zip(0..).collect();
    let mut transcript = Transcript { omits: gathered.notices.is_some(), ..Transcript::default() };
    for (at, Turn { role, text, id, time, .. }) in turns.into_iter().enumerate() {
        if id.is_none() || last[&id] == at {
            transcript.push(role, &text, &id.unwrap_or_default(), time);
        }
    }
    chat::item(gathered.url, None, transcript, [])
}
