//! What is asked of a model, before any provider's spelling of it.

use retrace_protocol::assist::{SentMessage, Speaker};
use serde_json::Value;

pub struct Prompt {
    /// The instructions first; a user's turn last.
    pub messages: Vec<SentMessage>,
    /// Asks for JSON of this shape, which the caller must still check.
    pub schema: Option<Value>,
}

impl Prompt {
    pub(crate) fn system(&self) -> String {
        let instructions = self.messages.iter().filter(|turn| turn.speaker == Speaker::System);
        instructions.map(|turn| turn.text.as_str()).collect()
    }

    pub(crate) fn turns(&self) -> impl Iterator<Item = &SentMessage> {
        self.messages.iter().filter(|turn| turn.speaker != Speaker::System)
    }
}
