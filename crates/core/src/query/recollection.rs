//! A query as a memory: its subject, and hints of when, where and in what form it was seen.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::ops::Range;

use retrace_protocol::{CHAT_SITES, ChatSite};

use super::Query;
use super::calendar::{Calendar, Period};
use super::frame::Frame;
use super::hint::{Clue, Hint, Site};
use super::parse::{parse, plain_stretches};
use super::units::{Word, words_in};
use super::vocabulary::Sense::{About, Article, Ask, Glue, Me, Recall, Seek, Talk, Thing, Which};
use super::vocabulary::{self, ENGLISH};
use crate::text;

/// A longer text is pasted, not remembered.
const MAX_WORDS: usize = 120;

/// ```text
/// that health article I read last spring
/// └──┘ └────┘ └─────┘ └────┘ └─────────┘
/// filler subject form  filler    time
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Recollection {
    /// The text without the words that only frame it. Operators stay.
    pub subject: String,
    /// The subject, parsed. It has no words when the text is only hints, as `videos from May` is.
    pub query: Query,
    /// In the order typed, with the filler last. At most one is a time, a form or a site.
    pub hints: Vec<Hint>,
    /// It speaks of having seen something, as `what did I read about kelp` does.
    pub recalls: bool,
    /// What was taken out, each with the subject's nearest word. An item that has such a phrase
    /// suggests that the words were meant literally, as in `the last year of the war`.
    pub literal_phrases: Vec<String>,
}

impl Recollection {
    /// `hosts_named` gives the archive's sites that people call by a name, which is in lower case
    /// without accents. The three main chat sites are known without it.
    pub fn read(
        text: &str,
        calendar: &Calendar,
        hosts_named: &dyn Fn(&str) -> Vec<String>,
    ) -> Self {
        let stretches = plain_stretches(text, calendar);
        let words = Vec::from_iter(stretches.into_iter().flat_map(|it| words_in(text, it)));
        let words = if words.len() > MAX_WORDS { &[] } else { &words[..] };
        let site_named = |name: &str| {
            let known = assistant_named(name, || !hosts_named(name).is_empty())
                .map(|hosts| Site { hosts, is_assistant: true });
            let site =
                known.unwrap_or_else(|| Site { hosts: hosts_named(name), is_assistant: false });
            (!site.hosts.is_empty()).then_some(site)
        };
        let languages = vocabulary::languages(words);
        let terms = Vec::from_iter(languages.iter().map(|it| vocabulary::terms(words, it)));
        let readings = languages.iter().zip(&terms).map(|(&language, terms)| {
            let frame = Frame::find(terms, language == ENGLISH, calendar, &site_named);
            (taken(&frame), frame)
        });
        // The language that explains the most words, and English if it does as well as any.
        let explained = |(taken, frame): &(Vec<bool>, Frame)| {
            let is_explained = |&at: &usize| taken[at] || frame.anchor_at(at).is_some();
            let terms = (0..taken.len()).filter(is_explained);
            Reverse(terms.map(|at| frame.terms[at].words.len()).sum::<usize>())
        };
        let (taken, frame) = readings.min_by_key(explained).expect("English is always tried");
        let recollection = Self::from_frame(text, calendar, &frame, &taken);
        let is_all_filler = recollection.hints.iter().all(|hint| hint.clue == Clue::Filler);
        match is_all_filler && !recollection.query.has_words() {
            // Nothing would be left to search by.
            true => Self {
                query: parse(text, calendar),
                hints: Vec::new(),
                literal_phrases: Vec::new(),
                ..recollection
            },
            false => recollection,
        }
    }

    /// The reading if the archive has none of the names that it asked about, and those names.
    pub fn without_sites(text: &str, calendar: &Calendar) -> (Self, Vec<String>) {
        let asked = RefCell::new(Vec::<String>::new());
        let read = Self::read(text, calendar, &|name| {
            let is_new = !asked.borrow().iter().any(|known| known == name);
            asked.borrow_mut().extend(is_new.then(|| name.to_owned()));
            Vec::new()
        });
        (read, asked.into_inner())
    }

    pub fn period(&self) -> Option<&Period> {
        self.hints.iter().find_map(|hint| match &hint.clue {
            Clue::Time(period) => Some(period),
            _ => None,
        })
    }

