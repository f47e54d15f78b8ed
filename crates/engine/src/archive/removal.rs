//! The one way out. Forgetting, the Trash, rules and the age limit all take things out through here.

use retrace_core::exclusion::{Span, Tombstone};
use retrace_protocol::trash::{TrashReason, Trashed};
use retrace_protocol::{Result, Turn};
use rustc_hash::FxHashSet;

use super::Archive;
use super::{Cut, Stored, Transaction, Workset, by_address};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Removal {
    /// For good, in the Trash too, with a tombstone so that nothing brings it back unasked.
    Forget,
    /// The same for what the Trash holds, but only for the times that it stands for.
    Empty,
    /// For good, but with no tombstone: a rule or the age limit is what keeps it out.
    Erase,
    Trash(TrashReason),
}

impl Archive {
    /// Takes out of each item what the browser showed in its spans. Counts the items that it changed.
    pub(crate) async fn remove_reading(
        &self,
        transaction: &mut Transaction<'_>,
        items: Vec<(Stored, Vec<Span>)>,
        how: Removal,
    ) -> Result<u32> {
        let cuts = items.into_iter().map(|(stored, spans)| (stored, Cut::Browsed(spans)));
        Ok(self.take_out(transaction, cuts.collect(), how).await?.len() as u32)
    }

    /// Gives the items that it changed, each with whether it went whole. One transaction may call
    /// it only once for any address.
    pub(crate) async fn take_out(
        &self,
        transaction: &mut Transaction<'_>,
        cuts: Vec<(Stored, Cut)>,
        how: Removal,
    ) -> Result<Vec<(Stored, bool)>> {
        let mut changed = Vec::new();
        for step in transaction.steps_of(cuts, |(stored, _)| stored.item.id) {
            transaction.commit_so_far().await?;
            for batch in by_address(step, |(stored, _)| stored) {
                let keys = Vec::from_iter(batch.iter().map(|(stored, _)| stored.key.clone()));
                let mut workset = self.workset(&keys).await?;
                for (stored, cut) in batch {
                    self.give_way().await;
                    let mut cut_out =
                        |slot: &str| self.cut_out(transaction, &mut workset, slot, &cut, how);
                    let (slot, in_trash) = (stored.slot(), Stored::trash_slot(&stored.key));
                    let went_whole = cut_out(&slot);
                    if how == Removal::Forget && stored.trashed.is_none() {
                        cut_out(&in_trash);
                    }
                    changed.extend(went_whole.map(|went_whole| (stored, went_whole)));
                }
                workset.stage(transaction);
            }
        }
        Ok(changed)
    }

    /// Says whether the record went whole, or gives `None` if the cut does not touch it.
    fn cut_out(
        &self,
        transaction: &mut Transaction<'_>,
        workset: &mut Workset,
        slot: &str,
        cut: &Cut,
        how: Removal,
    ) -> Option<bool> {
        let (host, now) = (&*self.host, self.now());
        let (left, mut turns) = workset.get(slot)?.without(cut, host);
        if left.as_ref() == workset.get(slot) {
            return None;
        }
        let mut whole = workset.take(slot)?;
        let went_whole = left.is_none();
        if let Some(left) = left {
            if left.body.has_words_of(&whole.body) && !whole.stored.is_damaged() {
                transaction.meta.purge_due = true;
                transaction.make_urgent();
            } else {
                transaction.strip(left.stored.item.id);
            }
            workset.put(left, host);
        }
        let spans = match cut {
            Cut::Browsed(spans) | Cut::Dated(spans) => {
                // No later visit may fall into it.
                spans
                    .iter()
                    .map(|it| Span { from: it.from.max(1), until: it.until.min(now) })
                    .collect()
            }
            _ if whole.stored.trashed.is_some() => whole.stored.taken.clone(),
            _ => vec![Span { from: 1, until: now }],
        };
        // A history or an open tab may know it by any of these.
        let keys = Vec::from_iter(whole.stored.keys().cloned());
        match how {
            Removal::Erase => {}
            // The frame's own tombstone keeps that text out.
            Removal::Forget if matches!(cut, Cut::Framed(_)) => {}
            Removal::Forget if *cut == Cut::Whole && workset.get(&whole.stored.key).is_none() => {
                let last_seen = whole.stored.item.last_seen();
                keys.iter().for_each(|key| workset.tombstone(key).forget_whole(now, last_seen));
            }
            Removal::Forget | Removal::Empty => {
                if *cut == Cut::Whole {
                    // From the Trash. What has been read again since is not being forgotten.
                    let live =
                        workset.get(&whole.stored.key).into_iter().flat_map(|it| it.body.parts());
                    let live = FxHashSet::from_iter(live);
                    turns = whole.body.turns;
                    turns.retain(|turn| !live.contains(turn.text.as_str()));
                }
                keys.iter()
                    .for_each(|key| self.bury(workset.tombstone(key), spans.clone(), &turns));
            }
            Removal::Trash(reason) => {
                if !went_whole {
                    whole.stored.item.id = transaction.meta.take_item_id();
                }
                whole.stored.trash(Trashed { at: now, reason }, spans);
                workset.put(whole, host);
            }
        }
        Some(went_whole)
    }

    fn bury(&self, tombstone: &mut Tombstone, spans: Vec<Span>, turns: &[Turn]) {
        tombstone.forget_times(self.now(), spans);
        let salt = self.host.random_id();
        turns.iter().for_each(|turn| tombstone.withheld.remember(turn, &salt));
    }
}
