//! Follows deletions from the browser's history.

use retrace_core::exclusion::Span;
use retrace_core::urls;
use retrace_protocol::history::HistoryRemoved;
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{DAY, Result, Time};
use rustc_hash::FxHashSet;

use crate::Engine;
use crate::archive::{Spelling, Stored};
use crate::privacy::Removal;

/// How far back the browser's history reaches.
const REACH: Time = 90 * DAY;
/// Chrome expires an entry with the same event as a user's deletion, so a deletion is believed
/// only for an entry known to be well short of that.
const SURELY_NOT_EXPIRED: Time = 85 * DAY;
/// From this many pages on, a deletion may have been a slip, and goes to the Trash.
const MANY: usize = 10;

impl Engine {
    pub(super) async fn history_removed(
        &self,
        HistoryRemoved { all_history, urls }: HistoryRemoved,
    ) -> Result<()> {
        if !self.settings.borrow().follow_deletions {
            return Ok(());
        }
        let mut transaction = self.begin().await;
        let held = Span { from: self.now() - REACH, until: self.now() };
        let mut items = match all_history {
            true => {
                let ids = self.ids_where(|it| it.trashed.is_none() && it.last_seen() >= held.from);
                self.stored(&ids).await?
            }
            false => self.deleted_by_hand(&urls).await?,
        };
        items.retain(|stored| !stored.is_curated());
        let how = match all_history || items.len() >= MANY {
            true => Removal::Trash(TrashReason::HistoryDeleted),
            false => Removal::Forget,
        };
        let items = items.into_iter().map(|stored| (stored, vec![held])).collect();
        self.remove_reading(&mut transaction, items, how).await?;
        transaction.commit().await
    }

    async fn deleted_by_hand(&self, removed: &[String]) -> Result<Vec<Stored>> {
        let hashes: FxHashSet<u64> = removed.iter().map(|url| Spelling::hash_of(url)).collect();
        let keys: FxHashSet<String> =
            removed.iter().flat_map(|url| urls::identify(url)).map(|address| address.key).collect();
        let is_recent = |spelling: &Spelling| {
            hashes.contains(&spelling.hash) && self.now() - spelling.visited < SURELY_NOT_EXPIRED
        };
        let mut stored = self.stored_by_key(&Vec::from_iter(keys)).await?;
        stored.retain(|stored| stored.spellings.iter().any(is_recent));
        Ok(stored)
    }
}
