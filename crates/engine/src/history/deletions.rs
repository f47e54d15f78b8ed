//! Follows deletions from the browser's history.

use retrace_core::urls;
use retrace_protocol::history::HistoryRemoved;
use retrace_protocol::privacy::Held;
use retrace_protocol::{DAY, ItemId, Kind, Result, Time};
use rustc_hash::FxHashSet;

use crate::Engine;
use crate::archive::{Spelling, Stored};
use crate::catalog::Entry;
use crate::privacy::Forgetting;

/// Chrome expires an entry after 90 days with the same event as a user's deletion, so a deletion
/// is believed only for an entry known to be well short of that.
const SURELY_NOT_EXPIRED: Time = 85 * DAY;
/// From this many pages on, a deletion may have been a slip, and can be undone.
const MANY: usize = 10;
pub(crate) const HOLD: Time = 7 * DAY;

fn follows_history(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Page | Kind::Visit)
        && !entry.imported
        && !entry.curated
        && entry.hidden_at.is_none()
}

impl Engine {
    pub(crate) async fn history_removed(
        &self,
        HistoryRemoved { all_history, urls }: HistoryRemoved,
    ) -> Result<()> {
        if !self.settings.borrow().follow_deletions {
            return Ok(());
        }
        let mut transaction = self.begin().await;
        let ids = if all_history {
            self.ids_where(follows_history)
        } else {
            self.deleted_by_hand(&urls).await?
        };
        if all_history || ids.len() >= MANY {
            let now = self.now();
            self.edit(&mut transaction, &ids, |stored| stored.hidden_at = Some(now)).await?;
        } else {
            self.forget_ids_in(&mut transaction, &ids, Forgetting::ForGood).await?;
        }
        transaction.commit().await
    }

    async fn deleted_by_hand(&self, removed: &[String]) -> Result<Vec<ItemId>> {
        let hashes: FxHashSet<u64> = removed.iter().map(|url| Spelling::hash_of(url)).collect();
        let keys: FxHashSet<String> =
            removed.iter().flat_map(|url| urls::identify(url)).map(|address| address.key).collect();
        let is_recent = |spelling: &Spelling| {
            hashes.contains(&spelling.hash) && self.now() - spelling.visited < SURELY_NOT_EXPIRED
        };
        let stored: Vec<Stored> = self.stored_by_key(&Vec::from_iter(keys)).await?;
        let ids = stored
            .iter()
            .filter(|stored| stored.spellings.iter().any(is_recent))
            .map(|stored| stored.item.id);
        Ok(ids.filter(|&id| self.catalog.borrow().get(id).is_some_and(follows_history)).collect())
    }

    pub(crate) fn held(&self) -> Option<Held> {
        let catalog = self.catalog.borrow();
        let times = || catalog.even_hidden().filter_map(|(_, entry)| entry.hidden_at);
        Some(Held {
            erases_at: times().min()? + HOLD,
            hidden: times().count() as u32,
            remaining: catalog.count(),
        })
    }

    pub(crate) async fn settle_held(&self, restore: bool) -> Result<()> {
        let mut transaction = self.begin().await;
        let held = self.ids_where(|entry| entry.hidden_at.is_some());
        if restore {
            self.edit(&mut transaction, &held, |stored| stored.hidden_at = None).await?;
        } else {
            self.forget_ids_in(&mut transaction, &held, Forgetting::ForGood).await?;
        }
        transaction.commit().await
    }
}
