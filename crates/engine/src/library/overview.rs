//! What the views show before anything is searched for.

use std::cmp::Reverse;

use retrace_core::greatest::Greatest;
use retrace_protocol::library::{Library, NameCount, ProjectCount, RoomCount};
use retrace_protocol::{Place, ProjectId};
use rustc_hash::FxHashMap;

use super::Organiser;
use super::projects::goes_with_its_project;

const SITES_LISTED: usize = 200;

type Counts = FxHashMap<u32, u32>;

/// The `limit` commonest that have a name.
fn ranked<'a>(counts: impl Iterator<Item = (&'a str, u32)>, limit: usize) -> Vec<NameCount> {
    let mut commonest = Greatest::new(limit);
    for (name, items) in counts.filter(|&(name, items)| items > 0 && !name.is_empty()) {
        commonest.offer((items, Reverse(name)));
    }
    let named = |(items, name): (u32, Reverse<&str>)| NameCount { name: name.0.to_owned(), items };
    commonest.into_sorted().into_iter().map(named).collect()
}

/// Tags that differ only in case are one, under the commonest spelling. Imports can bring several.
fn merged(commonest_first: &[NameCount]) -> Vec<NameCount> {
    let mut tags = FxHashMap::default();
    for NameCount { name, items } in commonest_first {
        tags.entry(name.to_lowercase()).or_insert((name.as_str(), 0)).1 += items;
    }
    ranked(tags.into_values(), usize::MAX)
}

/// Each site with as many items as its filter lists, which takes in the sites under it.
fn as_filters<'a>(own: impl Iterator<Item = (&'a str, u32)>) -> FxHashMap<&'a str, u32> {
    let own = Vec::from_iter(own.filter(|&(_, items)| items > 0));
    let mut totals = FxHashMap::from_iter(own.iter().map(|&(site, _)| (site, 0)));
    for (site, items) in own {
        let above = site.match_indices('.').map(|(dot, _)| &site[dot + 1..]);
        let mut names = Vec::from_iter(above.chain(site.split('.')).chain([site]));
        names.sort_unstable();
        names.dedup();
        for name in names {
            totals.entry(name).and_modify(|total| *total += items);
        }
    }
    totals
}

impl Organiser {
    pub(super) fn overview(&self, project: Option<ProjectId>) -> Library {
        let (catalog, meta) = (self.archive.catalog.borrow(), self.archive.meta.borrow());
        let in_scope = |id: ProjectId| project.is_none_or(|wanted| wanted == id);
        let is_shown = |places: &[Place]| places.iter().any(|place| in_scope(place.project));
        let [mut projects, mut only_here, mut rooms, mut tags] =
            std::array::from_fn(|_| Counts::default());
        for (labels, items) in catalog.labels() {
            let count = |counts: &mut Counts, number| *counts.entry(number).or_default() += items;
            for place in &labels.places {
                count(&mut projects, place.project);
                if goes_with_its_project(labels.kind, &labels.places) {
                    count(&mut only_here, place.project);
                }
                place.room.into_iter().for_each(|room| count(&mut rooms, room));
            }
            if is_shown(&labels.places) {
                labels.tags.iter().for_each(|&tag| count(&mut tags, tag));
            }
        }
        let sites = (0..).zip(catalog.counts_by_site(|labels| is_shown(&labels.places)));
        let sites = sites.map(|(site, items)| (catalog.site_name(site), items));
        let sites = ranked(as_filters(sites).into_iter(), SITES_LISTED);
        let tags = tags.into_iter().map(|(tag, items)| (catalog.tag_name(tag), items));
        let items = |counts: &Counts, id: u32| counts.get(&id).copied().unwrap_or(0);
        Library {
            projects: meta
                .projects
                .iter()
                .map(|project| ProjectCount {
                    items: items(&projects, project.id),
                    only_here: items(&only_here, project.id),
                    project: project.clone(),
                })
                .collect(),
            rooms: meta
                .rooms
                .iter()
                .filter(|room| in_scope(room.project))
                .map(|room| RoomCount { items: items(&rooms, room.id), room: room.clone() })
                .collect(),
            tags: merged(&ranked(tags, usize::MAX)),
            sites,
        }
    }
}
