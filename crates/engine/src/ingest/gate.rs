//! The one gate. It judges all that is offered to the archive by when it happened: against the
//! rules, the ledger of pauses and sources, and what was forgotten.

use std::collections::BTreeMap;
use std::ops::Range;

use retrace_core::exclusion::{Closed, Source, Span, Tombstone, Verdict, sift_turns};
use retrace_core::page_text::{self, plain, words};
use retrace_core::privacy::{governing_rule, mask_secrets, private_place};
use retrace_core::urls::Address;
use retrace_protocol::capture::{Arrival, Skip};
use retrace_protocol::privacy::{Rule, RuleLevel};
use retrace_protocol::private_page::PrivatePlace;
use retrace_protocol::{CaptureMode, Kind, Notice, Role, Settings, Time, Turn};
use rustc_hash::FxHashSet;

use super::{Incoming, Origin, tidy};
use crate::archive::{Cut, Meta, Record, Stored, Workset};
use crate::platform::Host;

/// Clocks that are further apart than this are not both right.
const CLOCK_SLACK: Time = 3_600_000;

/// The gate, for one address and one origin.
pub struct Gate<'a> {
    meta: &'a Meta,
    settings: &'a Settings,
    host: &'a dyn Host,
    address: &'a Address,
    origin: Origin,
    /// The one that governs the address.
    pub rule: Option<&'a Rule>,
}

/// What the archive already knows of that address.
pub struct Known<'a> {
    pub record: Option<&'a Record>,
    /// When some of it last went to the Trash.
    pub trashed_at: Option<Time>,
    pub tombstone: &'a mut Tombstone,
}

impl<'a> Known<'a> {
    pub fn of(workset: &'a mut Workset, key: &str) -> Self {
        let trashed = workset.holder(&Stored::trash_slot(key)).and_then(|it| it.stored.trashed);
        let (record, tombstone) = workset.with_tombstone(key);
        Self { record, trashed_at: trashed.map(|trashed| trashed.at), tombstone }
    }

    fn private(&self) -> Option<PrivatePlace> {
        self.record?.stored.private
    }
}

pub(super) fn span_of(Arrival(from, until): Arrival) -> Span {
    Span { from, until }
}

/// One span for each of `count` parts.
fn arrivals(new: &Incoming, count: usize, unknown: Span) -> Vec<Span> {
    match new.arrivals.len() == count {
        true => new.arrivals.iter().copied().map(span_of).collect(),
        false => vec![unknown; count],
    }
}

impl<'a> Gate<'a> {
    pub fn new(
        meta: &'a Meta,
        settings: &'a Settings,
        host: &'a dyn Host,
        address: &'a Address,
        origin: Origin,
    ) -> Self {
        let rule = governing_rule(&meta.rules, &address.url);
        Self { meta, settings, host, address, origin, rule }
    }

    fn source(&self) -> Source {
        match self.origin {
            Origin::History => Source::History,
            _ if self.address.is_chat => Source::Chats,
            _ => Source::Pages,
        }
    }

    /// Why the settings, as they are now, keep this address from being saved unasked.
    pub fn held_back(&self) -> Option<Skip> {
        match self.settings.capture_mode {
            _ if !self.source().is_on(self.settings) => Some(Skip::SourceOff),
            CaptureMode::Manual => Some(Skip::ManualOnly),
            CaptureMode::AllowList if self.rule.is_none() => Some(Skip::NotAllowListed),
            _ => None,
        }
    }

    pub fn is_paused(&self) -> bool {
        self.settings.is_paused(self.host.now())
    }

    fn is_bound_by(&self, closed: &Closed) -> bool {
        match closed {
            Closed::Pause => true,
            // Importing is the way to get what was not being captured.
            _ if self.origin == Origin::Import => false,
            Closed::Source(source) => *source == self.source(),
            Closed::Unlisted => self.rule.is_none(),
            Closed::Rule(rule) => {
                governing_rule(std::slice::from_ref(rule), &self.address.url).is_some()
            }
        }
    }

