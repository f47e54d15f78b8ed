//! What the hyphens, apostrophes and dashes around a token add to its terms.
//!
//! | Text | Further terms |
//! |---|---|
//! | `Wi-Fi` | `wifi␁␁` |
//! | `O’Malley’s` | `omalleys␁␁␁`, `omalley␁␁`, `malleys␁␁␁` |
//! | `tar -xzf` | `-xzf` |

use std::ops::Range;

use super::split::{Token, TokenKind, tokens};
use super::terms::{folded_word, terms};

const JOINED: &str = "\u{1}\u{1}";
const POSSESSIVE: &str = "\u{1}\u{1}\u{1}";
const JOINERS: [char; 7] = ['-', '‐', '‑', '\'', '’', '‘', '´'];
/// Word processors and blogs turn a command's `-` into the others.
const DASHES: [char; 3] = ['-', '–', '−'];
/// What `she'll` and the like would become is another word altogether.
const FALSE_JOINS: [&str; 8] = ["hell", "id", "ill", "shed", "shell", "wed", "well", "were"];
const MAX_JOINED_BYTES: usize = 64;
/// The first bytes of the joiners and dashes that are not ASCII.
const SIGN_STARTS: u8 = 0xe2;
const ACUTE_STARTS: u8 = 0xc2;

/// The token with the dash that makes it a flag, and the pieces that are joined on after it.
#[inline(always)]
pub fn in_context(text: &str, token: Token) -> Range<usize> {
    let (bytes, Token { range, kind }) = (text.as_bytes(), token);
    let before = bytes.get(range.start.wrapping_sub(1));
    let is_bare = !matches!(before, Some(b'-' | 128..))
        && !matches!(bytes.get(range.end), Some(&(b'-' | b'\'' | SIGN_STARTS | ACUTE_STARTS)));
    if is_bare || kind != TokenKind::Word { range } else { widened(text, range) }
}

#[inline(never)]
fn widened(text: &str, token: Range<usize>) -> Range<usize> {
    let before = &text[..token.start];
    let is_flag = |rest: &&str| {
        !rest.ends_with(|c: char| c.is_alphanumeric() || DASHES.contains(&c))
            && text[token.start..].starts_with(char::is_alphabetic)
    };
    let start = before.strip_suffix(DASHES).filter(is_flag).map_or(token.start, str::len);
    let Some(second) = piece_after(text, token.end) else { return start..token.end };
    // Three pieces may be one word, as in `mother-in-law`. More are a phrase, or a file's name.
    let is_first =
        !before.strip_suffix(JOINERS).is_some_and(|it| it.ends_with(char::is_alphanumeric));
    let third =
        piece_after(text, second).filter(|&end| is_first && piece_after(text, end).is_none());
    start..third.unwrap_or(second)
}

/// The end of the word that a hyphen or an apostrophe at `at` joins on.
fn piece_after(text: &str, at: usize) -> Option<usize> {
    let rest =
        text[at..].strip_prefix(JOINERS).filter(|it| it.starts_with(char::is_alphanumeric))?;
    let piece =
        tokens(rest).next().filter(|it| it.kind == TokenKind::Word && it.range.start == 0)?;
    Some(text.len() - rest.len() + piece.range.end)
}

/// [`terms`] for what [`in_context`] gave.
pub fn terms_in_context(written: &str, mut each: impl FnMut(&str, Range<usize>)) {
    if written.bytes().all(|byte| !matches!(byte, b'-' | b'\'' | SIGN_STARTS | ACUTE_STARTS)) {
        return terms(written, each);
    }
    let pieces = written.strip_prefix(DASHES).unwrap_or(written);
    let start = written.len() - pieces.len();
    let token = &pieces[..pieces.find(JOINERS).unwrap_or(pieces.len())];
    if start > 0 {
        each(&as_flag(&folded_word(token)), 0..start + token.len());
    }
    terms(token, |term, part| each(term, start + part.start..start + part.end));
    let mut joined = pieces;
    while let Some((fewer, last)) = joined.rsplit_once(JOINERS) {
        if let Some(word) = run_together(joined) {
            let ending = if last.eq_ignore_ascii_case("s") { POSSESSIVE } else { JOINED };
            each(&(word + ending), start..start + joined.len());
        }
        joined = fewer;
    }
}

/// `None` for dates, ranges and ids, which are not words.
fn run_together(pieces: &str) -> Option<String> {
    let has_digit = |piece: &&str| piece.contains(|c: char| c.is_ascii_digit());
    if pieces.len() > MAX_JOINED_BYTES || pieces.split(JOINERS).filter(has_digit).count() > 1 {
        return None;
    }
    let word = folded_word(&pieces.replace(JOINERS, ""));
    (pieces.contains('-') || !FALSE_JOINS.contains(&word.as_str())).then_some(word)
}

/// The term of a folded word that has a dash before it.
pub fn as_flag(folded: &str) -> String {
    format!("-{folded}")
}

/// Whether the term stands for several tokens.
pub fn is_joined(term: &str) -> bool {
    term.ends_with(JOINED)
}

pub fn is_possessive(term: &str) -> bool {
    term.ends_with(POSSESSIVE)
}
