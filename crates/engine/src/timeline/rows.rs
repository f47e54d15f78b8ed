//! Answers for the timeline's list: its days, a slice of its rows, and its sittings with their names.

use std::cmp::Reverse;

use retrace_protocol::search::MAX_LIMIT;
use retrace_protocol::timeline::{
    DayCount, FindInTimeline, Fold, GetSittingItems, GetSittings, GetTimeline, Sitting,
    TimelineEntry, TimelinePage, TimelinePlace, TimelineView,
};
use retrace_protocol::{DAY, Error, Item, ItemId, Kind, Result, Time};
use rustc_hash::FxHashMap;

use super::Timeline;
use super::layout::{Group, Grouping, Layout, Seen};
use crate::archive::distinct;
use crate::assist::topics;

const NAMED_TOPICS: usize = 3;
const NAMED_SITES: usize = 3;
/// A sitting's topics come from this many of its titles, spread over all of it.
const TITLES_READ: usize = 40;

type Items = FxHashMap<ItemId, Item>;

fn sorted(unfolded: Option<Vec<Time>>) -> Vec<Time> {
    let mut unfolded = unfolded.unwrap_or_default();
    unfolded.sort_unstable();
    unfolded
}

fn checked(limit: u32) -> Result<usize> {
    match limit {
        ..=MAX_LIMIT => Ok(limit as usize),
        _ => Err(Error::bad_field("limit", format!("at most {MAX_LIMIT}"))),
    }
}

/// The items that a sitting is named after.
fn sample(layout: &Layout, group: &Group) -> Vec<ItemId> {
    let shown = &layout.seen[group.shown.clone()];
    shown.iter().step_by(shown.len().div_ceil(TITLES_READ).max(1)).map(|it| it.1).collect()
}

fn named(layout: &Layout, group: &Group, items: &Items) -> Sitting {
    let sample = Vec::from_iter(sample(layout, group).iter().filter_map(|id| items.get(id)));
    let found = topics::group(&Vec::from_iter(sample.iter().map(|&item| (item, ""))));
    let mut topics = Vec::from_iter(found.into_iter().filter_map(|it| it.name).take(NAMED_TOPICS));
    if topics.is_empty() {
        // A chat's title is a topic already. Otherwise the first page is what the person came for.
        let rank = |item: &&&Item| (item.kind == Kind::Conversation, item.kind != Kind::Visit);
        let lead = sample.iter().max_by_key(rank);
        topics
            .extend(lead.map(|it| if it.title.is_empty() { &it.site } else { &it.title }).cloned());
    }
    Sitting { start: group.start, end: group.end, items: group.items() as u32, topics }
}

impl Timeline {
    async fn items_by_id(&self, ids: &[ItemId]) -> Result<Items> {
        Ok(self.archive.items(&distinct(ids)).await?.into_iter().map(|it| (it.id, it)).collect())
    }

    pub(super) fn days(&self, view: TimelineView) -> Vec<DayCount> {
        let (layout, unfolded) = (self.layout(view.filter), sorted(view.unfolded));
        let count = |groups: &[Group]| {
            let date = chrono::DateTime::from_timestamp_millis(groups[0].day * DAY);
            let day = date.unwrap_or_default().date_naive().to_string();
            let mut count = DayCount { day, entries: 0, rows: 0, headings: Vec::new() };
            for group in groups {
                count.headings.extend(layout.has_heading(group).then_some(count.rows));
                count.entries += group.items() as u32;
                count.rows += group.rows(&unfolded) as u32;
            }
            count
        };
        layout.groups.chunk_by(|a, b| a.day == b.day).map(count).collect()
    }

