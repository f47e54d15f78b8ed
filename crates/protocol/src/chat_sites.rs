//! The one registry of chat sites. The manifest's lists, and the hosts and routes that the engine
//! and the content script go by, come from it. Its patterns suit both Rust and JavaScript.
//!
//! A site is a row here, and a file of its name in `extension/content/chat/sites`.

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChatSite {
    /// It is part of a stored chat's key, so it never changes.
    pub name: &'static str,
    pub assistant: &'static str,
    /// The present one first. None, for software that people run on a host of their own.
    #[ts(as = "Vec<String>")]
    pub hosts: &'static [&'static str],
    /// Its permission is asked for later. A new one at install would disable an update.
    pub is_optional: bool,
    pub routes: Routes,
    /// For the path and query of the requests by which the page loads a conversation.
    pub responses: Option<&'static str>,
}

/// Patterns for one site's paths.
#[derive(Debug, Serialize, TS)]
pub struct Routes {
    /// A saved chat. One of its groups captures the id.
    pub chat: &'static str,
    /// A chat that has no id yet, or only a provisional one; or the list of chats.
    pub blank: &'static str,
    /// What is read as any page is: a shared chat, an article.
    pub public: &'static str,
}

pub const CHAT_SITES: &[ChatSite] = &[
    site("claude", "Claude", &["claude.ai"], r"^/(?:chat/([\w-]+)|cowork/(cse_[\w-]+))/?$")
        .blank("^/(?:cowork|code|recents)/?$")
        .at_install(r"^/api/organizations/[^/]+/chat_conversations/[\w-]*\d[\w-]*/?(?:\?|$)"),
    site(
        "chatgpt",
        "ChatGPT",
        &["chatgpt.com", "chat.openai.com"],
        r"^(?:/g/[^/]+(?:/shared)?)?/u?c/([\w-]+)/?$",
    )
    .blank("^/g/[^/]+/?$|/u?c/[^/]*(?::|%3[Aa])")
    .at_install(r"^/backend-api/conversations?/[\w-]*\d[\w-]*(?:/messages)?/?(?:\?|$)"),
    site(
        "gemini",
        "Gemini",
        &["gemini.google.com"],
        r"^(?:/u/\d+)?/(?:app|gem/[^/]+|spark/chat)/([\w-]+)/?$",
    )
    .blank(r"^(?:/u/\d+)?/(?:app|gem/[^/]+|spark(?:/chat)?)/?$")
    .at_install(r"/data/batchexecute\?(?:.*&)?rpcids=[^&]*(?:hNvQHb|MaZiqc)"),
    site(
        "aistudio",
        "AI Studio",
        &["aistudio.google.com"],
        r"^(?:/u/\d+)?(?:/app)?/prompts/([\w-]+)/?$",
    )
    .blank(r"/prompts/new_\w+/?$")
    .public("^/(?:docs|learn|case-studies|models)/"),
    site("copilot", "Copilot", &["copilot.microsoft.com"], r"^/chats/([\w-]+)/?$"),
    site("deepseek", "DeepSeek", &["chat.deepseek.com"], r"^/a/chat/s/([\w-]+)/?$")
        .blank("^/a/chat/?$"),
    site("grok", "Grok", &["grok.com"], r"^/(?:c|chat)/([\w-]+)/?$"),
    site("kimi", "Kimi", &["www.kimi.com", "kimi.com"], r"^(?:/[a-z]{2})?/chat/([\w-]+)/?$")
        .blank("/chat/(?:history|empty)/?$|^/[a-z]{2}/?$")
        .public("^(?:/[a-z]{2})?/(?:share|blog|help|resources)/"),
    site("mistral", "Mistral", &["chat.mistral.ai"], r"^/(?:chat|work)/([\w-]*\d[\w-]*)/?$")
        .blank("^/work/?$"),
    site("openwebui", "Open WebUI", &[], "^/c/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/?$")
        .blank("^/c/(?:local|temporary)")
        .public("^/s/"),
    site(
        "perplexity",
        "Perplexity",
        &["www.perplexity.ai", "perplexity.ai"],
        "^/(?:search|session)/([^/]+)/?$",
    )
    .blank("^/(?:search|session)(?:/new(?:/.*)?|/)?$")
    .public("^(?:/[a-z]{2})?/(?:page|discover|hub|help-center|finance|changelog)(?:/|$)"),
    site("qwen", "Qwen", &["chat.qwen.ai"], r"^/c/([\w-]+)/?$")
        .blank("^/c/(?:guest|local|new-chat)")
        .public("^/s/"),
];

const fn site(
    name: &'static str,
    assistant: &'static str,
    hosts: &'static [&'static str],
    chat: &'static str,
) -> ChatSite {
    let routes = Routes { chat, blank: "^/$", public: r"^(?:/u/\d+)?/shares?/" };
    ChatSite { name, assistant, hosts, is_optional: true, routes, responses: None }
}

impl ChatSite {
    const fn blank(self, blank: &'static str) -> Self {
        Self { routes: Routes { blank, ..self.routes }, ..self }
    }

    const fn public(self, public: &'static str) -> Self {
        Self { routes: Routes { public, ..self.routes }, ..self }
    }

    const fn at_install(self, responses: &'static str) -> Self {
        Self { is_optional: false, responses: Some(responses), ..self }
    }

    pub fn at(host: &str) -> Option<&'static Self> {
        CHAT_SITES.iter().find(|site| site.hosts.contains(&host))
    }
}
