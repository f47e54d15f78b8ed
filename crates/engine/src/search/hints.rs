//! What a query remembers beside its subject. It raises the items that fit, and rules none out.

use retrace_core::query::{self, Clause, Clue, Hint, Period, Query, Recollection, Wording};
use retrace_core::ranking::{NAMED, excerpt};
use retrace_core::text;
use retrace_core::words::{Allowed, WordResults};
use retrace_protocol::search::{Chip, ChipKind, Filter};
use retrace_protocol::{ItemId, Result, Role};

use super::{Found, Searcher};
use crate::archive::catalog::{Entry, Selector};

/// What fitting each hint adds, as a share of the score: enough to settle which of several good
/// matches was meant, and too little to put a poor one first.
const TIME_WORTH: f32 = 0.2;
const SITE_WORTH: f32 = 0.2;
const FORM_WORTH: f32 = 0.15;
const SPEAKER_WORTH: f32 = 0.2;
/// A shorter phrase, such as `sourdough last week`, is in a text by chance.
const MIN_LITERAL_WORDS: usize = 4;
const MAX_LITERAL_HOLDERS: usize = 10;

#[derive(Default)]
pub struct Hints {
    pub period: Option<Period>,
    /// See [`Recollection::literal_phrases`].
    pub literal_phrases: Vec<String>,
    /// Unless both sides are said to have spoken.
    speaker: Option<Role>,
    boosts: Vec<Boost>,
}

struct Boost {
    selector: Selector,
    allowed: Allowed,
    worth: f32,
}

impl Boost {
    fn applies(&self, id: ItemId, entry: &Entry) -> bool {
        self.allowed.contains(id) && self.selector.admits(entry)
    }
}

impl Hints {
    pub fn is_empty(&self) -> bool {
        self.period.is_none() && self.boosts.is_empty()
    }

    pub fn all_fit(&self, id: ItemId, entry: &Entry) -> bool {
        let was_seen = |period: &Period| entry.seen.iter().any(|time| period.times.contains(time));
        self.period.as_ref().is_none_or(was_seen)
            && self.boosts.iter().all(|boost| boost.applies(id, entry))
    }

    /// Multiplies an item's score.
    pub fn standing(&self, id: ItemId, entry: &Entry) -> f32 {
        let nearness =
            self.period.iter().flat_map(|it| entry.seen.iter().map(|&at| it.nearness(at)));
        let boosts = self.boosts.iter().filter(|boost| boost.applies(id, entry));
        (1.0 + TIME_WORTH * nearness.fold(0.0, f32::max))
            * boosts.map(|boost| 1.0 + boost.worth).product::<f32>()
    }

    /// Shows what the remembered speaker said, or takes the boost back if they said none of it.
    pub fn hear_speaker(&self, found: &mut Found, words: &WordResults) {
        let Some(speaker) = self.speaker.filter(|_| !found.body.turns.is_empty()) else { return };
        let body = &found.body;
        if found.passages.first().is_some_and(|&best| body.speaker(best) == Some(speaker)) {
            return;
        }
        let weight = |passage| excerpt::weight(&words.marker.find(&body.passage_text(passage)));
        let theirs = (0..body.passages.len()).filter(|&it| body.speaker(it) == Some(speaker));
        let best = theirs.rev().map(|it| (weight(it), it)).max_by(|a, b| a.0.total_cmp(&b.0));
        let least = found.passages.first().map_or(0.0, |&shown| weight(shown) / 2.0);
        match best.filter(|&(weight, _)| weight > least) {
            Some((_, passage)) => {
                found.passages.retain(|&other| other != passage);
                found.passages.insert(0, passage);
                found.passages.truncate(2);
            }
            None => found.revise(|evidence| evidence.standing /= 1.0 + SPEAKER_WORTH),
        }
    }
}

/// In `which cake did I bake last weekend`, the time is that of the deed and not of any reading, so
/// the text may well say it too.
pub fn dates_a_deed(recollection: &Recollection) -> bool {
    let is_doer = |word: &str| word.eq_ignore_ascii_case("i") || word.eq_ignore_ascii_case("we");
    matches!(recollection.hints[..], [Hint { clue: Clue::Time(_), .. }])
        && !recollection.recalls
        && recollection.query.has_words()
        && text::words(&recollection.subject).any(is_doer)
}

/// A query for any of these phrases.
pub fn any_phrase<'a>(phrases: impl IntoIterator<Item = &'a String>, in_title: bool) -> Query {
    let wording =
        |text: &String| Wording { text: text.clone(), quoted: true, in_title, unfinished: false };
    let clause = Clause { any_of: phrases.into_iter().map(wording).collect(), negated: false };
    Query {
        clauses: Vec::from_iter((!clause.any_of.is_empty()).then_some(clause)),
        ..Query::default()
    }
}

pub fn chip(hint: &Hint, query: &str) -> Chip {
    let (kind, times) = match &hint.clue {
        Clue::Time(period) => (ChipKind::Time, Some(&period.times)),
        Clue::Form(_) => (ChipKind::Form, None),
        Clue::Site(_) => (ChipKind::Site, None),
        Clue::Speaker(_) => (ChipKind::Speaker, None),
        Clue::Filler => (ChipKind::Filler, None),
    };
    Chip {
        kind,
        text: hint.text(query),
        period: times.map(|times| (times.start, times.end)),
        strict_query: hint.made_strict(query),
        literal_query: hint.made_literal(query),
    }
}

impl Searcher {
    pub(super) async fn hints(&self, recollection: &Recollection) -> Result<Hints> {
        let mut hints = Hints {
            period: recollection.period().cloned(),
            literal_phrases: recollection.literal_phrases.clone(),
            ..Hints::default()
        };
        let mut speakers = Vec::new();
        for hint in &recollection.hints {
            let (operators, worth) = match hint.clue {
                Clue::Site(_) => (hint.operators(), SITE_WORTH),
                Clue::Form(_) => (hint.operators(), FORM_WORTH),
                Clue::Speaker(role) => {
                    speakers.push(role);
                    ((speakers.len() == 1).then(|| "is:chat".into()), SPEAKER_WORTH)
                }
                Clue::Time(_) | Clue::Filler => continue,
            };
            let Some(operators) = operators else { continue };
            let strict = query::parse(&operators, &self.archive.calendar());
            let allowed = self.words.search(&strict, &|_| true, 0).await?.allowed;
            let selector = self.archive.selector(&Filter::default(), &strict.filters);
            hints.boosts.push(Boost { selector, allowed, worth });
        }
        speakers.dedup();
        hints.speaker = speakers.first().copied().filter(|_| speakers.len() == 1);
        Ok(hints)
    }

    /// Bonuses for the items that have, word for word, what was taken for a hint.
    pub(super) async fn literal_holders(
        &self,
        hints: &Hints,
        accept: &dyn Fn(ItemId) -> bool,
    ) -> Result<Vec<(ItemId, f32)>> {
        let phrases = &hints.literal_phrases;
        let long = phrases.iter().filter(|it| text::words(it).count() >= MIN_LITERAL_WORDS);
        let mut bonuses = Vec::new();
        for (query, bonus) in
            [(any_phrase(phrases, true), NAMED), (any_phrase(long, false), NAMED / 2.0)]
        {
            let holders = self.words.search(&query, accept, MAX_LITERAL_HOLDERS).await?.hits;
            bonuses.extend(holders.iter().map(|holder| (holder.id, bonus)));
        }
        Ok(bonuses)
    }
}
