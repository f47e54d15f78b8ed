//! The index terms of one token.
//!
//! A term is the token in lower case without accents. Where that loses something, the term goes on
//! with [`SPELLING_MARK`] and what was lost, so related terms are neighbours in the dictionary:
//!
//! | Token | Terms |
//! |---|---|
//! | `Cafe` | `cafe` |
//! | `Café` | `cafe␁café` |
//! | `flushBuffer` | `flushbuffer`, `flush␁`, `buffer␁` |
//! | `Reisekosten`, with a soft hyphen | `reisekosten`, `reise␁`, `kosten␁` |

use std::ops::Range;

use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use super::arabic::usual_form;
use super::split::{is_invisible, is_unspaced};

pub const SPELLING_MARK: char = '\u{1}';
/// Longer tokens are cut, in documents and queries alike. A SHA-256 in hex just fits.
const MAX_TOKEN_CHARS: usize = 64;
/// More parts than this is a hash or encoded data, whose parts nobody looks for.
const MAX_PARTS: usize = 8;
const MAX_PARTS_WITH_DIGITS: usize = 3;
const SOFT_HYPHEN: char = '\u{ad}';
/// Persian writes it between a word and its affixes.
const HALF_SPACE: char = '\u{200c}';
/// Where soft hyphens leave shorter pieces, they mark syllables and not the parts of a compound.
const MIN_PIECE_LETTERS: usize = 3;
const MIN_MEAN_PIECE_LETTERS: usize = 4;

/// Calls `each` with the token's own term, then with one for each part of an identifier, giving
/// the bytes of the token that the term stands for.
pub fn terms(token: &str, mut each: impl FnMut(&str, Range<usize>)) {
    let whole = 0..token.len();
    if token.len() <= MAX_TOKEN_CHARS && token.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return each(token, whole);
    }
    let token = &token[..token.char_indices().nth(MAX_TOKEN_CHARS).map_or(whole.end, |at| at.0)];
    let spelled = lower_case(token);
    match fold(&spelled) {
        folded if folded == spelled => each(&folded, whole),
        folded => each(&format!("{folded}{SPELLING_MARK}{spelled}"), whole),
    }
    for part in marked_parts(token).unwrap_or_else(|| parts(token)) {
        let mut term = folded_word(&token[part.clone()]);
        term.push(SPELLING_MARK);
        each(&term, part);
    }
}

/// What a term is compared by: no case and no accents.
pub fn folded_part(term: &str) -> &str {
    term.split_once(SPELLING_MARK).map_or(term, |(folded, _)| folded)
}

/// A term with its accents, as a stemmer needs it.
pub fn spelled_part(term: &str) -> &str {
    term.rsplit(SPELLING_MARK).find(|part| !part.is_empty()).unwrap_or(term)
}

/// A word as written, without its case and accents.
pub fn folded_word(word: &str) -> String {
    fold(&lower_case(word))
}

fn lower_case(token: &str) -> String {
    if token.is_ascii() {
        return token.to_ascii_lowercase();
    }
    token.chars().filter(|&c| !is_invisible(c)).nfkc().collect::<String>().to_lowercase()
}

/// Takes the accents off a word in lower case. Marks that make another letter, as in パ, stay.
pub fn fold(word: &str) -> String {
    if word.is_ascii() || word.starts_with(is_unspaced) {
        return word.to_owned();
    }
    let mut folded = String::with_capacity(word.len());
    for c in word.nfd() {
        match c {
            // Latin, Greek and Cyrillic accents; Hebrew points; Arabic vowel signs and stretching.
            '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' | 'ـ' => {}
            // Marks of Quranic spelling, and apostrophes that count as letters.
            '\u{610}'..='\u{61a}' | '\u{670}' | '\u{6d6}'..='\u{6ed}' | 'ʼ' | 'ʻ' => {}
            '\u{600}'..='\u{6ff}' => folded.push(usual_form(c)),
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'þ' => folded.push_str("th"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' | 'ð' => folded.push('d'),
            'ħ' => folded.push('h'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    folded
}

/// The pieces that invisible signs mark in a word, if they are words too.
fn marked_parts(token: &str) -> Option<SmallVec<[Range<usize>; MAX_PARTS]>> {
    let sign = token.chars().find(|c| [SOFT_HYPHEN, HALF_SPACE].contains(c))?;
    let (mut parts, mut start) = (SmallVec::<[Range<usize>; MAX_PARTS]>::new(), 0);
    for piece in token.split(sign) {
        parts.push(start..start + piece.len());
        start += piece.len() + sign.len_utf8();
    }
    parts.retain(|part| part.start < part.end);
    let letters = || parts.iter().map(|part| token[part.clone()].chars().count());
    let are_words = sign == HALF_SPACE
        || letters().all(|count| count >= MIN_PIECE_LETTERS)
            && letters().sum::<usize>() >= MIN_MEAN_PIECE_LETTERS * parts.len();
    (are_words && (2..=MAX_PARTS).contains(&parts.len())).then_some(parts)
}

/// The pieces of `flushWriteBuffer`, `HTTPServer`, `BC547` or `C#`; none for an ordinary word.
fn parts(token: &str) -> SmallVec<[Range<usize>; MAX_PARTS]> {
    let name = token.trim_end_matches(['+', '#']);
    let mut parts = SmallVec::new();
    let (mut start, mut previous) = (0, ' ');
    for (at, c) in name.char_indices() {
        let begins_word = || {
            let mut after = name[at..].chars().skip(1).take(2);
            // Two small letters, so that the plural in `URLs` is not a word.
            after.next().is_some_and(char::is_lowercase)
                && after.next().is_some_and(char::is_lowercase)
        };
        let breaks = c.is_ascii_digit() != previous.is_ascii_digit()
            || c.is_uppercase() && (previous.is_lowercase() || begins_word());
        if at > 0 && breaks {
            parts.push(start..at);
            start = at;
        }
        previous = c;
    }
    if start > 0 || name.len() < token.len() {
        parts.push(start..name.len());
    }
    let has_digits = name.bytes().any(|byte| byte.is_ascii_digit());
    if parts.len() > if has_digits { MAX_PARTS_WITH_DIGITS } else { MAX_PARTS } {
        parts.clear();
    }
    parts.retain(|part: &mut Range<usize>| part.len() > 1);
    parts
}
