//! The words of a query as a person counts them: `avant-hier` is one, and so is `today.js`.

use std::ops::Range;

use crate::text::{folded_word, is_unspaced};

/// Signs that may stand around a word of a sentence. Any other makes it code.
const PUNCTUATION: &str = ".,;:!?¿¡…()'‘’—–，。、？！؟،";

#[derive(Debug, Clone)]
pub struct Word {
    pub range: Range<usize>,
    /// Without case or accents.
    pub key: String,
    /// A comma or the like comes before it.
    pub after_pause: bool,
}

impl Word {
    pub fn number(&self) -> Option<u16> {
        self.key.parse().ok()
    }
}

/// In a script without spaces, each character is a word.
pub fn words_in(text: &str, within: Range<usize>) -> impl Iterator<Item = Word> {
    let is_sign = |c: char| PUNCTUATION.contains(c);
    let is_gap = move |c: char| c.is_whitespace() || is_sign(c);
    let mut at = within.start;
    std::iter::from_fn(move || {
        let rest = text[at..within.end].trim_start_matches(is_gap);
        let (start, first) = (within.end - rest.len(), rest.chars().next()?);
        let length = match is_unspaced(first) {
            true => first.len_utf8(),
            false => rest.find(|c: char| c.is_whitespace() || is_unspaced(c)).unwrap_or(rest.len()),
        };
        let written = rest[..length].trim_end_matches(is_sign);
        at = start + written.len();
        let key = folded_word(written).replace('’', "'");
        let after_pause = text[..start].trim_end().ends_with(is_sign);
        Some(Word { range: start..at, key, after_pause })
    })
}
