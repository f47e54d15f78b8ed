//! All that is kept at one address, and the form that it has on every device.

use std::collections::BTreeMap;

use retrace_core::exclusion::{Span, Tombstone};
use retrace_core::stamp::Stamp;
use retrace_core::urls::Address;
use retrace_protocol::private_page::PrivatePlace;
use retrace_protocol::trash::Trashed;
use retrace_protocol::{DEFAULT_PROJECT, Kind, Link, Notice, Place, Time};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::library::Shelves;
use crate::archive::{Body, Record, Stored, encode, is_default};
use crate::platform::Host;

/// Its item, what the Trash holds of that, and the same for a chat's fallback page.
#[derive(Clone, Default)]
pub struct Entry {
    pub records: Vec<Record>,
    pub tombstone: Tombstone,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SharedEntry {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<SharedRecord>,
    #[serde(skip_serializing_if = "is_default")]
    pub tombstone: Tombstone,
}

/// A [`Stored`] without ids, local days or ties to a browser's history.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SharedRecord {
    pub key: String,
    kind: Kind,
    url: String,
    title: String,
    site: String,
    sightings: Vec<Time>,
    visits: u32,
    /// The identity of each project, and of the room there.
    places: Vec<(String, Option<String>)>,
    #[serde(default, skip_serializing_if = "is_default")]
    more: More,
    #[serde(default, skip_serializing_if = "is_default")]
    body: Body,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct More {
    #[serde(skip_serializing_if = "is_default")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    notices: Vec<Notice>,
    #[serde(skip_serializing_if = "is_default")]
    imported: bool,
    #[serde(skip_serializing_if = "is_default")]
    source: Option<Link>,
    #[serde(skip_serializing_if = "is_default")]
    aliases: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    trashed: Option<Trashed>,
    #[serde(skip_serializing_if = "is_default")]
    taken: Vec<Span>,
    #[serde(skip_serializing_if = "is_default")]
    kept: bool,
    #[serde(skip_serializing_if = "is_default")]
    wanted_at: Time,
    #[serde(skip_serializing_if = "is_default")]
    touched_at: Time,
    #[serde(skip_serializing_if = "is_default")]
    tag_stamps: BTreeMap<String, Stamp>,
    #[serde(skip_serializing_if = "is_default")]
    place_stamps: BTreeMap<String, Stamp>,
    #[serde(skip_serializing_if = "is_default")]
    private: Option<PrivatePlace>,
    #[serde(skip_serializing_if = "is_default")]
    untimed_turns: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    offered_projects: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    offered_tags: Vec<String>,
}

impl Entry {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && is_default(&self.tombstone)
    }

    pub fn take(&mut self, slot: &str) -> Option<Record> {
        let at = self.records.iter().position(|record| record.stored.slot() == slot)?;
        Some(self.records.remove(at))
    }

    /// A record that is already in its slot takes it in.
    pub fn put(&mut self, record: Record, host: &dyn Host) {
        let slot = record.stored.slot();
        match self.records.binary_search_by_key(&slot, |own| own.stored.slot()) {
            Ok(at) => self.records[at].absorb(record, host),
            Err(at) => self.records.insert(at, record),
        }
    }

    pub fn shared(&self, shelves: &Shelves) -> SharedEntry {
        let records = self.records.iter().map(|record| SharedRecord::of(record, shelves));
        SharedEntry { records: records.collect(), tombstone: self.tombstone.clone() }
    }
}

impl SharedEntry {
    pub fn digest(&self) -> u64 {
        xxh3_64(&encode(self))
    }

    /// A place in a project or room that is gone is dropped.
    pub fn local(self, shelves: &Shelves, host: &dyn Host) -> Entry {
        let mut entry = Entry { records: Vec::new(), tombstone: self.tombstone };
        let is_whole = |it: &SharedRecord| !it.sightings.is_empty() && !it.body.passages.is_empty();
        for record in self.records.into_iter().filter(is_whole) {
            entry.put(record.local(shelves, host), host);
        }
        entry
    }
}

impl SharedRecord {
    fn of(Record { stored, body }: &Record, shelves: &Shelves) -> Self {
        let (sightings, stored) = (stored.sightings(), stored.clone());
        let (item, stamps) = (stored.item, stored.stamps);
        let place = |place: &Place| {
            Some((shelves.uid(place.project)?, place.room.and_then(|room| shelves.uid(room))))
        };
        let place_stamps = stamps.places.into_iter();
        let offered = stored.offered_projects.into_iter();
        let more = More {
            tags: item.tags,
            notices: item.notices,
            imported: item.imported,
            source: item.source,
            aliases: stored.aliases,
            trashed: stored.trashed,
            taken: stored.taken,
            kept: stored.kept,
            wanted_at: stored.wanted_at,
            touched_at: stored.touched_at,
            tag_stamps: stamps.tags,
            place_stamps: place_stamps.filter_map(|it| Some((shelves.uid(it.0)?, it.1))).collect(),
            private: stored.private,
            untimed_turns: stored.untimed_turns,
            offered_projects: offered.filter_map(|project| shelves.uid(project)).collect(),
            offered_tags: stored.offered_tags,
        };
        Self {
            key: stored.key,
            kind: item.kind,
            url: item.url,
            title: item.title,
            site: item.site,
            sightings,
            visits: item.visits,
            places: item.places.iter().filter_map(place).collect(),
            more,
            body: body.clone(),
        }
    }

    fn local(self, shelves: &Shelves, host: &dyn Host) -> Record {
        let Self { key, url, site, more, body, .. } = self;
        let mut stored = Stored::blank(0, &Address { key, url, site, ..Address::default() });
        stored.set_sightings(self.sightings, host);
        let item = &mut stored.item;
        (item.kind, item.title, item.visits) = (self.kind, self.title, self.visits);
        (item.tags, item.notices) = (more.tags, more.notices);
        (item.imported, item.source) = (more.imported, more.source);
        for (project, room) in self.places {
            let is_new = |id: &u32| item.places.iter().all(|place| place.project != *id);
            let project = shelves.id(&project).filter(is_new);
            let room = room.and_then(|room| shelves.id(&room));
            item.places.extend(project.map(|project| Place { project, room }));
        }
        if item.places.is_empty() {
            item.places.push(Place { project: DEFAULT_PROJECT, room: None });
        }
        (stored.aliases, stored.kept, stored.private) = (more.aliases, more.kept, more.private);
        (stored.trashed, stored.taken) = (more.trashed, more.taken);
        (stored.wanted_at, stored.touched_at) = (more.wanted_at, more.touched_at);
        (stored.untimed_turns, stored.offered_tags) = (more.untimed_turns, more.offered_tags);
        stored.stamps.tags = more.tag_stamps;
        let place_stamps = more.place_stamps.into_iter();
        stored.stamps.places.extend(place_stamps.filter_map(|it| Some((shelves.id(&it.0)?, it.1))));
        stored
            .offered_projects
            .extend(more.offered_projects.iter().filter_map(|it| shelves.id(it)));
        stored.synced = true;
        Record { stored, body }
    }
}
