//! The trails here have the shapes that Chromium 156 and Firefox 153 record.

use retrace_protocol::Time;
use retrace_protocol::history::{BrowserVisit, HistoryEntry, Navigation, NavigationCause, Onward};

use super::Step::*;
use super::*;
use crate::exclusion::Span;

const MINUTE: Time = 60_000;
const DAY: Time = retrace_protocol::DAY;

/// A path or an address, its time, its transition, and the number (from 1) of its referrer or 0.
type Row<'a> = (&'a str, Time, &'a str, usize);

fn url(path: &str) -> String {
    if path.starts_with('/') { format!("https://a.test{path}") } else { path.into() }
}

fn judge(rows: &[Row], navigations: &[Navigation]) -> Vec<Step> {
    let mut trail: Vec<HistoryEntry> = Vec::new();
    for (id, &(path, time, transition, from)) in (1..).zip(rows) {
        let onward = rows.iter().find(|row| row.3 == id);
        let visit = BrowserVisit {
            id: id.to_string(),
            time,
            from: (from > 0).then(|| from.to_string()),
            transition: transition.into(),
            onward: onward.map(|it| Onward { url: url(it.0), time: it.1, transition: it.2.into() }),
        };
        let title = if path.contains("untitled") { "" } else { "Title" }.into();
        match trail.iter_mut().find(|entry| entry.url == url(path)) {
            Some(entry) => entry.visits.push(visit),
            None => trail.push(HistoryEntry { url: url(path), title, visits: vec![visit] }),
        }
    }
    let loads = Loads::find(&trail, navigations);
    rows.iter().map(|row| loads.step(&url(row.0), row.1)).collect()
}

/// One tab's visits, which the history records all alike, with what the tab itself told.
fn watch(steps: &[(&str, Time, NavigationCause)]) -> Vec<Step> {
    let rows = Vec::from_iter(steps.iter().map(|&(path, time, _)| (path, time, "link", 0)));
    let befores = [None].into_iter().chain(steps.iter().map(|step| Some(url(step.0))));
    let told = steps.iter().zip(befores).map(|(&(path, time, cause), from)| Navigation {
        tab: 1,
        url: url(path),
        time: time + 5,
        cause,
        from,
    });
    judge(&rows, &Vec::from_iter(told))
}

#[test]
fn a_jump_a_tidying_and_going_back_in_a_page_are_no_loads_in_the_history() {
    let rows = [
        ("/a?ref=mail", MINUTE, "typed", 0),
        ("/a?ref=mail#one", 2 * MINUTE, "link", 0),
        ("/a?ref=mail", 3 * MINUTE, "typed", 0),
        ("/a", 4 * MINUTE, "link", 0),
        ("/a#two", 5 * MINUTE, "link", 4),
    ];
    assert_eq!(judge(&rows, &[]), [Load, NoLoad, NoLoad, NoLoad, NoLoad]);
}

#[test]
fn a_load_with_a_fragment_a_reload_and_a_route_are_loads_in_the_history() {
    let rows = [
        ("/a", MINUTE, "typed", 0),
        ("/a#one", 2 * MINUTE, "typed", 0),
        ("/a#one", 3 * MINUTE, "reload", 0),
        ("/a#/inbox", 4 * MINUTE, "link", 0),
        ("/a?page=2", 5 * MINUTE, "link", 0),
        ("/a?page=2", 2 * DAY, "link", 0),
    ];
    assert_eq!(judge(&rows, &[]), [Load; 6]);
}

#[test]
fn what_the_history_cannot_tell_depends_on_the_load_that_it_may_belong_to() {
    let rows = [
        ("/a", MINUTE, "link", 0),
        ("/a", 2 * MINUTE, "link", 0),
        ("/a#one", DAY, "link", 0),
        ("/b#one", DAY, "link", 0),
    ];
    assert_eq!(judge(&rows, &[]), [Load, Doubtful(MINUTE), Doubtful(MINUTE), Doubtful(0)]);
}

