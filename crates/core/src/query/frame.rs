//! Finds, in one language, the words of a query that frame its subject.
//!
//! No word is taken for what it is alone: `video` is a subject in `video games`, and a kind in
//! `that video about games`. So a few patterns find anchors, and filler is what joins them up.

use std::ops::Range;

use chrono::Datelike;
use retrace_protocol::Role;

use super::VIDEO_SITES;
use super::calendar::Calendar;
use super::dates::Date;
use super::hint::{Clue, Site};
use super::vocabulary::Sense::{self, *};
use super::vocabulary::{self, Term};

/// An earlier time is what something was about, not when it was seen.
const FIRST_YEAR: i32 = 2000;
const MAX_NAME_WORDS: usize = 3;
/// Words that may stand between `I` and its verb, or before a time.
const MAX_BETWEEN: usize = 3;
/// A shorter word for a time in another language is too often a word of this one, as `mars` is.
const MIN_LONE_LETTERS: usize = 5;
const VERBS: [Sense; 6] = [Recall, Recalled, Ask, Talk, Say, Seek];

/// Terms that are no part of the subject, or may not be.
#[derive(Debug, Clone)]
pub struct Anchor {
    pub terms: Range<usize>,
    pub clue: Clue,
    /// The words may be the subject too, as in `sorting in python`, so they are still searched.
    pub is_doubtful: bool,
}

pub struct Frame<'a> {
    pub terms: &'a [Term<'a>],
    /// They never overlap.
    pub anchors: Vec<Anchor>,
    /// It speaks of having seen something, as `what did I read` does.
    pub recalls: bool,
    is_english: bool,
}

