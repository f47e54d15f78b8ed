//! The chat sites' addresses. One chat has many, so it is keyed by its id.

use std::sync::{LazyLock, OnceLock};

use regex_lite::Regex;
use retrace_protocol::{CHAT_SITES, ChatSite, ROUTE_SIGNS, Routes};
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
    /// A chat only if the person has named its host.
    SelfHosted {
        key: String,
    },
}

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the table of chat sites holds valid patterns")
}

/// Each site's are compiled when its host is first met.
static ROUTES: [OnceLock<[Regex; 3]>; CHAT_SITES.len()] =
    [const { OnceLock::new() }; CHAT_SITES.len()];
static SIGNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let signs = ROUTE_SIGNS;
    [signs.temporary, signs.blank, signs.page, signs.id, signs.named].map(compiled)
});

fn site_where(
    test: impl Fn(&ChatSite) -> bool,
) -> Option<(&'static ChatSite, &'static [Regex; 3])> {
    let (site, routes) = CHAT_SITES.iter().zip(&ROUTES).find(|(site, _)| test(site))?;
    let Routes { chat, blank, public } = site.routes;
    Some((site, routes.get_or_init(|| [chat, blank, public].map(compiled))))
}

fn key_in(path: &str, pattern: &Regex, site: &ChatSite) -> Option<String> {
    let id = pattern.captures(path)?.iter().skip(1).flatten().next()?.as_str().to_lowercase();
    Some(format!("chat:{}:{id}", site.name))
}

/// The key of a chat in software that people host, if `path` could be one. It names no host, since
/// one server may have several and an export has none.
pub fn self_hosted_key(path: &str) -> Option<String> {
    let (site, [chat, ..]) = site_where(|site| site.hosts.is_empty())?;
    key_in(path, chat, site)
}

pub fn recognise(url: &Url) -> Chat {
    let (host, path) = (site_of(url), url.path());
    let Some((site, [chat, own_blank, public])) = site_where(|site| site.hosts.contains(&host))
    else {
        let may_be_hosted = path.starts_with("/c/") && url.query().is_none();
        let key = may_be_hosted.then(|| self_hosted_key(path)).flatten();
        return key.map_or(Chat::None, |key| Chat::SelfHosted { key });
    };
    let [temporary, blank, page, id, named] = &*SIGNS;
    let is_temporary = path.split('/').chain(url.fragment()).any(|part| temporary.is_match(part))
        || url.query_pairs().any(|(name, value)| temporary.is_match(&name) && value != "false");
    let saved =
        |pattern| Some(Chat::Saved { key: key_in(path, pattern, site)?, host: site.hosts[0] });
    if is_temporary || own_blank.is_match(path) {
        Chat::Temporary
    } else if let Some(listed) = saved(chat) {
        listed
    } else if blank.is_match(path) {
        Chat::Temporary
    } else if public.is_match(path) || page.is_match(path) {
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
            ("chat.deepseek.com/a/chat/s/ab-1".into(), "deepseek:ab-1".into()),
            ("grok.com/chat/ab-1?rid=2".into(), "grok:ab-1".into()),
            ("aistudio.google.com/u/2/prompts/1Ab_c".into(), "aistudio:1ab_c".into()),
            ("kimi.com/en/chat/d1".into(), "kimi:d1".into()),
            ("perplexity.ai/search/tides-Ab.c_1?0=d".into(), "perplexity:tides-ab.c_1".into()),
        ] as [(String, String); 10]
        {
            let address = identify(&format!("https://{url}")).unwrap();
            assert_eq!((address.key, address.is_chat), (format!("chat:{key}"), true));
        }
    }

    #[test]
    fn a_self_hosted_chat_has_one_key_on_every_host_and_in_an_export() {
        for start in ["http://nas:3000/c", "https://ai.test/c", "retrace:conversation/open-webui"] {
            let address = identify(&format!("{start}/{ID}")).unwrap();
            assert_eq!((address.key, address.is_chat), (format!("chat:openwebui:{ID}"), false));
        }
        let listing = format!("https://shop.test/c/{ID}?page=2");
        assert_eq!(identify(&listing).unwrap().key, listing);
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
            "www.perplexity.ai/hub/blog/tides",
            "copilot.microsoft.com/shares/AbCdEfGh12345678abcd",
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
            &format!("grok.com/c/{ID}#private"),
            "aistudio.google.com/prompts/new_chat",
            "chat.qwen.ai/c/guest",
            "copilot.microsoft.com/chats/temporary",
            "www.kimi.com/chat/history",
            "www.perplexity.ai/search/new?q=tides",
        ] {
            assert_eq!(identify(&format!("https://{url}")), Err(Refusal::NeverKept), "{url}");
        }
    }
}
