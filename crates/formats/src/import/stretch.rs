//! The part of a chat that a site sends to its page in one response.

use retrace_protocol::Time;

use super::chat::Transcript;

#[derive(Default)]
pub struct Stretch {
    /// The chat's, or empty if the response does not say.
    pub id: String,
    pub title: String,
    pub transcript: Transcript,
    pub is_temporary: bool,
    /// Names the joint at its start, which is the `end` of the stretch before it.
    pub start: String,
    pub end: String,
    /// It says that newer messages follow.
    pub has_newer: bool,
}

impl Stretch {
    pub fn time(&self) -> Option<Time> {
        self.transcript.turns.last()?.time
    }
}