    fn from_frame(text: &str, calendar: &Calendar, frame: &Frame, taken: &[bool]) -> Self {
        let bytes = |terms: Range<usize>| {
            let last = frame.terms[terms.end - 1].words;
            frame.terms[terms.start].words[0].range.start..last[last.len() - 1].range.end
        };
        let telling = frame.anchors.iter().filter(|anchor| anchor.clue != Clue::Filler);
        let mut hints = Vec::from_iter(telling.map(|anchor| Hint {
            clue: anchor.clue.clone(),
            stretches: unbroken(text, frame, anchor.terms.clone()),
        }));
        let is_filler =
            |at: usize| taken[at] && frame.anchor_at(at).is_none_or(|it| it.clue == Clue::Filler);
        if frame.anchors.iter().any(|anchor| anchor.clue == Clue::Filler) {
            let stretches = runs(taken.len(), is_filler).flat_map(|it| unbroken(text, frame, it));
            hints.push(Hint { clue: Clue::Filler, stretches: stretches.collect() });
        }
        let (mut subject, mut literal_phrases) = (text.to_owned(), Vec::new());
        for run in Vec::from_iter(runs(taken.len(), |at| taken[at])).into_iter().rev() {
            for stretch in unbroken(text, frame, run.clone()).into_iter().rev() {
                let signs = text[stretch.end..].find(|c: char| !",.;:?!，。？؟".contains(c));
                subject.replace_range(
                    stretch.start..signs.map_or(text.len(), |it| stretch.end + it),
                    " ",
                );
            }
            let is_telling = |&at: &usize| !frame.is(at, &[Glue]);
            let Some(start) = run.clone().find(is_telling) else { continue };
            let before = (0..run.start).rfind(is_telling).map(|at| at..run.end);
            let after = (run.end..taken.len()).find(is_telling).map(|at| start..at + 1);
            let alone = (before.is_none() && after.is_none()).then_some(start..run.end);
            let phrases = [before, after, alone].into_iter().flatten();
            literal_phrases.extend(phrases.map(|terms| text[bytes(terms)].to_owned()));
        }
        let mut query = parse(&subject, calendar);
        if !hints.is_empty() && text::words(&query.meaning_text()).next().is_none() {
            query.clauses.retain(|clause| clause.negated);
        }
        let subject = Vec::from_iter(subject.split_whitespace()).join(" ");
        Self { subject, query, hints, recalls: frame.recalls, literal_phrases }
    }
}

/// "Perplexity" and "mistral" are also plain words, so they name a site only to one who uses it.
fn assistant_named(name: &str, is_used: impl Fn() -> bool) -> Option<Vec<String>> {
    let name = name.replace(' ', "");
    let is_named = |site: &&ChatSite| site.name == name || site.hosts.contains(&name.as_str());
    let site = CHAT_SITES.iter().find(is_named)?;
    let is_meant = !site.is_optional || is_used();
    is_meant.then(|| site.hosts.iter().map(|&host| host.to_owned()).collect())
}

/// For each term, whether it is left out of the subject: the sure anchors, and the filler beside them.
fn taken(frame: &Frame) -> Vec<bool> {
    let count = frame.terms.len();
    let mut taken = vec![false; count];
    let is_free = |at: usize| frame.anchor_at(at).is_none();
    let is_filler = |&at: &usize| is_free(at) && frame.is(at, &[Glue, Me, Which, Article]);
    for anchor in frame.anchors.iter().filter(|anchor| !anchor.is_doubtful) {
        let Range { mut start, mut end } = anchor.terms;
        start -= (0..start).rev().take_while(is_filler).count();
        let may_join = |&at: &usize| {
            is_filler(&at)
                || is_free(at) && frame.recalls && frame.is(at, &[Thing, Seek, Recall, Ask, Talk])
        };
        // `about` ends the frame. Without one, the words after it must lead to more of the frame.
        let opens_subject = |&at: &usize| is_free(at) && frame.is(at, &[About]);
        let joined = end + (end..count).take_while(|at| may_join(at) && !opens_subject(at)).count();
        if opens_subject(&joined) && frame.recalls {
            end = joined + 1;
        } else if joined == count || !is_free(joined) {
            end = joined;
        }
        taken[start..end].fill(true);
    }
    if frame.recalls {
        // As in `what was that health article`.
        let opening =
            (0..count).take_while(is_filler).filter(|&at| frame.is(at, &[Article])).last();
        taken[..opening.map_or(0, |at| at + 1)].fill(true);
        // As in `from a while back`, but not the `back` of `stretches for my back`.
        let closing = count - (0..count).rev().take_while(is_filler).count();
        if (closing..count).any(|at| frame.terms[at].words.len() > 2) {
            taken[closing..].fill(true);
        }
    }
    taken
}

fn runs(count: usize, holds: impl Fn(usize) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = (at..count).find(|&at| holds(at))?;
        at = (start..count).find(|&at| !holds(at)).unwrap_or(count);
        Some(start..at)
    })
}

/// The bytes of these terms, in several stretches if an operator stands among them.
fn unbroken(text: &str, frame: &Frame, terms: Range<usize>) -> Vec<Range<usize>> {
    let words: Vec<&Word> = frame.terms[terms].iter().flat_map(|term| term.words).collect();
    let touch =
        |a: &&Word, b: &&Word| text::words(&text[a.range.end..b.range.start]).next().is_none();
    words.chunk_by(touch).map(|run| run[0].range.start..run[run.len() - 1].range.end).collect()
}
