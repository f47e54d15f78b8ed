//! The chat sites' addresses. One chat has many, so it is keyed by its id.

use url::Url;

use super::site_of;

pub enum Chat {
    None,
    /// Temporary, incognito, or under a provisional id.
    Temporary,
    Saved {
        key: String,
        host: &'static str,
    },
}

pub fn recognise(url: &Url) -> Chat {
    let segments: Vec<&str> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    let has =
        |wanted: &str| url.query_pairs().any(|(name, value)| name == wanted && value != "false");
    let saved = |name: &str, host: &'static str, id: &str| Chat::Saved {
        key: format!("chat:{name}:{}", id.to_ascii_lowercase()),
        host,
    };
    match (site_of(url), segments.as_slice()) {
        ("chatgpt.com" | "chat.openai.com", _) if has("temporary-chat") => Chat::Temporary,
        ("chatgpt.com" | "chat.openai.com", ["c" | "uc", id] | ["g", _, "c", id]) => {
            let provisional = id.contains(':') || id.to_ascii_uppercase().contains("%3A");
            if provisional { Chat::Temporary } else { saved("chatgpt", "chatgpt.com", id) }
        }
        ("claude.ai", _) if url.query_pairs().any(|(name, _)| name == "incognito") => {
            Chat::Temporary
        }
        ("claude.ai", ["chat", id]) => saved("claude", "claude.ai", id),
        ("gemini.google.com", ["u", _, path @ ..] | path) => match path {
            ["app", id] | ["gem", _, id] => saved("gemini", "gemini.google.com", id),
            _ => Chat::None,
        },
        _ => Chat::None,
    }
}
