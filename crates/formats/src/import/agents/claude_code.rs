//! Claude Code: `~/.claude/projects/<folder>/<session>.jsonl`.

use retrace_protocol::Role;

use super::markup::{inside, without};
use super::object::Object;
use super::session::{Message, Session};

const INJECTED: &[&str] = &[
    "system-reminder",
    "local-command-caveat",
    "local-command-stdout",
    "local-command-stderr",
    "bash-stdout",
    "bash-stderr",
    "task-notification",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "user-prompt-submit-hook",
    "command-message",
];
const NOT_SAID: [&str; 4] = ["isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage"];

pub fn read(record: &Object, session: &mut Session) {
    if NOT_SAID.iter().any(|flag| record.is_true(flag)) {
        return;
    }
    let (message, attachment) = (record.object("message"), record.object("attachment"));
    let (role, parts) = match &*record.text("type") {
        "custom-title" => return session.given_title = record.text("customTitle"),
        "ai-title" => return session.made_title = record.text("aiTitle"),
        "user" => (Role::User, message.texts("content")),
        "assistant" if message.text("model") != "<synthetic>" => {
            (Role::Assistant, message.texts("content"))
        }
        // Typed while a reply was being written.
        "attachment" if attachment.text("type") == "queued_command" => {
            (Role::User, attachment.texts("prompt"))
        }
        _ => return,
    };
    // A fork starts with copies of its parent's records.
    if record.has("sessionId") {
        session.id = record.text("sessionId");
    }
    // It is resumed from where it was started, wherever it has gone since.
    if session.folder.is_empty() {
        session.folder = record.text("cwd");
    }
    let mut is_bare_command = false;
    let parts = parts.into_iter().map(|part| match role {
        Role::User => typed(&part, &mut is_bare_command),
        Role::Assistant => part,
    });
    let message = Message::new(role, record.text("uuid"), record.time(), parts.collect());
    if !message.text.is_empty() {
        let is_bare_command = is_bare_command && !message.text.contains(char::is_whitespace);
        session.put(Message { is_bare_command, ..message });
    }
}

/// What the person typed of one block.
fn typed(block: &str, is_command: &mut bool) -> String {
    let text = without(block, INJECTED);
    let is_wrapped = text.starts_with('<');
    if let Some(name) = inside(&text, "command-name").filter(|_| is_wrapped) {
        *is_command = true;
        let words = inside(&text, "command-args").unwrap_or_default();
        let rest = without(&text, &["command-name", "command-args", "command-contents"]);
        format!("{name} {words}\n\n{rest}").trim_end().into()
    } else if let Some(command) = inside(&text, "bash-input").filter(|_| is_wrapped) {
        format!("! {command}")
    } else if let Some(marked) = text.strip_prefix("[Request interrupted") {
        marked.split_once(']').map_or("", |(_, rest)| rest).trim().into()
    } else {
        text
    }
}
