//! MiniSearch's default analysis: split at line ends, spaces and punctuation, then lower the case.

use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use crate::index::Analysis;

pub struct DefaultAnalysis;

impl Analysis for DefaultAnalysis {
    const POSITIONS: bool = false;

    /// As JavaScript's `split` does, it gives an empty token at an end that is a separator.
    fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
        let mut next_start = Some(0);
        std::iter::from_fn(move || {
            let start = next_start?;
            let end = skip::<false>(text, start);
            next_start = (end < text.len()).then(|| skip::<true>(text, end));
            Some(start..end)
        })
    }

    fn terms(token: &str, mut each: impl FnMut(&str)) {
        if !token.is_empty() {
            each(&token.to_lowercase());
        }
    }

    fn length(_tokens: u32, distinct: u32) -> u32 {
        distinct
    }
}

/// Tabs and the symbols ``$+<=>^`|~`` are not among them.
const ASCII_SEPARATORS: &[u8] = b"\n\r !\"#%&'()*,-./:;?@[\\]_{}";

/// For each byte, whether it is a separator; `None` where that takes the whole character.
const SEPARATES: [Option<bool>; 256] = {
    let mut table = [None; 256];
    let mut nth = 0;
    while nth < 128 {
        table[nth] = Some(false);
        nth += 1;
    }
    nth = 0;
    while nth < ASCII_SEPARATORS.len() {
        table[ASCII_SEPARATORS[nth] as usize] = Some(true);
        nth += 1;
    }
    table
};

/// The end of the run of separators, or of other characters, that starts at `at`.
#[inline]
fn skip<const SEPARATORS: bool>(text: &str, mut at: usize) -> usize {
    while let Some(&byte) = text.as_bytes().get(at) {
        match SEPARATES[usize::from(byte)] {
            Some(separates) if separates == SEPARATORS => at += 1,
            Some(_) => break,
            None => match text[at..].chars().next() {
                Some(c) if is_separator(c) == SEPARATORS => at += c.len_utf8(),
                _ => break,
            },
        }
    }
    at
}

pub(super) fn is_separator(c: char) -> bool {
    let groups = GeneralCategoryGroup::Separator.union(GeneralCategoryGroup::Punctuation);
    matches!(c, '\n' | '\r') || groups.contains(CodePointMapData::<GeneralCategory>::new().get(c))
}
