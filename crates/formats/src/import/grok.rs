//! Grok's `prod-grok-backend.json`, in its shapes of 2025 and 2026.

use std::collections::HashMap;

use retrace_protocol::{Role, Time};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::branch::{self, Parent};
use super::chat::{self, Transcript};
use super::fields::{Text, parse, parse_time, text};
use super::record::Parsed;

const ADDRESS: &str = "https://grok.com/c/";

#[derive(Deserialize)]
struct Entry {
    conversation: Conversation,
    responses: Vec<Wrapped>,
}

#[derive(Deserialize)]
struct Conversation {
    id: Option<Text>,
    conversation_id: Option<Text>,
    title: Option<Text>,
    #[serde(default)]
    create_time: Value,
    #[serde(default)]
    modify_time: Value,
    temporary: Option<bool>,
    leaf_response_id: Option<Text>,
}

#[derive(Deserialize)]
struct Wrapped {
    response: Option<Response>,
}

#[derive(Deserialize)]
struct Response {
    #[serde(rename = "_id")]
    id: Option<Text>,
    response_id: Option<Text>,
    parent_response_id: Option<Text>,
    sender: Option<Text>,
    message: Option<Text>,
    #[serde(default)]
    create_time: Value,
    file_attachments: Option<Vec<IgnoredAny>>,
    image_attachments: Option<Vec<IgnoredAny>>,
    generated_image_urls: Option<Vec<IgnoredAny>>,
}

impl Response {
    fn id(&self) -> &str {
        self.id.as_ref().map_or(text(&self.response_id), |id| &id.0)
    }

    fn has_files(&self) -> bool {
        let lists = [&self.file_attachments, &self.image_attachments, &self.generated_image_urls];
        lists.into_iter().flatten().any(|list| !list.is_empty())
    }
}

/// Plain, or wrapped as MongoDB does: `{"$date": {"$numberLong": "…"}}`.
fn time_of(value: &Value) -> Option<Time> {
    match value {
        Value::Object(wrapper) => time_of(wrapper.values().next()?),
        Value::String(time) => parse_time(time),
        other => parse_time(&other.to_string()),
    }
}

/// Citation cards go, and an artifact keeps its text.
fn without_markup(reply: &str) -> String {
    let reply = chat::without(reply, "<grok:render", "</grok:render>");
    chat::without(&reply, "<xaiArtifact", ">").replace("</xaiArtifact>", "")
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let Entry { conversation, responses } = parse(json)?;
    if conversation.temporary == Some(true) {
        return Err("it is a temporary chat, and those are never kept".into());
    }
    let mut responses = Vec::from_iter(responses.into_iter().filter_map(|it| it.response));
    responses.sort_by_cached_key(|response| time_of(&response.create_time));
    let places: HashMap<&str, usize> = responses.iter().map(Response::id).zip(0..).collect();
    let place = |id: &Option<Text>| places.get(text(id)).copied().filter(|_| !text(id).is_empty());
    // Many messages name no parent, or one that is not exported. They follow the one before.
    let tree = Vec::from_iter(responses.iter().enumerate().map(|(at, response)| {
        let parent = place(&response.parent_response_id).or(at.checked_sub(1));
        (parent.map_or(Parent::None, Parent::At), time_of(&response.create_time))
    }));
    let is_leaf = |&at: &usize| !tree.iter().any(|it| matches!(it.0, Parent::At(it) if it == at));
    let mut transcript = Transcript::default();
    for (at, _) in branch::shown(&tree, place(&conversation.leaf_response_id).filter(is_leaf)) {
        let (response, time) = (&responses[at], tree[at].1);
        transcript.omits |= response.has_files();
        let message = text(&response.message);
        match &*text(&response.sender).trim().to_lowercase() {
            "human" | "user" => transcript.push(Role::User, message, response.id(), time),
            "system" => {}
            _ => transcript.push(Role::Assistant, &without_markup(message), response.id(), time),
        }
    }
    let times = [&conversation.create_time, &conversation.modify_time].map(time_of);
    let id = conversation.id.or(conversation.conversation_id);
    chat::whole((ADDRESS, text(&id)), text(&conversation.title), transcript, times)
}