    /// Why what happened at some moment of `when` stays out.
    fn shut(&self, when: Span, known: &Known) -> Option<Skip> {
        let mut was_off = false;
        for closed in self.meta.ledger.closed(when).filter(|closed| self.is_bound_by(closed)) {
            if *closed == Closed::Pause {
                return Some(Skip::Paused);
            }
            was_off = true;
        }
        let is_saved_again = matches!(self.origin, Origin::Page { .. })
            && known
                .record
                .is_some_and(|it| it.stored.kept && it.stored.wanted_at > known.tombstone.at);
        // Or else one device's fast clock would keep a page out of the others until that day.
        let forgotten_at = known.tombstone.at;
        let is_misdated = matches!(self.origin, Origin::Page { .. })
            && (when.from > forgotten_at || forgotten_at > self.host.now() + CLOCK_SLACK);
        if known.tombstone.covers(when) && !is_saved_again && !is_misdated {
            return Some(Skip::Forgotten);
        }
        if was_off {
            return Some(Skip::OpenedWhileOff);
        }
        let removed_at = self.meta.erased_at.max(known.trashed_at.unwrap_or(0));
        let is_removed = self.origin != Origin::Import && removed_at > 0 && when.from <= removed_at;
        is_removed.then_some(Skip::Forgotten)
    }

    /// [`Self::shut`] for each of `times`. The parts of one reading share a few, judged once each.
    fn shut_each(&self, times: &[Span], known: &Known) -> Vec<Option<Skip>> {
        let mut judged = BTreeMap::new();
        let reason =
            |&when: &Span| judged.entry(when).or_insert_with(|| self.shut(when, known)).clone();
        times.iter().map(reason).collect()
    }

    /// Takes out of `new` what may not be stored, and fails if that is all of it.
    pub fn admit(&self, new: &mut Incoming, mut known: Known) -> Result<(), Skip> {
        match self.rule {
            Some(rule) if rule.level == RuleLevel::Nothing => {
                return Err(Skip::Rule { rule: rule.clone() });
            }
            Some(rule) if rule.level == RuleLevel::TitleOnly => new.keep_title_only(),
            None if self.origin == Origin::History && known.private().is_some() => {
                new.keep_title_only()
            }
            _ => {}
        }
        let is_save_now = self.origin.is_save_now();
        if is_save_now
            || matches!(self.origin, Origin::Request | Origin::Note)
            || new.is_asked_for()
        {
            // A chat is asked for as a whole. What a page said before it was forgotten stays so.
            if self.address.is_chat {
                let withheld = std::mem::take(&mut known.tombstone.withheld);
                let withheld = if is_save_now { Default::default() } else { withheld };
                *known.tombstone = Tombstone { withheld, ..Tombstone::default() };
            }
            return Ok(());
        }
        if self.origin == Origin::Backup {
            return Ok(());
        }
        if let Some(skip) = self.held_back().filter(|_| self.origin != Origin::Import) {
            return Err(skip);
        }
        // Only a fresh visit brings a page back. Reopening a chat is too easily done.
        let needs_asking = self.address.is_chat || self.origin == Origin::Import;
        if needs_asking && known.tombstone.is_whole() && known.record.is_none() {
            return Err(Skip::Forgotten);
        }
        match self.origin {
            Origin::Page { opened_at, .. } => self.admit_page(new, opened_at, &mut known)?,
            Origin::Chat { opened_at, .. } => self.admit_chat(new, opened_at, &mut known)?,
            // The person wrote it, whether or not capture was paused.
            _ if self.address.is_locus() => {}
            _ => self.admit_dated(new, &mut known)?,
        }
        if known.tombstone.withheld.title {
            new.item.title.clear();
            if new.item.turns.is_none() && known.record.is_none() {
                return Err(Skip::Paused);
            }
        }
        Ok(())
    }

