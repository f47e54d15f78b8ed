//! The one registry of chat sites. The manifest's lists and the content script's hosts come from it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChatSite {
    Claude,
    ChatGpt,
    Gemini,
}

impl ChatSite {
    pub const ALL: [Self; 3] = [Self::Claude, Self::ChatGpt, Self::Gemini];

    /// It is part of a stored chat's key, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::ChatGpt => "chatgpt",
            Self::Gemini => "gemini",
        }
    }

    /// The present one first.
    pub fn hosts(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &["claude.ai"],
            Self::ChatGpt => &["chatgpt.com", "chat.openai.com"],
            Self::Gemini => &["gemini.google.com"],
        }
    }

    pub fn at(host: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|site| site.hosts().contains(&host))
    }
}
