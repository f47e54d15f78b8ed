//! Listing the Trash, and restoring or forgetting what is in it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use retrace_protocol::trash::{AGED_OUT_STAYS, TrashGroup, TrashReason, TrashRequest};
use retrace_protocol::undo::Done;
use retrace_protocol::{ItemId, Result};

use super::Privacy;
use crate::archive::Removal;
use crate::archive::distinct;
use crate::archive::{Cut, Stored};
use crate::reply::{Reply, answer};

impl Privacy {
    pub(crate) async fn handle_trash(&self, request: TrashRequest) -> Result<Reply> {
        use TrashRequest::*;
        match request {
            GetTrash(call) => answer(call, async |_| Ok(self.trash_groups())).await,
            RestoreFromTrash(call) => {
                answer(call, async |call| self.restore_from_trash(&call.ids).await).await
            }
            EmptyTrash(call) => answer(call, async |call| self.empty_trash(&call.ids).await).await,
        }
    }

    fn trash_groups(&self) -> Vec<TrashGroup> {
        let catalog = self.archive.catalog.borrow();
        let trashed =
            catalog.even_trashed().filter_map(|(id, it)| Some((it.trashed?, it.last_seen(), id)));
        let mut trashed = Vec::from_iter(trashed);
        trashed.sort_unstable_by_key(|&(_, last_seen, id)| Reverse((last_seen, id)));
        let (mut groups, mut days) = (BTreeMap::new(), BTreeMap::new());
        for (trashed, _, id) in trashed {
            // Asking the host for a time zone is slow, and whole batches share a minute.
            let day = *days
                .entry(trashed.at / 60_000)
                .or_insert_with(|| self.archive.host.local_day(trashed.at));
            let (at, reason) = (trashed.at, trashed.reason);
            let expires_at = (reason == TrashReason::AgedOut).then_some(at + AGED_OUT_STAYS);
            let group = (groups.entry((day, reason))).or_insert_with(|| TrashGroup {
                reason,
                at,
                expires_at,
                ids: Vec::new(),
            });
            (group.at, group.expires_at) = (group.at.max(at), group.expires_at.min(expires_at));
            group.ids.push(id);
        }
        let mut groups = Vec::from_iter(groups.into_values());
        groups.sort_by_key(|group| Reverse(group.at));
        groups
    }

    async fn in_trash(&self, ids: &[ItemId]) -> Result<Vec<Stored>> {
        let stored = self.archive.stored(&distinct(ids)).await?.into_iter();
        Ok(stored.filter(|stored| stored.trashed.is_some()).collect())
    }

    async fn restore_from_trash(&self, ids: &[ItemId]) -> Result<Done> {
        let mut transaction = self.undo.begin_in_steps().await;
        let items = self.in_trash(ids).await?;
        let count = items.len() as u32;
        for step in transaction.steps_of(items, |stored| stored.item.id) {
            transaction.commit_so_far().await?;
            let keys = Vec::from_iter(step.into_iter().map(|stored| stored.key));
            let mut workset = self.archive.workset(&keys).await?;
            for key in &keys {
                workset.untrash(key, &*self.archive.host);
                if let Some(record) = workset.get_mut(key) {
                    record.stored.touched_at = self.archive.now();
                }
            }
            workset.stage(&mut transaction);
        }
        self.undo.commit(transaction, count).await
    }

    async fn empty_trash(&self, ids: &[ItemId]) -> Result<Done> {
        let mut transaction = self.undo.begin_in_steps().await;
        let cuts = self.in_trash(ids).await?.into_iter().map(|stored| (stored, Cut::Whole));
        let gone = self.archive.take_out(&mut transaction, cuts.collect(), Removal::Empty).await?;
        self.undo.commit(transaction, gone.len() as u32).await
    }
}
