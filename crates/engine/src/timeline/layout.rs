//! Cuts the catalog's sightings into days and sittings. It reads no item.

use std::ops::Range;

use retrace_protocol::search::Filter;
use retrace_protocol::{DAY, ItemId, Kind, Time};
use rustc_hash::FxHashMap;

use super::noise::{Noise, is_bare};
use crate::archive::Archive;
use crate::archive::catalog::Catalog;

/// A longer pause ends a sitting.
pub const PAUSE: Time = 30 * 60_000;
/// A fold takes a row itself.
const FEWEST_FOLDED: usize = 2;

pub type Seen = (Time, ItemId);

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Sittings,
    Days,
}

impl Grouping {
    /// Whoever asks for one site or shelf wants all of it, and its gaps are no pauses.
    pub fn of(filter: &Filter) -> Self {
        match filter {
            Filter { room: None, kind: None, site: None, tag: None, .. } => Self::Sittings,
            _ => Self::Days,
        }
    }
}

/// A sitting, or a day of a plain list.
pub struct Group {
    pub day: i64,
    pub start: Time,
    pub end: Time,
    /// Ranges of [`Layout::seen`], one after the other.
    pub shown: Range<usize>,
    pub folded: Range<usize>,
}

pub struct Layout {
    grouping: Grouping,
    /// Each group's items, once each at their latest time in it, newest first within a range.
    pub seen: Vec<Seen>,
    /// Newest first.
    pub groups: Vec<Group>,
}

impl Group {
    pub fn items(&self) -> usize {
        self.shown.len() + self.folded.len()
    }

    /// `unfolded` is sorted.
    pub fn is_open(&self, unfolded: &[Time]) -> bool {
        let next = unfolded.get(unfolded.partition_point(|&time| time < self.start));
        next.is_some_and(|&time| time <= self.end)
    }

    pub fn rows(&self, unfolded: &[Time]) -> usize {
        match self.folded.len() {
            0 => self.shown.len(),
            _ if self.is_open(unfolded) => self.items() + 1,
            _ => self.shown.len() + 1,
        }
    }
}

impl Layout {
    pub fn new(archive: &Archive, filter: &Filter, grouping: Grouping) -> Self {
        let selector = archive.selector(filter, &[]);
        let (catalog, meta) = (archive.catalog.borrow(), archive.meta.borrow());
        let mut all = Vec::new();
        catalog.for_each_sighting(&selector, |time, id| all.push((time, id)));
        all.sort_unstable_by(|a, b| b.cmp(a));

        let mut layout = Self { grouping, seen: Vec::with_capacity(all.len()), groups: Vec::new() };
        let mut noise = Noise::new(&catalog, &meta.rules);
        let mut last_group_of = FxHashMap::<ItemId, usize>::default();
        let together = |a: &Seen, b: &Seen| grouping == Grouping::Days || a.0 - b.0 <= PAUSE;
        for (day, of_day) in by_day(archive, &all) {
            for run in of_day.chunk_by(together) {
                let (number, first) = (layout.groups.len(), layout.seen.len());
                let is_new = |&(_, id): &Seen| last_group_of.insert(id, number) != Some(number);
                layout.seen.extend(run.iter().copied().filter(is_new));
                let shown = match grouping {
                    Grouping::Sittings => fold(&mut layout.seen[first..], &catalog, &mut noise),
                    Grouping::Days => layout.seen.len() - first,
                };
                layout.groups.push(Group {
                    day,
                    start: run[run.len() - 1].0,
                    end: run[0].0,
                    shown: first..first + shown,
                    folded: first + shown..layout.seen.len(),
                });
            }
        }
        layout
    }

    /// Whether its items were seen together, which one item alone was not.
    pub fn is_sitting(&self, group: &Group) -> bool {
        self.grouping == Grouping::Sittings && group.items() > 1
    }

    /// A sitting that is all noise is only its fold.
    pub fn has_heading(&self, group: &Group) -> bool {
        self.is_sitting(group) && !group.shown.is_empty()
    }

    /// Each group with the offset of its first row.
    pub fn placed(&self, unfolded: &[Time]) -> impl Iterator<Item = (usize, &Group)> {
        self.groups.iter().scan(0, move |offset, group| {
            Some((std::mem::replace(offset, *offset + group.rows(unfolded)), group))
        })
    }
}

/// Asking the host for a time zone is slow, so each day's end is found by bisection.
fn by_day<'a>(archive: &Archive, mut rest: &'a [Seen]) -> impl Iterator<Item = (i64, &'a [Seen])> {
    std::iter::from_fn(move || {
        let &(latest, _) = rest.first()?;
        let day = archive.host.local_day(latest);
        let near = &rest[..rest.partition_point(|it| latest - it.0 < 2 * DAY)];
        let count = near.partition_point(|it| archive.host.local_day(it.0) >= day);
        Some((day, rest.split_off(..count.max(1))?))
    })
}

/// Moves a sitting's noise to its end, and says how many items are left before it. Where nothing has
/// text, as in a copy of the browser's history, titles are all there is, and only routine is noise.
fn fold(sitting: &mut [Seen], catalog: &Catalog, noise: &mut Noise) -> usize {
    let has_text = |&(_, id): &Seen| catalog.get(id).is_some_and(|it| it.kind != Kind::Visit);
    let has_text = sitting.iter().any(has_text);
    let mut is_noise = |&(_, id): &Seen| {
        catalog.get(id).is_some_and(|it| is_bare(&it) && (has_text || noise.is_routine(&it)))
    };
    let folded = sitting.iter().filter(|it| is_noise(it)).count();
    if folded < FEWEST_FOLDED {
        return sitting.len();
    }
    sitting.sort_by_cached_key(is_noise);
    sitting.len() - folded
}
