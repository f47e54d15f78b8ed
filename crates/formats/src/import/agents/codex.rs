//! Codex: `~/.codex/sessions/<year>/<month>/<day>/rollout-*.jsonl`.
//!
//! Only its events are read. The response items repeat them, and pass off injected context as the
//! person's.

use retrace_protocol::Role;

use super::object::Object;
use super::session::{Message, Session};

/// The editor's extension puts the open files and the selection before this.
const REQUEST_HEADING: &str = "## My request for Codex:";

pub fn read(record: &Object, session: &mut Session) {
    match &*record.text("type") {
        // Any later one is that of a session which this was forked from.
        "session_meta" if session.id.is_empty() => {
            let meta = record.object("payload");
            (session.id, session.folder) = (meta.text("id"), meta.text("cwd"));
            session.is_subagent =
                meta.has("parent_thread_id") || meta.object("source").has("subagent");
        }
        "event_msg" => read_event(record, session),
        _ => {}
    }
}

fn read_event(record: &Object, session: &mut Session) {
    let event = record.object("payload");
    let item = event.object("item");
    let (role, parts) = match (&*event.text("type"), &*item.text("type")) {
        ("thread_name_updated", _) => return session.given_title = event.text("thread_name"),
        ("user_message", _) => (Role::User, event.texts("message")),
        ("agent_message", _) => (Role::Assistant, event.texts("message")),
        ("item_completed", "UserMessage") => (Role::User, item.texts("content")),
        ("item_completed", "AgentMessage") => (Role::Assistant, item.texts("content")),
        ("item_completed", "Plan") => (Role::Assistant, item.texts("text")),
        _ => return,
    };
    let mut message = Message::new(role, String::new(), record.time(), parts);
    if let Some((context, request)) = message.text.split_once(REQUEST_HEADING)
        && role == Role::User
        && context.trim_start().starts_with("# ")
    {
        message.text = request.trim().into();
    }
    // Some versions write a message both as an event of its own and as an item.
    if session.last().is_none_or(|last| (last.role, &last.text) != (role, &message.text)) {
        session.put(message);
    }
}
