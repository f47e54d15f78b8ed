//! The one registry of chat sites. The manifest's lists, and the hosts and routes that the engine
//! and the content script go by, come from it. Its patterns suit both Rust and JavaScript.

use serde::Serialize;

/// Patterns for one site's paths.
#[derive(Serialize)]
pub struct Routes {
    /// A saved chat. One of its groups captures the id.
    pub chat: &'static str,
    /// A chat that has no id yet, or only a provisional one; or the list of chats.
    pub blank: &'static str,
}

/// Patterns for every chat site, which also judge the routes that [`Routes`] lacks.
#[derive(Serialize)]
pub struct RouteSigns {
    /// For a whole segment of the path, or the name of a parameter.
    pub temporary: &'static str,
    pub blank: &'static str,
    /// A path of the site's own pages.
    pub page: &'static str,
    /// A path that ends in an id too long to be shared by chance. It captures the id.
    pub id: &'static str,
    /// For the path, `?` and the query: an address that can name one chat among many.
    pub named: &'static str,
}

pub const ROUTE_SIGNS: RouteSigns = RouteSigns {
    temporary: "^(?:temporary|incognito|ephemeral)(?:[-_]?(?:[Cc]hat|[Mm]ode))?$",
    blank: r"^(?:/u/\d+)?(?:/chats?|/c)?/?$|/new(?:-chat)?/?$",
    page: concat!(
        r"/(?:[a-z]+-)?(?:settings?|preferences|customize|accounts?|profile|admin|billing|invoices?",
        "|checkout|payments?|upgrade|usage|members|keys|auth|oauth|login|logout|invite|legal|help",
        "|share|public)(?:/|$)",
        // These may come to have chats under them.
        "|/(?:projects?|gpts|gems|apps|skills|connectors|plugins|library)(?:/[^/]*)?/?$",
    ),
    id: r"/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:[a-z]+_)?[0-9A-Za-z]{16,})/?$",
    named: concat!(
        r"^(?:/u/\d+/[^/?]+|/(?:[^u/?][^/?]*|u[^/?]+))/[^/?]",
        r"|[?&](?:id|c|(?:chat|conversation|thread)(?:_id|Id)?)=[^&]",
    ),
};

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

    pub fn assistant(self) -> &'static str {
        match self {
            Self::Claude => "Claude",
            Self::ChatGpt => "ChatGPT",
            Self::Gemini => "Gemini",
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

    pub fn routes(self) -> Routes {
        match self {
            Self::Claude => Routes {
                chat: r"^/(?:chat/([\w-]+)|cowork/(cse_[\w-]+))/?$",
                blank: "^/(?:cowork|code|recents)/?$",
            },
            Self::ChatGpt => Routes {
                chat: r"^(?:/g/[^/]+(?:/shared)?)?/u?c/([\w-]+)/?$",
                blank: "^/g/[^/]+/?$|/u?c/[^/]*(?::|%3[Aa])",
            },
            Self::Gemini => Routes {
                chat: r"^(?:/u/\d+)?/(?:app|gem/[^/]+|spark/chat)/([\w-]+)/?$",
                blank: r"^(?:/u/\d+)?/(?:app|gem/[^/]+|spark(?:/chat)?)/?$",
            },
        }
    }

    pub fn at(host: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|site| site.hosts().contains(&host))
    }
}
