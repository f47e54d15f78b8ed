//! How the product reads text: [`tokens`] cuts it up, and [`terms`] spells each token for the index.
//!
//! Nothing is stemmed here. The index keeps words as they were written, and a search gathers a
//! word's other forms from the dictionary, so it can tell an exact match from a forgiven one.

mod arabic;
mod joins;
mod language;
mod pleasantries;
mod split;
mod terms;
#[cfg(test)]
mod tests;

pub use arabic::Prefixed;
pub use joins::{as_flag, in_context, is_joined, is_possessive, terms_in_context};
pub use language::Language;
pub use pleasantries::{after_pleasantries, is_pleasantry};
pub use split::{Token, TokenKind, is_unspaced, tokens};
pub use terms::{SPELLING_MARK, fold, folded_part, folded_word, spelled_part, terms};

/// The words of `text` as written. Scripts without spaces give overlapping pairs of characters.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| token.kind != TokenKind::RunEnd).map(|token| &text[token.range])
}
