//! Takeout's "Gemini in Workspace": one `.txt` file a chat, which holds JSON.

use retrace_protocol::Role;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::chat::{self, Transcript};
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;

/// These chats have no address, so this only tells their derived ones from other sites'.
const ADDRESS: &str = "https://workspace.google.com/gemini/";

#[derive(Deserialize)]
struct Conversation<'a> {
    title: Option<Text>,
    #[serde(default)]
    creation_time: Moment,
    #[serde(default)]
    last_modification_time: Moment,
    #[serde(borrow)]
    conversation_turns: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow)]
    user_turn: Option<Message<'a>>,
    /// The reply, despite its name.
    #[serde(borrow)]
    system_turn: Option<Message<'a>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    prompt: Option<Text>,
    #[serde(borrow)]
    text: Option<Vec<&'a RawValue>>,
    #[serde(default)]
    turn_last_modified: Moment,
}

#[derive(Default, Deserialize)]
struct Part {
    preamble: Option<Text>,
    data: Option<Text>,
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let conversation: Conversation = parse(json)?;
    let mut transcript = Transcript::default();
    for Entry { user_turn, system_turn } in conversation.conversation_turns {
        transcript.omits |= user_turn.is_none() && system_turn.is_none();
        for (role, message) in [(Role::User, user_turn), (Role::Assistant, system_turn)] {
            let Some(message) = message else { continue };
            let mut parts = Vec::from_iter(message.prompt);
            transcript.omits |= parts.is_empty() && message.text.is_none();
            for part in message.text.into_iter().flatten() {
                let Part { preamble, data } = parse(part.get()).unwrap_or_default();
                transcript.omits |= preamble.is_none() && data.is_none();
                parts.extend(preamble.into_iter().chain(data));
            }
            transcript.push(role, &chat::joined(parts), "", message.turn_last_modified.0);
        }
    }
    let times = [conversation.creation_time.0, conversation.last_modification_time.0];
    chat::whole((ADDRESS, ""), text(&conversation.title), transcript, times)
}
