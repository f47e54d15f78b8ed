//! Tells other languages from English, in texts and in queries that have few stop words.

use whatlang::{Detector, Lang};

use super::query_shape::is_foreign;
use crate::text::{self, Language};

/// Up to this many words, a text is judged as a query is.
const TITLE_WORDS: usize = 16;
/// Fewer words have too few trigrams to go by.
const FEWEST_WORDS: usize = 3;
/// English prose has a stop word in every three or so.
const WORDS_PER_STOP_WORD: usize = 10;

/// For a title or a passage. Code, tables and lists of names count as English.
pub fn is_foreign_text(text: &str) -> bool {
    if text::words(text).nth(TITLE_WORDS).is_none() && is_foreign(text) {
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

fn lacks_english(text: &str) -> bool {
    let (english, lower) = (Language::of(&[]), text.to_lowercase());
    // The shortest stop words are also those of other languages.
    let stops = text::words(&lower).filter(|word| word.len() > 2 && english.is_stop(word)).count();
    let words = text::words(&lower).count();
    words >= FEWEST_WORDS && WORDS_PER_STOP_WORD * stops < words
}
