//! What follows once all the new packs have been read: projects and rooms that were deleted
//! elsewhere go, and the rules apply to what a device saved before it knew of them.

use itertools::Itertools;
use retrace_core::exclusion::Span;
use retrace_core::privacy::rule_may_cover_site;
use retrace_protocol::privacy::{Rule, RuleLevel};
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{DEFAULT_PROJECT, Place, Result, Time};
use rustc_hash::FxHashMap;

use super::round::Round;
use crate::archive::{Cut, Meta, Removal};

/// From when on `rule` has been in force with today's exceptions, and when it was applied to the past.
fn times_of(rule: &Rule, meta: &Meta) -> (Time, Option<Time>) {
    let host = |pattern: &str| pattern.split(['/', ':']).next().unwrap_or_default().to_owned();
    let bears_on_it = |pattern: &str| {
        rule_may_cover_site(&rule.pattern, &host(pattern))
            || rule_may_cover_site(pattern, &host(&rule.pattern))
    };
    let others = meta.rule_edits.iter().filter(|(it, _)| **it != rule.pattern && bears_on_it(it));
    let others = others.map(|(_, stamp)| stamp.time()).max().unwrap_or(0);
    let set_at = meta.rule_edits.get(&rule.pattern).map_or(Time::MAX, |stamp| stamp.time());
    (set_at.max(others), meta.rule_purges.get(&rule.pattern).copied().filter(|&at| at >= others))
}

fn moved(places: &[Place], from: u32, to: Option<u32>) -> Vec<Place> {
    let now = |shelf: u32| if shelf == from { to } else { Some(shelf) };
    let mut moved: Vec<Place> = Vec::new();
    for &Place { project, room } in places {
        let project = now(project).filter(|&id| moved.iter().all(|place| place.project != id));
        moved.extend(project.map(|project| Place { project, room: room.and_then(now) }));
    }
    moved.extend(moved.is_empty().then_some(Place { project: DEFAULT_PROJECT, room: None }));
    moved
}

impl Round<'_> {
    pub(super) async fn settle(&mut self) -> Result<()> {
        if !self.state.is_unsettled {
            return Ok(());
        }
        self.clear_fallen_shelves().await?;
        self.follow_moved_rooms().await?;
        let rules = self.archive.meta.borrow().rules.clone();
        for rule in rules.iter().filter(|rule| rule.level != RuleLevel::Allow) {
            self.apply(rule).await?;
        }
        let transaction = self.begin().await?;
        self.state.is_unsettled = false;
        self.commit(transaction).await
    }

    /// What is still on one was put there by a device that had not heard. It only loses that place.
    async fn clear_fallen_shelves(&mut self) -> Result<()> {
        loop {
            let mut transaction = self.begin().await?;
            let Some((id, successor)) = self.state.library.fallen(&transaction.meta).pop() else {
                return self.commit(transaction).await;
            };
            let meta = &mut transaction.meta;
            meta.rooms.retain(|room| room.id != id);
            for room in meta.rooms.iter_mut().filter(|room| room.project == id) {
                room.project = successor.unwrap_or(id);
            }
            if meta.projects.iter().any(|project| project.id == id) {
                transaction.delete_project(id, successor.or(Some(DEFAULT_PROJECT)));
            }
            let is_there = |place: &Place| place.project == id || place.room == Some(id);
            let members = self.archive.ids_where(|entry| entry.places.iter().any(is_there));
            for mut stored in self.archive.stored(&members).await? {
                stored.item.places = moved(&stored.item.places, id, successor);
                transaction.put(stored, None);
            }
            self.state.library.look_again(&transaction.meta);
            self.commit(transaction).await?;
        }
    }

    /// A project that joined its namesake here, and was renamed elsewhere, takes its rooms back.
    async fn follow_moved_rooms(&mut self) -> Result<()> {
        let mut transaction = self.begin().await?;
        let rooms = transaction.meta.rooms.iter().map(|room| (Some(room.id), room.project));
        let homes = FxHashMap::from_iter(rooms);
        let home = |place: &Place| homes.get(&place.room).copied().unwrap_or(place.project);
        let strays = self.archive.ids_where(|it| it.places.iter().any(|it| home(it) != it.project));
        for mut stored in self.archive.stored(&strays).await? {
            let places = stored.item.places.iter().map(|it| Place { project: home(it), ..*it });
            stored.item.places = places.unique_by(|place| place.project).collect();
            transaction.put(stored, None);
        }
        self.commit(transaction).await
    }

    /// Nobody has confirmed this list, so it goes to the Trash.
    async fn apply(&self, rule: &Rule) -> Result<()> {
        let archive = self.archive;
        let (since, purged_at) = times_of(rule, &archive.meta.borrow());
        if since == Time::MAX && purged_at.is_none() {
            return Ok(());
        }
        let mut transaction = archive.begin().await;
        self.require_uninterrupted()?;
        let mut cuts = Vec::new();
        for (stored, cut) in self.syncer.privacy.cuts_for(rule, &transaction.meta.rules).await? {
            let is_restored = stored.touched_at >= purged_at.unwrap_or(since);
            if stored.trashed.is_some() || stored.is_curated() || is_restored {
                continue;
            }
            let later = Span { from: since.saturating_add(1), until: Time::MAX };
            let cut = match cut {
                // Undo asks for each item again.
                cut if purged_at.is_some_and(|at| stored.wanted_at < at) => cut,
                _ if !later.contains(stored.item.last_seen()) => continue,
                Cut::Whole => Cut::Browsed(vec![later]),
                cut => {
                    let record = archive.with_bodies(vec![stored.clone()]).await?.remove(0);
                    if !later.contains(record.versions().main.time()) {
                        continue;
                    }
                    cut
                }
            };
            cuts.push((stored, cut));
        }
        transaction.allow_steps();
        let how = Removal::Trash(TrashReason::RemovedElsewhere);
        archive.take_out(&mut transaction, cuts, how).await?;
        transaction.commit().await
    }
}
