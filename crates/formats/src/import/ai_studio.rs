//! Google AI Studio: one file a chat, as it keeps them in Drive.

use retrace_protocol::{NewItem, Role, Turn};
use serde::Deserialize;

use super::chat::{self, Transcript};
use super::fields::{Moment, Text, parse, text};
use super::record::{Parsed, Record};
use crate::input::{file_name, has_extension};

/// The file does not hold its id, so this only tells the derived addresses from other sites'.
const ADDRESS: &str = "https://aistudio.google.com/prompts/";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    chunked_prompt: Prompt,
}

#[derive(Deserialize)]
struct Prompt {
    #[serde(default)]
    chunks: Vec<Chunk>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Chunk {
    role: Option<Text>,
    text: Option<Text>,
    is_thought: Option<bool>,
    #[serde(default)]
    create_time: Moment,
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let file: File = parse(json)?;
    let mut transcript = Transcript::default();
    let mut first_reply = None;
    for chunk in file.chunked_prompt.chunks.iter().filter(|chunk| chunk.is_thought != Some(true)) {
        let role = if text(&chunk.role) == "model" { Role::Assistant } else { Role::User };
        // A picture or a file is a chunk of its own.
        transcript.omits |= chunk.text.is_none();
        first_reply = first_reply.or(chunk.text.as_ref().filter(|_| role == Role::Assistant));
        transcript.push(role, text(&chunk.text), "", chunk.create_time.0);
    }
    // Most files have no times, and a prompt alone would make one chat of all that say "Hello".
    let prompt = &transcript.turns.first().ok_or("it has no messages with text")?.text;
    let start = format!("{prompt} {}", first_reply.map_or("", |reply| &reply.0));
    let url = chat::address(ADDRESS, "", &Turn::new(Role::User, start));
    Ok(Parsed::Whole(Record::Item(chat::item(url, None, transcript, []))))
}

/// Drive names the file by the chat's title, and adds no extension.
pub fn take_title(chat: &mut NewItem, path: &str) {
    if !has_extension(path, "json txt") {
        chat.title = file_name(path).into();
    }
}
