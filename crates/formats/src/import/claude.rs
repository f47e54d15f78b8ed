//! Claude's `conversations.json`, whose message lists mix all branches, and its download manifest.

use std::collections::{HashMap, HashSet};

use retrace_core::transcript::attach;
use retrace_protocol::Role;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::chat;
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;
use crate::Problem;

const ADDRESS: &str = "https://claude.ai/chat/";
pub const MANIFEST_LIST: &str = "data_files";

#[derive(Deserialize)]
struct Conversation<'a> {
    uuid: Option<Text>,
    name: Option<Text>,
    #[serde(default)]
    created_at: Moment,
    #[serde(default)]
    updated_at: Moment,
    current_leaf_message_uuid: Option<Text>,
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
}

#[derive(Deserialize)]
struct Block {
    r#type: Option<Text>,
    text: Option<Text>,
    name: Option<Text>,
    input: Option<Artifact>,
}

#[derive(Deserialize)]
struct Artifact {
    content: Option<Text>,
    file_text: Option<Text>,
    new_str: Option<Text>,
}

#[derive(Deserialize)]
struct Attachment {
    file_name: Option<Text>,
    extracted_content: Option<Text>,
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let mut conversation: Conversation = parse(json)?;
    let mut turns = Vec::new();
    for index in shown_messages(&conversation) {
        let message = &mut conversation.chat_messages[index];
        let (role, words) = match text(&message.sender) {
            "human" | "user" => (Role::User, message.words()),
            "assistant" => (Role::Assistant, without_tags(&message.words())),
            _ => continue,
        };
        chat::push_turn(&mut turns, role, &words, text(&message.uuid), message.created_at.0);
    }
    let times = [conversation.created_at.0, conversation.updated_at.0];
    chat::whole((ADDRESS, text(&conversation.uuid)), text(&conversation.name), turns, times)
}

fn shown_messages(conversation: &Conversation) -> Vec<usize> {
    let messages = &conversation.chat_messages;
    let by_id: HashMap<_, _> = (0..)
        .zip(messages)
        .filter_map(|(at, message)| Some((message.uuid.as_ref()?, at)))
        .collect();
    let parent = |at: usize| match &messages[at].parent_message_uuid {
        Some(parent) => by_id.get(parent).copied(),
        // Older exports have no parent ids and no branches.
        None => at.checked_sub(1),
    };
    let parents: HashSet<_> = (0..messages.len()).filter_map(parent).collect();
    let leaves = (0..messages.len()).filter(|at| !parents.contains(at));
    let current = conversation.current_leaf_message_uuid.as_ref().and_then(|id| by_id.get(id));
    chat::branch(current.copied().or(leaves.max_by_key(|&at| messages[at].created_at.0)), parent)
}

impl Message<'_> {
    fn words(&mut self) -> String {
        let blocks = self.content.take().unwrap_or_default();
        // With blocks present, `text` repeats them mixed with thinking and placeholders.
        let flat = self.text.filter(|_| blocks.is_empty());
        let flat = flat.and_then(|json| serde_json::from_str::<Text>(json.get()).ok());
        let shown = blocks.iter().filter_map(|block| parse::<Block>(block.get()).ok()?.words());
        let parts = flat.into_iter().chain(shown).map(|part| part.0);
        let parts = parts.filter(|part| !part.trim().is_empty());
        let mut words = parts.reduce(|words, part| words + "\n\n" + &part).unwrap_or_default();
        for file in self.attachments.take().into_iter().flatten() {
            let content = text(&file.extracted_content);
            if !content.trim().is_empty() {
                attach(&mut words, text(&file.file_name), content);
            }
        }
        words
    }
}

impl Block {
    fn words(self) -> Option<Text> {
        match (text(&self.r#type), text(&self.name)) {
            ("text", _) => self.text,
            ("tool_use", "artifacts" | "create_file" | "str_replace") => {
                self.input.and_then(|input| input.content.or(input.file_text).or(input.new_str))
            }
            _ => None,
        }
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
