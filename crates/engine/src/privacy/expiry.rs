//! The age limit: moves old items to the Trash, and erases them once their time there is up.

use retrace_protocol::trash::{AGED_OUT_STAYS, TrashReason};
use retrace_protocol::{DAY, ItemId, Result, Time};

use super::Privacy;
use crate::archive::Cut;
use crate::archive::Removal;

/// How many one step moves or erases.
const BATCH: usize = 1_000;

impl Privacy {
    pub(super) fn too_old(&self, days: u32) -> Vec<ItemId> {
        let oldest_kept = self.archive.now() - Time::from(days) * DAY;
        self.archive.ids_where(|entry| {
            let wanted_at = entry.last_seen().max(entry.touched_at);
            entry.trashed.is_none() && !entry.curated && wanted_at < oldest_kept
        })
    }

    /// Does one batch, and says whether there was any.
    pub(crate) async fn expire(&self) -> Result<bool> {
        let mut transaction = self.archive.begin().await;
        let now = self.archive.now();
        let overdue = self.archive.ids_where(|entry| {
            let aged_out = entry.trashed.filter(|it| it.reason == TrashReason::AgedOut);
            aged_out.is_some_and(|trashed| now - trashed.at >= AGED_OUT_STAYS)
        });
        let limit = self.archive.settings.borrow().max_age_days;
        let (mut ids, how) = match limit {
            Some(days) if overdue.is_empty() => {
                (self.too_old(days), Removal::Trash(TrashReason::AgedOut))
            }
            _ => (overdue, Removal::Erase),
        };
        ids.truncate(BATCH);
        let cuts = self.archive.stored(&ids).await?.into_iter().map(|stored| (stored, Cut::Whole));
        let changed = self.archive.take_out(&mut transaction, cuts.collect(), how).await?;
        transaction.commit().await?;
        Ok(!changed.is_empty())
    }
}