#[test]
fn an_address_tidied_at_once_stands_for_its_load() {
    let rows = [("/a?unheard=1", MINUTE, "typed", 0), ("/a", MINUTE + 40, "link", 0)];
    assert_eq!(judge(&rows, &[]), [NoLoad, Settled(MINUTE)]);
    let told = rows.iter().zip([NavigationCause::Browser, NavigationCause::InPage]);
    let told = Vec::from_iter(told.map(|(row, cause)| (row.0, row.1, cause)));
    assert_eq!(watch(&told), [NoLoad, Settled(MINUTE)]);
}

#[test]
fn hops_are_told_from_pages_left_by_a_link() {
    let rows = [
        ("https://tracker.test/c", 1_000, "link", 0),
        ("/untitled", 1_400, "link", 1),
        ("/server", 4_000, "link", 2),
        ("/list", 4_000, "link", 3),
        ("/article", 4_900, "link", 4),
        ("https://b.test/", 8_000, "link", 5),
    ];
    assert_eq!(judge(&rows, &[]), [NoLoad, NoLoad, NoLoad, Load, Load, Load]);
}

#[test]
fn a_tab_tells_what_the_history_cannot() {
    use NavigationCause::*;
    let steps = [
        ("/refresh", 1_000, Browser),
        ("/a", 4_000, Redirect),
        ("/a", 4_010, InPage),
        ("/a#one", 20_000, InPage),
        ("/a#two", 30_000, Page),
        ("/a#two", 40_000, InPage),
        ("/route", 41_000, InPage),
        ("/timed-out", 60_000, Redirect),
    ];
    assert_eq!(watch(&steps), [NoLoad, Load, Settled(4_000), NoLoad, Load, NoLoad, Load, Load]);
    assert_eq!(watch(&[("/a#one", 1_000, InPage)]), [NoLoad]);
}

fn span(from: Time, until: Time) -> Span {
    Span { from, until }
}

fn reading(from: Time, visit: Time, until: Time) -> Reading {
    Reading { span: span(from, until), recorded: Recorded::At(visit) }
}

#[test]
fn a_span_runs_to_the_next_surviving_reading_or_foreign_sighting_or_the_deletion() {
    let [first, second] = [100, 500].map(|from| reading(from, from + 20, from + 90));
    assert_eq!(deleted_spans(&[second], &[first], &[100, 500], 900), [span(500, 900)]);
    assert_eq!(deleted_spans(&[first], &[second], &[100, 500], 900), [span(100, 499)]);
    assert_eq!(deleted_spans(&[first], &[], &[100, 190, 300], 900), [span(100, 299)]);
}

#[test]
fn of_two_tabs_read_side_by_side_only_the_deleted_one_goes() {
    let (long, short) = (reading(100, 120, 800), reading(300, 320, 400));
    assert_eq!(deleted_spans(&[long], &[short], &[], 900), [span(100, 299), span(401, 800)]);
    assert_eq!(deleted_spans(&[short], &[long], &[], 900), [span(300, 900)]);
}

#[test]
fn deleting_either_address_of_a_tidied_load_covers_it() {
    let (loaded, tidied) = (reading(120, 120, 120), reading(100, 160, 400));
    assert_eq!(deleted_spans(&[loaded], &[tidied], &[], 900), [span(100, 900)]);
    assert_eq!(deleted_spans(&[tidied], &[loaded], &[], 900), [span(100, 900)]);
}

#[test]
fn a_reading_finds_its_own_visit_or_none() {
    let read = reading(DAY, 0, DAY + 500);
    assert_eq!(read.visit_among(&[DAY - 900, DAY + 80, DAY + 700]), Some(DAY + 80));
    assert_eq!(read.visit_among(&[DAY - MINUTE, DAY + MINUTE]), None);
}
