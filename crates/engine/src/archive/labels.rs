//! An item's tags and places: stamping the person's edits, and merging two records of them.

use std::collections::{BTreeMap, BTreeSet};

use retrace_core::stamp::Stamp;
use retrace_protocol::{Place, ProjectId};

use super::Stored;

fn tags_of(stored: &Stored) -> BTreeSet<String> {
    stored.item.tags.iter().map(|tag| tag.to_lowercase()).collect()
}

fn place_in(stored: &Stored, project: ProjectId) -> Option<Place> {
    stored.item.places.iter().copied().find(|place| place.project == project)
}

fn stamp_of<K: Ord>(stamps: &BTreeMap<K, Stamp>, label: &K) -> Stamp {
    stamps.get(label).copied().unwrap_or_default()
}

fn keep_latest<K: Ord + Clone>(ours: &mut BTreeMap<K, Stamp>, theirs: &BTreeMap<K, Stamp>) {
    for (label, stamp) in theirs {
        ours.insert(label.clone(), stamp_of(ours, label).max(*stamp));
    }
}

impl Stored {
    /// Stamps each label that differs from `before`.
    pub fn stamp_labels(&mut self, before: &Self, stamp: Stamp) {
        for tag in tags_of(self).symmetric_difference(&tags_of(before)) {
            self.stamps.tags.insert(tag.clone(), stamp);
        }
        for Place { project, .. } in [&self.item.places[..], &before.item.places].concat() {
            if place_in(self, project) != place_in(before, project) {
                self.stamps.places.insert(project, stamp);
            }
        }
    }

    /// For each label the later edit decides. Where neither is later, having it wins.
    pub(super) fn absorb_labels(&mut self, theirs: &Self) {
        let (our_tags, their_tags) = (tags_of(self), tags_of(theirs));
        let order = |tag: &str| {
            let tag = tag.to_lowercase();
            stamp_of(&theirs.stamps.tags, &tag).cmp(&stamp_of(&self.stamps.tags, &tag))
        };
        self.item.tags.retain(|tag| their_tags.contains(&tag.to_lowercase()) || order(tag).is_le());
        let arrives = |tag: &&String| {
            !our_tags.contains(&tag.to_lowercase())
                && (order(tag).is_gt() || (order(tag).is_eq() && !self.offered_tags.contains(tag)))
        };
        self.item.tags.extend(theirs.item.tags.iter().filter(arrives).cloned());

        let mut places: Vec<Place> = Vec::new();
        for Place { project, .. } in [&self.item.places[..], &theirs.item.places].concat() {
            let [ours, other] = [&*self, theirs].map(|stored| place_in(stored, project));
            let order = stamp_of(&theirs.stamps.places, &project)
                .cmp(&stamp_of(&self.stamps.places, &project));
            let place = match (ours, other) {
                _ if order.is_ne() => {
                    if order.is_gt() {
                        other
                    } else {
                        ours
                    }
                }
                (Some(ours), Some(other)) => Some(Place { room: ours.room.or(other.room), ..ours }),
                _ => ours.or(other.filter(|_| !self.offered_projects.contains(&project))),
            };
            places.extend(place.filter(|place| !places.contains(place)));
        }
        if !places.is_empty() {
            self.item.places = places;
        }
        keep_latest(&mut self.stamps.tags, &theirs.stamps.tags);
        keep_latest(&mut self.stamps.places, &theirs.stamps.places);
        for project in &theirs.offered_projects {
            if !self.offered_projects.contains(project) {
                self.offered_projects.push(*project);
            }
        }
    }
}

pub fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

pub fn add_tag(tags: &mut Vec<String>, tag: &str) {
    if !tags.iter().any(|own| same_name(own, tag)) {
        tags.push(tag.to_owned());
    }
}
