//! One score from words and meaning. docs/internals/search.md gives the reason for each part.
//!
//! Scores are on the scale of a cosine, and every other part is weighted to match.

mod calibration;
pub mod excerpt;
mod language;
mod likeness;
mod query_shape;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use calibration::Calibration;
pub use language::{has_english_stop_word, is_foreign_text, looks_foreign};
pub use likeness::Likeness;
pub use query_shape::{exact_strings, is_foreign, site_name, title_named, title_signed};
use retrace_protocol::{DAY, Time};

/// With less [`Evidence::lead`] than this, a passage may be near by chance.
const FAINT_LEAD: f32 = 0.14;
/// What holding all of the query's words adds to a lead.
const COVERAGE_LEAD: f32 = 0.15;
/// Cosines between two languages are lower, and those that come by chance most of all.
const WORTH_ACROSS_LANGUAGES: f32 = 1.25;
const CHANCE_ACROSS_LANGUAGES: f32 = 0.7;
/// A hit with less of the query's idf than this, and no likeness either, is labelled weak.
const FAINT_COVERAGE: f32 = 0.5;
/// What the best hit's cosine is taken to be while there is no vector for the query.
pub const USUAL_BEST_COSINE: f32 = 0.6;
/// Added for an item that the query names, by its site or its title.
pub const NAMED: f32 = 0.6;
/// Added for one of the few items that hold a code or an identifier exactly as typed.
pub const EXACT: f32 = 0.5;
/// The cross-encoder's lowest logit. Counting from it, the second pass only ever raises a score.
const LOWEST_LOGIT: f32 = -12.0;
/// One passage can hold about so many words of a query. A longer one is judged by that share.
const PASSAGE_QUERY_WORDS: f32 = 20.0;
/// See [`Evidence::spread`]. Near copies would have none, and a lone perfect match too much.
const SPREADS: RangeInclusive<f32> = 0.15..=0.7;
/// Two short texts are near more easily than a short and a long one.
const TITLE_COSINE_WORTH: f32 = 0.75;
/// Each title-only visit keeps this share of what the one before it kept, down to a half.
const VISIT_DECAY: f32 = 0.85;
/// What is left of a word match whose best passage is secondary text.
pub const SECONDARY_WORTH: f32 = 0.5;
const REPEAT_WORTH: f32 = 0.6;
/// The most that recency adds, and the most that visits add, as a share of the score.
const HABIT: f32 = 0.02;
const RECENCY_HALVES_AFTER: Time = 30 * DAY;

/// The two weights that are fitted to labelled sets.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blend {
    /// What the best word match adds, if it covers the whole query.
    pub words: f32,
    /// What one unit of the cross-encoder's logit adds, as a share of [`Evidence::spread`].
    pub second_pass: f32,
}

pub const BLEND: Blend = Blend { words: 0.5, second_pass: 0.14 };

/// What is known of one item's match with a query.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Evidence {
    /// Its word score over the best item's.
    pub words: f32,
    /// The share of the query's idf that it has. With a cosine, only its best passage counts.
    pub coverage: f32,
    /// The cosine of its nearest passage.
    pub cosine: Option<f32>,
    /// Stands in for a lower or missing cosine while the item is not fully embedded.
    pub presumed_cosine: f32,
    /// See [`Calibration::chance`].
    pub chance: f32,
    /// Only one of the query and its passage is in English.
    pub is_across_languages: bool,
    /// How many words the query has.
    pub query_words: usize,
    pub logit: Option<f32>,
    /// How far apart the hits that the second pass read had scored. See [`spread`].
    pub spread: f32,
    /// From [`NAMED`] and [`EXACT`].
    pub bonus: f32,
    pub title_only: bool,
    /// Multiplies the score: [`habit`], [`nth_visit`] and [`nth_copy`].
    pub standing: f32,
}

impl Evidence {
    pub fn score(&self, blend: Blend) -> f32 {
        let worth = if self.title_only { TITLE_COSINE_WORTH } else { 1.0 };
        let worth = if self.is_across_languages { worth * WORTH_ACROSS_LANGUAGES } else { worth };
        let meaning = (worth * self.cosine.unwrap_or(0.0)).max(self.presumed_cosine);
        // Being the best word match is worth little when that is one word of many.
        let words = blend.words * self.words * self.fair_coverage();
        let second = self.logit.map_or(0.0, |logit| (logit - LOWEST_LOGIT).max(0.0));
        // The cross-encoder learnt from short questions, and reads only the start of a long one.
        let second = blend.second_pass * second * self.spread / self.query_length().sqrt();
        (meaning + words + second + self.bonus) * self.standing
    }

    /// In passages' worth, and at least one.
    fn query_length(&self) -> f32 {
        (self.query_words as f32 / PASSAGE_QUERY_WORDS).max(1.0)
    }

    fn fair_coverage(&self) -> f32 {
        (self.coverage * self.query_length()).min(1.0)
    }

    pub fn has_words(&self) -> bool {
        self.words > 0.0 || self.bonus > 0.0
    }

    /// How far it stands above a chance match, with some credit for the query's words.
    pub fn lead(&self) -> Option<f32> {
        Some(self.above_chance()? + COVERAGE_LEAD * self.fair_coverage())
    }

    fn above_chance(&self) -> Option<f32> {
        let share = if self.is_across_languages { CHANCE_ACROSS_LANGUAGES } else { 1.0 };
        Some(self.cosine? - share * self.chance)
    }

    pub fn is_near(&self) -> bool {
        self.above_chance().is_some_and(|lead| lead >= FAINT_LEAD)
    }

    pub fn is_weak(&self) -> bool {
        self.lead().is_none_or(|lead| lead < FAINT_LEAD)
            && self.coverage < FAINT_COVERAGE
            && self.bonus == 0.0
    }
}

/// From the best of `depth` hits to the last, by words and meaning alone. Missing ones score 0.
/// A vague query's hits lie close together, and a fixed weight would let the logits alone order them.
pub fn spread(hits: impl Iterator<Item = Evidence>, depth: usize) -> f32 {
    let score = |hit| Evidence { bonus: 0.0, standing: 1.0, ..hit }.score(BLEND);
    let scores = Vec::from_iter(hits.map(score).chain(std::iter::repeat(0.0)).take(depth));
    let best = scores.iter().copied().fold(0.0, f32::max);
    let last = scores.iter().copied().fold(best, f32::min);
    (best - last).clamp(*SPREADS.start(), *SPREADS.end())
}

/// Breaks near-ties in favour of what was seen lately or often.
pub fn habit(age: Time, visits: u32) -> f32 {
    let recency = 1.0 / (1.0 + age.max(0) as f32 / RECENCY_HALVES_AFTER as f32);
    let familiarity = 1.0 - (visits.max(1) as f32).sqrt().recip();
    1.0 + HABIT * (recency + familiarity)
}

/// For a title-only visit with so many better ones ahead of it.
pub fn nth_visit(ahead: usize) -> f32 {
    (0..ahead.min(5)).fold(1.0, |worth, _| worth * VISIT_DECAY).max(0.5)
}

/// For a hit that shows much the same text as so many better ones.
pub fn nth_copy(ahead: usize) -> f32 {
    (0..ahead.min(2)).fold(1.0, |worth, _| worth * REPEAT_WORTH)
}
