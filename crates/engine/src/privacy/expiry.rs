//! Erases what has had its time: pages hidden for a week, and items past the age limit.

use retrace_protocol::{DAY, ItemId, Result, Time};

use super::Forgetting;
use crate::Engine;
use crate::history::HOLD;

impl Engine {
    pub(super) fn too_old(&self, days: u32) -> Vec<ItemId> {
        let oldest_kept = self.now() - Time::from(days) * DAY;
        self.ids_where(|entry| {
            entry.hidden_at.is_none() && !entry.curated && entry.last_seen() < oldest_kept
        })
    }

    /// Two transactions, since one can scrub the Ask chats only once.
    pub(crate) async fn expire(&self) -> Result<()> {
        let mut transaction = self.begin().await;
        let now = self.now();
        let held_out = self.ids_where(|entry| entry.hidden_at.is_some_and(|at| now - at >= HOLD));
        self.forget_ids_in(&mut transaction, &held_out, Forgetting::ForGood).await?;
        transaction.commit().await?;

        let mut transaction = self.begin().await;
        let Some(days) = self.settings.borrow().max_age_days else { return Ok(()) };
        self.forget_ids_in(&mut transaction, &self.too_old(days), Forgetting::WhileExcluded)
            .await?;
        transaction.commit().await
    }
}
