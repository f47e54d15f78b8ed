//! The archive's small global state, kept in memory and written with the changes it belongs to.

use std::collections::{BTreeMap, BTreeSet};

use retrace_core::exclusion::{Closed, Ledger, Span};
use retrace_core::privacy::default_rules;
use retrace_core::stamp::{ShelfIdentity, Stamp};
use retrace_protocol::archive::DamagedItem;
use retrace_protocol::history::HistoryCopy;
use retrace_protocol::library::{Project, Room};
use retrace_protocol::privacy::{Rule, RuleLevel};
use retrace_protocol::{DEFAULT_PROJECT, Error, ErrorCode, ItemId, Place, ProjectId, Result, Time};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{LAST_KEY, decode, encode, number_key};
use crate::platform::{Batch, Host, Store, Table};

/// Raise this, with a step in `upgrade.rs`, when an earlier release would misread what is written.
pub const FORMAT_VERSION: u32 = 2;

const VERSION_KEY: &str = "version";
const STATE_KEY: &str = "state";
/// Nothing else says what the rules and projects were, so the state is written twice.
const STATE_COPY_KEY: &str = "stateCopy";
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
    Keys(ItemId),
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
    /// The items whose records are damaged.
    pub damaged: BTreeMap<ItemId, DamagedItem>,
    /// Those of them that the person has been told of.
    pub damage_dismissed: BTreeSet<ItemId>,
    /// Set until an archive of an earlier format has been brought to this one.
    pub upgrade: Option<Upgrade>,
    /// Its items have the keys that [`retrace_core::urls`] gives. Stored without this, they had not.
    #[serde(default)]
    pub has_present_keys: bool,
    /// Otherwise no address needs looking up under its former keys.
    pub has_former_tombstones: bool,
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
            damaged: BTreeMap::new(),
            damage_dismissed: BTreeSet::new(),
            upgrade: None,
            has_present_keys: true,
            has_former_tombstones: false,
        }
    }
}

impl Meta {
    pub fn new(host: &dyn Host) -> Self {
        Self { device: xxh3_64(host.random_id().as_bytes()) as u32, ..Self::default() }
    }

    /// With `may_lose_state`, the defaults stand in for a state that is damaged in both copies.
    pub async fn load(store: &dyn Store, host: &dyn Host, may_lose_state: bool) -> Result<Self> {
        let keys = [VERSION_KEY, COUNTERS_KEY, STATE_KEY, STATE_COPY_KEY].map(String::from);
        let records = store.get(Table::Meta, &keys).await?;
        let (counters, states) =
            (records[1].as_deref(), Vec::from_iter(records[2..].iter().flatten()));
        // Format 1 had no record of counters.
        let likely_version = if counters.is_some() { FORMAT_VERSION } else { 1 };
        let version =
            records[0].as_deref().map_or(FORMAT_VERSION, |it| decode(it).unwrap_or(likely_version));
        if version > FORMAT_VERSION {
            let message = format!(
                "This archive is in format {version}, from a newer Retrace; this one reads format \
                 {FORMAT_VERSION}. Nothing was changed. Update Retrace to open it."
            );
            return Err(Error::new(ErrorCode::NewerFormat, message));
        }
        let state = states.iter().find_map(|bytes| decode::<Self>(bytes).ok());
        let is_lost = state.is_none() && !states.is_empty();
        if is_lost && !may_lose_state {
            let message = "The archive cannot open, because its list of projects and rules is \
                           damaged. In Settings, make a backup, erase everything, and restore it.";
            return Err(Error::new(ErrorCode::Corrupt, message));
        }
        let mut meta = state.unwrap_or_else(|| Self::new(host));
        match counters.map(decode) {
            Some(Ok(counters)) => (meta.revision, meta.next_item, meta.clock) = counters,
            None if !is_lost => {}
            _ => meta.recount(store).await?,
        }
        if version < FORMAT_VERSION {
            meta.upgrade = Some(Upgrade::Start);
        } else if !meta.has_present_keys {
            meta.upgrade.get_or_insert(Upgrade::Keys(0));
        }
        Ok(meta)
    }

    /// Every item that there ever was has its latest change in the log.
    async fn recount(&mut self, store: &dyn Store) -> Result<()> {
        for (key, id) in store.scan(Table::Changes, "", LAST_KEY, u32::MAX).await? {
            self.revision = key.parse().unwrap_or(self.revision);
            self.next_item = self.next_item.max(decode(&id).map_or(0, |id: ItemId| id + 1));
        }
        let later = number_key(self.next_item);
        let last = store.scan(Table::Items, &later, LAST_KEY, u32::MAX).await?.pop();
        self.next_item =
            last.and_then(|(key, _)| key.parse().ok()).map_or(self.next_item, |id: ItemId| id + 1);
        Ok(())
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
            set(STATE_COPY_KEY, encode(self));
        }
    }

    /// Makes a project or room for each of these places that has none.
    pub fn name_lost_shelves(&mut self, places: Vec<Place>) {
        for Place { project, room } in places {
            if self.projects.iter().all(|known| known.id != project) {
                self.projects.push(Project { id: project, name: format!("Project {project}") });
            }
            if let Some(id) = room.filter(|id| self.rooms.iter().all(|known| known.id != *id)) {
                self.rooms.push(Room { id, project, name: format!("Room {id}") });
            }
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

    /// Takes another archive's edit of the rule for `pattern`, unless there is a later one here.
    pub fn take_rule_edit(&mut self, pattern: &str, stamp: Stamp, rule: Option<Rule>) {
        if self.rule_edits.get(pattern) >= Some(&stamp) {
            return;
        }
        self.rule_edits.insert(pattern.to_owned(), stamp);
        self.clock = self.clock.max(stamp);
        match (self.rules.iter().position(|own| own.pattern == pattern), rule) {
            (Some(at), Some(rule)) => self.rules[at] = rule,
            (Some(at), None) => drop(self.rules.remove(at)),
            (None, rule) => self.rules.extend(rule),
        }
    }

    /// Writes in the ledger how long a rule held. It must come before the stamp of its lifting.
    pub fn note_lifted(&mut self, rule: &Rule, now: Time) {
        if let (Some(started), RuleLevel::Nothing) = (self.ledger.started, rule.level) {
            let set_at = self.rule_edits.get(&rule.pattern).map_or(0, |stamp| stamp.time());
            let held = Span { from: started.max(set_at), until: now - 1 };
            self.ledger.add(Closed::Rule(rule.clone()), held);
        }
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
