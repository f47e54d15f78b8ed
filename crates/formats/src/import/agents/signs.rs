//! Tells whose transcript a document is from the fields of its first records.

use std::collections::HashMap;
use std::io::Cursor;

use retrace_protocol::Agent;

use super::object::Object;
use crate::Problem;
use crate::input::json::{JsonStep, Records};

/// A transcript may start with records of a type that is not known yet.
const RECORDS_TRIED: usize = 16;

/// `start` may end anywhere. `None` for what is not JSON Lines, and an error for anybody else's.
pub fn recognise(mut start: &[u8]) -> Result<Option<Agent>, Problem> {
    for tried in 0..RECORDS_TRIED {
        if let Some(agent) = writer_of(start) {
            return Ok(Some(agent));
        }
        match after_line(start) {
            Some(rest) if rest.starts_with(b"{") => start = rest,
            _ if tried == 0 => return Ok(None),
            _ => break,
        }
    }
    Err(Problem::Unknown)
}

/// What follows a first line that is a whole object.
fn after_line(start: &[u8]) -> Option<&[u8]> {
    let (line, rest) = start.split_at(memchr::memchr(b'\n', start)?);
    Object::parse(str::from_utf8(line).ok()?).map(|_| rest.trim_ascii_start())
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
