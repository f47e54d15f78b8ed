//! Tells other languages from English, in texts and in queries that have few stop words.

use whatlang::{Detector, Lang};

use super::query_shape::is_foreign;
use crate::text::{self, Language};

/// The first script after Latin.
const GREEK: char = '\u{370}';
/// Up to this many words, a text is judged as a query is.
const TITLE_WORDS: usize = 16;
/// Fewer words have too few trigrams to go by.
const FEWEST_WORDS: usize = 3;
/// English prose has a stop word in every three or so.
const WORDS_PER_STOP_WORD: usize = 10;

/// For a title or a passage. Code, tables and lists of names count as English.
pub fn is_foreign_text(text: &str) -> bool {
    let letters = || text.chars().filter(|letter| letter.is_alphabetic());
    let in_other_scripts = letters().filter(|&letter| letter >= GREEK).count();
    if 3 * in_other_scripts > letters().count()
        || text::words(text).nth(TITLE_WORDS).is_none() && is_foreign(text)
    {
        return true;
    }
    let symbols = text.chars().filter(|c| c.is_ascii() && !c.is_alphabetic() && *c != ' ').count();
    6 * symbols < text.chars().count()
        && lacks_english(text)
        && whatlang::detect(text).is_some_and(|it| it.lang() != Lang::Eng && it.is_reliable())
}

/// Whether its spelling fits some language clearly better than English. Jargon's can, too.
pub fn looks_foreign(query: &str) -> bool {
    let beats_english = |best: Lang| {
        let pair = Detector::with_allowlist(vec![best, Lang::Eng]);
        best != Lang::Eng && pair.detect(query).is_some_and(|it| it.is_reliable())
    };
    lacks_english(query) && whatlang::detect_lang(query).is_some_and(beats_english)
}

pub fn has_english_stop_word(query: &str) -> bool {
    english_stop_words(query) > 0
}

fn lacks_english(text: &str) -> bool {
    let words = text::words(text).count();
    words >= FEWEST_WORDS && WORDS_PER_STOP_WORD * english_stop_words(text) < words
}

/// Without the shortest, which are also words of other languages.
fn english_stop_words(text: &str) -> usize {
    let (english, lower) = (Language::of(&[]), text.to_lowercase());
    text::words(&lower).filter(|word| word.len() > 2 && english.is_stop(word)).count()
}
