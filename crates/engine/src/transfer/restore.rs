//! What a backup's header means for its items: their projects and rooms here, and the rules.

use retrace_formats::Record;
use retrace_formats::backup::{self, Header};
use retrace_protocol::library::{Project, Room};
use retrace_protocol::privacy::{Rule, RuleLevel};
use retrace_protocol::{
    DEFAULT_PROJECT, DEVICE_ONLY_SETTINGS, ItemId, NewItem, Place, ProjectId, RoomId, Settings,
    Time,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value, json};

use crate::archive::Meta;
use crate::embedding::VectorModel;
use crate::ingest::{FromBackup, Incoming, tidy_name};

/// They never sync, but a restore applies them where the default is in force, which can only
/// save or delete less.
const ONLY_NARROWING: [&str; 2] = ["captureMode", "followDeletions"];

/// The stored items by the hashes of their keys, which is all that a tombstone says.
#[derive(Default)]
pub struct HashedKeys {
    pub ids: FxHashMap<String, Vec<ItemId>>,
    /// Those from this id on have not been read yet.
    pub next: ItemId,
}

/// What the header of the backup being read means for its items.
#[derive(Default)]
pub struct Restore {
    /// The backup's ids to the archive's.
    pub projects: FxHashMap<ProjectId, ProjectId>,
    rooms: FxHashMap<RoomId, RoomId>,
    /// `None` for an export of some items, which has none.
    rules: Option<Vec<Rule>>,
    exported_at: Time,
    pub vector_model: Option<VectorModel>,
    pub hashed_keys: HashedKeys,
    /// Set when the file is read again for just these addresses.
    only: Option<FxHashSet<String>>,
}

impl Restore {
    pub fn of(header: &Header, before: Self) -> Self {
        let vector_model = (header.vector_model.clone())
            .map(|model| VectorModel { name: model.name, dimensions: model.dimensions });
        Self {
            rules: header.backup.then(|| header.rules.clone()),
            exported_at: header.exported_at,
            only: before.only,
            vector_model,
            ..Self::default()
        }
    }

    pub fn is_of_everything(&self) -> bool {
        self.only.is_none()
    }

    pub fn only(urls: Vec<String>) -> Self {
        Self { only: Some(urls.into_iter().collect()), ..Self::default() }
    }

    pub fn is_asked_for(&self, url: &str) -> bool {
        self.only.as_ref().is_some_and(|urls| urls.contains(url))
    }

    pub fn wants(&self, record: &Record) -> bool {
        match record {
            Record::BackupHeader(_) => true,
            Record::BackupItem(item) => self.only.is_none() || self.is_asked_for(&item.url),
            _ => self.only.is_none(),
        }
    }

    pub fn incoming(&self, mut item: backup::Item, meta: &Meta) -> Incoming {
        let place = |place: &Place| {
            let project = *self.projects.get(&place.project)?;
            meta.projects.iter().any(|own| own.id == project).then_some(())?;
            let exists =
                |id: &RoomId| meta.rooms.iter().any(|r| (r.id, r.project) == (*id, project));
            let room = place.room.and_then(|room| self.rooms.get(&room)).copied().filter(exists);
            Some(Place { project, room })
        };
        let stamps = std::mem::take(&mut item.more.stamps.places).into_iter();
        item.more.stamps.places = stamps
            .filter_map(|(project, stamp)| Some((*self.projects.get(&project)?, stamp)))
            .collect();
        let sightings = std::mem::take(&mut item.more.sightings);
        let text = item.stored_text();
        let (exported_at, asked_for) = (self.exported_at, self.is_asked_for(&item.url));
        Incoming {
            places: item.places.iter().filter_map(place).collect(),
            imported: item.imported,
            from_backup: Some(Box::new(FromBackup { more: item.more, exported_at, asked_for })),
            item: NewItem {
                url: item.url,
                title: item.title,
                time: item.seen.iter().copied().max().or(Some(item.first_seen)),
                also_seen: Some([vec![item.first_seen], item.seen, sightings].concat()),
                visits: Some(item.visits),
                text,
                turns: item.turns,
                tags: Some(item.tags),
                notices: Some(item.notices),
                source: item.source,
            },
            ..Incoming::default()
        }
    }