impl<'a> Frame<'a> {
    pub fn find(
        terms: &'a [Term<'a>],
        is_english: bool,
        calendar: &Calendar,
        site_named: &dyn Fn(&str) -> Option<Site>,
    ) -> Self {
        let mut frame = Self { terms, anchors: Vec::new(), recalls: false, is_english };
        frame.find_time(calendar);
        frame.find_site(site_named);
        (0..terms.len()).for_each(|at| frame.find_verb(at));
        (0..terms.len()).for_each(|at| frame.find_noun(at));
        frame.find_request();
        frame.anchors.sort_by_key(|anchor| anchor.terms.start);
        frame
    }

    /// False past either end.
    pub fn is(&self, at: usize, senses: &[Sense]) -> bool {
        self.terms.get(at).is_some_and(|term| term.is_any(senses))
    }

    pub fn is_noun(&self, at: usize) -> bool {
        self.is(at, &[Thing]) || self.form(at).is_some()
    }

    fn form(&self, at: usize) -> Option<Clue> {
        self.terms.get(at)?.senses.iter().find_map(|sense| match sense {
            Form(form) => Some(Clue::Form(*form)),
            _ => None,
        })
    }

    pub fn anchor_at(&self, at: usize) -> Option<&Anchor> {
        self.anchors.iter().find(|anchor| anchor.terms.contains(&at))
    }

    fn is_sure(&self, at: usize) -> bool {
        self.anchor_at(at).is_some_and(|anchor| !anchor.is_doubtful)
    }

    fn add(&mut self, terms: Range<usize>, clue: Clue, is_doubtful: bool) {
        if terms.clone().all(|at| self.anchor_at(at).is_none()) {
            self.anchors.push(Anchor { terms, clue, is_doubtful });
        }
    }

    /// Where the run of terms with these senses that ends before `end` begins.
    fn run_before(&self, end: usize, senses: &[Sense]) -> usize {
        let is_in_run = |&at: &usize| self.is(at, senses) && self.anchor_at(at).is_none();
        (0..end).rev().take(MAX_BETWEEN).take_while(is_in_run).last().unwrap_or(end)
    }

    /// Whether what begins at `start` follows on from `I read` or `that article`, or stands apart.
    fn follows_frame(&self, start: usize) -> bool {
        let before = start.wrapping_sub(1);
        self.is(before, &[Recall, Recalled, Ask, Talk])
            || self.is_noun(before)
            || self.terms[start].words[0].after_pause
    }

    /// A query has one time. Of several, the likeliest is taken, and the others are its subject.
    fn find_time(&mut self, calendar: &Calendar) {
        let (mut times, mut at) = (Vec::new(), 0);
        while at < self.terms.len() {
            let date = Date::leading(&self.terms[at..], calendar);
            let length = date.as_ref().map_or(1, |date| date.length);
            times.extend(date.and_then(|date| self.time_at(at, date, calendar)));
            at += length;
        }
        let best =
            times.into_iter().min_by_key(|(anchor, is_framed)| (!is_framed, anchor.is_doubtful));
        self.anchors.extend(best.map(|(anchor, _)| anchor));
    }

    /// Also says whether it stands beside other words of the frame.
    fn time_at(&self, at: usize, mut date: Date, calendar: &Calendar) -> Option<(Anchor, bool)> {
        let (mut start, end) = (self.run_before(at, &[When, From, Since]), at + date.length);
        // In `the article about March`, `about` opens the subject.
        if start < at && self.is(start, &[About]) && !self.is(start, &[Where]) && !date.is_relative
        {
            return None;
        }
        let has_lead = (start..at).any(|lead| !self.is(lead, &[Article]) || !self.is_english);
        if !has_lead && !date.is_relative {
            start = at;
        }
        let leads = |sense| (start..at).any(|lead| self.is(lead, &[sense]));
        let others = || self.terms[..start].iter().chain(&self.terms[end..]);
        let is_framed = self.follows_frame(start)
            || others().all(|term| !term.senses.is_empty())
                && others().any(|term| term.is_any(&[Me, Recalled]))
            || self.is(end, &[Me, Recalled]) && (has_lead || !self.is(at, &[Would]))
            || self.is(end, &[About]) && self.has_no_subject_before(start);
        let (term, is_last) = (&self.terms[at], end == self.terms.len());
        let is_short = date.length == 1
            && !self.is_english
            && (1..MIN_LONE_LETTERS).contains(&term.key().len())
            && term.key().is_ascii();
        let is_day_or_month = date.length > 1
            || term.key().contains(['-', '/', '.'])
            || term.senses.iter().any(|sense| matches!(sense, Month(_) | Weekday(_)));
        let is_unspaced = term.words.len() > 1;
        let is_time = match date.is_relative {
            true => !is_short || has_lead || is_framed || is_last || at == 0,
            false if has_lead => true,
            false => is_day_or_month && !is_short && (is_last || is_framed || is_unspaced),
        };
        if leads(Since) {
            date.days = date.start..calendar.today.succ_opt()?;
        }
        let could_be_seen =
            date.days.start.year() >= FIRST_YEAR && date.days.start <= calendar.today;
        let is_whole = start == 0 && is_last;
        let is_from = self.is_english && leads(From) && term.words[0].number().is_none();
        let is_doubtful = !(date.is_relative && !is_short || is_framed || is_whole || is_from);
        let clue = Clue::Time(calendar.period(date.days));
        (is_time && could_be_seen)
            .then_some((Anchor { terms: start..end, clue, is_doubtful }, is_framed))
    }

    fn has_no_subject_before(&self, end: usize) -> bool {
        self.terms[..end].iter().all(|term| !term.senses.is_empty())
    }

    fn find_site(&mut self, site_named: &dyn Fn(&str) -> Option<Site>) {
        let names = (0..self.terms.len())
            .flat_map(|at| (1..=MAX_NAME_WORDS).rev().map(move |length| at..at + length));
        let sites = names.filter_map(|name| self.site_at(name, site_named));
        let best = sites.min_by_key(|anchor| anchor.is_doubtful);
        if let Some(Anchor { terms, clue, is_doubtful }) = best {
            self.add(terms, clue, is_doubtful);
        }
    }

    fn site_at(
        &self,
        name: Range<usize>,
        site_named: &dyn Fn(&str) -> Option<Site>,
    ) -> Option<Anchor> {
        let terms = self.terms.get(name.clone())?;
        let is_free = |at: usize| self.anchor_at(at).is_none();
        let is_word = |term: &Term| term.senses.is_empty() && !term.key().is_empty();
        (is_word(&terms[0]) && is_word(terms.last()?) && name.clone().all(is_free)).then_some(())?;
        let the = usize::from(
            self.terms.get(name.start.wrapping_sub(1)).is_some_and(|it| it.key() == "the"),
        );
        let lead = name.start.wrapping_sub(the + 1);
        let has_lead = self.is(lead, &[Where, From]) && is_free(lead);
        let is_spoken_to = self.is(lead, &[Ask])
            || self.is(self.verb_after(name.end), &[Say])
            || self.said_apart(&name).is_some();
        let is_beside_time = name.start == 0 && self.is_sure(name.end);
        (has_lead || is_spoken_to || self.is_noun(name.end) || is_beside_time).then_some(())?;
        let site = site_named(&Vec::from_iter(terms.iter().map(Term::key)).join(" "))?;
        (site.is_assistant || has_lead || !is_spoken_to).then_some(())?;
        let start = if has_lead { lead } else { name.start };
        // After `that article`, `on` may open the subject as well as name the place.
        let opens_subject = self.is(lead, &[About]) && self.is_noun(lead.wrapping_sub(1));
        let is_apart = self.follows_frame(start) || self.is_sure(start.wrapping_sub(1));
        let is_video_site = |host: &String| {
            VIDEO_SITES.iter().any(|it| it.split('.').next() == host.split('.').next())
        };
        let is_sure = site.is_assistant
            || self.is(name.end, &[Form(vocabulary::Form::Video)])
                && site.hosts.iter().any(is_video_site)
            || terms[0].key().contains('.')
            || has_lead && self.is(lead, &[From]) && self.is_english
            || has_lead && is_apart && !opens_subject
            || has_lead && self.is(name.end, &[About, Me]);
        Some(Anchor { terms: start..name.end, clue: Clue::Site(site), is_doubtful: !is_sure })
    }

    /// Where the verb would be whose subject ends at `at`.
    fn verb_after(&self, mut at: usize) -> usize {
        let mut between = 0;
        while between < MAX_BETWEEN && !self.is(at, &VERBS) {
            match self.anchor_at(at) {
                Some(anchor) if !self.is_english => at = anchor.terms.end,
                None if self.is(at, &[Glue]) && !self.is(at, &[Would, Article]) => at += 1,
                _ => break,
            }
            between += 1;
        }
        at
    }

    /// Outside English, a speaker's verb may come first or last: `dijo Claude`, `hat Claude … gesagt`.
    fn said_apart(&self, speaker: &Range<usize>) -> Option<usize> {
        let places = [speaker.start.wrapping_sub(1), self.terms.len() - 1];
        // `Claude Monet` is somebody else.
        let goes_on = self.terms.get(speaker.end).is_some_and(|next| next.senses.is_empty());
        places.into_iter().find(|&at| !self.is_english && !goes_on && self.is(at, &[Say]))
    }

    /// `I read`, `I asked`, `it told me`, `Claude said`.
    fn find_verb(&mut self, at: usize) {
        let site_before = self.anchors.iter().find(|it| it.terms.end == at + 1);
        let is_assistant = self.is(at, &[Assistant])
            || site_before
                .is_some_and(|it| matches!(&it.clue, Clue::Site(site) if site.is_assistant));
        let verb = self.verb_after(at + 1);
        let is_wish = self.is(at.wrapping_sub(1), &[Would]);
        let is_mine = self.is(at, &[Me]) && !is_wish;
        let (clue, verb) = if self.is(at, &[Recalled]) && self.is_in_its_language(at) {
            (Clue::Filler, at)
        } else if is_mine && self.is(verb, &[Ask]) {
            (Clue::Speaker(Role::User), verb)
        } else if is_mine && self.is(verb, &[Recall, Recalled, Talk]) && self.frames(at, verb) {
            (Clue::Filler, verb)
        } else if is_assistant && !is_wish && self.is(verb, &[Say]) {
            (Clue::Speaker(Role::Assistant), verb)
        } else if let Some(verb) =
            site_before.filter(|_| is_assistant).and_then(|it| self.said_apart(&it.terms))
        {
            self.recalls = true;
            return self.add(verb..verb + 1, Clue::Speaker(Role::Assistant), false);
        } else {
            return;
        };
        let start = if (at..verb).any(|at| self.anchor_at(at).is_some()) { verb } else { at };
        // As in `told me`, and `I remember reading`.
        let goes_on = self.terms.get(verb + 1).is_some_and(|next| next.key() == "me")
            || self.is(verb, &[Seek]) && self.is(verb + 1, &[Recall, Ask, Talk]);
        self.recalls = true;
        self.add(start..verb + 1 + usize::from(goes_on), clue, false);
    }

    /// `vi` is Spanish for "I saw", and an editor too.
    fn is_in_its_language(&self, verb: usize) -> bool {
        self.terms[verb].words.len() > 1
            || self.is(verb + 1, &[About])
            || (0..verb).any(|at| self.is(at, &[Me, Which]))
            || self.anchors.iter().any(|it| matches!(it.clue, Clue::Time(_)) && !it.is_doubtful)
    }

    /// In `how many films did I watch in all`, the verb is part of the subject.
    fn frames(&self, me: usize, verb: usize) -> bool {
        self.has_no_subject_before(me)
            || self.follows_frame(me)
            || self.is(me - 1, &[Which])
            || self.is(verb + 1, &[About, Recall])
            || verb + 1 == self.terms.len()
            || !self.anchors.is_empty()
    }

    /// `that article about`, `the thing I read`, `a chat from January`.
    fn find_noun(&mut self, at: usize) {
        if !self.is_noun(at) || self.anchor_at(at).is_some() {
            return;
        }
        let before = at.wrapping_sub(1);
        let is_introduced = self.has_no_subject_before(at)
            || self.anchor_at(before).is_some()
            || self.is(before, &[Article]);
        let next = at + 1 + usize::from(self.is(at + 1, &[Which]));
        let is_followed = self.anchor_at(next).is_some()
            || is_introduced && self.is_asked_for(at)
            || self.is(next, &[Me])
            || is_introduced && (self.is(at + 1, &[About]) || self.is(at + 1, &[Which]) && at > 0);
        let is_last = at > 0 && at + 1 == self.terms.len();
        let has_form = self.anchors.iter().any(|anchor| matches!(anchor.clue, Clue::Form(_)));
        match self.form(at).filter(|_| !has_form) {
            Some(form) if is_followed || self.is(at + 1, &[About]) => {
                self.add(at..at + 1, form, false)
            }
            Some(form) if is_last => {
                // `that lease PDF` names a kind, and `merge PDF` a subject.
                let is_sure =
                    self.is(0, &[Article]) && self.is(0, &[Which]) || self.is_sure(before);
                let is_own = self.terms[before].key() == "my";
                return self.add(at..at + 1, form, is_own || !is_sure && !self.recalls);
            }
            None if is_followed && (is_introduced || self.recalls) => {
                self.add(at..at + 1, Clue::Filler, false);
            }
            _ => return,
        }
        self.recalls |= is_introduced;
    }

    /// A question puts its noun first and helping words after it: `which videos did I watch`.
    fn is_asked_for(&self, noun: usize) -> bool {
        let helps = |&at: &usize| {
            let is_helping = self.is(at, &[Glue]) && !self.is(at, &[Would, Article]);
            (is_helping || self.is(at, &[Which])) && self.anchor_at(at).is_none()
        };
        let next = noun + 1 + (noun + 1..).take(MAX_BETWEEN).take_while(helps).count();
        self.is_sure(next) || self.is(next, &[Me]) && (self.recalls || self.is_sure(next + 2))
    }

    /// `Find me`, `I'm looking for`, `can you show me`.
    fn find_request(&mut self) {
        let is_opening =
            |at: &usize| self.is(*at, &[Glue, Me, Seek]) && self.anchor_at(*at).is_none();
        let opening = (0..self.terms.len()).take_while(is_opening).count();
        let is_personal = (0..opening).any(|at| self.is(at, &[Me]) || self.terms[at].key() == "me");
        let verb = (0..opening).rfind(|&at| self.is(at, &[Seek]));
        // In `search engines article I read`, it is no verb.
        let leads_on = |verb: usize| {
            self.terms.get(verb + 1).is_some_and(|next| !next.senses.is_empty())
                || self.is_sure(verb + 1)
        };
        if let Some(verb) = verb.filter(|&verb| is_personal || self.recalls && leads_on(verb)) {
            self.add(0..verb + 1, Clue::Filler, false);
        }
    }
}
