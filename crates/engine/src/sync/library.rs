//! The projects, rooms and rules, which every pack carries whole. For each the latest edit stands.

use std::collections::{BTreeMap, BTreeSet};

use retrace_core::stamp::{ShelfIdentity, Stamp};
use retrace_protocol::library::{Project, Room};
use retrace_protocol::privacy::Rule;
use retrace_protocol::{DEFAULT_PROJECT, Time};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::archive::Meta;

/// The default project's identity. It sorts first, so that project never joins another.
const DEFAULT: &str = "";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shelf {
    /// A room has its project's identity.
    Named(String, Option<String>),
    /// It had the same name as this one, as when each device made its own "Work".
    Joined(String),
    Deleted,
}

/// By identity.
pub type SharedShelves = BTreeMap<String, (Stamp, Shelf)>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SharedRule {
    edited: Stamp,
    /// `None` once it has been removed.
    rule: Option<Rule>,
    purged_at: Option<Time>,
}

/// By pattern. A built-in rule that nobody touched is left out.
pub fn shared_rules(meta: &Meta) -> BTreeMap<String, SharedRule> {
    let shared = |pattern: &String| SharedRule {
        edited: meta.rule_edits.get(pattern).copied().unwrap_or_default(),
        rule: meta.rules.iter().find(|rule| rule.pattern == *pattern).cloned(),
        purged_at: meta.rule_purges.get(pattern).copied(),
    };
    meta.rule_edits
        .keys()
        .chain(meta.rule_purges.keys())
        .map(|it| (it.clone(), shared(it)))
        .collect()
}

