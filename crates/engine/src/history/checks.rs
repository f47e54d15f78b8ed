//! Says which visits to look up in the browser's history, and notes those that it holds.

use std::cmp::Reverse;

use retrace_core::history::{REACH, Reading, Recorded, SURELY_NOT_EXPIRED};
use retrace_protocol::history::{
    AddressVisits, CheckScope, ConfirmVisits, GetVisitsToCheck, ItemVisits, VisitsToCheck,
};
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{ItemId, Kind, Result, Time};
use rustc_hash::FxHashMap;

use super::History;
use crate::archive::catalog::Entry;
use crate::archive::{Spelling, Stored};

const BATCH: usize = 1_000;
/// A crash loses seconds of history, which is fewer items than this.
const LATEST: usize = 200;

/// A chat can be opened without being dated anew. What an earlier deletion put in the Trash is
/// missing from the browser already.
pub(super) fn may_be_in_history(entry: &Entry, now: Time) -> bool {
    entry.trashed.is_none_or(|trashed| trashed.reason != TrashReason::HistoryDeleted)
        && (entry.kind == Kind::Conversation || now - entry.last_seen() < REACH)
}

/// The addresses that are `wanted`, each with the times that the browser should hold for it.
fn expected(
    stored: &Stored,
    now: Time,
    wanted: impl Fn(&Spelling, &[Time]) -> bool,
) -> Option<ItemVisits> {
    let time = |reading: &Reading| match reading.recorded {
        Recorded::At(visit) => Some(visit),
        // This will not match, and so has the address looked up.
        Recorded::Unasked => Some(reading.span.from),
        Recorded::No | Recorded::Lost => None,
    };
    let address = |spelling: &Spelling| {
        let times = spelling.readings.iter().filter_map(time);
        let times = Vec::from_iter(times.filter(|time| now - time < SURELY_NOT_EXPIRED));
        let url = spelling.url.clone().filter(|_| wanted(spelling, &times))?;
        Some(AddressVisits { url, times })
    };
    let addresses = Vec::from_iter(stored.spellings.iter().filter_map(address));
    (!addresses.is_empty()).then_some(ItemVisits { id: stored.item.id, addresses })
}

impl History {
    pub(super) async fn visits_to_check(
        &self,
        GetVisitsToCheck { scope, after }: GetVisitsToCheck,
    ) -> Result<VisitsToCheck> {
        let now = self.archive.now();
        let (ids, reached, done) = self.batch_to_check(scope, after).await?;
        let question = |stored: &Stored| {
            let guesses = !stored.sightings_to_guess_at(now).is_empty();
            expected(stored, now, |spelling, times| match scope {
                CheckScope::Unconfirmed => {
                    guesses
                        || stored.is_outdated(spelling)
                        || spelling.readings.iter().any(|it| it.recorded == Recorded::Unasked)
                }
                CheckScope::Latest | CheckScope::All => !times.is_empty(),
            })
        };
        let items = self.archive.stored(&ids).await?.iter().filter_map(question).collect();
        Ok(VisitsToCheck { items, reached, done })
    }

    async fn batch_to_check(
        &self,
        scope: CheckScope,
        after: u64,
    ) -> Result<(Vec<ItemId>, u64, bool)> {
        let now = self.archive.now();
        let may_be_checked = |entry: &Entry| entry.browsed && may_be_in_history(entry, now);
        if scope == CheckScope::Unconfirmed {
            let latest = self.archive.meta.borrow().revision;
            // Erasing everything starts the count of changes again.
            let after = if after > latest { 0 } else { after };
            if after >= self.browsed_until.get() {
                return Ok((Vec::new(), after, true));
            }
            let (mut ids, reached) = self.archive.changes_after(after, BATCH as u32).await?;
            let catalog = self.archive.catalog.borrow();
            ids.retain(|&id| catalog.get(id).is_some_and(|entry| may_be_checked(&entry)));
            return Ok((ids, reached, reached >= latest));
        }
        let mut ids = self.archive.ids_where(may_be_checked);
        if scope == CheckScope::Latest {
            let catalog = self.archive.catalog.borrow();
            ids.sort_by_cached_key(|&id| Reverse(catalog.get(id).map(|entry| entry.revision)));
            ids.truncate(LATEST);
            return Ok((ids, 0, true));
        }
        ids.retain(|&id| u64::from(id) > after);
        let done = ids.len() <= BATCH;
        ids.truncate(BATCH);
        let reached = ids.last().map_or(after, |&id| id.into());
        Ok((ids, reached, done))
    }

    pub(super) async fn confirm_visits(
        &self,
        ConfirmVisits { at, found }: ConfirmVisits,
    ) -> Result<()> {
        let found = FxHashMap::from_iter(found.into_iter().map(|it| (it.id, it.addresses)));
        let ids = Vec::from_iter(found.keys().copied());
        self.edit_spellings(&ids, |stored| stored.confirm(&found[&stored.item.id], at)).await
    }

    /// Writes only the items that `change` changes.
    pub(super) async fn edit_spellings(
        &self,
        ids: &[ItemId],
        change: impl Fn(&mut Stored),
    ) -> Result<()> {
        for ids in ids.chunks(BATCH) {
            let mut transaction = self.archive.begin().await;
            transaction.make_urgent();
            for mut stored in self.archive.stored(ids).await? {
                let before = stored.spellings.clone();
                change(&mut stored);
                if stored.spellings != before {
                    transaction.put(stored, None);
                }
            }
            transaction.commit().await?;
        }
        Ok(())
    }
}
