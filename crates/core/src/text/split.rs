//! Cuts text into tokens, one for each position that a phrase can count.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub range: Range<usize>,
    pub kind: TokenKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// Letters and digits, with any `++` or `#` that belongs to them; or one emoji.
    Word,
    /// Two neighbouring characters of a script that has no spaces, or glues its particles on.
    Pair,
    /// The last character of such a run. With it, every character starts a token.
    RunEnd,
    /// A run of just one character.
    Single,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Gap,
    Letter,
    /// Belongs to the character before it.
    Mark,
    Unspaced,
    Emoji,
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    Tokens { text, at: 0, in_run: false }
}

struct Tokens<'a> {
    text: &'a str,
    at: usize,
    in_run: bool,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        self.short_ascii_word().or_else(|| self.any_token())
    }
}

/// The high bit of each byte that is an ASCII letter or digit. Bytes past ASCII spoil later ones.
#[inline(always)]
fn letters_and_digits(bytes: u64) -> u64 {
    let at_least = |bytes: u64, least: u8| bytes.wrapping_add(EACH_BYTE * u64::from(128 - least));
    let between = |bytes, first, last: u8| at_least(bytes, first) & !at_least(bytes, last + 1);
    let lower_case = bytes | (EACH_BYTE * 0x20);
    (between(lower_case, b'a', b'z') | between(bytes, b'0', b'9')) & !bytes & HIGH_BITS
}

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
const HIGH_BITS: u64 = EACH_BYTE * 128;

const ASCII_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric();
        byte += 1;
    }
    table
};

impl Tokens<'_> {
    /// The usual token, found eight bytes at a time, so that its length needs no guessed branch.
    #[inline(always)]
    fn short_ascii_word(&mut self) -> Option<Token> {
        let bytes = self.text.as_bytes();
        let eight = |at: usize| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let bytes_before = |flags: u64| flags.trailing_zeros() as usize / 8;
        let ahead = eight(self.at)?;
        let start = self.at + bytes_before(letters_and_digits(ahead) | ahead & HIGH_BITS);
        let run = |at| Some(bytes_before(!letters_and_digits(eight(at)?) & HIGH_BITS));
        let (first, second) = (run(start)?, run(start + 8)?);
        let end = start + first + first / 8 * second;
        let next = *bytes.get(end)?;
        if first == 0 || end == start + 16 || matches!(next, b'+' | b'#' | 128..) {
            return None;
        }
        self.at = end;
        Some(Token { range: start..end, kind: TokenKind::Word })
    }

    #[inline(never)]
    fn any_token(&mut self) -> Option<Token> {
        let bytes = self.text.as_bytes();
        loop {
            let start = self.at;
            let byte = *bytes.get(start)?;
            if ASCII_WORD[usize::from(byte)] {
                return Some(self.word(start));
            }
            if byte.is_ascii() {
                self.at += 1;
                continue;
            }
            let (class, end) = self.class_at(start);
            self.at = end;
            match class {
                Class::Letter => return Some(self.word(start)),
                Class::Unspaced => return Some(self.pair(start)),
                Class::Emoji => return Some(Token { range: start..end, kind: TokenKind::Word }),
                Class::Gap | Class::Mark => {}
            }
        }
    }

    #[inline]
    fn word(&mut self, start: usize) -> Token {
        let bytes = self.text.as_bytes();
        let mut end = self.at;
        loop {
            while bytes.get(end).is_some_and(|&byte| ASCII_WORD[usize::from(byte)]) {
                end += 1;
            }
            match bytes.get(end) {
                Some(b'+' | b'#') => end += language_suffix(&bytes[end..]),
                Some(128..) => {
                    if let (Class::Letter | Class::Mark, next) = self.class_at(end) {
                        end = next;
                        continue;
                    }
                }
                _ => {}
            }
            self.at = end;
            return Token { range: start..end, kind: TokenKind::Word };
        }
    }

    fn pair(&mut self, start: usize) -> Token {
        self.at = self.after_marks(self.at);
        let (next, end) = self.class_at(self.at);
        let continues = next == Class::Unspaced;
        match (std::mem::replace(&mut self.in_run, continues), continues) {
            (_, true) => Token { range: start..self.after_marks(end), kind: TokenKind::Pair },
            (true, false) => Token { range: start..self.at, kind: TokenKind::RunEnd },
            (false, false) => Token { range: start..self.at, kind: TokenKind::Single },
        }
    }

    fn after_marks(&self, mut at: usize) -> usize {
        while let (Class::Mark, next) = self.class_at(at) {
            at = next;
        }
        at
    }

    /// The class of the character at `at`, and where it ends.
    fn class_at(&self, at: usize) -> (Class, usize) {
        self.text[at..].chars().next().map_or((Class::Gap, at), |c| (class(c), at + c.len_utf8()))
    }
}

/// The length of the symbols that end a name such as `C++` or `F#`, but not `page#top`.
fn language_suffix(rest: &[u8]) -> usize {
    match rest {
        [b'+', b'+', ..] => 2,
        [b'#', next, ..] if next.is_ascii_alphanumeric() => 0,
        [b'#', ..] => 1,
        _ => 0,
    }
}

fn class(c: char) -> Class {
    match c {
        '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' => Class::Unspaced,
        '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{24f}' | 'Ѐ'..='џ' => {
            Class::Letter
        }
        // Half-width voicing marks, and the vowels and finals of decomposed Hangul.
        '\u{ff9e}' | '\u{ff9f}' | '\u{1160}'..='\u{11ff}' => Class::Mark,
        '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}' => Class::Emoji,
        _ if is_invisible(c) || is_combining_mark(c) => Class::Mark,
        _ if !c.is_alphanumeric() => Class::Gap,
        _ if is_unspaced(c) => Class::Unspaced,
        _ => Class::Letter,
    }
}

/// Soft hyphens, joiners and variation selectors change how a word is drawn, not which word it is.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}')
}

/// Whether the script of `c` is indexed in pairs of characters, not in words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' // Thai and Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1100}'..='\u{115f}' // Hangul initials
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3005}'..='\u{9fff}' // Kana and Han
        | '\u{ac00}'..='\u{d7a3}' // Hangul
        | '\u{f900}'..='\u{faff}' // Compatibility Han
        | '\u{ff66}'..='\u{ff9d}' // Half-width kana
        | '\u{20000}'..='\u{3ffff}' // Rare Han
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_fast_path_gives_the_plain_tokens(
            text in "([a-zA-Z0-9]{1,20}|[\\x00-\\x7f]{1,3}| {1,10}|[+#é語\u{301}\u{ffff}☀]){0,60}",
        ) {
            let mut plain = Tokens { text: &text, at: 0, in_run: false };
            prop_assert!(tokens(&text).eq(std::iter::from_fn(|| plain.any_token())));
        }
    }
}