pub fn take_rules(meta: &mut Meta, theirs: BTreeMap<String, SharedRule>, now: Time) {
    for (pattern, SharedRule { edited, rule, purged_at }) in theirs {
        let ours = meta.rule_edits.get(&pattern).copied().unwrap_or_default();
        if edited > ours {
            let replaced = |own: &&Rule| own.pattern == pattern && Some(*own) != rule.as_ref();
            if let Some(lifted) = meta.rules.iter().find(replaced).cloned() {
                meta.note_lifted(&lifted, now);
            }
            meta.rule_purges.remove(&pattern);
            meta.take_rule_edit(&pattern, edited, rule);
        }
        if let Some(at) = purged_at.filter(|_| edited >= ours) {
            meta.rule_purges.entry(pattern).and_modify(|own| *own = at.max(*own)).or_insert(at);
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Library {
    pub shelves: SharedShelves,
    /// Those that the archive had at the last look. One that was deleted elsewhere stays in the
    /// archive until all that came with that news has been read.
    present: BTreeSet<String>,
}

/// The archive's shelves by identity, each with its number.
fn shelves_of(meta: &Meta) -> BTreeMap<String, (u32, Stamp, Shelf)> {
    let uid = |id: u32| match id {
        DEFAULT_PROJECT => Some(DEFAULT.to_owned()),
        _ => meta.shelves.get(&id).map(|identity| identity.uid.clone()),
    };
    let projects = meta.projects.iter().map(|it| (it.id, Shelf::Named(it.name.clone(), None)));
    let rooms = meta.rooms.iter().map(|it| (it.id, Shelf::Named(it.name.clone(), uid(it.project))));
    let named = |id: u32| meta.shelves.get(&id).map(|it| it.named).unwrap_or_default();
    let all = projects.chain(rooms);
    all.filter_map(|(id, shelf)| Some((uid(id)?, (id, named(id), shelf)))).collect()
}

impl Library {
    /// The shelf that stands for this one now, if any does.
    fn standing<'a>(&'a self, uid: &'a str) -> Option<&'a str> {
        match &self.shelves.get(uid)?.1 {
            Shelf::Named(_, None) => Some(uid),
            Shelf::Named(_, Some(project)) => self.standing(project).and(Some(uid)),
            Shelf::Joined(other) if other.as_str() < uid => self.standing(other),
            Shelf::Joined(_) | Shelf::Deleted => None,
        }
    }

    /// Takes in what the person has made, renamed, deleted or brought back here.
    pub fn follow(&mut self, meta: &mut Meta, now: Time) {
        let here = shelves_of(meta);
        for (uid, (id, named, shelf)) in &here {
            let stamp = match self.shelves.get(uid) {
                None => *named,
                Some((stamp, Shelf::Named(..))) if named > stamp => *named,
                Some((_, Shelf::Named(..))) => continue,
                Some(_) if self.present.contains(uid) => continue,
                Some(_) => meta.stamp(now),
            };
            meta.shelves.entry(*id).and_modify(|identity| identity.named = stamp);
            self.shelves.insert(uid.clone(), (stamp, shelf.clone()));
        }
        for uid in self.present.iter().filter(|uid| !here.contains_key(*uid)) {
            if let Some(gone @ (_, Shelf::Named(..))) = self.shelves.get_mut(uid) {
                *gone = (meta.stamp(now), Shelf::Deleted);
            }
        }
        self.present = here.into_keys().collect();
    }

    /// Merges another device's shelves, and makes or renames the archive's to match.
    pub fn take(&mut self, theirs: SharedShelves, meta: &mut Meta) {
        for (uid, shelf) in theirs {
            meta.clock = meta.clock.max(shelf.0);
            if self.shelves.get(&uid) < Some(&shelf) {
                self.shelves.insert(uid, shelf);
            }
        }
        self.join_namesakes(false);
        self.join_namesakes(true);
        self.make_standing(meta, false);
        self.make_standing(meta, true);
        self.look_again(meta);
    }

    /// For after a change to the archive's shelves that is not the person's.
    pub fn look_again(&mut self, meta: &Meta) {
        self.present = shelves_of(meta).into_keys().collect();
    }

    /// The projects, or else the rooms, that stand, each with its name and the project that it is in.
    fn named(&self, rooms: bool) -> Vec<(String, Stamp, String, Option<String>)> {
        let named = self.shelves.iter().filter_map(|(uid, (stamp, shelf))| match shelf {
            Shelf::Named(name, project) if project.is_some() == rooms => {
                let project = project.as_deref().and_then(|it| self.standing(it));
                Some((self.standing(uid)?.into(), *stamp, name.clone(), project.map(String::from)))
            }
            _ => None,
        });
        named.collect()
    }

    /// Every device does this alike, so it needs no stamp of its own.
    fn join_namesakes(&mut self, rooms: bool) {
        let mut firsts = BTreeMap::new();
        for (uid, Stamp(time, count, device), name, project) in self.named(rooms) {
            let first = firsts.entry((project, name.to_lowercase())).or_insert_with(|| uid.clone());
            if *first != uid {
                self.shelves
                    .insert(uid, (Stamp(time, count + 1, device), Shelf::Joined(first.clone())));
            }
        }
    }

    fn make_standing(&self, meta: &mut Meta, rooms: bool) {
        let here = shelves_of(meta);
        for (uid, named, name, project) in self.named(rooms) {
            let project = project.and_then(|it| Some(here.get(&it)?.0));
            // One that has joined it keeps its number, and so its items.
            let joined = here.iter().filter(|(own, _)| self.standing(own) == Some(uid.as_str()));
            let id =
                here.get(&uid).into_iter().chain(joined.map(|(_, it)| it)).map(|it| it.0).next();
            let id = id.unwrap_or(meta.next_shelf);
            meta.next_shelf = meta.next_shelf.max(id + 1);
            match project {
                Some(project) => match meta.rooms.iter_mut().find(|room| room.id == id) {
                    Some(room) => *room = Room { id, project, name },
                    None => meta.rooms.push(Room { id, project, name }),
                },
                None => match meta.projects.iter_mut().find(|project| project.id == id) {
                    Some(project) => project.name = name,
                    None => meta.projects.push(Project { id, name }),
                },
            }
            if named != Stamp::default() || id != DEFAULT_PROJECT {
                let kept = meta.shelves.get(&id).filter(|_| id == DEFAULT_PROJECT);
                let uid = kept.map_or(uid, |identity| identity.uid.clone());
                meta.shelves.insert(id, ShelfIdentity { uid, named });
            }
        }
    }

    pub fn translation(&self, meta: &Meta) -> Shelves {
        let here = shelves_of(meta);
        let number = |uid: &str| Some(here.get(self.standing(uid).unwrap_or(uid))?.0);
        let uid = |uid: &String| self.standing(uid).unwrap_or(uid).to_owned();
        Shelves {
            uids: here.iter().map(|(own, it)| (it.0, uid(own))).collect(),
            ids: self.shelves.keys().filter_map(|uid| Some((uid.clone(), number(uid)?))).collect(),
        }
    }

    /// The archive's shelves that no longer stand, each with the one that takes its items, if any.
    pub fn fallen(&self, meta: &Meta) -> Vec<(u32, Option<u32>)> {
        let here = shelves_of(meta);
        let fallen = here.iter().filter(|(uid, _)| self.standing(uid) != Some(uid.as_str()));
        fallen
            .map(|(uid, it)| (it.0, self.standing(uid).and_then(|to| Some(here.get(to)?.0))))
            .collect()
    }
}

/// Between the numbers that projects and rooms have here, and their identities.
pub struct Shelves {
    uids: FxHashMap<u32, String>,
    ids: FxHashMap<String, u32>,
}

impl Shelves {
    pub fn uid(&self, id: u32) -> Option<String> {
        self.uids.get(&id).cloned()
    }

    pub fn id(&self, uid: &str) -> Option<u32> {
        self.ids.get(uid).copied()
    }
}
