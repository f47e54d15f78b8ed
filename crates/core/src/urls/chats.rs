//! The chat sites' addresses. One chat has many, so it is keyed by its id.

use retrace_protocol::ChatSite;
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
    let Some(site) = ChatSite::at(site_of(url)) else { return Chat::None };
    let segments: Vec<&str> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    let has =
        |wanted: &str| url.query_pairs().any(|(name, value)| name == wanted && value != "false");
    let saved = |id: &str| Chat::Saved {
        key: format!("chat:{}:{}", site.name(), id.to_ascii_lowercase()),
        host: site.hosts()[0],
    };
    match (site, segments.as_slice()) {
        (ChatSite::ChatGpt, _) if has("temporary-chat") => Chat::Temporary,
        (ChatSite::ChatGpt, ["c" | "uc", id] | ["g", _, "c", id]) => {
            let provisional = id.contains(':') || id.to_ascii_uppercase().contains("%3A");
            if provisional { Chat::Temporary } else { saved(id) }
        }
        (ChatSite::Claude, _) if url.query_pairs().any(|(name, _)| name == "incognito") => {
            Chat::Temporary
        }
        (ChatSite::Claude, ["chat", id]) => saved(id),
        (ChatSite::Gemini, ["u", _, path @ ..] | path) => match path {
            ["app", id] | ["gem", _, id] => saved(id),
            _ => Chat::None,
        },
        _ => Chat::None,
    }
}
