//! ChatGPT's `conversations.json`: each conversation is a tree of messages.

use std::collections::BTreeMap;

use retrace_protocol::Role;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::branch::{self, Parent};
use super::chat::{self, Transcript};
use super::chatgpt_marks::without_marks;
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;

const ADDRESS: &str = "https://chatgpt.com/c/";
/// Reasoning, instructions and the pages that a search read, which are no part of a reply.
const BACKGROUND: [&str; 9] = [
    "thoughts",
    "reasoning_recap",
    "user_editable_context",
    "model_editable_context",
    "tether_quote",
    "tether_browsing_display",
    "tether_browsing_code",
    "sonic_webpage",
    "system_error",
];
/// The page shows what is sent to these.
const CODE_TOOLS: [&str; 3] = ["python", "container", "jupyter"];

#[derive(Deserialize)]
struct Conversation<'a> {
    conversation_id: Option<Text>,
    id: Option<Text>,
    title: Option<Text>,
    #[serde(default)]
    create_time: Moment,
    #[serde(default)]
    update_time: Moment,
    current_node: Option<String>,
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
    id: Option<Text>,
    author: Option<Author>,
    recipient: Option<Text>,
    #[serde(default)]
    create_time: Moment,
    #[serde(borrow)]
    content: Option<Content<'a>>,
    #[serde(borrow)]
    metadata: Option<Metadata<'a>>,
}

#[derive(Deserialize)]
struct Author {
    role: Option<Text>,
}

#[derive(Deserialize)]
struct Metadata<'a> {
    is_visually_hidden_from_conversation: Option<bool>,
    attachments: Option<Vec<IgnoredAny>>,
    #[serde(borrow)]
    chatgpt_sdk: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Content<'a> {
    content_type: Option<Text>,
    #[serde(borrow)]
    parts: Option<Vec<&'a RawValue>>,
    text: Option<&'a RawValue>,
}

/// A document as it is created, edited or commented on.
#[derive(Default, Deserialize)]
struct Canvas {
    content: Option<Text>,
    updates: Option<Vec<CanvasChange>>,
    comments: Option<Vec<CanvasChange>>,
}

#[derive(Deserialize)]
struct CanvasChange {
    #[serde(alias = "comment")]
    replacement: Text,
}

/// An app inside the chat, such as deep research, or its state.
#[derive(Deserialize)]
struct Widget<'a> {
    #[serde(borrow)]
    widget_state: Option<&'a RawValue>,
    #[serde(borrow)]
    report_message: Option<Message<'a>>,
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let conversation: Conversation = parse(json)?;
    let (ids, nodes): (Vec<_>, Vec<_>) = conversation.mapping.into_iter().unzip();
    let place = |id: &String| ids.binary_search(id).ok();
    let link = |node: &Node| match (&node.parent, &node.message) {
        (Some(id), Some(message)) => (Parent::named(id, place(id)), message.create_time.0),
        (Some(id), None) => (place(id).map_or(Parent::None, Parent::At), None),
        (None, message) => (Parent::None, message.as_ref().and_then(|it| it.create_time.0)),
    };
    let leaf = conversation.current_node.as_ref().and_then(place);
    let mut transcript = Transcript::default();
    for (at, gap) in branch::shown(&Vec::from_iter(nodes.iter().map(link)), leaf) {
        transcript.gap |= gap;
        if let Some(message) = &nodes[at].message
            && let Some((role, words)) = message.shown(&mut transcript.omits)
        {
            let words = if role == Role::Assistant { without_marks(&words) } else { words };
            transcript.push(role, &words, text(&message.id), message.create_time.0);
        }
    }
    let id = conversation.conversation_id.or(conversation.id);
    let times = [conversation.create_time.0, conversation.update_time.0];
    chat::whole((ADDRESS, text(&id)), text(&conversation.title), transcript, times)
}

impl Message<'_> {
    /// Sets `omits` if the page showed something that is not in the text.
    fn shown(&self, omits: &mut bool) -> Option<(Role, String)> {
        if let Some(metadata) = &self.metadata {
            if let Some(report) = metadata.chatgpt_sdk.and_then(|sdk| report(sdk, omits)) {
                return Some((Role::Assistant, report));
            }
            if metadata.is_visually_hidden_from_conversation == Some(true) {
                return None;
            }
            *omits |= metadata.attachments.as_ref().is_some_and(|files| !files.is_empty());
        }
        let content = self.content.as_ref()?;
        let (kind, recipient) = (text(&content.content_type), text(&self.recipient));
        let role = match text(&self.author.as_ref()?.role) {
            _ if BACKGROUND.contains(&kind) => return None,
            "user" => Role::User,
            "assistant" => Role::Assistant,
            "tool" => {
                // Of what tools answer, only pictures and the output of code are shown.
                *omits |= kind == "execution_output";
                content.words(omits);
                return None;
            }
            _ => return None,
        };
        let words = match (recipient, kind) {
            // Recent exports leave the recipient out.
            _ if recipient.starts_with("canmore.") || (recipient, kind) == ("", "code") => {
                canvas(&content.words(omits))
            }
            ("" | "all", "" | "text" | "multimodal_text") => Some(content.words(omits)),
            ("" | "all", _) => Some(content.words(omits)).filter(|words| !words.is_empty()),
            _ if CODE_TOOLS.iter().any(|tool| recipient.starts_with(tool)) => None,
            _ => return None,
        };
        *omits |= words.is_none();
        Some((role, words?))
    }
}

impl Content<'_> {
    /// A part is a string, a voice transcript with its own `text`, or a pointer to a file.
    fn words(&self, omits: &mut bool) -> String {
        let string = |json: &RawValue| serde_json::from_str::<Text>(json.get()).ok();
        let mut read = |part: &RawValue| {
            let Ok(object) = parse::<Content>(part.get()) else { return string(part) };
            let words = object.text.and_then(string);
            // A recording comes beside its transcript.
            *omits |= words.is_none() && !text(&object.content_type).contains("audio");
            words
        };
        chat::joined(self.parts.iter().flatten().chain(&self.text).filter_map(|part| read(part)))
    }
}

/// An edit gives its new text alone, after the earlier state in an earlier turn.
fn canvas(json: &str) -> Option<String> {
    let Canvas { content, updates, comments } = parse(json.trim_start()).unwrap_or_default();
    let changes = [updates, comments].into_iter().flatten().flatten().map(|it| it.replacement);
    let parts = Vec::from_iter(content.into_iter().chain(changes));
    (!parts.is_empty()).then(|| chat::joined(parts))
}

/// The state is an object, or JSON in a string.
fn report(sdk: &RawValue, omits: &mut bool) -> Option<String> {
    let state = parse::<Widget>(sdk.get()).ok()?.widget_state?.get();
    let unquoted = serde_json::from_str::<Text>(state).ok();
    let widget = parse::<Widget>(unquoted.as_ref().map_or(state, |state| &state.0)).ok();
    let report = widget.and_then(|widget| Some(widget.report_message?.content?.words(omits)));
    *omits |= report.is_none();
    report
}
