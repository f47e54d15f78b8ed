//! Claude's `conversations.json`, whose message lists mix all branches, and its download manifest.

use std::collections::HashMap;

use retrace_core::transcript::attach;
use retrace_protocol::Role;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::branch::{self, Parent};
use super::chat::{self, Transcript};
use super::fields::{Moment, Text, parse, text};
use super::record::{OwnedChat, Parsed};
use super::stretch::Stretch;
use crate::Problem;

const ADDRESS: &str = "https://claude.ai/chat/";
pub const MANIFEST_LIST: &str = "data_files";
/// Reasoning, context and what tools answered, which are no part of a reply.
const BACKGROUND: [&str; 5] =
    ["thinking", "redacted_thinking", "tool_result", "injected_prompt_block", "token_budget"];
/// In the names of tools that only look something up, or show a file that another tool wrote.
const LOOKUP_WORDS: [&str; 8] =
    ["search", "fetch", "view", "read", "recent_chats", "skill", "present_files", "artifact"];

#[derive(Deserialize)]
struct Conversation<'a> {
    uuid: Option<Text>,
    name: Option<Text>,
    #[serde(default)]
    created_at: Moment,
    #[serde(default)]
    updated_at: Moment,
    current_leaf_message_uuid: Option<Text>,
    is_temporary: Option<bool>,
    #[serde(borrow)]
    chat_messages: Vec<Message<'a>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    uuid: Option<Text>,
    parent_message_uuid: Option<Text>,
    sender: Option<Text>,
    #[serde(default)]
    created_at: Moment,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    content: Option<Vec<&'a RawValue>>,
    attachments: Option<Vec<Attachment>>,
    files: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
struct Block<'a> {
    r#type: Option<Text>,
    title: Option<Text>,
    text: Option<Text>,
    name: Option<Text>,
    hidden_in_chat: Option<bool>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

/// What a tool writes into an artifact or a file. Tools are renamed more often than these fields.
#[derive(Default, Deserialize)]
struct Writing {
    content: Option<Text>,
    file_text: Option<Text>,
    new_str: Option<Text>,
    new_string: Option<Text>,
    widget_code: Option<Text>,
    edits: Option<Vec<Writing>>,
}

#[derive(Deserialize)]
struct Owned {
    uuid: Option<Text>,
    account: Account,
}

#[derive(Deserialize)]
struct Account {
    uuid: Text,
}

#[derive(Deserialize)]
struct Attachment {
    file_name: Option<Text>,
    extracted_content: Option<Text>,
}

pub fn owner(json: &str) -> Option<OwnedChat> {
    let Owned { uuid, account } = parse(json).ok()?;
    Some(OwnedChat { url: format!("{ADDRESS}{}", text(&uuid)), account: account.uuid.0 })
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let mut conversation: Conversation = parse(json)?;
    let transcript = transcript(&mut conversation);
    let times = [conversation.created_at.0, conversation.updated_at.0];
    chat::whole((ADDRESS, text(&conversation.uuid)), text(&conversation.name), transcript, times)
}

/// The site sends its page the whole chat, in the export's shape.
pub(super) fn fetched(json: &str) -> Option<Stretch> {
    let mut conversation: Conversation = parse(json).ok()?;
    Some(Stretch {
        transcript: transcript(&mut conversation),
        id: conversation.uuid.unwrap_or_default().0,
        title: conversation.name.unwrap_or_default().0,
        is_temporary: conversation.is_temporary == Some(true),
        ..Stretch::default()
    })
}

fn transcript(conversation: &mut Conversation) -> Transcript {
    let mut transcript = Transcript::default();
    for (at, gap) in shown_messages(conversation) {
        transcript.gap |= gap;
        let message = &mut conversation.chat_messages[at];
        let words = message.words(&mut transcript.omits);
        let (role, words) = match text(&message.sender) {
            "human" | "user" => (Role::User, words),
            "assistant" => (Role::Assistant, without_tags(&words)),
            _ => {
                transcript.omits |= !words.is_empty();
                continue;
            }
        };
        transcript.push(role, &words, text(&message.uuid), message.created_at.0);
    }
    transcript
}

