//! Takes in one whole record from a backup.

use retrace_core::urls::{self, Address};
use retrace_core::versions::{Read, Version, Versions};
use retrace_formats::backup::More;
use retrace_protocol::capture::Skip;
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{Place, Time};

use super::Ingest;
use super::gate::{Gate, Known};
use super::{Incoming, Origin, Outcome, frames};
use crate::archive::add_tag;
use crate::archive::{Body, Record, Stored, Transaction, Workset};

pub struct FromBackup {
    pub more: More,
    pub exported_at: Time,
    /// The person named it, so it comes back though they had forgotten it.
    pub asked_for: bool,
}

impl Ingest {
    pub(super) fn restore_one(
        &self,
        transaction: &mut Transaction<'_>,
        workset: &mut Workset,
        mut new: Incoming,
        address: &Address,
    ) -> Result<Outcome, Skip> {
        let (host, key) = (&*self.archive.host, &address.key);
        let Some(from) = new.from_backup.take() else { return Err(Skip::NeverKept) };
        let (judged, exported_at) = (from.more.judged, from.exported_at);
        let asked_for = from.asked_for;
        let whole = self.record_from(new, *from, address);
        let (meta, settings) = (&transaction.meta, &self.archive.settings.borrow());
        let gate = Gate::new(meta, settings, host, address, Origin::Backup);
        let admitted = gate.admit_record(whole.clone(), judged, Known::of(workset, key));
        let mut record = admitted.ok_or(Skip::Forgotten)?;
        if let Some(cut) = frames::cut_for(&record, asked_for, &meta.rules, workset) {
            record = record.without(&cut, host).0.ok_or(Skip::Forgotten)?;
        }
        let is_trimmed = !record.body.has_words_of(&whole.body);

        let slot = record.stored.slot();
        let before = workset.get(&slot).cloned();
        match (&mut record.stored.trashed, workset.get(key)) {
            // It has been restored from the Trash here since.
            (Some(trashed), Some(live))
                if live.stored.touched_at > trashed.at && live.has_text_of(&whole, host) =>
            {
                return Ok(Outcome::Unchanged(live.stored.item.id));
            }
            // However old the backup is, there is time to look through its Trash.
            (Some(trashed), _) if trashed.reason == TrashReason::AgedOut && before.is_none() => {
                trashed.at = self.archive.now();
            }
            (Some(_), _) => {}
            (None, _) => self.reclaim_from_trash(workset, &record, exported_at),
        }
        if workset.get(&slot).is_none() {
            record.stored.item.id = transaction.meta.take_item_id();
        }
        transaction.meta.clock = transaction.meta.clock.max(record.stored.stamps.latest());
        let id = workset.put(record, host);
        Ok(match before {
            _ if is_trimmed => Outcome::Trimmed(id),
            None => Outcome::Added(id),
            Some(before) if workset.get(&slot) == Some(&before) => Outcome::Unchanged(id),
            Some(_) => Outcome::Updated(id),
        })
    }

    /// What went to the Trash after the backup was written, and holds no more than it, comes back.
    fn reclaim_from_trash(&self, workset: &mut Workset, restored: &Record, exported_at: Time) {
        let key = &restored.stored.key;
        let Some(Record { stored, .. }) = workset.get_mut(&Stored::trash_slot(key)) else { return };
        let Some(trashed) = stored.trashed.filter(|trashed| trashed.at >= exported_at) else {
            return;
        };
        if trashed.reason == TrashReason::ExcludedByBackup {
            return;
        }
        let is_deleted_reading = trashed.reason == TrashReason::HistoryDeleted;
        if is_deleted_reading && stored.item.last_seen() > restored.stored.item.last_seen() {
            return;
        }
        if trashed.reason == TrashReason::ProjectDeleted {
            // It was given the default project only for want of its own.
            stored.item.places.clone_from(&restored.stored.item.places);
        }
        workset.untrash(key, &*self.archive.host);
    }

    fn record_from(&self, new: Incoming, from: FromBackup, address: &Address) -> Record {
        let (Incoming { item: new, mut places, imported, .. }, more) = (new, from.more);
        let mut stored = Stored::blank(0, address);
        let times = new.time.into_iter().chain(new.also_seen.into_iter().flatten());
        stored.set_sightings(times.collect(), &*self.archive.host);
        if places.is_empty() {
            places.push(Place { project: self.archive.active_project(), room: None });
        }
        stored.offered_projects = places.iter().map(|place| place.project).collect();
        let item = &mut stored.item;
        (item.title, item.places, item.imported) = (new.title, places, imported);
        (item.visits, item.source) = (new.visits.unwrap_or(1), new.source);
        item.notices = new.notices.unwrap_or_default();
        new.tags
            .iter()
            .flatten()
            .filter(|tag| !tag.is_empty())
            .for_each(|it| add_tag(&mut item.tags, it));
        (stored.trashed, stored.taken, stored.kept) = (more.trashed, more.taken, more.kept);
        // A file can hold anything, and an alias must be one that a page could have had.
        let is_of_the_site = |alias: &String| {
            let key = alias.strip_prefix(&Stored::claim_on("")).unwrap_or(alias);
            urls::identify(key)
                .is_ok_and(|it| it.site == address.site && it.keys().any(|it| it == key))
        };
        more.aliases.into_iter().filter(is_of_the_site).for_each(|it| stored.add_alias(it));
        (stored.touched_at, stored.stamps) = (more.touched_at, more.stamps);
        stored.wanted_at = if from.asked_for { self.archive.now() } else { more.wanted_at };

        let (text, turns) = (new.text.unwrap_or_default(), new.turns.unwrap_or_default());
        let text = if turns.is_empty() { text } else { String::new() };
        let read: Vec<Read> =
            if text.is_empty() && turns.is_empty() { Vec::new() } else { more.read };
        let main = Version { title: String::new(), text, turns, read };
        let mut record = Record { stored, body: Body { framed: more.framed, ..Body::default() } };
        record.set_versions(Versions { main, copies: more.copies });
        // Once more, to give a time to text that came without.
        record.set_versions(record.versions());
        record
    }
}
