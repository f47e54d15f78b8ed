//! What the shape of a query says about it: its language, and whether it is a name or a code.

use crate::query::Query;
use crate::text::{self, Language};

const MAX_NAME_WORDS: usize = 2;
const MIN_NAME_LETTERS: usize = 3;
const MIN_CODE_CHARS: usize = 4;
const MAX_CODES: usize = 3;
/// English sentences of this many words nearly always have a stop word.
const SENTENCE_WORDS: usize = 5;
const TITLE_SEPARATORS: [&str; 7] = [" | ", " - ", " – ", " — ", " · ", " / ", ": "];

/// Whether a model that knows only English would misread it.
pub fn is_foreign(query: &str) -> bool {
    let written: Vec<&str> =
        text::words(query).filter(|it| it.contains(char::is_alphabetic)).collect();
    let folded: Vec<String> = written.iter().map(|word| text::fold(&word.to_lowercase())).collect();
    let words: Vec<&str> = folded.iter().map(String::as_str).collect();
    // A lone Greek letter is a symbol.
    let is_other_script = |word: &&&str| {
        let mut letters = word.chars().filter(|letter| letter.is_alphabetic());
        letters.any(|letter| letter >= '\u{400}')
            || word.chars().all(|letter| letter >= '\u{370}') && word.len() > 2
    };
    let other_script = words.iter().filter(is_other_script).count();
    let language = Language::of(&words);
    let is_accented_sentence = words.len() >= SENTENCE_WORDS
        && written.iter().any(|word| !word.is_ascii())
        && !words.iter().any(|word| word.len() > 2 && language.is_stop(word));
    3 * other_script > words.len() || !language.is_stop("the") || is_accented_sentence
}

/// The one or two plain words of a query that may name a site or a title, run together.
pub fn site_name(query: &Query) -> Option<String> {
    let words: Vec<&str> = query.sought().map(|wording| wording.text.as_str()).collect();
    let name = words.concat().to_lowercase();
    let is_plain = query.from.is_none() && query.sought().all(|it| !it.quoted && !it.in_title);
    (is_plain && words.len() <= MAX_NAME_WORDS && name.chars().count() >= MIN_NAME_LETTERS)
        .then_some(name)
}

/// Whether the name is the whole title, or a whole part of one such as `Pricing | Acme`.
pub fn title_named(title: &str, name: &str) -> bool {
    let name = letters(name);
    let parts = TITLE_SEPARATORS.iter().fold(vec![title], |parts, separator| {
        parts.into_iter().flat_map(|part| part.split(separator)).collect()
    });
    !name.is_empty() && parts.into_iter().chain([title]).any(|part| letters(part) == name)
}

/// Whether the name, with or without `The`, is the last of a title's several parts.
pub fn title_signed(title: &str, name: &str) -> bool {
    let parts = TITLE_SEPARATORS.iter().filter_map(|separator| title.rsplit_once(separator));
    let Some(last) = parts.map(|(_, last)| last).min_by_key(|last| last.len()) else {
        return false;
    };
    [last, last.trim_start_matches("The ")].into_iter().any(|last| letters(last) == letters(name))
}

fn letters(text: &str) -> String {
    text::fold(&text.to_lowercase()).replace(|c: char| !c.is_alphanumeric(), "")
}

/// The query's codes and identifiers, such as `E0382`, `0x80070005` or `max_retry_count`.
pub fn exact_strings(query: &Query) -> impl Iterator<Item = &str> {
    let is_code = |text: &&str| {
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        let has_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        let humps = text.as_bytes().windows(2).filter(|pair| has_hump(pair)).count();
        // Years, `5km`, `1990s` and `iPhone` are ordinary words.
        let numbered = digits >= 5 || digits >= 3 && text.starts_with(char::is_alphabetic);
        let joined = text.contains('_') || text.contains("::") || humps >= 2;
        text.len() >= MIN_CODE_CHARS && text.is_ascii() && (numbered || joined)
    };
    let bare = query.sought().map(|it| it.text.trim_matches(|c: char| !c.is_alphanumeric()));
    bare.filter(is_code).take(MAX_CODES)
}
