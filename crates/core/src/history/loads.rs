//! Finds the real loads among the browser's visits, which include redirects and in-page jumps.

use retrace_protocol::Time;
use retrace_protocol::history::{BrowserVisit, HistoryEntry, Navigation, NavigationCause};
use rustc_hash::FxHashMap;

use super::hops::{departures, was_hop};
use super::same_page::{key, path, stays};

/// The history and the tab note one navigation at most this far apart.
const CLOCK_GAP: Time = 3_000;
/// A page that rewrites its address this soon is still loading.
const STILL_LOADING: Time = 5_000;
/// Within this, the first address has not been stored yet, so the second can take its place.
const AT_ONCE: Time = 1_000;
const ONE_SITTING: Time = 30 * 60_000;
/// After this, the very same address is more likely opened anew than rewritten by its page.
const ONE_DAYS_USE: Time = 12 * 3_600_000;
/// How many earlier visits to a path are searched for the document that a visit belongs to.
const LOOK_BACK: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    /// A new document, or another route of an app.
    Load,
    /// A redirect hop, or a move within the page.
    NoLoad,
    /// The address that the load at this time settled on.
    Settled(Time),
    /// A load, or a move within the page loaded at this time; 0 if that load is not on record.
    Doubtful(Time),
}

struct Visit<'a> {
    entry: &'a HistoryEntry,
    record: &'a BrowserVisit,
    step: Step,
    /// The index of the visit that loaded its document.
    load: usize,
}

/// What each visit of a trail was, by address and time.
pub struct Loads<'a>(FxHashMap<(&'a str, Time), Step>);

impl<'a> Loads<'a> {
    pub fn find(trail: &'a [HistoryEntry], navigations: &[Navigation]) -> Self {
        let mut by_path: FxHashMap<&str, Vec<Visit>> = FxHashMap::default();
        for entry in trail {
            let visit = |record| Visit { entry, record, step: Step::Load, load: 0 };
            by_path.entry(path(&entry.url)).or_default().extend(entry.visits.iter().map(visit));
        }
        let mut steps = FxHashMap::default();
        for visits in by_path.values_mut() {
            visits.sort_by_key(|visit| visit.record.time);
            for at in 0..visits.len() {
                infer(&mut visits[..=at]);
            }
            let named = |visit: &Visit<'a>| (visit.entry.url.as_str(), visit.record.time);
            // Of two visits in one millisecond, the earlier is the load.
            steps.extend(visits.iter().rev().map(|visit| (named(visit), visit.step)));
        }
        steps.extend(witnessed(trail, navigations));
        Self(steps)
    }

    /// Without evidence of a redirect or a jump, a visit is a load.
    pub fn step(&self, url: &str, time: Time) -> Step {
        self.0.get(&(url, time)).copied().unwrap_or(Step::Load)
    }
}

/// Judges the last of `visits` from the history alone.
fn infer(visits: &mut [Visit]) {
    let at = visits.len() - 1;
    let Visit { entry, record, .. } = visits[at];
    let mut recent = (at.saturating_sub(LOOK_BACK)..at).rev();
    let before =
        recent.find(|&it| may_continue(&visits[visits[it].load], &visits[it], &visits[at]));
    let load = before.map_or(at, |before| visits[before].load);
    let loaded = visits[load].record.time;
    let is_hop = |onward| was_hop(&entry.url, &entry.title, record.time, onward);
    let step = match before.map(|before| &visits[before]) {
        _ if record.onward.as_ref().is_some_and(is_hop) => Step::NoLoad,
        None if record.transition == "link" && names_a_section(&entry.url) => Step::Doubtful(0),
        None => Step::Load,
        Some(before)
            if before.entry.url == entry.url || record.time - before.record.time > ONE_SITTING =>
        {
            Step::Doubtful(loaded)
        }
        Some(_) => within_page((&visits[load].entry.url, loaded), &entry.url, record.time),
    };
    if matches!(step, Step::Settled(_)) && key(&visits[load].entry.url) != key(&entry.url) {
        visits[load].step = Step::NoLoad;
    }
    (visits[at].step, visits[at].load) = (step, load);
}

/// A move within a page is recorded as a link, with its document's referrer, with the visit before
/// it as referrer, or with none. Going back within a page repeats the record of its load.
fn may_continue(load: &Visit, before: &Visit, visit: &Visit) -> bool {
    let (old, new) = (before.record, visit.record);
    let (gap, moved) = (new.time - old.time, before.entry.url != visit.entry.url);
    let fits = if new.transition == "link" {
        let is_referred = new.from == old.from || new.from.as_ref() == Some(&old.id);
        if moved { is_referred || new.from.is_none() } else { is_referred && gap < ONE_DAYS_USE }
    } else {
        moved
            && gap < ONE_SITTING
            && load.entry.url == visit.entry.url
            && (&load.record.transition, &load.record.from) == (&new.transition, &new.from)
    };
    fits && stays(&before.entry.url, &visit.entry.url)
}

fn names_a_section(url: &str) -> bool {
    url.split_once('#').is_some_and(|(page, _)| key(page) == key(url))
}

fn within_page((loaded_url, loaded): (&str, Time), url: &str, time: Time) -> Step {
    let limit = if key(loaded_url) == key(url) { STILL_LOADING } else { AT_ONCE };
    if time - loaded < limit { Step::Settled(loaded) } else { Step::NoLoad }
}

/// Judges the visits whose navigations were seen to happen.
fn witnessed<'a>(
    trail: &'a [HistoryEntry],
    navigations: &[Navigation],
) -> FxHashMap<(&'a str, Time), Step> {
    let mut steps = FxHashMap::default();
    if navigations.is_empty() {
        return steps;
    }
    let entries: FxHashMap<&str, _> = trail.iter().map(|it| (it.url.as_str(), it)).collect();
    let departures = departures(navigations);
    // By tab: the address that it came to, and when.
    let mut arrivals: FxHashMap<i32, (&str, Time)> = FxHashMap::default();
    for navigation in navigations {
        let Navigation { tab, url, time, cause, from } = navigation;
        let entry = entries.get(url.as_str());
        let visit = entry.and_then(|&entry| {
            let visits = entry.visits.iter().map(|visit| (entry.url.as_str(), visit.time));
            // The tab tells of a navigation just after the history has recorded it.
            let is_near = |visit: &(&str, Time)| (0..CLOCK_GAP).contains(&(time - visit.1));
            visits.filter(|it| is_near(it) && !steps.contains_key(it)).max_by_key(|visit| visit.1)
        });
        let time = visit.map_or(*time, |visit| visit.1);
        let stayed =
            *cause == NavigationCause::InPage && from.as_ref().is_none_or(|from| stays(from, url));
        let step = match arrivals.get(tab) {
            Some(&arrival) if stayed => {
                let step = within_page(arrival, url, time);
                if step != Step::NoLoad
                    && key(arrival.0) != key(url)
                    && let Some(first) = entries.get(arrival.0)
                {
                    steps.insert((&first.url, arrival.1), Step::NoLoad);
                }
                step
            }
            None if stayed => Step::NoLoad,
            _ => {
                arrivals.insert(*tab, (url, time));
                Step::Load
            }
        };
        let title = entry.map_or("", |entry| &entry.title);
        let is_hop = departures.iter().any(|left| {
            left.load.tab == *tab
                && (left.load.time..left.next.time).contains(&navigation.time)
                && path(&left.load.url) == path(url)
                && left.was_hop(title, "")
        });
        steps.extend(visit.map(|visit| (visit, if is_hop { Step::NoLoad } else { step })));
    }
    steps
}
