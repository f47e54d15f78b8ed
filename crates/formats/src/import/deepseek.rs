//! DeepSeek's `conversations.json`. Its `mapping` is a tree as ChatGPT's is, but a message has no
//! author: the type of each of its fragments says who wrote it.

use std::collections::BTreeMap;

use retrace_protocol::Role;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::branch::{self, Parent};
use super::chat::{self, Transcript};
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;

const ADDRESS: &str = "https://chat.deepseek.com/a/chat/s/";

#[derive(Deserialize)]
struct Conversation<'a> {
    id: Option<Text>,
    title: Option<Text>,
    #[serde(default)]
    inserted_at: Moment,
    #[serde(default)]
    updated_at: Moment,
    #[serde(borrow)]
    mapping: BTreeMap<String, Node<'a>>,
}

#[derive(Deserialize)]
struct Node<'a> {
    parent: Option<String>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(default)]
    inserted_at: Moment,
    files: Option<Vec<IgnoredAny>>,
    #[serde(borrow)]
    fragments: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Deserialize)]
struct Fragment {
    r#type: Option<Text>,
    content: Option<Text>,
}

pub fn is_mapping(json: &str) -> bool {
    let has_fragments = |node: &Node| node.message.iter().any(|it| it.fragments.is_some());
    parse::<BTreeMap<String, Node>>(json).is_ok_and(|nodes| nodes.values().any(has_fragments))
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let conversation: Conversation = parse(json)?;
    let (ids, nodes): (Vec<_>, Vec<_>) = conversation.mapping.into_iter().unzip();
    let tree = Vec::from_iter(nodes.iter().map(|node| {
        let parent = node.parent.as_deref().unwrap_or_default();
        let found = ids.binary_search_by(|id| id.as_str().cmp(parent)).ok();
        (Parent::named(parent, found), node.message.as_ref().and_then(|it| it.inserted_at.0))
    }));
    let mut transcript = Transcript::default();
    for (at, gap) in branch::shown(&tree, None) {
        transcript.gap |= gap;
        let Some(message) = &nodes[at].message else { continue };
        transcript.omits |= message.files.as_ref().is_some_and(|files| !files.is_empty());
        for fragment in message.fragments.iter().flatten() {
            let Fragment { r#type, content } = parse(fragment.get()).unwrap_or_default();
            let time = message.inserted_at.0;
            match text(&r#type) {
                "REQUEST" => transcript.push(Role::User, text(&content), "", time),
                "RESPONSE" => {
                    let reply = chat::without(text(&content), "[citation:", "]");
                    transcript.push(Role::Assistant, &reply, "", time);
                }
                "FILE" => transcript.omits = true,
                _ => {}
            }
        }
    }
    let times = [conversation.inserted_at.0, conversation.updated_at.0];
    chat::whole((ADDRESS, text(&conversation.id)), text(&conversation.title), transcript, times)
}
