//! What the views show before anything is searched for.

use retrace_protocol::ProjectId;
use retrace_protocol::library::{Library, NameCount, ProjectCount, RoomCount};
use rustc_hash::FxHashMap;

use super::Organiser;
use super::projects::goes_with_its_project;

const SITES_LISTED: usize = 200;

type Counts = FxHashMap<u32, u32>;

fn ranked<'a>(counts: Counts, name: impl Fn(u32) -> &'a str) -> Vec<NameCount> {
    let mut named: Vec<_> = counts
        .into_iter()
        .map(|(number, items)| (std::cmp::Reverse(items), name(number)))
        .collect();
    named.retain(|(_, name)| !name.is_empty());
    named.sort_unstable();
    named
        .into_iter()
        .map(|(items, name)| NameCount { name: name.to_owned(), items: items.0 })
        .collect()
}

impl Organiser {
    pub(super) fn overview(&self, project: Option<ProjectId>) -> Library {
        let (catalog, meta) = (self.archive.catalog.borrow(), self.archive.meta.borrow());
        let in_scope = |id: ProjectId| project.is_none_or(|wanted| wanted == id);
        let [mut projects, mut only_here, mut rooms, mut tags, mut sites] =
            std::array::from_fn(|_| Counts::default());
        let count = |counts: &mut Counts, number: u32| *counts.entry(number).or_default() += 1;
        for (_, entry) in catalog.visible() {
            for place in entry.places {
                count(&mut projects, place.project);
                if goes_with_its_project(&entry) {
                    count(&mut only_here, place.project);
                }
                place.room.into_iter().for_each(|room| count(&mut rooms, room));
            }
            if entry.places.iter().any(|place| in_scope(place.project)) {
                count(&mut sites, entry.site);
                entry.tags.iter().for_each(|&tag| count(&mut tags, tag));
            }
        }
        let items = |counts: &Counts, id: u32| counts.get(&id).copied().unwrap_or(0);
        let mut sites = ranked(sites, |site| catalog.site_name(site));
        sites.truncate(SITES_LISTED);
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
            tags: ranked(tags, |tag| catalog.tag_name(tag)),
            sites,
        }
    }
}
