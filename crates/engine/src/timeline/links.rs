//! The links from chats to archived items, both ways. They are read from the chats' text when asked.

use std::cmp::Reverse;

use linkify::{LinkFinder, LinkKind};
use retrace_core::query::{Choice, Query, Wording};
use retrace_core::urls;
use retrace_protocol::{Item, ItemId, Kind, Result};
use rustc_hash::FxHashSet;
use url::form_urlencoded;

use super::Timeline;
use crate::archive::Body;

const MAX_LINKED: usize = 50;
/// The links of one chat that are looked up.
const MAX_LINKS: usize = 2_000;
/// The chats that are read to see whether they really hold a link.
const MAX_CANDIDATES: usize = 40;
const READ_BATCH: usize = 8;
/// Of the addresses at which an item was read, those that are looked for.
const MAX_KEYS: usize = 4;

/// The keys of the addresses in a chat's turns, in their order.
fn linked_keys(body: &Body) -> impl Iterator<Item = String> {
    let links = body.turns.iter().flat_map(|turn| {
        let mut finder = LinkFinder::new();
        Vec::from_iter(finder.kinds(&[LinkKind::Url]).links(&turn.text).map(|it| it.as_str()))
    });
    links.filter_map(|link| urls::identify(link).ok()).flat_map(|address| address.keys())
}

/// Runs of words of which any link to `key` is likely to hold one.
fn phrases(key: &str) -> Vec<String> {
    let Some((_, address)) = key.split_once("://") else {
        // A chat's key ends in its id.
        return key.rsplit([':', '/']).take(1).map(str::to_owned).collect();
    };
    let address = address.split('#').next().unwrap_or("");
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let decoded = form_urlencoded::parse(path.as_bytes()).map(|(a, b)| format!("{a} {b}"));
    // A video's short link shares only its id with the long one.
    let values = form_urlencoded::parse(query.as_bytes()).map(|(_, value)| value.into_owned());
    let id = values.max_by_key(String::len);
    // Chat capture escapes the brackets that would end a Markdown link.
    let escaped = path.replace('(', "%28").replace(')', "%29");
    [path.to_owned(), escaped].into_iter().chain(decoded).chain(id).collect()
}

impl Timeline {
    pub(super) async fn linked_from(&self, chat: ItemId) -> Result<Vec<Item>> {
        let Some((_, body)) = self.archive.load(&[chat]).await?.pop() else {
            return Ok(Vec::new());
        };
        let mut known = FxHashSet::default();
        let keys = linked_keys(&body).filter(|key| known.insert(key.clone())).take(MAX_LINKS);
        let keys = Vec::from_iter(keys);
        let stored = self.archive.stored_by_key(&keys).await?.into_iter();
        let others = stored.filter(|it| it.trashed.is_none() && it.item.id != chat);
        Ok(others.map(|it| it.item).take(MAX_LINKED).collect())
    }

    /// The chats but `except` that link to one of `keys`, newest first. The word index names those
    /// that hold the address's words in a row, and each is then read.
    pub(super) async fn mentioning(
        &self,
        keys: &[String],
        except: Option<ItemId>,
    ) -> Result<Vec<Item>> {
        let mut texts = Vec::from_iter(keys.iter().take(MAX_KEYS).flat_map(|key| phrases(key)));
        texts.retain(|text| text.contains(char::is_alphanumeric));
        texts.sort_unstable();
        texts.dedup();
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let quoted = |text| Wording { text, quoted: true, in_title: false, unfinished: false };
        let any_of = texts.into_iter().map(quoted).collect();
        let query = Query { clauses: vec![Choice { any_of, negated: false }], ..Query::default() };
        let is_chat = |id: ItemId| {
            let kind = self.archive.catalog.borrow().get(id).map(|entry| entry.kind);
            Some(id) != except && kind == Some(Kind::Conversation)
        };
        let hits = self.words.search(&query, &is_chat, MAX_CANDIDATES).await?.hits;
        let mut chats = Vec::new();
        for hits in hits.chunks(READ_BATCH) {
            let read = self.archive.load(&Vec::from_iter(hits.iter().map(|hit| hit.id))).await?;
            let links_here = |body: &Body| linked_keys(body).any(|key| keys.contains(&key));
            chats.extend(read.into_iter().filter(|(_, body)| links_here(body)).map(|it| it.0));
            self.archive.give_way().await;
        }
        chats.sort_by_key(|chat| Reverse(chat.last_seen()));
        Ok(chats)
    }
}
