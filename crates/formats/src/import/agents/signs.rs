//! Tells whose transcript a document is from the fields of its first records.

use std::collections::HashMap;
use std::io::Cursor;

use retrace_protocol::Agent;

use super::object::Object;
use crate::input::json::{JsonStep, Records};

/// A transcript may start with records of a type that is not known yet.
const RECORDS_TRIED: usize = 16;

/// `start` may end anywhere.
pub fn recognise(mut start: &[u8]) -> Option<Agent> {
    for _ in 0..RECORDS_TRIED {
        if let Some(agent) = writer_of(start) {
            return Some(agent);
        }
        let (line, rest) = start.split_at(memchr::memchr(b'\n', start)?);
        Object::parse(str::from_utf8(line).ok()?)?;
        start = rest.trim_ascii_start();
    }
    None
}

fn writer_of(start: &[u8]) -> Option<Agent> {
    let mut records = Records::new(Box::new(Cursor::new(start.to_vec())));
    let mut fields = HashMap::new();
    while let Ok(Some(step)) = records.step() {
        if let JsonStep::Record { member, json: Ok(json) } = step {
            fields.insert(member.to_owned(), json.trim().trim_matches('"').to_owned());
        }
    }
    let has = |name: &str| fields.contains_key(name) || records.member() == name;
    let value = |name: &str| fields.get(name).map_or("", String::as_str);
    match value("type") {
        _ if has("sessionId") && has("projectHash") => Some(Agent::GeminiCli),
        "session_meta" | "event_msg" | "response_item" if has("payload") => Some(Agent::Codex),
        "file-history-snapshot" => Some(Agent::ClaudeCode),
        _ if has("parentUuid") && has("isSidechain") => Some(Agent::ClaudeCode),
        "" if has("message") && matches!(value("role"), "user" | "assistant") => {
            Some(Agent::Cursor)
        }
        "" => None,
        _ => (has("sessionId") || has("leafUuid")).then_some(Agent::ClaudeCode),
    }
}
