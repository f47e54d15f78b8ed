//! Tells two forms of one turn from two turns, and keeps the fuller form.
//!
//! A page shows less than an export: no attachments, a card for an artifact, part of a long
//! listing, or the reply so far.

use retrace_protocol::{Role, Turn};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::attachments::spoken;

/// Replies written afresh share many words, but few runs of this many.
const PHRASE_WORDS: usize = 3;
/// A card or a label has no more words than this.
const CARD_WORDS: usize = 12;
const OPENING_LETTERS: usize = 16;

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric())
}

/// Ignores attachments, spacing and punctuation, in which a page differs from an export.
pub(super) fn key(turn: &Turn) -> u64 {
    let letters: String = letters(spoken(&turn.text)).collect();
    let text = if letters.is_empty() { &turn.text } else { &letters };
    xxh3_64_with_seed(text.as_bytes(), turn.role as u64)
}

/// Usually the same for all forms of a turn.
pub(super) fn opening_key(turn: &Turn) -> u64 {
    let line = turn.text.lines().find(|line| letters(line).next().is_some()).unwrap_or("");
    let opening: String = letters(line).take(OPENING_LETTERS).collect();
    xxh3_64_with_seed(opening.as_bytes(), turn.role as u64)
}

/// Whether `part` is `whole` broken off anywhere.
pub(super) fn breaks_off(part: &Turn, whole: &Turn) -> bool {
    let mut rest = letters(&whole.text);
    let replies = part.role == Role::Assistant && whole.role == Role::Assistant;
    replies && letters(&part.text).all(|letter| rest.next() == Some(letter))
}

/// Whether `part` is the first paragraphs of `whole`. An unlabelled attachment follows so.
fn opens(part: &str, whole: &str) -> bool {
    let mut rest = letters(part).peekable();
    for paragraph in whole.split("\n\n") {
        if rest.peek().is_none() || !letters(paragraph).all(|letter| rest.next() == Some(letter)) {
            return false;
        }
        if rest.peek().is_none() {
            return true;
        }
    }
    false
}

/// Without the targets of links, which only one side may have.
fn words(text: &str) -> Vec<&str> {
    let mut pieces = text.split("](");
    let first = pieces.next();
    let after_targets = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest));
    (first.into_iter().chain(after_targets))
        .flat_map(|piece| piece.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty())
        .collect()
}

/// How many of the phrases within the lines of one text another has, and how many it lacks.
struct Overlap {
    found: usize,
    lacking: usize,
}

struct Phrases<'a>(FxHashSet<&'a [&'a str]>);

impl<'a> Phrases<'a> {
    fn of(words: &'a [&'a str]) -> Self {
        Self((1..=PHRASE_WORDS).flat_map(|length| words.windows(length)).collect())
    }

    fn overlap(&self, text: &str) -> Overlap {
        let mut overlap = Overlap { found: 0, lacking: 0 };
        for line in text.lines().map(words) {
            for phrase in line.windows(line.len().clamp(1, PHRASE_WORDS)) {
                let found = self.0.contains(phrase);
                overlap.found += usize::from(found);
                overlap.lacking += usize::from(!found);
            }
        }
        overlap
    }
}

impl Overlap {
    fn of(text: &str, within: &str) -> Self {
        Phrases::of(&words(within)).overlap(text)
    }

    fn is_at_least(&self, tenths: usize) -> bool {
        self.found > 0 && self.found * 10 >= (self.found + self.lacking) * tenths
    }
}

/// Whether `new` says little or nothing that `old` does not, wherever the two may stand.
pub(super) fn abridges(new: &Turn, old: &Turn) -> bool {
    new.role == old.role
        && (key(new) == key(old)
            || opens(&new.text, &old.text)
            || (new.role == Role::Assistant
                && new.text.len() < old.text.len()
                && Overlap::of(&new.text, &old.text).is_at_least(9)))
}

/// Whether two turns that stand in the same place are one. A prompt that differs was edited.
pub(super) fn is_same_turn(new: &Turn, old: &Turn) -> bool {
    let replies = new.role == Role::Assistant && old.role == Role::Assistant;
    abridges(new, old) || (replies && Overlap::of(&new.text, &old.text).is_at_least(7))
}

/// The text to keep of a turn that was stored as `old` and is shown as `new`.
pub(super) fn fuller_text(old: &Turn, new: &Turn) -> String {
    let longer = if new.text.len() > old.text.len() { new } else { old };
    if old.text == new.text || key(old) == key(new) {
        return longer.text.clone();
    }
    if opens(&new.text, &old.text) {
        return old.text.clone();
    }
    if new.role == Role::User {
        let attached = &old.text[spoken(&old.text).len()..];
        return [new.text.as_str(), attached.trim_start()].join("\n\n").trim_end().to_owned();
    }

    let old_words = words(&old.text);
    let phrases = Phrases::of(&old_words);
    let (shown, stored) = (phrases.overlap(&new.text), Overlap::of(&old.text, &new.text));
    let is_card = words(&new.text).len() <= CARD_WORDS && old_words.len() > 3 * CARD_WORDS;
    let shows_less = stored.lacking > shown.lacking && (shown.is_at_least(5) || is_card);
    if !shows_less {
        return new.text.clone();
    }
    let is_news = |line: &&str| {
        let overlap = phrases.overlap(line);
        overlap.lacking > overlap.found && (!shown.is_at_least(5) || words(line).len() > CARD_WORDS)
    };
    let news = new.text.lines().filter(is_news);
    [old.text.as_str()].into_iter().chain(news).collect::<Vec<_>>().join("\n\n")
}