    fn admit_page(
        &self,
        new: &mut Incoming,
        opened_at: Time,
        known: &mut Known,
    ) -> Result<(), Skip> {
        let text = new.item.text.take().unwrap_or_default();
        let mut paragraphs = Vec::from_iter(text.split("\n\n").filter(|_| !text.is_empty()));
        let times =
            arrivals(new, paragraphs.len(), Span { from: opened_at, until: self.host.now() });
        let stored = known.record.map_or("", |record| &record.body.text);
        let stored = FxHashSet::from_iter(stored.split("\n\n").map(words));
        let is_stored = |paragraph: &str| stored.contains(&*mask_secrets(words(paragraph)));
        let reasons = self.shut_each(&times, known);
        if self.address.is_chat {
            // Its layout is not recognised, so any paragraph may be a turn of either side.
            let paused = paragraphs.iter().zip(&reasons).filter(|it| *it.1 == Some(Skip::Paused));
            let salt = self.host.random_id();
            for (paragraph, _) in paused.filter(|(paragraph, _)| !is_stored(paragraph)) {
                for role in [Role::User, Role::Assistant] {
                    known.tombstone.withheld.remember(&Turn::new(role, *paragraph), &salt);
                }
            }
        }
        // A script that starts late cannot tell when an app came to this address, only by when.
        let found = times.iter().filter(|it| it.from <= opened_at && known.record.is_none());
        let until = found.map(|it| it.until).fold(opened_at, Time::max);
        let opening = [Span::at(opened_at), Span { from: opened_at, until }];
        match opening.into_iter().find_map(|when| self.shut(when, known)) {
            Some(Skip::Paused) => return Err(Skip::OpenedWhileOff),
            Some(skip) => return Err(skip),
            None if self.is_paused() => return Err(Skip::Paused),
            None => {}
        }
        if self.rule.is_none() && !self.address.is_chat {
            let (item, signs) = (&new.item, &new.signs);
            let place = |text: &str| private_place(signs, &item.url, &item.title, &plain(text));
            let (main, secondary) = page_text::split(&text);
            new.private = known.private().or_else(|| place(main));
            // Balances or messages in a sidebar stay out, though the page itself is harmless.
            if !secondary.is_empty() && place(secondary).is_some() {
                paragraphs.truncate(page_text::paragraphs(main).count());
            }
        }
        if new.private.is_some() || !known.tombstone.withheld.is_empty() {
            let notices = new.item.notices.take().filter(|_| new.private.is_none());
            new.keep_title_only();
            // A chat's paragraphs cannot be told from its withheld turns, so all stay out.
            new.item.notices = notices.map(|it| [it, vec![Notice::Withheld]].concat());
            return Ok(());
        }
        let admitted = paragraphs.into_iter().zip(reasons);
        let admitted = admitted.filter(|(it, reason)| reason.is_none() || is_stored(it));
        let admitted = Vec::from_iter(admitted.map(|(it, _)| it));
        let has_main = admitted.first().is_some_and(|it| page_text::split(it).1.is_empty());
        if !has_main && !text.is_empty() {
            if new.may_be_view && known.record.is_none() {
                // A style has only uncovered it, in a document that must stay out.
                return Err(Skip::OpenedWhileOff);
            }
            // The title may have come with that text.
            new.item.title.clear();
        }
        new.item.text = Some(admitted.join("\n\n"));
        Ok(())
    }

    fn admit_chat(
        &self,
        new: &mut Incoming,
        opened_at: Time,
        known: &mut Known,
    ) -> Result<(), Skip> {
        let count = new.item.turns.as_ref().map_or(0, Vec::len);
        let times = arrivals(new, count, Span::at(self.host.now()));
        let mut reasons = self.shut_each(&times, known);
        // No tab may have shown these, so they are judged by when they were written too.
        let fetched = new.item.turns.iter().flatten().filter(|_| new.is_fetched);
        for (reason, turn) in reasons.iter_mut().zip(fetched) {
            match turn.time.map(Span::at) {
                Some(when) if self.meta.ledger.was_paused(when) => *reason = Some(Skip::Paused),
                Some(when) if known.tombstone.covers(when) && reason.is_none() => {
                    *reason = Some(Skip::Forgotten)
                }
                _ => {}
            }
        }
        let sifted = self.sift(new, reasons, known);
        match sifted {
            _ if self.is_paused() => Err(Skip::Paused),
            _ if self.meta.erased_at > 0 && opened_at <= self.meta.erased_at => {
                Err(Skip::Forgotten)
            }
            _ if count == 0 => self.shut(Span::at(opened_at), known).map_or(Ok(()), Err),
            sifted => sifted,
        }
    }

