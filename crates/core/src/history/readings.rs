//! Ties what Retrace read to the browser's visits, and works out what goes when one is deleted.

use retrace_protocol::{DAY, Time};
use serde::{Deserialize, Serialize};

use crate::exclusion::{Span, joined};

/// How long Chrome keeps a visit.
pub const REACH: Time = 90 * DAY;
/// The browser expires a visit with the same event as a person's deletion, so only the loss of one
/// well short of that age, even by a clock that has been set since, is believed to be a deletion.
pub const SURELY_NOT_EXPIRED: Time = 85 * DAY;
/// A page dates itself from its request, and the browser dates the visit from the answer.
pub const SLOWEST_ANSWER: Time = 30_000;
/// Within an app, or on going back, the page notices a moment after the browser.
const LATEST_NOTICE: Time = 2_000;
/// For a sighting that does not say which load it belongs to.
const LONGEST_STAY: Time = 12 * 3_600_000;

/// One load of an address in this browser, and how long Retrace went on reading it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "Packed", into = "Packed")]
pub struct Reading {
    pub span: Span,
    pub recorded: Recorded,
}

/// Whether the browser's history has a visit for it. Without one, no deletion can be about it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Recorded {
    Unasked,
    No,
    At(Time),
    /// It had one, which went with no deletion, as in a crash.
    Lost,
}

/// Its start, its length and its visit.
type Packed = (Time, Time, Recorded);

impl From<Packed> for Reading {
    fn from((from, length, recorded): Packed) -> Self {
        Self { span: Span { from, until: from.saturating_add(length) }, recorded }
    }
}

impl From<Reading> for Packed {
    fn from(Reading { span, recorded }: Reading) -> Self {
        (span.from, span.until.saturating_sub(span.from), recorded)
    }
}

impl Reading {
    /// For an item that was stored with its days only.
    pub fn guess(sighting: Time, visits: &[Time]) -> Option<Self> {
        let stays = |visit: &Time| (-LATEST_NOTICE..LONGEST_STAY).contains(&(sighting - visit));
        let visit = visits.iter().copied().filter(stays).max()?;
        let span = Span { from: visit.min(sighting), until: sighting };
        Some(Self { span, recorded: Recorded::At(visit) })
    }

    pub fn visit(&self) -> Option<Time> {
        match self.recorded {
            Recorded::At(visit) => Some(visit),
            Recorded::Unasked | Recorded::No | Recorded::Lost => None,
        }
    }

    /// The one of `visits` that began it. A new chat gets its address, and so its visit, late.
    pub fn visit_among(&self, visits: &[Time]) -> Option<Time> {
        let (Span { from, until }, visits) = (self.span, visits.iter().copied());
        let possible = from.saturating_sub(LATEST_NOTICE)..=until.max(from + SLOWEST_ANSWER);
        visits.filter(|visit| possible.contains(visit)).min_by_key(|visit| visit.abs_diff(from))
    }

    /// Whether the history's `visit` is this reading's load.
    pub fn began_with(&self, visit: Time) -> bool {
        match self.recorded {
            Recorded::At(own) => (self.span.from.min(own)..=own).contains(&visit),
            Recorded::Unasked => self.visit_among(&[visit]).is_some(),
            Recorded::No | Recorded::Lost => false,
        }
    }

    /// Whether it came of the load that a tab told of at `time`, a moment after the history did.
    pub fn may_be_of(&self, time: Time) -> bool {
        match self.recorded {
            Recorded::At(visit) => (-LATEST_NOTICE..LATEST_NOTICE).contains(&(time - visit)),
            Recorded::Unasked | Recorded::No | Recorded::Lost => {
                self.visit_among(&[time]).is_some()
            }
        }
    }

    /// A page that tidied its address has two visits, and perhaps several readings, for one load.
    fn is_same_load(&self, other: &Self) -> bool {
        let loading = |it: &Self| {
            let visit = it.visit().unwrap_or(it.span.from);
            Span { from: it.span.from.min(visit), until: visit }
        };
        loading(self).overlaps(loading(other))
    }
}

/// The times whose reading goes with `deleted`. Each span runs on to the deletion at `at`, unless a
/// later reading survives or the item has a sighting that is not this browser's.
pub fn deleted_spans(
    deleted: &[Reading],
    others: &[Reading],
    sightings: &[Time],
    at: Time,
) -> Vec<Span> {
    let (mut gone, surviving): (Vec<Reading>, Vec<Reading>) =
        others.iter().partition(|other| deleted.iter().any(|it| it.is_same_load(other)));
    gone.extend(deleted);
    let is_foreign = |time: &Time| !gone.iter().chain(&surviving).any(|it| it.span.contains(*time));
    let foreign = sightings.iter().copied().filter(is_foreign).map(Span::at);
    let mut spared = Vec::from_iter(surviving.iter().map(|it| it.span).chain(foreign));
    spared.sort_unstable();

    let mut spans = Vec::new();
    for Reading { span, .. } in &gone {
        let mut later = spared.iter().filter(|it| it.from > span.from).peekable();
        let end = later.peek().map_or(at, |next| at.min(next.from - 1)).max(span.until);
        // Its tab may have been read on, after another tab's reading that survives.
        let mut from = span.from;
        for spared in later.take_while(|it| it.from <= end) {
            spans.push(Span { from, until: spared.from - 1 });
            from = from.max(spared.until + 1);
        }
        spans.push(Span { from, until: end });
    }
    joined(spans)
}
