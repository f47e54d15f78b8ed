//! When capture was closed, and to what. It holds times, and never what happened in them.

use retrace_protocol::privacy::Rule;
use retrace_protocol::{CaptureMode, Settings, Time, UNTIL_RESUMED};
use serde::{Deserialize, Serialize};

use super::{Span, joined};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Pages,
    Chats,
    History,
}

impl Source {
    pub fn is_on(self, settings: &Settings) -> bool {
        match self {
            Self::Pages => settings.pages,
            Self::Chats => settings.chats,
            Self::History => settings.history,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Closed {
    Pause,
    /// It was turned off, or only "Save now" saved.
    Source(Source),
    /// Only sites with a rule that lets something in were saved.
    Unlisted,
    /// A rule to keep nothing, which has since been lifted.
    Rule(Rule),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ledger {
    /// When a source was first turned on.
    pub started: Option<Time>,
    /// The time before a source was first on is not closed: turning it on asks for that past.
    once_on: Vec<Source>,
    closures: Vec<(Closed, Span)>,
}

impl Ledger {
    /// Opens and ends closures so that they agree with `settings`. New ones begin at `since`.
    pub fn follow(&mut self, settings: &Settings, since: Time, now: Time) {
        let until = |closed: bool| closed.then_some(UNTIL_RESUMED);
        let pause = settings.paused_until.filter(|_| settings.is_paused(now));
        self.set(Closed::Pause, pause.map(|end| end - 1), since, now);
        for source in [Source::Pages, Source::Chats, Source::History] {
            let is_open = source.is_on(settings) && settings.capture_mode != CaptureMode::Manual;
            if is_open && !self.once_on.contains(&source) {
                self.once_on.push(source);
                self.started.get_or_insert(now);
            }
            let is_closed = !is_open && self.once_on.contains(&source);
            self.set(Closed::Source(source), until(is_closed), since, now);
        }
        let listed_only = settings.capture_mode == CaptureMode::AllowList;
        self.set(Closed::Unlisted, until(listed_only), since, now);
    }

    fn set(&mut self, what: Closed, until: Option<Time>, since: Time, now: Time) {
        let running = self.closures.iter_mut().find(|(it, span)| *it == what && span.until >= now);
        match (running, until) {
            (Some((_, span)), _) => span.until = until.unwrap_or(now - 1),
            (None, Some(until)) => self.closures.push((what, Span { from: since, until })),
            (None, None) => {}
        }
    }

    /// Records a closure that is over.
    pub fn add(&mut self, what: Closed, span: Span) {
        let closure = (what, span);
        if span.from <= span.until && !self.closures.contains(&closure) {
            self.closures.push(closure);
        }
    }

    /// What was closed at any moment of `when`.
    pub fn closed(&self, when: Span) -> impl Iterator<Item = &Closed> {
        self.closures.iter().filter(move |(_, span)| span.overlaps(when)).map(|(what, _)| what)
    }

    pub fn was_paused(&self, when: Span) -> bool {
        self.closed(when).any(|what| *what == Closed::Pause)
    }

    /// Whether no moment of `when` is outside a pause.
    pub fn covers_with_pauses(&self, when: Span) -> bool {
        let holds = |pause: &Span| pause.contains(when.from) && pause.contains(when.until);
        when.from > when.until || self.pauses_before(Time::MAX).iter().any(holds)
    }

    /// The pauses, as far as they lie before `time`.
    pub fn pauses_before(&self, time: Time) -> Vec<Span> {
        let pauses = self.closures.iter().filter(|(what, _)| *what == Closed::Pause);
        joined(pauses.map(|(_, span)| Span { until: span.until.min(time - 1), ..*span }))
    }

    /// What outlasts erasing everything at `now`: the times, without the sites that rules named.
    pub fn after_erasing(&self, now: Time) -> Self {
        let mut kept = Self { started: self.started.map(|_| now), ..self.clone() };
        kept.closures.retain(|(what, _)| !matches!(what, Closed::Rule(_)));
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_runs_until_it_is_resumed_or_its_time_is_up() {
        let paused = |until| Settings { paused_until: Some(until), ..Settings::default() };
        let mut ledger = Ledger::default();
        ledger.follow(&paused(200), 100, 100);
        ledger.follow(&paused(200), 300, 300);
        ledger.follow(&paused(UNTIL_RESUMED), 400, 400);
        ledger.follow(&Settings::default(), 500, 500);
        let spans = [Span { from: 100, until: 199 }, Span { from: 400, until: 499 }];
        assert_eq!(ledger.pauses_before(1_000), spans);
    }

    #[test]
    fn a_source_is_closed_only_once_it_has_been_on() {
        let history = |history| Settings { history, ..Settings::default() };
        let mut ledger = Ledger::default();
        for (time, on) in [(100, false), (200, true), (300, false), (400, true)] {
            ledger.follow(&history(on), time, time);
        }
        let closed = [150, 250, 350, 450].map(|time| ledger.closed(Span::at(time)).count());
        assert_eq!(closed, [0, 0, 1, 0]);
    }
}