    /// What a backup holds was kept in spite of its own rules, and of any built-in one that is
    /// newer. Only a rule that the person set here and not there, or has since applied to the
    /// past, keeps it out.
    pub fn admitting_rules(&self, meta: &Meta) -> Vec<Rule> {
        let Some(theirs) = &self.rules else { return meta.rules.clone() };
        let is_theirs = |rule: &Rule| {
            theirs.iter().any(|other| other.pattern == rule.pattern && other.level >= rule.level)
        };
        let applies = |rule: &&Rule| {
            rule.level == RuleLevel::Allow
                || (meta.rule_edits.contains_key(&rule.pattern) && !is_theirs(rule))
                || meta.rule_purges.get(&rule.pattern).is_some_and(|&at| at >= self.exported_at)
        };
        meta.rules.iter().filter(applies).cloned().collect()
    }

    /// Projects and rooms are matched by their identity, and failing that by name.
    pub fn merge_shelves(&mut self, meta: &mut Meta, header: &Header) {
        let (projects, rooms) = (header.projects.clone(), header.rooms.clone());
        let by_uid =
            FxHashMap::from_iter(meta.shelves.iter().map(|(id, it)| (it.uid.clone(), *id)));
        let same = |id: u32| by_uid.get(&header.shelves.get(&id)?.uid).copied();
        let mut known: FxHashMap<(Option<ProjectId>, String), u32> = FxHashMap::default();
        known.extend(meta.projects.iter().map(|own| ((None, own.name.to_lowercase()), own.id)));
        known.extend(meta.rooms.iter().map(|r| ((Some(r.project), r.name.to_lowercase()), r.id)));
        for Project { id, name } in projects {
            if let Some(ours) =
                same(id).filter(|ours| meta.projects.iter().any(|it| it.id == *ours))
            {
                self.projects.insert(id, ours);
                continue;
            }
            let name = tidy_name(&name);
            let ours = known.entry((None, name.to_lowercase())).or_insert_with(|| {
                if id == DEFAULT_PROJECT || name.is_empty() {
                    let unnamed = meta.projects.iter_mut().filter(|own| own.name.is_empty());
                    unnamed.for_each(|default| default.name.clone_from(&name));
                    return DEFAULT_PROJECT;
                }
                meta.projects.push(Project { id: meta.next_shelf, name });
                meta.next_shelf += 1;
                meta.next_shelf - 1
            });
            self.projects.insert(id, *ours);
        }
        for Room { id, project, name } in rooms {
            let name = tidy_name(&name);
            let Some(&project) = self.projects.get(&project).filter(|_| !name.is_empty()) else {
                continue;
            };
            let is_here =
                |ours: &u32| meta.rooms.iter().any(|it| (it.id, it.project) == (*ours, project));
            if let Some(ours) = same(id).filter(is_here) {
                self.rooms.insert(id, ours);
                continue;
            }
            let ours = known.entry((Some(project), name.to_lowercase())).or_insert_with(|| {
                meta.rooms.push(Room { id: meta.next_shelf, project, name });
                meta.next_shelf += 1;
                meta.next_shelf - 1
            });
            self.rooms.insert(id, *ours);
        }
        for (theirs, ours) in self.projects.iter().chain(&self.rooms) {
            if let Some(identity) = header.shelves.get(theirs).filter(|_| same(*theirs).is_none()) {
                meta.shelves.entry(*ours).or_insert_with(|| identity.clone());
            }
        }
    }
}

/// The settings that travel in a backup.
pub fn portable(settings: &Settings) -> Map<String, Value> {
    let mut settings = json!(settings).as_object().cloned().unwrap_or_default();
    settings.retain(|name, _| {
        !DEVICE_ONLY_SETTINGS.contains(&name.as_str()) || ONLY_NARROWING.contains(&name.as_str())
    });
    settings
}