    /// For visits and imports, which say themselves when they happened.
    fn admit_dated(&self, new: &mut Incoming, known: &mut Known) -> Result<(), Skip> {
        let item = &mut new.item;
        let undated = (self.origin == Origin::History).then(|| self.host.now());
        let times =
            item.time.or(undated).into_iter().chain(item.also_seen.iter().flatten().copied());
        let judged = Vec::from_iter(times.map(|time| (time, self.shut(Span::at(time), known))));
        let mut kept = Vec::from_iter(judged.iter().filter(|it| it.1.is_none()).map(|it| it.0));
        let refusal = judged.into_iter().find_map(|(_, reason)| reason);
        let all_refused = refusal.clone().filter(|_| kept.is_empty());
        if refusal.is_some() {
            kept.sort_unstable();
            kept.dedup();
            item.visits = item.visits.map(|_| kept.len() as u32);
            (item.time, item.also_seen) = (kept.last().copied(), Some(kept));
        }
        let Some(turns) = &item.turns else { return all_refused.map_or(Ok(()), Err) };
        let reason = |turn: &Turn| match turn.time {
            Some(time) => self.shut(Span::at(time), known),
            None => all_refused.clone(),
        };
        let reasons = turns.iter().map(reason).collect();
        self.sift(new, reasons, known)
    }

    /// Takes out the turns that have a reason to stay out, now or from before.
    fn sift(
        &self,
        new: &mut Incoming,
        mut reasons: Vec<Option<Skip>>,
        known: &mut Known,
    ) -> Result<(), Skip> {
        let Range { start, end } = new.paused_turns;
        reasons.iter_mut().take(end).skip(start).for_each(|it| *it = Some(Skip::Paused));
        let withheld = &mut known.tombstone.withheld;
        let needed = !withheld.is_empty() || reasons.iter().any(Option::is_some);
        let Some(turns) = new.item.turns.as_mut().filter(|_| needed) else { return Ok(()) };
        // They are compared with stored turns, which are masked.
        turns.iter_mut().for_each(|turn| tidy::mask(&mut turn.text));
        let verdicts = Vec::from_iter(reasons.iter().map(|reason| match reason {
            None => Verdict::Admit,
            Some(Skip::Paused) => Verdict::Withhold,
            Some(_) => Verdict::Skip,
        }));
        let stored = known.record.map_or(&[][..], |record| &record.body.turns);
        let is_export = new.is_fetched || !matches!(self.origin, Origin::Chat { .. });
        let salt = self.host.random_id();
        let any_went = sift_turns(turns, &verdicts, stored, withheld, is_export, &salt);
        if turns.is_empty() {
            return Err(reasons.into_iter().flatten().next().unwrap_or(Skip::Paused));
        }
        if any_went && !withheld.is_empty() {
            new.item.notices.get_or_insert_default().push(Notice::Withheld);
        }
        Ok(())
    }

    /// What may be stored of a backup's record, which already honours all forgotten up to `judged`.
    pub fn admit_record(
        &self,
        mut record: Record,
        judged: Option<Time>,
        known: Known,
    ) -> Option<Record> {
        let Tombstone { at, spans, withheld, .. } = &*known.tombstone;
        if !withheld.is_empty() && judged.is_none() && record.stored.wanted_at == 0 {
            record = record.without(&Cut::Turns(withheld.clone()), self.host).0?;
        }
        if spans.is_empty() || *at <= judged.unwrap_or(0).max(record.stored.wanted_at) {
            return Some(record);
        }
        let is_chat = record.stored.item.kind == Kind::Conversation;
        let cut = match is_chat && known.record.is_none() && spans[0].from == 0 {
            true => Cut::Whole,
            false => Cut::Dated(spans.clone()),
        };
        record.without(&cut, self.host).0
    }
}
