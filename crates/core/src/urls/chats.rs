//! The chat sites' addresses. One chat has many, so it is keyed by its id.

use std::sync::LazyLock;

use regex_lite::Regex;
use retrace_protocol::{ChatSite, ROUTE_SIGNS, Routes};
use url::Url;

use super::site_of;

pub enum Chat {
    None,
    /// Temporary, incognito, not yet begun, or under a provisional id.
    Temporary,
    Saved {
        key: String,
        host: &'static str,
    },
    /// On a route that the table lacks and with no telling id, so keyed as a page is.
    Possible,
}

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the table of chat sites holds valid patterns")
}

static ROUTES: LazyLock<[[Regex; 2]; ChatSite::ALL.len()]> = LazyLock::new(|| {
    ChatSite::ALL.map(|site| {
        let Routes { chat, blank } = site.routes();
        [chat, blank].map(compiled)
    })
});
static SIGNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let signs = ROUTE_SIGNS;
    [signs.temporary, signs.blank, signs.page, signs.id, signs.named].map(compiled)
});

pub fn recognise(url: &Url) -> Chat {
    let Some(site) = ChatSite::at(site_of(url)) else { return Chat::None };
    let ([chat, own_blank], [temporary, blank, page, id, named]) =
        (&ROUTES[site as usize], &*SIGNS);
    let path = url.path();
    let is_temporary = path.split('/').any(|segment| temporary.is_match(segment))
        || url.query_pairs().any(|(name, value)| temporary.is_match(&name) && value != "false");
    let saved = |pattern: &Regex| {
        let id = pattern.captures(path)?.iter().skip(1).flatten().next()?.as_str().to_lowercase();
        Some(Chat::Saved { key: format!("chat:{}:{id}", site.name()), host: site.hosts()[0] })
    };
    if is_temporary || own_blank.is_match(path) {
        Chat::Temporary
    } else if let Some(listed) = saved(chat) {
        listed
    } else if blank.is_match(path) {
        Chat::Temporary
    } else if page.is_match(path) {
        Chat::None
    } else if let Some(moved) = saved(id) {
        // A site that renames a route keeps its ids, so what was forgotten or paused stays out.
        moved
    } else if named.is_match(&format!("{path}?{}", url.query().unwrap_or(""))) {
        Chat::Possible
    } else {
        Chat::None
    }
}

#[cfg(test)]
mod tests {
    use crate::urls::{Refusal, identify};

    const ID: &str = "3b1f6c1e-52a4-4d0e-9a71-0c5d2e8f4a10";

    #[test]
    fn a_chat_is_keyed_by_its_id_on_any_route() {
        for (url, key) in [
            ("gemini.google.com/spark/chat/1f".into(), "gemini:1f".into()),
            ("gemini.google.com/u/1/spark/chat/1f/".into(), "gemini:1f".into()),
            ("claude.ai/cowork/cse_01Ab".into(), "claude:cse_01ab".into()),
            ("chatgpt.com/g/g-p-1-temporary/shared/c/ab-1?owner=x".into(), "chatgpt:ab-1".into()),
            (format!("claude.ai/project/7/thread/{ID}?model=x"), format!("claude:{ID}")),
        ] as [(String, String); 5]
        {
            let address = identify(&format!("https://{url}")).unwrap();
            assert_eq!((address.key, address.is_chat), (format!("chat:{key}"), true));
        }
    }

    #[test]
    fn an_unlisted_route_may_be_a_chat_unless_it_is_a_page_of_the_site() {
        let is_chat = |url: &str| identify(&format!("https://{url}")).unwrap().is_chat;
        for url in ["claude.ai/thread/7", "chatgpt.com/thread?id=7", "gemini.google.com/u/1/a/b"] {
            assert!(is_chat(url), "{url}");
        }
        for url in [
            "claude.ai/settings/profile",
            &format!("claude.ai/cowork/project/{ID}"),
            &format!("claude.ai/admin-settings/members/{ID}"),
            &format!("chatgpt.com/share/{ID}"),
            "chatgpt.com/g/g-p-1/project",
            "chatgpt.com/pricing?utm_source=x",
            "gemini.google.com/u/1/saved-info",
            "gemini.google.com/spark/skills",
        ] {
            assert!(!is_chat(url), "{url}");
        }
    }

    #[test]
    fn a_chat_that_is_blank_or_temporary_is_never_kept() {
        for url in [
            "claude.ai",
            "claude.ai/new?q=hello",
            "claude.ai/spaces/new",
            "claude.ai/cowork",
            "claude.ai/recents",
            "chatgpt.com/?model=x",
            "chat.openai.com/",
            "chatgpt.com/g/g-1-tutor",
            "chatgpt.com/c/WEB:1",
            "gemini.google.com/app?hl=de",
            "gemini.google.com/u/1/app/",
            "gemini.google.com/gem/coach",
            "gemini.google.com/spark",
            "gemini.google.com/app/1f?temporary=1",
            &format!("claude.ai/incognito/{ID}"),
        ] {
            assert_eq!(identify(&format!("https://{url}")), Err(Refusal::NeverKept), "{url}");
        }
    }
}
