//! Whether a query is in English, and what follows for the hits that are in another language.

use retrace_core::ranking;
use retrace_core::words::WordResults;

use super::Found;

/// With this share of its idf in some text, a query is in that text's own words.
const KNOWN_COVERAGE: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    English,
    Other,
    /// As a word or two that no item has usually are.
    Unclear,
}

impl Language {
    /// By its script and stop words, else by a hit that has its words, else by its spelling.
    pub fn of_query(query: &str, found: &[Found]) -> Self {
        if ranking::is_foreign(query) {
            return Self::Other;
        } else if ranking::has_english_stop_word(query) {
            return Self::English;
        }
        match found.iter().find(|one| one.passage_coverage >= KNOWN_COVERAGE) {
            Some(worded) => Self::of_hit(worded),
            None if ranking::looks_foreign(query) => Self::Other,
            None => Self::Unclear,
        }
    }

    fn of_hit(found: &Found) -> Self {
        let passage = found.passages.first().copied().unwrap_or(0);
        match ranking::is_foreign_text(&found.model_input(passage)) {
            true => Self::Other,
            false => Self::English,
        }
    }

    /// A model puts texts of one language nearer each other, whatever they say. This makes up for
    /// that in the hits whose language is not the query's.
    pub fn even_out(self, found: &mut [Found]) {
        if self == Self::Unclear {
            return;
        }
        for one in found.iter_mut().filter(|one| Self::of_hit(one) != self) {
            one.revise(|evidence| evidence.is_across_languages = true);
            one.weak = one.evidence.is_weak();
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
}

/// Whether the query is a sign that the English model will not do. English jargon can be spelt
/// like another language, but the archive then has its words.
pub fn needs_other_language(query: &str, words: Option<&WordResults>) -> bool {
    let lacks = |words: &WordResults| words.hits.iter().all(|hit| hit.coverage < KNOWN_COVERAGE);
    ranking::is_foreign(query) || words.is_some_and(lacks) && ranking::looks_foreign(query)
}
