//! Gemini CLI: `~/.gemini/tmp/<project>/chats/session-*.jsonl`, a log of changes to replay. The
//! older `.json` files are one record that holds every message.

use retrace_protocol::Role;

use super::markup::without;
use super::object::Object;
use super::session::{Message, Session};

/// The files that a prompt names with `@` are appended after this.
const FILES_HEADING: &str = "--- Content from referenced files ---";

pub fn read(record: &Object, session: &mut Session) {
    if record.has("$rewindTo") {
        session.rewind_to(&record.text("$rewindTo"));
    } else if record.has("$set") {
        set(&record.object("$set"), session);
    } else if record.has("sessionId") {
        set(record, session);
    } else {
        put(record, session);
    }
}

fn set(fields: &Object, session: &mut Session) {
    if fields.has("sessionId") {
        session.id = fields.text("sessionId");
    }
    if fields.has("summary") {
        session.made_title = fields.text("summary");
    }
    session.is_subagent |= fields.text("kind") == "subagent";
    if fields.has("messages") {
        session.keep_first(0);
        fields.objects("messages").for_each(|message| put(&message, session));
    }
}

/// One with no text is kept too, since a rewind may name it.
fn put(record: &Object, session: &mut Session) {
    let shown = if record.has("displayContent") { "displayContent" } else { "content" };
    let (role, parts) = match &*record.text("type") {
        "user" => {
            let whole = record.texts(shown).concat();
            let typed = whole.split(FILES_HEADING).next().unwrap_or_default();
            (
                Role::User,
                vec![without(typed, &["session_context", "state_snapshot", "hook_context"])],
            )
        }
        "gemini" => (Role::Assistant, record.texts(shown)),
        _ => (Role::Assistant, Vec::new()),
    };
    session.put(Message::new(role, record.text("id"), record.time(), parts));
}
