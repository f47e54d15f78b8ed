//! ChatGPT's conversations, in an export or as its page fetches them: each is a tree of messages.

use std::collections::BTreeMap;

use retrace_core::transcript::attach;
use retrace_protocol::Role;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::branch::{self, Parent};
use super::chat::{self, Transcript};
use super::chatgpt_marks::without_marks;
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;
use super::stretch::Stretch;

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
struct Fetched<'a> {
    conversation_id: Option<Text>,
    id: Option<Text>,
    title: Option<Text>,
    is_temporary_chat: Option<bool>,
    #[serde(borrow)]
    messages: Option<Vec<Message<'a>>>,
    page_info: Option<PageInfo>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PageInfo {
    start_cursor: Option<Text>,
    has_previous_page: bool,
    has_next_page: bool,
}

#[derive(Deserialize)]
struct Attachment {
    name: Text,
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
    #[serde(borrow)]
    attachments: Option<Vec<&'a RawValue>>,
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
    let mut transcript = Transcript::default();
    for (message, gap) in shown_messages(&conversation) {
        transcript.gap |= gap;
        if let Some(message) = message
            && let Some((role, words)) = message.said(&mut transcript.omits)
        {
            transcript.push(role, &words, text(&message.id), message.create_time.0);
        }
    }
    let id = conversation.conversation_id.or(conversation.id);
    let times = [conversation.create_time.0, conversation.update_time.0];
    chat::whole((ADDRESS, text(&id)), text(&conversation.title), transcript, times)
}

/// What the site sends to its page: the tree, or the messages before the one named `before`.
pub(super) fn fetched(json: &str, before: &str) -> Option<Stretch> {
    let Fetched { conversation_id, id, title, is_temporary_chat, messages, page_info } =
        parse(json).ok()?;
    let tree = if messages.is_none() { Some(parse::<Conversation>(json).ok()?) } else { None };
    let PageInfo { start_cursor, has_previous_page, has_next_page } = page_info.unwrap_or_default();
    let mut transcript = Transcript { gap: has_previous_page, ..Transcript::default() };
    let flat = messages.iter().flatten().map(|message| (Some(message), false));
    for (message, gap) in tree.iter().flat_map(shown_messages).chain(flat) {
        transcript.gap |= gap;
        message.inspect(|message| message.add_as_on_page(&mut transcript));
    }
    Some(Stretch {
        id: conversation_id.or(id).unwrap_or_default().0,
        title: title.unwrap_or_default().0,
        transcript,
        is_temporary: is_temporary_chat == Some(true),
        start: start_cursor.unwrap_or_default().0,
        end: before.to_owned(),
        has_newer: has_next_page || !before.is_empty(),
    })
}

/// Those of the shown branch, each with whether something is missing before it.
fn shown_messages<'a>(conversation: &'a Conversation) -> Vec<(Option<&'a Message<'a>>, bool)> {
    let (ids, nodes): (Vec<_>, Vec<_>) = conversation.mapping.iter().unzip();
    let place = |id: &String| ids.binary_search(&id).ok();
    let link = |node: &&Node| match (&node.parent, &node.message) {
        (Some(id), Some(message)) => (Parent::named(id, place(id)), message.create_time.0),
        (Some(id), None) => (place(id).map_or(Parent::None, Parent::At), None),
        (None, message) => (Parent::None, message.as_ref().and_then(|it| it.create_time.0)),
    };
    let leaf = conversation.current_node.as_ref().and_then(place);
    let shown = branch::shown(&Vec::from_iter(nodes.iter().map(link)), leaf);
    shown.into_iter().map(|(at, gap)| (nodes[at].message.as_ref(), gap)).collect()
}

impl Message<'_> {
    fn said(&self, omits: &mut bool) -> Option<(Role, String)> {
        let (role, words) = self.shown(omits)?;
        Some((role, if role == Role::Assistant { without_marks(&words) } else { words }))
    }

    /// The page names a prompt's files, and knows a reply by the id of its last message.
    fn add_as_on_page(&self, transcript: &mut Transcript) {
        let Some((role, mut words)) = self.said(&mut transcript.omits) else { return };
        let files = self.metadata.iter().flat_map(|it| it.attachments.iter().flatten());
        for file in files.filter_map(|file| parse::<Attachment>(file.get()).ok()) {
            attach(&mut words, &file.name.0, "");
        }
        transcript.push(role, &words, text(&self.id), self.create_time.0);
        if let Some(turn) = transcript.turns.last_mut().filter(|_| !words.trim().is_empty()) {
            turn.id = self.id.as_ref().map(|id| id.0.clone());
        }
    }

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
