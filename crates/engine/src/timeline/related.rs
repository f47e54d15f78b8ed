//! What belongs beside an item in the reader, or beside the page in a tab.

use std::cmp::Reverse;

use retrace_core::{text, urls};
use retrace_protocol::search::{Mode, Search};
use retrace_protocol::timeline::{PageHistory, RelatedItems, SeenBefore, Sighting};
use retrace_protocol::{Item, ItemId, Kind, Result, Time};

use super::Timeline;
use super::layout::{PAUSE, Seen};
use super::noise::{Noise, is_bare};

const RELATED_ITEMS: usize = 6;
const NEARBY: Time = 2 * 3_600_000;
const TITLE_WORDS: usize = 16;

impl Timeline {
    pub(super) async fn related(&self, id: ItemId) -> Result<RelatedItems> {
        let stored = self.archive.stored(&[id]).await?.pop().filter(|it| it.trashed.is_none());
        let keys = Vec::from_iter(stored.iter().flat_map(|it| it.keys()).cloned());
        let is_chat = stored.is_some_and(|it| it.item.kind == Kind::Conversation);
        let linked = if is_chat { self.linked_from(id).await? } else { Vec::new() };
        let mentioned_in = self.mentioning(&keys, Some(id)).await?;
        let mut similar = self.similar(id).await?;
        similar.retain(|item| linked.iter().chain(&mentioned_in).all(|it| it.id != item.id));

        let near = self.nearby(id);
        let items = self.archive.items(&Vec::from_iter(near.iter().map(|it| it.1))).await?;
        let timed =
            |item: Item| Some(Sighting { time: near.iter().find(|it| it.1 == item.id)?.0, item });
        let nearby = items.into_iter().filter_map(timed).collect();
        Ok(RelatedItems { similar, nearby, linked, mentioned_in })
    }

    async fn similar(&self, id: ItemId) -> Result<Vec<Item>> {
        self.archive.items(&self.embedding.similar(id, RELATED_ITEMS).await?).await
    }

    /// The nearest in time that are no routine. Bare titles count only where nothing else is near.
    fn nearby(&self, id: ItemId) -> Vec<Seen> {
        let (catalog, meta) = (self.archive.catalog.borrow(), self.archive.meta.borrow());
        let Some(at) = catalog.get(id).map(|entry| entry.last_seen()) else { return Vec::new() };
        let mut noise = Noise::new(&catalog, &meta.rules);
        let mut near = Vec::from_iter(catalog.visible().filter_map(|(other, entry)| {
            let time = entry.times().min_by_key(|time| (time - at).abs())?;
            let counts = other != id && (time - at).abs() <= NEARBY && !noise.is_routine(&entry);
            counts.then(|| (is_bare(&entry), (time - at).abs(), (time, other)))
        }));
        near.sort_unstable();
        let best = near.chunk_by(|a, b| a.0 == b.0).next().unwrap_or_default();
        let mut nearest = Vec::from_iter(best.iter().take(RELATED_ITEMS).map(|it| it.2));
        nearest.sort_unstable_by_key(|&seen| Reverse(seen));
        nearest
    }

    pub(super) async fn seen_before(&self, page: SeenBefore) -> Result<PageHistory> {
        let stored = self.archive.stored_by_url(&page.url).await?;
        let Ok(address) = urls::identify(&page.url) else { return Ok(PageHistory::default()) };
        let id = stored.as_ref().map(|it| it.item.id);
        let keys = match &stored {
            Some(stored) => Vec::from_iter(stored.keys().cloned()),
            None => Vec::from_iter(address.keys()),
        };
        let mentioned_in = self.mentioning(&keys, id).await?;
        let mut similar = match id {
            Some(id) => self.similar(id).await?,
            None => Vec::new(),
        };
        if similar.is_empty() {
            similar = self.titled_like(&page.title).await?;
        }
        similar
            .retain(|item| Some(item.id) != id && mentioned_in.iter().all(|it| it.id != item.id));

        let sightings = stored.map(|it| it.sightings()).unwrap_or_default();
        let sittings = sightings.chunk_by(|a, b| b - a <= PAUSE).map(|it| it[it.len() - 1]);
        let times = sittings.rev().filter(|end| self.archive.now() - end > PAUSE).collect();
        Ok(PageHistory { id, times, mentioned_in, similar })
    }

    /// By words alone, so that the title of a page that is not kept reaches no provider.
    async fn titled_like(&self, title: &str) -> Result<Vec<Item>> {
        // Lower case and no punctuation, so that nothing in it is an operator.
        let words = text::words(title).take(TITLE_WORDS).map(|word| word.to_lowercase() + " ");
        let query: String = words.collect::<String>().replace([':', '"'], " ");
        if query.is_empty() {
            return Ok(Vec::new());
        }
        let (limit, mode) = (Some(RELATED_ITEMS as u32), Some(Mode::Words));
        let found =
            self.searcher.search(Search { query, limit, mode, ..Search::default() }).await?;
        let good = found.hits.into_iter().filter(|hit| !hit.weak && hit.found_by.is_some());
        Ok(good.map(|hit| hit.item).collect())
    }
}
