//! The `moreHits` request: the good hits beyond those on show, to count them and select them all.
//!
//! It follows each search whose list is full, so it reads as few texts as it can, and keeps none.

use retrace_core::ranking::Evidence;
use retrace_protocol::search::{GetMoreHits, MAX_LIMIT, MoreHits, Search};
use retrace_protocol::{ItemId, Result};
use rustc_hash::FxHashSet;

use super::candidates::{Candidate, DEPTH};
use super::found::Reader;
use super::{Searcher, Sought};
use crate::embedding::{Patience, QueryVector};

const READ_AT_ONCE: usize = 16;

impl Searcher {
    pub(super) async fn more_hits(&self, asked: GetMoreHits) -> Result<MoreHits> {
        let GetMoreHits { query, filter, shown, every_id, .. } = asked;
        let mut sought = self.understand(&Search { query, filter, ..Search::default() }).await?;
        let shown = FxHashSet::from_iter(shown);
        let (mut ids, capped) = match self.listed_whole(&mut sought).await? {
            Some(ids) => (ids, false),
            None => self.good_hits(sought, &shown).await?,
        };
        ids.retain(|id| !shown.contains(id));
        let count = ids.len() as u32;
        if every_id != Some(true) {
            ids.truncate(MAX_LIMIT as usize);
        }
        Ok(MoreHits { count, ids, capped })
    }

    /// Every item that a query with no subject lists, however many. `None` for any other query.
    pub(crate) async fn whole_listing(&self, search: &Search) -> Result<Option<Vec<ItemId>>> {
        self.listed_whole(&mut self.understand(search).await?).await
    }

    async fn listed_whole(&self, sought: &mut Sought) -> Result<Option<Vec<ItemId>>> {
        if sought.query.has_words() {
            return Ok(None);
        }
        let (ids, _) = self.listed(sought, usize::MAX).await?;
        Ok((!ids.is_empty() || !sought.take_hints_literally()).then_some(ids))
    }

    /// Best first, and whether there are more than a ranking holds. Those `shown` are not judged.
    async fn good_hits(
        &self,
        mut sought: Sought,
        shown: &FxHashSet<ItemId>,
    ) -> Result<(Vec<ItemId>, bool)> {
        let text = sought.query.meaning_text();
        let vector = match self.is_unknown_to_model(&text) {
            true => None,
            // A model that fails has been reported by the search, whose hits go without it too.
            false => self.embedding.embed_query(&text, Patience::AsksAgain).await.ok(),
        };
        let vector = vector.and_then(|in_time| in_time.ok()).flatten();
        // Most queries run out of good hits among the candidates of an ordinary search.
        let mut good = self.good_candidates(&sought, vector.as_deref(), shown).await?;
        if good.len() >= DEPTH / 2 {
            sought.limit = MAX_LIMIT as usize;
            good = self.good_candidates(&sought, vector.as_deref(), shown).await?;
        }
        let capped = good.len() >= MAX_LIMIT as usize;
        good.sort_by_key(|id| !shown.contains(id));
        good.truncate(MAX_LIMIT as usize);
        Ok((good, capped))
    }

    async fn good_candidates(
        &self,
        sought: &Sought,
        vector: Option<&QueryVector>,
        shown: &FxHashSet<ItemId>,
    ) -> Result<Vec<ItemId>> {
        self.archive.give_way().await;
        let words = self.word_matches(sought).await?;
        self.archive.give_way().await;
        let mut candidates = self.candidates(sought, &words, vector).await?;
        candidates.retain(|it| !it.evidence.is_weak());

        // Reading can show that the words are scattered, or that the other side said it.
        let is_doubtful = |&&Candidate { id, evidence, .. }: &&Candidate| {
            let rests_on_words = Evidence { coverage: 0.0, ..evidence }.is_weak();
            let may_be_scattered = evidence.cosine.is_some() && words.terms.len() > 1;
            !shown.contains(&id)
                && (sought.query.from.is_some() || rests_on_words && may_be_scattered)
        };
        let doubtful = Vec::from_iter(candidates.iter().filter(is_doubtful));
        let (reader, mut weak) = (Reader::new(&sought.query, &words), FxHashSet::default());
        for round in doubtful.chunks(READ_AT_ONCE) {
            let ids = Vec::from_iter(round.iter().map(|it| it.id));
            for (item, body) in self.archive.load(&ids).await? {
                let id = item.id;
                let candidate = round.iter().find(|it| it.id == id);
                let found = candidate.and_then(|it| reader.read(it, item, body));
                weak.extend(found.is_none_or(|it| it.weak).then_some(id));
                self.archive.give_way().await;
            }
        }
        Ok(candidates.iter().map(|it| it.id).filter(|id| !weak.contains(id)).collect())
    }
}
