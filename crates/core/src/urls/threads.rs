//! The forums' addresses. A thread is one item, whichever of its posts, pages or orders a link
//! names. `content/page/threads` knows the same addresses.

use url::Url;

use super::{parameters, site_of};

const REDDIT: &[&str] = &["", "old.", "new.", "np.", "sh.", "m.", "i."];
#[rustfmt::skip]
const STACK_EXCHANGE: &[&str] = &[
    "stackoverflow.com", "stackexchange.com", "superuser.com", "serverfault.com", "askubuntu.com",
    "mathoverflow.net", "stackapps.com",
];

/// How the address of the whole thread differs from the one that was recognised.
pub(super) enum Thread {
    /// On a known site: with this path and query, and no other.
    Known { path: String, query: Option<String>, key: String },
    /// Discourse runs on any host and is known only by the shape of its path. So the key keeps the
    /// slug and the query, by which another program's pages of that shape would differ.
    Discourse { path: String },
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_reddit(site: &str) -> bool {
    site.strip_suffix("reddit.com").is_some_and(|start| REDDIT.contains(&start))
}

fn is_stack_exchange(site: &str) -> bool {
    let is_under =
        |name: &&str| site.strip_suffix(name).is_some_and(|it| it.is_empty() || it.ends_with('.'));
    STACK_EXCHANGE.iter().any(is_under) && !site.starts_with("api.")
}

pub(super) fn recognise(url: &Url) -> Option<Thread> {
    let site = site_of(url);
    let steps = Vec::from_iter(url.path().trim_matches('/').split('/'));
    let first = |count: usize| match count < steps.len() {
        true => format!("/{}", steps[..count].join("/")),
        false => url.path().to_owned(),
    };
    let known = |path, key| Some(Thread::Known { path, query: None, key });
    let parameter = |name: &str| url.query_pairs().find(|it| it.0 == name).map(|it| it.1);
    match steps[..] {
        _ if is_reddit(site) => {
            let at = match steps[..] {
                ["comments", _, ..] => 1,
                ["r" | "u" | "user", _, "comments", _, ..] => 3,
                _ => return None,
            };
            // A translation has other words, and a feed is no page.
            let is_other = parameter("tl").is_some() || url.path().contains('.');
            let id = Some(steps[at]).filter(|it| it.bytes().all(|it| it.is_ascii_alphanumeric()));
            let id = id.filter(|id| !id.is_empty() && !is_other)?.to_ascii_lowercase();
            // One comment's address may have the word "comment" in place of the slug.
            let has_slug = steps.get(at + 1).is_some_and(|it| *it != "comment");
            known(
                first(at + 1 + usize::from(has_slug)),
                format!("https://reddit.com/comments/{id}"),
            )
        }
        [kind @ ("questions" | "q"), id, ..] if is_number(id) && is_stack_exchange(site) => {
            // After `/q/1` comes the number of whoever shared it.
            known(first(if kind == "q" { 2 } else { 3 }), format!("https://{site}/questions/{id}"))
        }
        ["item"] if site == "news.ycombinator.com" => {
            let query = format!("id={}", parameter("id").filter(|id| is_number(id))?);
            let key = format!("https://{site}/item?{query}");
            Some(Thread::Known { path: first(1), query: Some(query), key })
        }
        [_, _, "issues" | "pull", number] if site == "github.com" && is_number(number) => {
            known(first(4), format!("https://{site}/{}", steps.join("/").to_ascii_lowercase()))
        }
        _ => {
            // A forum may be in a folder of its site.
            let at = steps.iter().take(2).position(|step| *step == "t")?;
            let [slug, ref numbers @ ..] = steps[at + 1..] else { return None };
            let is_topic = !slug.bytes().all(|byte| byte.is_ascii_digit())
                && (1..=2).contains(&numbers.len())
                && numbers.iter().all(|it| is_number(it));
            is_topic.then(|| Thread::Discourse { path: first(at + 3) })
        }
    }
}

impl Thread {
    pub(super) fn counts_posts(&self) -> bool {
        matches!(self, Self::Discourse { .. })
    }

    /// Makes `url` that of the whole thread. Gives its key, unless that is the usual one.
    pub(super) fn widen(self, url: &mut Url) -> Option<String> {
        match self {
            Self::Known { path, query, key } => {
                url.set_path(&path);
                url.set_query(query.as_deref());
                url.set_fragment(None);
                Some(key)
            }
            Self::Discourse { path } => {
                url.set_path(&path);
                // It names whoever shared the link.
                let query =
                    url.query().and_then(|it| parameters::without_noise(it, |it| it == "u"));
                url.set_query(query.as_deref());
                None
            }
        }
    }
}

/// A thread's address on each host that serves it.
pub(super) fn twins(address: &str) -> Vec<String> {
    match Url::parse(address) {
        Ok(url) if is_reddit(site_of(&url)) => {
            Vec::from_iter(REDDIT.iter().map(|it| format!("https://{it}reddit.com{}", url.path())))
        }
        _ => vec![address.to_owned()],
    }
}
