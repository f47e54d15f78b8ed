//! The `search` request.

use retrace_core::query;
use retrace_protocol::search::{DEFAULT_LIMIT, FoundBy, Hit, Search, SearchResults};
use retrace_protocol::{ItemId, Result};

use crate::Engine;

impl Engine {
    pub async fn search(&self, search: Search) -> Result<SearchResults> {
        let (now, limit) = (self.now(), search.limit.unwrap_or(DEFAULT_LIMIT) as usize);
        let query = query::parse(&search.query, now, self.host.utc_offset(now));
        let filter = search.filter.unwrap_or_default();
        let selector = self.selector(&filter, &query.filters);
        let accept = |id| self.catalog.borrow().get(id).is_some_and(|entry| selector.admits(entry));
        let ids: Vec<ItemId> = match query.has_words() {
            true => self
                .search_words(&query, &accept, limit)
                .await?
                .hits
                .iter()
                .map(|hit| hit.id)
                .collect(),
            false => self.select(&filter).into_iter().take(limit).collect(),
        };
        let hits = self.load(&ids).await?.into_iter().map(|(item, body)| Hit {
            excerpt: body.passage_text(0).to_owned(),
            marks: Vec::new(),
            title_marks: Vec::new(),
            score: 0.0,
            found_by: query.has_words().then_some(FoundBy::Words),
            weak: false,
            passage: None,
            open_url: item.url.clone(),
            item,
        });
        Ok(SearchResults { hits: hits.collect(), ..SearchResults::default() })
    }

    pub(crate) async fn similar(&self, _id: ItemId, _limit: usize) -> Result<Vec<ItemId>> {
        Ok(Vec::new())
    }
}
