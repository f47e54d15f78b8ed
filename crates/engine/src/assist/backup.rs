//! The chat log in a backup, where items are named by URL. The prompts stay behind.

use retrace_core::urls;
use retrace_protocol::assist::{AssistEvent, SavedExchange};
use retrace_protocol::{ProjectId, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Assistant;
use super::records::{self, Saved};

impl Assistant {
    /// Oldest first.
    pub(crate) async fn saved_exchanges(&self, project: ProjectId) -> Result<Vec<SavedExchange>> {
        let heads = self.heads(|head| head.project == project && !self.has_expired(head)).await?;
        let exchanges = self.exchanges(&heads).await?;
        let ids = FxHashSet::from_iter(exchanges.iter().flat_map(Saved::items).copied());
        let items = self.archive.items(&Vec::from_iter(ids)).await?;
        let urls = FxHashMap::from_iter(items.into_iter().map(|item| (item.id, item.url)));
        Ok(exchanges.into_iter().map(|saved| saved.rename(|id| urls.get(id).cloned())).collect())
    }

    /// Adds those that the project lacks, and counts them. Text drawn from an item that is not in
    /// the archive is left out, so the items must be restored first.
    pub(crate) async fn merge_exchanges(
        &self,
        project: ProjectId,
        mut incoming: Vec<SavedExchange>,
    ) -> Result<u32> {
        let mut transaction = self.archive.begin().await;
        let times = FxHashSet::from_iter(incoming.iter().map(|saved| saved.time));
        let rivals = self.heads(|it| it.project == project && times.contains(&it.time)).await?;
        let rivals = self.exchanges(&rivals).await?.into_iter();
        let mut known = FxHashSet::from_iter(rivals.map(|saved| (saved.time, saved.question)));
        incoming.retain(|saved| known.insert((saved.time, saved.question.clone())));

        let keys_of = |url: &String| urls::identify(url).into_iter().flat_map(|it| it.keys());
        let named = incoming.iter().flat_map(SavedExchange::items).flat_map(keys_of);
        let present =
            self.archive.stored_by_key(&Vec::from_iter(FxHashSet::from_iter(named))).await?;
        let ids = FxHashMap::from_iter(
            present.iter().flat_map(|it| it.keys().map(|key| (key, it.item.id))),
        );
        let count = incoming.len() as u32;
        let first = self.reserve_exchanges(&mut transaction, count).await?;
        for (id, saved) in (first..).zip(incoming) {
            let saved = saved.rename(|url| keys_of(url).find_map(|key| ids.get(&key).copied()));
            records::write(&mut transaction, id, project, None, &saved);
        }
        transaction.commit().await?;
        self.announce(AssistEvent::LogChanged);
        Ok(count)
    }
}
