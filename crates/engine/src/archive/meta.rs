//! The archive's small global state, kept in memory and written with the changes it belongs to.

use std::collections::BTreeMap;

use retrace_core::exclusion::Ledger;
use retrace_core::privacy::default_rules;
use retrace_core::stamp::{ShelfIdentity, Stamp};
use retrace_protocol::history::HistoryCopy;
use retrace_protocol::library::{Project, Room};
use retrace_protocol::privacy::Rule;
use retrace_protocol::{DEFAULT_PROJECT, Error, ErrorCode, ItemId, ProjectId, Result, Time};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{decode, encode};
use crate::platform::{Batch, Host, Store, Table};

/// Raise this, with a step in `upgrade.rs`, when an earlier release would misread what is written.
pub const FORMAT_VERSION: u32 = 2;

const VERSION_KEY: &str = "version";
const STATE_KEY: &str = "state";
/// The numbers that nearly every write moves have a small record of their own.
const COUNTERS_KEY: &str = "counters";

/// The step of `upgrade.rs` that is next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Upgrade {
    Start,
    /// From this key on.
    Tombstones(String),
    Items(ItemId),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    /// Counts changes to items.
    #[serde(skip_serializing)]
    pub revision: u64,
    #[serde(skip_serializing)]
    pub next_item: ItemId,
    /// The latest stamp given out or seen.
    #[serde(skip_serializing)]
    pub clock: Stamp,
    /// Tells this archive's stamps from those of any other.
    pub device: u32,
    /// Shared by projects and rooms.
    pub next_shelf: u32,
    pub projects: Vec<Project>,
    pub rooms: Vec<Room>,
    /// By the number of a project or room.
    pub shelves: BTreeMap<u32, ShelfIdentity>,
    pub rules: Vec<Rule>,
    /// When the person last set or removed the rule for each pattern.
    pub rule_edits: BTreeMap<String, Stamp>,
    /// When the rule for each pattern was last applied to the past.
    pub rule_purges: BTreeMap<String, Time>,
    pub ledger: Ledger,
    pub history_copy: Option<HistoryCopy>,
    /// Something was deleted whose bytes may still be in the files.
    pub purge_due: bool,
    /// Items that have lost text since the last purge, and may still have its vectors.
    pub stripped: Vec<ItemId>,
    /// When everything was last erased. Tabs opened before then are not captured.
    pub erased_at: Time,
    /// Set until an archive of an earlier format has been brought to this one.
    pub upgrade: Option<Upgrade>,
}

impl Default for Meta {
    fn default() -> Self {
        Self {
            revision: 0,
            next_item: 1,
            clock: Stamp::default(),
            device: 0,
            next_shelf: 1,
            projects: vec![Project { id: DEFAULT_PROJECT, name: String::new() }],
            rooms: Vec::new(),
            shelves: BTreeMap::new(),
            rules: default_rules(),
            rule_edits: BTreeMap::new(),
            rule_purges: BTreeMap::new(),
            ledger: Ledger::default(),
            history_copy: None,
            purge_due: false,
            stripped: Vec::new(),
            erased_at: 0,
            upgrade: None,
        }
    }
}

impl Meta {
    pub fn new(host: &dyn Host) -> Self {
        Self { device: xxh3_64(host.random_id().as_bytes()) as u32, ..Self::default() }
    }

    pub async fn load(store: &dyn Store, host: &dyn Host) -> Result<Self> {
        let keys = [VERSION_KEY, STATE_KEY, COUNTERS_KEY].map(String::from);
        let records = store.get(Table::Meta, &keys).await?;
        let version = records[0].as_deref().map_or(Ok(FORMAT_VERSION), decode)?;
        if version > FORMAT_VERSION {
            let message = format!(
                "This archive is in format {version}, from a newer Retrace; this one reads format \
                 {FORMAT_VERSION}. Nothing was changed. Update Retrace to open it."
            );
            return Err(Error::new(ErrorCode::NewerFormat, message));
        }
        let mut meta = records[1].as_deref().map_or_else(|| Ok(Self::new(host)), decode)?;
        if let Some(counters) = &records[2] {
            (meta.revision, meta.next_item, meta.clock) = decode(counters)?;
        }
        if version < FORMAT_VERSION {
            meta.upgrade = Some(Upgrade::Start);
        }
        Ok(meta)
    }

    /// Leaves out what is the same in `written`, the state that is on disk.
    pub fn write(&self, batch: &mut Batch, written: Option<&Self>) {
        let mut set = |key: &str, bytes| batch.insert((Table::Meta, key.into()), Some(bytes));
        set(COUNTERS_KEY, encode(&(self.revision, self.next_item, self.clock)));
        let has_same_state = |written: &Self| {
            let Self { revision, next_item, clock, .. } = *self;
            written.revision > 0 && *self == Self { revision, next_item, clock, ..written.clone() }
        };
        if !written.is_some_and(has_same_state) {
            set(VERSION_KEY, encode(&FORMAT_VERSION));
            set(STATE_KEY, encode(self));
        }
    }

    pub fn take_item_id(&mut self) -> ItemId {
        self.next_item += 1;
        self.next_item - 1
    }

    pub fn stamp(&mut self, now: Time) -> Stamp {
        self.clock = self.clock.next(now, self.device);
        self.clock
    }

    fn shelf_names(&self) -> BTreeMap<u32, &str> {
        let projects = self.projects.iter().map(|project| (project.id, project.name.as_str()));
        projects.chain(self.rooms.iter().map(|room| (room.id, room.name.as_str()))).collect()
    }

    /// Gives each new project and room its identity, and stamps those renamed since `before`.
    pub(super) fn identify_shelves(&mut self, before: &Self, host: &dyn Host) {
        let (old, new) = (before.shelf_names(), self.shelf_names());
        let is_due = |id: &u32| match self.shelves.get(id) {
            None => *id != DEFAULT_PROJECT || !new[id].is_empty(),
            known => old.get(id) != new.get(id) && known == before.shelves.get(id),
        };
        let due = Vec::from_iter(new.keys().copied().filter(is_due));
        let present = Vec::from_iter(new.into_keys());
        self.shelves.retain(|id, _| present.contains(id));
        for id in due {
            let named = self.stamp(host.now());
            let fresh = || ShelfIdentity { uid: host.random_id(), named };
            self.shelves.entry(id).or_insert_with(fresh).named = named;
        }
    }
}

pub fn require_project(meta: &Meta, field: &str, id: ProjectId) -> Result<()> {
    match meta.projects.iter().any(|project| project.id == id) {
        true => Ok(()),
        false => Err(Error::new(ErrorCode::NotFound, format!("{field}: there is no project {id}"))),
    }
}
