//! Merges a backup's projects, rooms, rules, settings and Ask chats into the archive.

use std::collections::BTreeMap;

use retrace_core::privacy::{default_rules, read_pattern};
use retrace_formats::Record;
use retrace_formats::backup::{self, Header};
use retrace_protocol::library::{Project, Room};
use retrace_protocol::privacy::{Rule, RuleLevel};
use retrace_protocol::transfer::{FileReport, RestoredSettings};
use retrace_protocol::{
    DEFAULT_PROJECT, DEVICE_ONLY_SETTINGS, NewItem, Place, ProjectId, Result, RoomId, Settings,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value, json};

use super::queue::Job;
use crate::Engine;
use crate::archive::Meta;
use crate::embedding::VectorModel;
use crate::ingest::{Incoming, tidy_name};
use crate::platform::Table;

/// In [`Table::Meta`], until the service worker has collected them.
const SETTINGS_KEY: &str = "restoredSettings";

/// What the header of the backup being read means for its items.
#[derive(Default)]
pub struct Restore {
    /// The backup's ids to the archive's.
    projects: FxHashMap<ProjectId, ProjectId>,
    rooms: FxHashMap<RoomId, RoomId>,
    rules: FxHashMap<String, RuleLevel>,
    pub vector_model: Option<VectorModel>,
}

impl Restore {
    pub fn incoming(&self, item: backup::Item, meta: &Meta) -> Incoming {
        let place = |place: &Place| {
            let project = *self.projects.get(&place.project)?;
            let exists =
                |id: &RoomId| meta.rooms.iter().any(|r| (r.id, r.project) == (*id, project));
            let room = place.room.and_then(|room| self.rooms.get(&room)).copied().filter(exists);
            Some(Place { project, room })
        };
        Incoming {
            places: item.places.iter().filter_map(place).collect(),
            imported: item.imported,
            item: NewItem {
                url: item.url,
                title: item.title,
                time: item.seen.iter().copied().max().or(Some(item.first_seen)),
                also_seen: Some([item.first_seen].into_iter().chain(item.seen).collect()),
                visits: Some(item.visits),
                text: item.text,
                turns: item.turns,
                tags: Some(item.tags),
                notices: Some(item.notices),
                source: item.source,
            },
        }
    }

    /// An item that the user kept in spite of a rule comes back in spite of that same rule.
    pub fn admitting_rules(&self, rules: &[Rule]) -> Vec<Rule> {
        let applies = |rule: &&Rule| {
            rule.level == RuleLevel::Allow || self.rules.get(&rule.pattern) != Some(&rule.level)
        };
        rules.iter().filter(applies).cloned().collect()
    }

    /// Projects are matched by name, and rooms by name within their project.
    fn merge_shelves(&mut self, meta: &mut Meta, projects: Vec<Project>, rooms: Vec<Room>) {
        let mut known: FxHashMap<(Option<ProjectId>, String), u32> = FxHashMap::default();
        known.extend(meta.projects.iter().map(|own| ((None, own.name.to_lowercase()), own.id)));
        known.extend(meta.rooms.iter().map(|r| ((Some(r.project), r.name.to_lowercase()), r.id)));
        for Project { id, name } in projects {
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
            let ours = known.entry((Some(project), name.to_lowercase())).or_insert_with(|| {
                meta.rooms.push(Room { id: meta.next_shelf, project, name });
                meta.next_shelf += 1;
                meta.next_shelf - 1
            });
            self.rooms.insert(id, *ours);
        }
    }

    /// A new archive takes the backup's rules as they are. Any other keeps what its user chose.
    fn merge_rules(&mut self, ours: &mut Vec<Rule>, theirs: Vec<Rule>, is_empty: bool) {
        let defaults = default_rules();
        if is_empty && *ours == defaults {
            ours.clear();
        }
        for own in ours.iter_mut().filter(|own| defaults.contains(own)) {
            let same = theirs.iter().find(|rule| rule.pattern == own.pattern);
            own.level = own.level.max(same.map_or(own.level, |rule| rule.level));
        }
        let mut patterns: FxHashSet<_> = ours.iter().map(|own| own.pattern.clone()).collect();
        for rule in theirs {
            let Ok(pattern) = read_pattern(&rule.pattern) else { continue };
            self.rules.insert(pattern.clone(), rule.level);
            if patterns.insert(pattern.clone()) {
                ours.push(Rule { pattern, ..rule });
            }
        }
    }
}

/// The settings that travel in a backup.
pub fn portable(settings: &Settings) -> Map<String, Value> {
    let mut settings = json!(settings).as_object().cloned().unwrap_or_default();
    settings.retain(|name, _| !DEVICE_ONLY_SETTINGS.contains(&name.as_str()));
    settings
}

impl Engine {
    pub(super) async fn restore_header(
        &self,
        job: &mut Job,
        header: Header,
        report: FileReport,
    ) -> Result<()> {
        let mut transaction = self.begin_for(job).await?;
        let is_empty = self.catalog.borrow().even_hidden().next().is_none();
        let vector_model = (header.vector_model)
            .map(|model| VectorModel { name: model.name, dimensions: model.dimensions });
        job.restore = Restore { vector_model, ..Restore::default() };
        job.restore.merge_shelves(&mut transaction.meta, header.projects, header.rooms);
        if header.backup {
            job.restore.merge_rules(&mut transaction.meta.rules, header.rules, is_empty);
            let settings = self.settings_to_restore(header.settings, is_empty);
            if !settings.is_empty() {
                transaction.set(Table::Meta, SETTINGS_KEY.into(), &settings);
            }
        }
        self.commit_for(job, transaction, report).await
    }

    /// Those that the user has not changed here.
    fn settings_to_restore(
        &self,
        mut theirs: Map<String, Value>,
        is_empty: bool,
    ) -> Map<String, Value> {
        let settings = self.settings.borrow();
        let (ours, defaults) = (portable(&settings), portable(&Settings::default()));
        theirs.retain(|name, value| {
            ours.get(name).is_some_and(|own| own == &defaults[name] && own != value)
                // Another computer's age limit would delete what this one has kept.
                && (is_empty || name != "maxAgeDays")
                && settings.with(&Map::from_iter([(name.clone(), value.clone())])).is_ok()
        });
        theirs
    }

    pub(super) async fn take_restored_settings(&self) -> Result<RestoredSettings> {
        let mut transaction = self.begin().await;
        let importing = self.transfer_pending() > 0;
        let stored = self.records(Table::Meta, &[SETTINGS_KEY.into()]).await?.pop().flatten();
        if stored.is_some() {
            transaction.unset(Table::Meta, SETTINGS_KEY.into());
        }
        transaction.commit().await?;
        Ok(RestoredSettings { settings: stored.unwrap_or_default(), importing })
    }

    pub(super) async fn restore_questions(
        &self,
        job: &mut Job,
        records: Vec<Record>,
        mut report: FileReport,
    ) -> Result<()> {
        let mut chats = BTreeMap::<_, Vec<_>>::new();
        for record in records {
            if let Record::Question(backup::Question { project, exchange }) = record {
                let ours = job.restore.projects.get(&project).unwrap_or(&DEFAULT_PROJECT);
                chats.entry(*ours).or_default().push(exchange);
            }
        }
        for (project, exchanges) in chats {
            self.require_no_erasure_since(job.erasures)?;
            report.questions += self.merge_exchanges(project, exchanges).await?;
        }
        let transaction = self.begin_for(job).await?;
        self.commit_for(job, transaction, report).await
    }
}
