//! ChatGPT's `conversations.json`: each conversation is a tree of messages.

use std::collections::{BTreeMap, HashSet};

use retrace_protocol::Role;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::chat;
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;

const ADDRESS: &str = "https://chatgpt.com/c/";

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
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Author {
    role: Option<Text>,
}

#[derive(Deserialize)]
struct Metadata {
    is_visually_hidden_from_conversation: Option<bool>,
}

#[derive(Deserialize)]
struct Content<'a> {
    content_type: Option<Text>,
    #[serde(borrow)]
    parts: Option<Vec<&'a RawValue>>,
    text: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Canvas {
    content: Text,
}

pub fn conversation(json: &str) -> Result<Parsed, String> {
    let conversation: Conversation = parse(json)?;
    let nodes = &conversation.mapping;
    let known = |id: &Option<String>| Some(nodes.get_key_value(id.as_ref()?)?.0);
    let leaf = known(&conversation.current_node).or_else(|| newest_leaf(nodes));
    let mut turns = Vec::new();
    for id in chat::branch(leaf, |id| known(&nodes[id].parent)) {
        if let Some(message) = &nodes[id].message
            && let Some((role, words)) = message.visible()
        {
            chat::push_turn(&mut turns, role, &words, text(&message.id), message.create_time.0);
        }
    }
    let id = conversation.conversation_id.or(conversation.id);
    let times = [conversation.create_time.0, conversation.update_time.0];
    chat::whole((ADDRESS, text(&id)), text(&conversation.title), turns, times)
}

fn newest_leaf<'a>(nodes: &'a BTreeMap<String, Node>) -> Option<&'a String> {
    let parents: HashSet<_> = nodes.values().filter_map(|node| node.parent.as_ref()).collect();
    let leaves = nodes.iter().filter(|(id, _)| !parents.contains(id));
    let time = |node: &Node| node.message.as_ref().map(|message| message.create_time.0);
    leaves.max_by_key(|(_, node)| time(node)).map(|(id, _)| id)
}

impl Message<'_> {
    fn visible(&self) -> Option<(Role, String)> {
        let role = match text(&self.author.as_ref()?.role) {
            "user" => Role::User,
            "assistant" => Role::Assistant,
            _ => return None,
        };
        let metadata = self.metadata.as_ref();
        if metadata.and_then(|data| data.is_visually_hidden_from_conversation) == Some(true) {
            return None;
        }
        let content = self.content.as_ref()?;
        let words = match (text(&self.recipient), text(&content.content_type)) {
            ("" | "all", "" | "text" | "multimodal_text") => content.words(),
            ("canmore.create_textdoc", _) => parse::<Canvas>(&content.words()).ok()?.content.0,
            _ => return None,
        };
        Some((role, if role == Role::Assistant { without_marks(&words) } else { words }))
    }
}

impl Content<'_> {
    /// A part is a string, a voice transcript with its own `text`, or a pointer to a file.
    fn words(&self) -> String {
        let string = |json: &RawValue| serde_json::from_str::<Text>(json.get()).ok();
        let transcript = |json: &RawValue| string(parse::<Content>(json.get()).ok()?.text?);
        let parts = self.parts.iter().flatten().chain(&self.text);
        let parts = parts.filter_map(|part| string(part).or_else(|| transcript(part)));
        parts.map(|part| part.0).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

/// Removes citations and the other marks that ChatGPT's page turns into widgets.
fn without_marks(reply: &str) -> String {
    let reply = replace_enclosed(reply, ('\u{e200}', '\u{e201}'), |mark| Some(shown_text(mark)));
    let mut reply =
        replace_enclosed(&reply, ('【', '】'), |mark| mark.contains('†').then(String::new));
    reply.retain(|c| !('\u{e200}'..='\u{e206}').contains(&c));
    let mut in_document = false;
    let is_prose = |line: &&str| {
        let opens = line.starts_with(":::writing");
        let closes = in_document && line.trim_end() == ":::";
        in_document = opens || (in_document && !closes);
        !opens && !closes
    };
    reply.split_inclusive('\n').filter(is_prose).collect()
}

/// Names and links are part of the sentence; citations, images and navigation are not.
fn shown_text(mark: &str) -> String {
    let mut fields = mark.split('\u{e202}');
    match (fields.next(), fields.next()) {
        (Some("url" | "link_title"), Some(label)) => label.into(),
        (Some("entity" | "product_entity"), Some(list)) => {
            let list: serde_json::Value = serde_json::from_str(list).unwrap_or_default();
            list[1].as_str().unwrap_or_default().into()
        }
        _ => String::new(),
    }
}

fn replace_enclosed(
    text: &str,
    (open, close): (char, char),
    replacement: impl Fn(&str) -> Option<String>,
) -> String {
    let mut pieces = text.split(open);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mark = piece.split_once(close);
        let Some((shown, rest)) = mark.and_then(|(mark, rest)| Some((replacement(mark)?, rest)))
        else {
            result.push(open);
            result.push_str(piece);
            continue;
        };
        let ends_clause = |c: char| c.is_whitespace() || ".,;:!?)".contains(c);
        if shown.is_empty() && rest.starts_with(ends_clause) {
            result.truncate(result.trim_end_matches(' ').len());
        }
        result.extend([&shown, rest]);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::without_marks;

    #[test]
    fn marks_leave_clean_text_with_its_spaces() {
        let cite = "\u{e200}cite\u{e202}turn0search3\u{e201}";
        for (marked, clean) in [
            (
                format!("\u{e203}Tides lag the moon.\u{e204} {cite} So do I."),
                "Tides lag the moon. So do I.",
            ),
            (format!("Tides lag {cite}{cite}, then {cite}turn."), "Tides lag, then turn."),
            (
                "See \u{e200}entity\u{e202}[\"city\",\"Brest\"]\u{e201} first".into(),
                "See Brest first",
            ),
            ("Old【7†source】 and 【注意】".into(), "Old and 【注意】"),
            ("Never \u{e200}closed".into(), "Never closed"),
            (":::writing{id=\"1\"}\nDear Sir\n:::\n:::\n".into(), "Dear Sir\n:::\n"),
        ] {
            assert_eq!(without_marks(&marked), clean);
        }
    }
}
