//! The answer to a query that has no subject: the items that its operators and hints name.

use retrace_core::greatest::Greatest;
use retrace_core::ranking;
use retrace_core::words::WordResults;
use retrace_protocol::{ItemId, Result, Time};

use super::hints::any_phrase;
use super::{Found, Retrieval, Searcher, Sought};
use crate::archive::catalog::Entry;

const TITLES_READ: usize = 10;

impl Searcher {
    pub(super) async fn listing(&self, sought: &Sought) -> Result<Retrieval> {
        let (ids, words) = self.listed(sought, sought.skip.saturating_add(sought.limit)).await?;
        let loaded = self.archive.load(ids.get(sought.skip..).unwrap_or_default()).await?;
        let found = loaded.into_iter().map(Found::listed).collect();
        Ok(Retrieval { found, words, ..Retrieval::default() })
    }

    /// Newest first.
    pub(super) async fn listed(
        &self,
        sought: &Sought,
        limit: usize,
    ) -> Result<(Vec<ItemId>, WordResults)> {
        let mut query = sought.query.clone();
        let strict = &sought.strict;
        query.filters.extend(strict.filters.iter().cloned());
        (query.from, query.pdf) = (query.from.or(strict.from), query.pdf.or(strict.pdf));
        let selector = self.archive.selector(&sought.filter, &query.filters);
        let words = self.words.search(&query, &|_| true, 0).await?;
        let accept = |id, entry: &Entry| words.allowed.contains(id) && selector.admits(entry);
        let mut ids = self.titled_so(sought).await?;
        let newest = {
            let catalog = self.archive.catalog.borrow();
            if selector.period.end == Time::MAX {
                catalog.newest(limit, accept)
            } else {
                // An item that was seen again since takes its place by when it was seen then.
                let mut newest = Greatest::new(limit);
                for (id, entry) in catalog.visible().filter(|(id, entry)| accept(*id, entry)) {
                    let then = entry.seen.iter().rfind(|time| selector.period.contains(time));
                    then.into_iter().for_each(|&time| newest.offer((time, id)));
                }
                newest.into_sorted()
            }
        };
        let titled = ids.clone();
        ids.extend(newest.into_iter().map(|(_, id)| id).filter(|id| !titled.contains(id)));
        ids.truncate(limit);
        Ok((ids, words))
    }

    /// `Yesterday` is also a song.
    async fn titled_so(&self, sought: &Sought) -> Result<Vec<ItemId>> {
        let phrases = &sought.hints.literal_phrases;
        if phrases.is_empty() {
            return Ok(Vec::new());
        }
        let mut query = any_phrase(phrases, true);
        query.clauses.extend(sought.query.clauses.iter().cloned());
        (query.from, query.pdf) = (sought.query.from, sought.query.pdf);
        let accept = |id| self.admits(&sought.selector, id);
        let hits = self.words.search(&query, &accept, TITLES_READ).await?.hits;
        let items = self.archive.items(&Vec::from_iter(hits.iter().map(|hit| hit.id))).await?;
        let is_named = |title: &str| {
            phrases
                .iter()
                .any(|it| ranking::title_named(title, it) && !ranking::title_signed(title, it))
        };
        Ok(items.iter().filter(|item| is_named(&item.title)).map(|item| item.id).collect())
    }
}
