//! The record of one item, apart from its text.

use retrace_core::exclusion::Span;
use retrace_core::stamp::LabelStamps;
use retrace_core::urls::Address;
use retrace_protocol::private_page::PrivatePlace;
use retrace_protocol::trash::Trashed;
use retrace_protocol::{DAY, Item, ItemId, Kind, Notice, ProjectId, Time};
use serde::{Deserialize, Serialize};

use super::{Spelling, decode};
use crate::platform::Host;

/// Before the latest this many, only the first and last sighting of each UTC day are kept. Those
/// two still give every day on which an item was seen, in any time zone.
const EXACT_SIGHTINGS: usize = 48;
/// Some sites give every link to a page a parameter of its own.
const MAX_ALIASES: usize = 64;
const CLAIM: &str = "claim:";

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stored {
    pub item: Item,
    pub key: String,
    /// Other keys that lead to it, the latest last. See `ingest/aliases.rs`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// 0 until it is first written.
    pub revision: u64,
    /// The wrapping sum of its distinct passage hashes.
    pub fingerprint: u64,
    /// Left out while the item's first time and days say as much.
    #[serde(default, skip_serializing_if = "is_default")]
    sightings: Vec<Time>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trashed: Option<Trashed>,
    /// In the Trash: the times whose reading it stands for, and that emptying it forgets.
    #[serde(default, skip_serializing_if = "is_default")]
    pub taken: Vec<Span>,
    /// The person chose "Save now".
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: bool,
    /// When the person last asked for this very item. Nothing forgotten before then applies to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wanted_at: Time,
    /// When the person last labelled or restored it. The age limit counts from no earlier.
    #[serde(default, skip_serializing_if = "is_default")]
    pub touched_at: Time,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stamps: LabelStamps,
    /// The engine kept dying on it, so nothing indexes, embeds or excerpts its text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub quarantined: bool,
    /// It has looked like a private place, so no text is taken from it unasked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub private: Option<PrivatePlace>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spellings: Vec<Spelling>,
    /// Sync brought it. Without spellings, it has nothing to do with this browser's history.
    #[serde(default, skip_serializing_if = "is_default")]
    pub synced: bool,
    /// Format 1 kept no time for a turn. For a chat that it stored over several days, those days.
    #[serde(default, skip_serializing_if = "is_default")]
    pub untimed_turns: Option<Span>,
    /// What captures and imports have already proposed. Each is applied only the first time, so
    /// that they never undo the user's moving or untagging.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offered_projects: Vec<ProjectId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub offered_tags: Vec<String>,
}

impl Stored {
    pub fn blank(id: ItemId, address: &Address) -> Self {
        let item = Item {
            id,
            kind: if address.is_locus() { Kind::Locus } else { Kind::Visit },
            url: address.url.clone(),
            title: String::new(),
            site: address.site.clone(),
            first_seen: Time::MAX,
            seen: Vec::new(),
            visits: 0,
            places: Vec::new(),
            tags: Vec::new(),
            notices: Vec::new(),
            imported: false,
            source: None,
        };
        Self {
            item,
            key: address.key.clone(),
            aliases: Vec::new(),
            revision: 0,
            fingerprint: 0,
            sightings: Vec::new(),
            trashed: None,
            taken: Vec::new(),
            kept: false,
            wanted_at: 0,
            touched_at: 0,
            stamps: LabelStamps::default(),
            quarantined: false,
            private: None,
            spellings: Vec::new(),
            synced: false,
            untimed_turns: None,
            offered_projects: Vec::new(),
            offered_tags: Vec::new(),
        }
    }

    /// `None` if the row is damaged.
    pub fn from_bytes(id: ItemId, bytes: &[u8]) -> Option<Self> {
        decode::<Self>(bytes).ok().filter(|it| it.item.id == id && !it.item.seen.is_empty())
    }

    pub fn is_damaged(&self) -> bool {
        self.item.notices.contains(&Notice::Damaged)
    }

    pub fn mark_damaged(&mut self) {
        if !self.is_damaged() {
            self.item.notices.push(Notice::Damaged);
        }
    }

    /// An address has two places in the table of keys: for its item, and for what is in the Trash.
    pub fn slot(&self) -> String {
        self.slot_of(&self.key)
    }

    pub fn slot_of(&self, key: &str) -> String {
        if self.trashed.is_some() { Self::trash_slot(key) } else { key.to_owned() }
    }

    pub fn alias_slots(&self) -> impl Iterator<Item = String> {
        self.aliases.iter().map(|alias| self.slot_of(alias))
    }

    /// The alias of a page that names `key` as its original, where no such item is stored yet.
    pub fn claim_on(key: &str) -> String {
        format!("{CLAIM}{key}")
    }

    pub fn is_claim(alias: &str) -> bool {
        alias.starts_with(CLAIM)
    }

    /// Of every address at which it was read.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        [&self.key].into_iter().chain(self.aliases.iter().filter(|alias| !Self::is_claim(alias)))
    }

    pub fn add_alias(&mut self, alias: String) {
        if alias != self.key && !self.aliases.contains(&alias) {
            self.aliases.push(alias);
            self.aliases.drain(..self.aliases.len().saturating_sub(MAX_ALIASES));
        }
    }

    /// Of two spellings of its address, a secure one is the one to open.
    pub fn prefer_secure(&mut self, url: &str) {
        if self.item.url.starts_with("http:") && url.starts_with("https:") {
            url.clone_into(&mut self.item.url);
        }
    }

    pub fn trash_slot(key: &str) -> String {
        format!("trash:{key}")
    }

    pub fn key_of_trash_slot(slot: &str) -> Option<&str> {
        slot.strip_prefix("trash:")
    }

    /// `taken` are the times whose reading it stands for there.
    pub fn trash(&mut self, trashed: Trashed, taken: Vec<Span>) {
        (self.trashed, self.taken) = (Some(trashed), taken);
    }

    /// Whether clean-ups that the user did not aim at this item must leave it.
    pub fn is_curated(&self) -> bool {
        let item = &self.item;
        item.kind == Kind::Locus
            || self.kept
            || !item.tags.is_empty()
            || item.places.iter().any(|place| place.room.is_some())
    }

    /// The times at which it was seen, oldest first. A chat's are those of its messages.
    pub fn sightings(&self) -> Vec<Time> {
        if !self.sightings.is_empty() {
            return self.sightings.clone();
        }
        let Item { first_seen, seen, .. } = &self.item;
        let first = seen.first().filter(|&day| first_seen < day).map(|_| first_seen);
        first.into_iter().chain(seen).copied().collect()
    }

    /// Also sets the item's first time, and its days on the user's calendar.
    pub fn set_sightings(&mut self, mut times: Vec<Time>, host: &dyn Host) {
        times.sort_unstable();
        times.dedup();
        let (old, recent) = times.split_at(times.len().saturating_sub(EXACT_SIGHTINGS));
        let days = old.chunk_by(|one, next| one.div_euclid(DAY) == next.div_euclid(DAY));
        let ends = days.flat_map(|day| [day[0], day[day.len() - 1]]);
        let mut times = Vec::from_iter(ends.chain(recent.iter().copied()));
        times.dedup();

        let mut seen = Vec::from_iter(times.iter().rev().map(|&time| (time, host.local_day(time))));
        seen.dedup_by_key(|(_, day)| *day);
        self.item.seen = seen.into_iter().rev().map(|(time, _)| time).collect();
        self.item.first_seen = times.first().copied().unwrap_or(Time::MAX);
        self.sightings.clear();
        if self.sightings() != times {
            self.sightings = times;
        }
    }
}
