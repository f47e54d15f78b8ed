//! Perplexity's `conversations-<date>-<id>.json`: each thread is a list of questions with answers.

use retrace_protocol::Role;
use serde::Deserialize;

use super::chat::{self, Transcript};
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;

const ADDRESS: &str = "https://www.perplexity.ai/search/";

#[derive(Deserialize)]
struct Thread {
    context_uuid: Option<Text>,
    context_title: Option<Text>,
    #[serde(default)]
    created_at: Moment,
    #[serde(default)]
    updated_at: Moment,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    query: Option<Text>,
    answer: Option<Text>,
    #[serde(default)]
    created_at: Moment,
}

pub fn thread(json: &str) -> Result<Parsed, String> {
    let mut thread: Thread = parse(json)?;
    if thread.entries.iter().all(|entry| entry.created_at.0.is_some()) {
        thread.entries.sort_by_key(|entry| entry.created_at.0);
    }
    let mut transcript = Transcript::default();
    for Entry { query, answer, created_at } in &thread.entries {
        transcript.push(Role::User, text(query), "", created_at.0);
        transcript.push(Role::Assistant, text(answer), "", created_at.0);
    }
    let (id, title) = (text(&thread.context_uuid), text(&thread.context_title));
    chat::whole((ADDRESS, id), title, transcript, [thread.created_at.0, thread.updated_at.0])
}
