//! Merges two states of an entry that were edited apart. What either has taken out goes from the
//! other too, and all else is kept.

use retrace_core::exclusion::{Span, Tombstone, joined};
use retrace_protocol::{Kind, Time};

use super::entry::Entry;
use super::lineage::{Lineage, Taken};
use crate::archive::{Cut, Record, Stored};
use crate::platform::Host;

/// Each lineage learns whether its removals took anything that nobody meant.
pub fn merge(
    (mut ours, our_lineage): (Entry, &mut Lineage),
    (mut theirs, their_lineage): (Entry, &mut Lineage),
    host: &dyn Host,
) -> Entry {
    let [we_took, they_took] =
        [our_lineage.taken_since(their_lineage), their_lineage.taken_since(our_lineage)];
    let before = ours.clone();
    if they_took.is_some_and(|taken| ours.follow(&theirs, taken, host)) {
        their_lineage.doubt_removals(our_lineage);
    }
    if we_took.is_some_and(|taken| theirs.follow(&before, taken, host)) {
        our_lineage.doubt_removals(their_lineage);
    }
    ours.follow_trash(&theirs, host);
    theirs.follow_trash(&ours, host);
    // Undo and "Save now" take a tombstone back, so the side that changed it last decides.
    match (we_took, they_took) {
        (Some(_), None) => {}
        (None, Some(_)) => ours.tombstone = theirs.tombstone,
        _ => ours.tombstone.absorb(theirs.tombstone),
    }
    theirs.records.into_iter().for_each(|record| ours.put(record, host));
    ours.drop_restored(host);
    ours
}

impl Entry {
    fn get(&self, slot: &str) -> Option<&Record> {
        self.records.iter().find(|record| record.stored.slot() == slot)
    }

    /// Takes out what `remover` has. True if that took anything that the person may want.
    fn follow(&mut self, remover: &Self, taken: Taken, host: &dyn Host) -> bool {
        // What is here in spite of a tombstone was brought back on purpose.
        let (news, mut is_in_doubt) = (remover.tombstone.beyond(&self.tombstone), false);
        for record in std::mem::take(&mut self.records) {
            // Only the clocks say that it was asked for later, so it is neither kept nor lost.
            let is_wanted = record.stored.wanted_at > remover.tombstone.at.max(taken.wanted_at);
            let (cuts, mut left) = (remover.cuts_for(&record, &news, taken), Some(record));
            for (cut, is_sure) in cuts {
                let after = left.as_ref().and_then(|it| it.without(&cut, host).0);
                is_in_doubt |= (is_wanted || !is_sure) && after != left;
                left = after;
            }
            self.records.extend(left);
        }
        is_in_doubt
    }

    /// Each with whether the person surely meant it for this record.
    fn cuts_for(&self, record: &Record, news: &Tombstone, taken: Taken) -> Vec<(Cut, bool)> {
        let was_forgotten = !news.spans.is_empty();
        // A rule leaves no tombstone.
        let was_purged = self.tombstone.spans.is_empty() && news.withheld.is_empty();
        let went_whole =
            self.records.is_empty() && (news.is_whole() || (was_purged && taken.seen.is_some()));
        match record.stored.item.kind {
            // It may have been written in since, and is never left with a part missing.
            Kind::Locus if went_whole || (was_forgotten && self.records.is_empty()) => {
                return vec![(Cut::Whole, false)];
            }
            Kind::Locus => return Vec::new(),
            Kind::Conversation if went_whole => return vec![(Cut::Whole, was_forgotten)],
            _ => {}
        }
        let mut cuts = Vec::new();
        if !news.withheld.is_empty() {
            cuts.push((Cut::Turns(news.withheld.clone()), true));
        }
        // A slow clock's tombstone ends before the readings that it was meant for.
        let seen = taken.seen.filter(|_| was_forgotten || went_whole);
        let spans = joined(news.spans.iter().copied().chain(seen));
        cuts.extend((!spans.is_empty()).then_some((Cut::Dated(spans), was_forgotten)));
        match self.get(&record.stored.key) {
            Some(left) if left.body.is_empty() && was_purged => {
                cuts.extend((!record.body.is_empty()).then_some((Cut::Text, false)));
            }
            Some(left) => {
                let is_gone = |key: &&String| left.body.framed.keys().all(|own| own != *key);
                let gone = record.body.framed.keys().filter(is_gone);
                let gone = Vec::from_iter(gone.map(|key| (key.clone(), Time::MAX)));
                cuts.extend((!gone.is_empty()).then_some((Cut::Framed(gone), false)));
            }
            None => {}
        }
        cuts
    }

    /// Moves to the Trash the reading that `other` has moved there.
    fn follow_trash(&mut self, other: &Self, host: &dyn Host) {
        for Record { stored: theirs, .. } in &other.records {
            let Some(trashed) = theirs.trashed else { continue };
            let ours = self.get(&theirs.slot()).and_then(|it| it.stored.trashed);
            let goes = |it: &&Record| it.stored.touched_at <= trashed.at && !it.stored.is_curated();
            let Some(live) = self.get(&theirs.key).filter(goes).filter(|_| ours != Some(trashed))
            else {
                continue;
            };
            let all = Span { from: 0, until: theirs.item.last_seen() };
            let went_whole = other.get(&theirs.key).is_none();
            let spans = joined(theirs.taken.iter().copied().chain(went_whole.then_some(all)));
            let (left, mut whole) = (live.without(&Cut::Browsed(spans), host).0, live.clone());
            if left.as_ref() != Some(live) {
                self.take(&theirs.key);
                whole.stored.trash(trashed, theirs.taken.clone());
                left.into_iter().chain([whole]).for_each(|record| self.put(record, host));
            }
        }
    }

    /// Drops from the Trash what one side has restored or labelled since it went there.
    fn drop_restored(&mut self, host: &dyn Host) {
        let is_restored = |trash: &&Record| {
            let both = trash.stored.trashed.zip(self.get(&trash.stored.key));
            both.is_some_and(|(trashed, live)| {
                live.stored.touched_at > trashed.at && live.has_text_of(trash, host)
            })
        };
        let restored = self.records.iter().filter(is_restored).map(|it| &it.stored);
        for slot in Vec::from_iter(restored.map(Stored::slot)) {
            self.take(&slot);
        }
    }
}
