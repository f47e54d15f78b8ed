//! Tells whether two paragraphs in the same place are forms of one.

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

/// A shorter opening could be shared by chance.
const MIN_OPENING_BYTES: usize = 24;

/// Whether `part` is `whole` broken off, as a teaser or a text still being written is.
pub(super) fn is_opening_of(part: &str, whole: &str) -> bool {
    let part = part.trim_end_matches(['…', '.', ' ']);
    let splits_number = |rest: &str| {
        part.ends_with(|c: char| c.is_numeric()) && rest.starts_with(|c: char| c.is_numeric())
    };
    part.len() >= MIN_OPENING_BYTES
        && whole.strip_prefix(part).is_some_and(|rest| rest.len() > 3 && !splits_number(rest))
}

/// Whether they share most of their words, counting all numbers as one word.
pub(super) fn is_edit(old: &str, new: &str) -> bool {
    fn words(text: &str) -> FxHashSet<&str> {
        let is_number = |word: &str| word.starts_with(|c: char| c.is_numeric());
        text.unicode_words().map(|word| if is_number(word) { "0" } else { word }).collect()
    }
    let (old, new) = (words(old), words(new));
    old.intersection(&new).count() * 3 >= old.len().max(new.len()) * 2
}