/// An export does not say which branch was last seen, so there it is the newest.
fn shown_messages(conversation: &Conversation) -> Vec<(usize, bool)> {
    let messages = conversation.chat_messages.iter().enumerate();
    let by_id: HashMap<_, _> =
        messages.clone().filter_map(|(at, message)| Some((message.uuid.as_ref()?, at))).collect();
    let links = messages.map(|(at, message)| {
        let parent = match &message.parent_message_uuid {
            Some(id) => Parent::named(&id.0, by_id.get(id).copied()),
            // Older exports have no parent ids and no branches.
            None => at.checked_sub(1).map_or(Parent::None, Parent::At),
        };
        (parent, message.created_at.0)
    });
    let current = conversation.current_leaf_message_uuid.as_ref().and_then(|id| by_id.get(id));
    branch::shown(&Vec::from_iter(links), current.copied())
}

impl Message<'_> {
    /// Sets `omits` if the page showed something that is not in the text.
    fn words(&mut self, omits: &mut bool) -> String {
        let (mut parts, mut is_plain) = (Vec::new(), true);
        for json in self.content.take().into_iter().flatten() {
            let block = parse::<Block>(json.get()).ok();
            is_plain &= block.as_ref().is_some_and(|block| text(&block.r#type) == "text");
            let shown = block.and_then(Block::shown);
            *omits |= shown.is_none();
            parts.extend(shown.into_iter().flatten());
        }
        let mut words = chat::joined(parts);
        // Beside other blocks, `text` repeats them mixed with thinking and placeholders.
        if let Some(flat) = self.text.filter(|_| is_plain && words.is_empty()) {
            words = chat::joined(serde_json::from_str::<Text>(flat.get()));
        }
        let mut attached = Vec::new();
        for file in self.attachments.take().into_iter().flatten() {
            match text(&file.extracted_content) {
                content if content.trim().is_empty() => *omits = true,
                content => attach(&mut words, text(&file.file_name), content),
            }
            attached.push(file.file_name);
        }
        let is_attached = |file: &&RawValue| {
            parse::<Attachment>(file.get()).is_ok_and(|file| attached.contains(&file.file_name))
        };
        *omits |= !self.files.iter().flatten().all(is_attached);
        words
    }
}

impl Block<'_> {
    /// `None` if it shows something that is not text.
    fn shown(self) -> Option<Vec<Text>> {
        match text(&self.r#type) {
            kind if BACKGROUND.contains(&kind) || self.hidden_in_chat == Some(true) => Some(vec![]),
            "text" => Some(Vec::from_iter(self.text)),
            "tool_use" => {
                let input = self.input.and_then(|input| parse::<Writing>(input.get()).ok());
                let (written, name) = (input.unwrap_or_default().texts(), text(&self.name));
                let looks_up = LOOKUP_WORDS.iter().any(|word| name.to_lowercase().contains(word));
                (looks_up || !written.is_empty()).then_some(written)
            }
            _ => Some(self.title.into_iter().chain([self.text?]).collect()),
        }
    }
}

impl Writing {
    fn texts(self) -> Vec<Text> {
        let own = [self.content, self.file_text, self.new_str, self.new_string, self.widget_code];
        let edits = self.edits.into_iter().flatten().flat_map(Self::texts);
        own.into_iter().flatten().chain(edits).collect()
    }
}

/// Replies from 2024 carry their thinking and artifacts as tags in the text.
fn without_tags(reply: &str) -> String {
    let mut pieces = reply.split("<ant");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let thinking = piece.strip_prefix("Thinking>").and_then(|p| p.split_once("</antThinking>"));
        let artifact = piece.strip_prefix("Artifact").and_then(|piece| piece.split_once('>'));
        match thinking.or(artifact) {
            Some((_, rest)) => result.push_str(&rest.replacen("</antArtifact>", "", 1)),
            None => result.extend(["<ant", piece]),
        }
    }
    result
}

/// The name of a manifest entry's zip, if it holds conversations. Its link is a secret.
pub fn listed_zip(json: &str) -> Option<String> {
    let entry: Map<String, Value> = parse(json).ok()?;
    let mut names =
        entry.values().filter_map(Value::as_str).flat_map(|text| text.split(['/', '?']));
    let name = names.find(|name| name.starts_with("conversations") && name.ends_with(".zip"))?;
    Some(format!("{name:.60}"))
}

pub fn manifest_problem(zips: &[String]) -> Problem {
    Problem::ClaudeManifest(match zips {
        [] => "conversations-000.zip".into(),
        zips => zips.join(" and "),
    })
}
