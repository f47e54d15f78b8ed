//! Takes out what was read on the visits that a person deleted from the browser's history.

use retrace_core::exclusion::{Span, joined};
use retrace_core::history::{
    REACH, Reading, Recorded, SLOWEST_ANSWER, SURELY_NOT_EXPIRED, deleted_spans,
};
use retrace_core::urls;
use retrace_protocol::history::{AddressVisits, Deletion, HistoryRemoved, ItemVisits};
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{ItemId, Kind, Result, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use super::History;
use super::checks::may_be_in_history;
use crate::archive::Removal;
use crate::archive::distinct;
use crate::archive::{Spelling, Stored};

/// From this many items on, a deletion may have been a slip, and goes to the Trash.
const MANY: usize = 10;
const BATCH: usize = 500;
const TO_THE_TRASH: Removal = Removal::Trash(TrashReason::HistoryDeleted);

/// What is known of some deletions of entries, taken as one.
struct Evidence {
    /// The time of the last of them.
    at: Time,
    now: Time,
    found: FxHashMap<ItemId, Vec<AddressVisits>>,
    /// By [`Spelling::hash`], whether the deletion that named it is to be followed.
    named: FxHashMap<u64, bool>,
    /// With one that is not followed, there is no telling which deletion took an unnamed visit.
    all_followed: bool,
    by_itself: bool,
    just_visited: Vec<Time>,
}

impl Evidence {
    fn is_gone(&self, id: ItemId, spelling: &Spelling, reading: &Reading) -> bool {
        let held = self.found.get(&id).and_then(|found| spelling.times_in(found));
        let is_named = self.named.contains_key(&spelling.hash);
        let began = reading.visit().unwrap_or(reading.span.from);
        let is_missing = match (reading.recorded, held) {
            (Recorded::No, _) => false,
            // The person deleted its very address, and no later reading accounts for that.
            (Recorded::Lost, _) => {
                is_named && !self.by_itself && reading.span.from >= spelling.visited
            }
            (Recorded::At(visit), Some(held)) => !held.contains(&visit),
            (Recorded::Unasked, Some(held)) => match reading.visit_among(held) {
                None => is_named || reading.visit_among(&self.just_visited).is_some(),
                Some(visit) => self.is_of_another_load(visit, spelling, reading),
            },
            (_, None) => is_named,
        };
        is_missing && began <= self.at && self.now - began < SURELY_NOT_EXPIRED
    }

    /// Whether `visit` began a load just before or after `reading`, whose own has been deleted.
    fn is_of_another_load(&self, visit: Time, spelling: &Spelling, reading: &Reading) -> bool {
        let is_nearer = |a: Time, b: Time| a.abs_diff(b) < visit.abs_diff(reading.span.from);
        let deleted = reading.visit_among(&self.just_visited);
        let owns_it =
            |other: &Reading| other.began_with(visit) && is_nearer(visit, other.span.from);
        deleted.is_some_and(|deleted| is_nearer(deleted, reading.span.from))
            && spelling.readings.iter().any(owns_it)
    }

    fn spans(&self, stored: &Stored) -> Vec<Span> {
        let (mut deleted, mut others) = (Vec::new(), Vec::new());
        for spelling in &stored.spellings {
            let counts = self.named.get(&spelling.hash).copied().unwrap_or(self.all_followed)
                && !stored.is_outdated(spelling);
            for reading in &spelling.readings {
                let goes = counts && self.is_gone(stored.item.id, spelling, reading);
                if goes { &mut deleted } else { &mut others }.push(*reading);
            }
        }
        let mut spans = deleted_spans(&deleted, &others, &stored.sightings(), self.at);
        if stored.item.kind == Kind::Conversation {
            // What has been written in it since is new.
            spans.iter_mut().for_each(|span| span.until = span.until.min(self.at));
        }
        spans.retain(|span| span.from <= span.until);
        spans
    }
}

fn is_spared(stored: &Stored, deleted_at: Time) -> bool {
    stored.is_curated() || stored.wanted_at >= deleted_at
}

impl History {
    /// Doing it again after a failure takes out nothing more.
    pub(super) async fn history_removed(
        &self,
        HistoryRemoved { deletions, found, by_itself }: HistoryRemoved,
    ) -> Result<()> {
        let (clearings, others): (Vec<_>, _) = deletions.into_iter().partition(|it| it.all_history);
        for clearing in &clearings {
            self.follow_clearing(clearing).await?;
        }
        self.follow_entries(&others, found, by_itself == Some(true)).await
    }

    async fn follow_clearing(&self, clearing: &Deletion) -> Result<()> {
        let Deletion { at, followed, held_since, .. } = *clearing;
        let ids = self.archive.ids_where(|entry| may_be_in_history(entry, at));
        let cleared = |stored: Stored| {
            // The browser's sync can add visits older than any that it held before.
            let recorded = stored.readings().filter(|it| it.visit().is_some());
            let since = held_since.unwrap_or(0).saturating_sub(SLOWEST_ANSWER);
            let from = recorded.map(|it| it.span.from).fold(since, Time::min);
            let span = Span { from: from.max(at.saturating_sub(REACH)), until: at };
            let is_from_elsewhere =
                (stored.item.imported || stored.synced) && stored.spellings.is_empty();
            let stays = is_spared(&stored, at) || stored.trashed.is_some() || is_from_elsewhere;
            let spans = joined(stored.untimed_days_split_by(&[span]).into_iter().chain([span]));
            (!stays).then_some((stored, spans))
        };
        for ids in ids.chunks(BATCH).filter(|_| followed) {
            let mut transaction = self.archive.begin().await;
            let items = self.archive.stored(ids).await?.into_iter().filter_map(cleared).collect();
            self.archive.remove_reading(&mut transaction, items, TO_THE_TRASH).await?;
            transaction.commit().await?;
        }
        self.write_off(&ids, false, |_, _, reading| reading.span.from <= at).await
    }

    async fn follow_entries(
        &self,
        deletions: &[Deletion],
        found: Vec<ItemVisits>,
        by_itself: bool,
    ) -> Result<()> {
        let Some(at) = deletions.iter().map(|deletion| deletion.at).max() else { return Ok(()) };
        let named = || deletions.iter().flat_map(|it| it.urls.iter().map(|url| (url, it.followed)));
        let evidence = Evidence {
            at,
            now: self.archive.now(),
            by_itself,
            found: found.into_iter().map(|it| (it.id, it.addresses)).collect(),
            named: named().map(|(url, followed)| (Spelling::hash_of(url), followed)).collect(),
            all_followed: deletions.iter().all(|deletion| deletion.followed),
            just_visited: deletions.iter().flat_map(|it| it.just_visited.clone()).collect(),
        };
        // An earlier release may have filed it without a parameter that it took for noise.
        let urls =
            named().flat_map(|(url, _)| urls::former_key(url).into_iter().chain([url.clone()]));
        let keys = urls.flat_map(|url| urls::identify(&url)).flat_map(|address| address.keys());
        let keys = Vec::from_iter(FxHashSet::from_iter(keys));

        let mut transaction = self.archive.begin().await;
        let by_name =
            self.archive.stored_by_key(&keys).await?.into_iter().map(|stored| stored.item.id);
        let ids = distinct(&Vec::from_iter(by_name.chain(evidence.found.keys().copied())));
        let stored = self.archive.stored(&ids).await?.into_iter().filter(|it| !is_spared(it, at));
        let mut items = Vec::from_iter(
            stored
                .map(|it| (evidence.spans(&it), it))
                .filter_map(|(spans, stored)| (!spans.is_empty()).then_some((stored, spans))),
        );
        let how = if items.len() < MANY { Removal::Forget } else { TO_THE_TRASH };
        items.retain(|(stored, _)| how == Removal::Forget || stored.trashed.is_none());
        // Some turns of these were read on the deleted visits, and nothing says which.
        let mut in_doubt = Vec::new();
        items.retain(|(stored, spans)| {
            let days = stored.untimed_days_split_by(spans);
            let widened = days.map(|days| joined(spans.iter().copied().chain([days])));
            in_doubt.extend(
                widened.filter(|_| stored.trashed.is_none()).map(|it| (stored.clone(), it)),
            );
            days.is_none()
        });
        // In one transaction, or a failure could leave so few of many that they count as confirmed.
        self.archive.remove_reading(&mut transaction, items, how).await?;
        self.archive.remove_reading(&mut transaction, in_doubt, TO_THE_TRASH).await?;
        transaction.commit().await?;
        self.write_off(&ids, by_itself, |id, spelling, reading| {
            evidence.is_gone(id, spelling, reading)
        })
        .await
    }

    /// Or else every later comparison would find these missing again.
    async fn write_off(
        &self,
        ids: &[ItemId],
        as_lost: bool,
        is_gone: impl Fn(ItemId, &Spelling, &Reading) -> bool,
    ) -> Result<()> {
        let drop_gone = |stored: &mut Stored| {
            for spelling in &mut stored.spellings {
                let mut readings = std::mem::take(&mut spelling.readings);
                readings.retain_mut(|reading| {
                    let stays = !is_gone(stored.item.id, spelling, reading);
                    if !stays {
                        reading.recorded = Recorded::Lost;
                    }
                    stays || as_lost
                });
                spelling.readings = readings;
            }
        };
        self.edit_spellings(ids, drop_gone).await
    }
}
