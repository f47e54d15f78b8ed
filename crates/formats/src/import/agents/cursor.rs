//! Cursor: `~/.cursor/projects/<folder>/agent-transcripts/**/<session>.jsonl`, which has no times.

use retrace_protocol::Role;

use super::markup::{inside, without};
use super::object::Object;
use super::session::{Message, Session};

const INJECTED: &[&str] = &[
    "attached_files",
    "additional_data",
    "git_status",
    "open_and_recently_viewed_files",
    "rules",
    "system_reminder",
    "timestamp",
    "user_info",
];

pub fn read(record: &Object, session: &mut Session) {
    // Only the file's name says which session it is.
    let groups = session.file_stem.split('-').map(str::len);
    if session.id.is_empty() && groups.eq([8, 4, 4, 4, 12]) {
        session.id = session.file_stem.clone();
    }
    let parts = record.object("message").texts("content");
    let (role, parts) = match &*record.text("role") {
        "user" => {
            let whole = without(&parts.join("\n\n"), INJECTED);
            (Role::User, vec![inside(&whole, "user_query").unwrap_or(&whole).to_owned()])
        }
        "assistant" => (Role::Assistant, parts.iter().map(|part| unredacted(part)).collect()),
        _ => return,
    };
    session.put(Message::new(role, String::new(), None, parts));
}

/// Cursor writes this word where it has left reasoning out.
fn unredacted(text: &str) -> String {
    let lines = text.lines().filter(|line| line.trim() != "[REDACTED]");
    Vec::from_iter(lines).join("\n").trim_end().trim_end_matches("[REDACTED]").trim_end().into()
}
