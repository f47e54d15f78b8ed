//! Queries that point at an item rather than describe it: a site, a title, or a code.

use retrace_core::greatest::Greatest;
use retrace_core::query::{Clause, Query, Wording};
use retrace_core::ranking::{self, EXACT, NAMED};
use retrace_core::words::WordResults;
use retrace_protocol::search::Mode;
use retrace_protocol::{ItemId, Kind, Result};
use rustc_hash::FxHashMap;

use super::Searcher;
use super::Sought;
use crate::archive::catalog::site_matcher;

/// A word such as `weather` names a site and is a topic too, so the site gets only a few places.
const PAGES_OF_A_SITE: usize = 3;
const TITLES_READ: usize = 20;
/// A code in more items than this singles none of them out.
const MAX_HOLDERS: usize = 10;

type Bonuses = FxHashMap<ItemId, f32>;

impl Searcher {
    pub(super) async fn bonuses(&self, sought: &Sought, words: &WordResults) -> Result<Bonuses> {
        let mut bonuses = Bonuses::default();
        if sought.mode == Mode::Meaning {
            return Ok(bonuses);
        }
        let accept = |id| words.allowed.contains(id) && self.admits(&sought.selector, id);
        if let Some(name) = ranking::site_name(&sought.query) {
            if !words.hits.is_empty() {
                bonuses = self.named_titles(&sought.query, &name, &accept).await?;
            }
            for id in self.pages_of_site(&name, &accept) {
                *bonuses.entry(id).or_default() += 2.0 * NAMED;
            }
        }
        for (id, bonus) in self.literal_holders(&sought.hints, &accept).await? {
            *bonuses.entry(id).or_default() += bonus;
        }
        for code in ranking::exact_strings(&sought.query) {
            let exact =
                Wording { text: code.into(), quoted: true, in_title: false, unfinished: false };
            let clauses = vec![Clause { any_of: vec![exact], negated: false }];
            let query = Query { clauses, from: sought.query.from, ..Query::default() };
            let holders = self.words.search(&query, &accept, MAX_HOLDERS + 1).await?.hits;
            for holder in holders.iter().filter(|_| holders.len() <= MAX_HOLDERS) {
                *bonuses.entry(holder.id).or_default() += EXACT;
            }
        }
        Ok(bonuses)
    }

    async fn named_titles(
        &self,
        query: &Query,
        name: &str,
        accept: &dyn Fn(ItemId) -> bool,
    ) -> Result<Bonuses> {
        let mut in_titles = query.clone();
        in_titles.clauses.retain(|clause| !clause.negated);
        in_titles
            .clauses
            .iter_mut()
            .flat_map(|it| &mut it.any_of)
            .for_each(|it| it.in_title = true);
        let hits = self.words.search(&in_titles, accept, TITLES_READ).await?.hits;
        let items = self.archive.items(&hits.iter().map(|hit| hit.id).collect::<Vec<_>>()).await?;
        let bonus = |item: &retrace_protocol::Item| match item.kind {
            _ if ranking::title_named(&item.title, name) => NAMED,
            // A history has many titles with any common word in them.
            Kind::Visit => NAMED / 2.0 / items.len() as f32,
            _ => NAMED / 2.0,
        };
        Ok(items.iter().map(|item| (item.id, bonus(item))).collect())
    }

    /// The most visited pages of the site with that name. `com` and the like name none.
    fn pages_of_site(&self, name: &str, accept: &dyn Fn(ItemId) -> bool) -> Vec<ItemId> {
        let is_suffix = |site: &str| site.rsplit_once('.').is_some_and(|(_, last)| last == name);
        let (is_named, mut pages) = (site_matcher(name), Greatest::new(PAGES_OF_A_SITE));
        let catalog = self.archive.catalog.borrow();
        catalog.for_each_of_sites(
            |site| is_named(site) && !is_suffix(site),
            |id, entry| {
                let page = (entry.visits, entry.last_seen(), id);
                if pages.might_keep(&page) && accept(id) {
                    pages.offer(page);
                }
            },
        );
        pages.into_sorted().into_iter().map(|(_, _, id)| id).collect()
    }
}
