//! Drops the reasoning that some models write in tags before their answer, as it streams in.
//!
//! A tag after the answer has begun is part of it, as in a reply about such tags.

const TAGS: [(&str, &str); 4] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("[THINK]", "[/THINK]"),
];

#[derive(Default)]
pub(crate) struct ThinkingFilter {
    /// What may yet turn out to be a tag.
    held: String,
    awaited_tag: Option<&'static str>,
    is_answering: bool,
}

impl ThinkingFilter {
    /// Gives as much of the answer as this piece makes known.
    pub fn push(&mut self, piece: &str) -> String {
        self.held.push_str(piece);
        while !self.is_answering {
            if let Some(close) = self.awaited_tag {
                let Some(at) = self.held.find(close) else {
                    let tail = self.held.len().saturating_sub(close.len());
                    self.held.drain(..self.held.floor_char_boundary(tail));
                    return String::new();
                };
                self.held.drain(..at + close.len());
                self.awaited_tag = None;
            }
            self.held.drain(..self.held.len() - self.held.trim_start().len());
            if TAGS.iter().any(|(open, _)| open.starts_with(&self.held)) {
                return String::new();
            }
            self.awaited_tag =
                TAGS.iter().find(|tag| self.held.starts_with(tag.0)).map(|tag| tag.1);
            self.is_answering = self.awaited_tag.is_none();
        }
        std::mem::take(&mut self.held)
    }
}