    pub(super) async fn page(&self, call: GetTimeline) -> Result<TimelinePage> {
        let GetTimeline { view, offset, limit } = call;
        let wanted = offset as usize..(offset as usize).saturating_add(checked(limit)?);
        let (layout, unfolded) = (self.layout(view.filter), sorted(view.unfolded));
        let (mut total, mut ids, mut parts) = (0, Vec::new(), Vec::new());
        for (first, group) in layout.placed(&unfolded) {
            total = first + group.rows(&unfolded);
            let row = |at: usize| {
                // The fold's own row stands before its visits, and shows the first of them.
                let seen = group.shown.start + at - usize::from(at > group.shown.len());
                (layout.seen[seen], at == group.shown.len())
            };
            let within = wanted.start.max(first)..wanted.end.min(total);
            let rows: Vec<(Seen, bool)> = within.map(|at| row(at - first)).collect();
            if !rows.is_empty() {
                ids.extend(rows.iter().map(|((_, id), _)| *id));
                ids.extend(
                    layout.is_sitting(group).then(|| sample(&layout, group)).into_iter().flatten(),
                );
                parts.push((group, rows));
            }
        }
        let items = self.items_by_id(&ids).await?;
        let mut entries = Vec::new();
        for (group, rows) in parts {
            let sitting = layout.is_sitting(group).then(|| named(&layout, group, &items));
            let fold = || self.fold(&layout.seen[group.folded.clone()], group.is_open(&unfolded));
            // An item forgotten during the read is simply absent.
            entries.extend(rows.into_iter().filter_map(|((time, id), is_fold)| {
                let (item, sitting) = (items.get(&id)?.clone(), sitting.clone());
                Some(TimelineEntry { time, item, sitting, fold: is_fold.then(fold) })
            }));
        }
        Ok(TimelinePage { entries, total: total as u32 })
    }

    fn fold(&self, visits: &[Seen], open: bool) -> Fold {
        let (catalog, mut counts) = (self.archive.catalog.borrow(), FxHashMap::default());
        for entry in visits.iter().filter_map(|&(_, id)| catalog.get(id)) {
            *counts.entry(catalog.site_name(entry.site)).or_insert(0_u32) += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|&(site, count)| (Reverse(count), site));
        let sites = counts.iter().take(NAMED_SITES).map(|&(site, _)| site.to_owned()).collect();
        Fold { visits: visits.len() as u32, sites, open }
    }

    pub(super) async fn sittings(&self, call: GetSittings) -> Result<Vec<Sitting>> {
        let limit = checked(call.limit)?;
        let layout = Layout::new(&self.archive, &call.filter, Grouping::Sittings);
        let mut sittings = Vec::new();
        for group in layout.groups.iter().take(limit) {
            sittings.push(named(&layout, group, &self.items_by_id(&sample(&layout, group)).await?));
        }
        Ok(sittings)
    }

    pub(super) async fn items_of(&self, call: GetSittingItems) -> Result<Vec<Item>> {
        let (layout, unfolded) = (self.layout(call.view.filter), sorted(call.view.unfolded));
        let holds = |group: &&Group| (group.start..=group.end).contains(&call.time);
        let Some(group) = layout.groups.iter().find(holds) else { return Ok(Vec::new()) };
        let end = if group.is_open(&unfolded) { group.folded.end } else { group.shown.end };
        let mut listed = layout.seen[group.shown.start..end].to_vec();
        listed.sort_unstable();
        let newest = &listed[listed.len().saturating_sub(MAX_LIMIT as usize)..];
        self.archive.items(&Vec::from_iter(newest.iter().map(|it| it.1))).await
    }

    pub(super) fn find(&self, call: FindInTimeline) -> Option<TimelinePlace> {
        let (layout, unfolded) = (self.layout(call.view.filter), sorted(call.view.unfolded));
        let sought = call.time.unwrap_or(Time::MAX);
        let rows = layout.placed(&unfolded).filter_map(|(first, group)| {
            let seen = &layout.seen[group.shown.start..group.folded.end];
            Some((first, group, seen.iter().position(|it| it.1 == call.id)?))
        });
        let apart = |group: &Group| sought.abs_diff(sought.clamp(group.start, group.end));
        let (first, group, at) = rows.min_by_key(|&(_, group, _)| apart(group))?;
        let is_folded = at >= group.shown.len();
        Some(TimelinePlace {
            offset: (first + at + usize::from(is_folded)) as u32,
            unfold: (is_folded && !group.is_open(&unfolded)).then_some(group.start),
        })
    }
}
