//! Forgetting: one item or many.

use retrace_core::urls;
use retrace_protocol::privacy::{
    ForgetCandidate, ForgetPreview, Forgotten, ForgottenItems, PreviewForget,
};
use retrace_protocol::search::{Filter, FoundBy, MAX_LIMIT, Search};
use retrace_protocol::{Item, ItemId, Kind, Result};
use rustc_hash::FxHashSet;

use crate::Engine;
use crate::archive::{Stored, Transaction};
use crate::ingest::{fallback_key, tombstone_key};
use crate::library::distinct;
use crate::platform::Table;

#[derive(Clone, Copy, PartialEq)]
pub enum Forgetting {
    /// Leaves a tombstone, so that no open tab, history copy or import brings it back.
    ForGood,
    /// A rule or the age limit keeps it out, and only for as long as the user keeps that.
    WhileExcluded,
}

impl Engine {
    pub(crate) async fn forget_in(
        &self,
        transaction: &mut Transaction<'_>,
        items: &[Stored],
        how: Forgetting,
    ) -> Result<()> {
        for stored in items {
            transaction.delete(stored);
            if how == Forgetting::ForGood {
                transaction.set(Table::Tombstones, tombstone_key(&stored.key), &self.now());
            }
        }
        if items.is_empty() { Ok(()) } else { self.assist_forget(transaction, items).await }
    }

    pub(crate) async fn forget_ids_in(
        &self,
        transaction: &mut Transaction<'_>,
        ids: &[ItemId],
        how: Forgetting,
    ) -> Result<()> {
        self.forget_in(transaction, &self.stored(ids).await?, how).await
    }

    pub(super) async fn forget_url(&self, url: &str) -> Result<Forgotten> {
        let ids: Vec<ItemId> =
            self.stored_by_url(url).await?.map(|stored| stored.item.id).into_iter().collect();
        Ok(Forgotten { forgotten: self.forget_items(&ids).await?.forgotten })
    }

    pub(super) async fn forget_items(&self, ids: &[ItemId]) -> Result<ForgottenItems> {
        let mut transaction = self.begin().await;
        let mut items = self.stored(&distinct(ids)).await?;
        let named: FxHashSet<&ItemId> = ids.iter().collect();
        let chats = items.iter().filter(|stored| stored.item.kind == Kind::Conversation);
        let fallbacks = self
            .stored_by_key(&chats.map(|chat| fallback_key(&chat.key)).collect::<Vec<_>>())
            .await?;
        items.extend(fallbacks.into_iter().filter(|fallback| !named.contains(&fallback.item.id)));
        self.forget_in(&mut transaction, &items, Forgetting::ForGood).await?;
        transaction.commit().await?;

        let on_the_web = items.iter().filter(|stored| !stored.item.site.is_empty());
        let mut urls: Vec<String> = on_the_web
            .flat_map(|stored| {
                stored
                    .spellings
                    .iter()
                    .filter_map(|spelling| spelling.url.clone())
                    .chain([stored.item.url.clone()])
            })
            .collect();
        urls.sort_unstable();
        urls.dedup();
        Ok(ForgottenItems {
            forgotten: items.len() as u32,
            loci: self.loci_made_from(&items).await?,
            urls,
        })
    }

    async fn loci_made_from(&self, sources: &[Stored]) -> Result<Vec<Item>> {
        let keys: FxHashSet<&str> = sources.iter().map(|stored| stored.key.as_str()).collect();
        let mut loci = self.items(&self.ids_where(|entry| entry.kind == Kind::Locus)).await?;
        let source_of = |locus: &Item| urls::identify(&locus.source.as_ref()?.url).ok();
        loci.retain(|locus| {
            source_of(locus).is_some_and(|source| keys.contains(source.key.as_str()))
        });
        Ok(loci)
    }

    pub(super) async fn preview_forget(
        &self,
        PreviewForget { query, filter }: PreviewForget,
    ) -> Result<ForgetPreview> {
        let filter = Filter { project: None, ..filter };
        let mut preview = match query.filter(|query| !query.trim().is_empty()) {
            Some(query) => self.hits_to_forget(query, filter).await?,
            None => {
                let ids = self.select(&filter).into_iter();
                let candidates = ids.map(|id| ForgetCandidate { id, ticked: true }).collect();
                ForgetPreview { candidates, more: false }
            }
        };
        let catalog = self.catalog.borrow();
        preview.candidates.retain(|candidate| {
            catalog.get(candidate.id).is_some_and(|entry| entry.kind != Kind::Locus)
        });
        Ok(preview)
    }

    async fn hits_to_forget(&self, query: String, filter: Filter) -> Result<ForgetPreview> {
        let search =
            Search { query, filter: Some(filter), limit: Some(MAX_LIMIT), ..Search::default() };
        let hits = self.search(search).await?.hits.into_iter();
        let candidates: Vec<ForgetCandidate> = hits
            .map(|hit| ForgetCandidate {
                id: hit.item.id,
                ticked: hit.found_by != Some(FoundBy::Meaning),
            })
            .collect();
        // Meaning can fill any list, so a full one matters only while words still match near its end.
        let tail = candidates.get(MAX_LIMIT as usize * 9 / 10..).unwrap_or_default();
        let more = candidates.len() == MAX_LIMIT as usize && tail.iter().any(|hit| hit.ticked);
        Ok(ForgetPreview { candidates, more })
    }
}
