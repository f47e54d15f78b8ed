//! Finds a turn among others, though its Markdown, its id or its end may differ.

use retrace_protocol::{Role, Turn};
use rustc_hash::{FxHashMap, FxHashSet};

const OPENING_LETTERS: usize = 64;

/// A text without its case, spacing and markup; as it is, if it has no letter or digit.
pub fn letters(text: &str) -> impl Iterator<Item = char> {
    let has_letters = text.chars().any(char::is_alphanumeric);
    text.chars().filter(move |c| c.is_alphanumeric() || !has_letters).flat_map(char::to_lowercase)
}

pub fn opening(text: &str) -> String {
    letters(text).take(OPENING_LETTERS).collect()
}

/// Whether `new` has at least four fifths of the words of `old`, or goes on from it.
pub fn retains(new: &str, old: &str) -> bool {
    fn words(text: &str) -> FxHashSet<&str> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
    }
    if new.starts_with(old) {
        return true;
    }
    let (new, old) = (words(new), words(old));
    old.intersection(&new).count() * 5 >= old.len() * 4
}

pub struct Finder<'a> {
    turns: &'a [Turn],
    by_id: FxHashMap<(Role, &'a str), usize>,
    by_text: FxHashMap<(Role, &'a str), usize>,
    by_opening: FxHashMap<(Role, String), usize>,
}

impl<'a> Finder<'a> {
    pub fn new(turns: &'a [Turn]) -> Self {
        let each = || turns.iter().enumerate().rev();
        Self {
            turns,
            by_id: each().filter_map(|(at, it)| Some(((it.role, it.id.as_deref()?), at))).collect(),
            by_text: each().map(|(at, it)| ((it.role, it.text.as_str()), at)).collect(),
            by_opening: each().map(|(at, it)| ((it.role, opening(&it.text)), at)).collect(),
        }
    }

    /// With `ids_agree`, two turns with different ids are different turns.
    pub fn same_turn(&self, turn: &Turn, ids_agree: bool) -> Option<usize> {
        let by_id = turn.id.as_deref().and_then(|id| self.by_id.get(&(turn.role, id)));
        let by_words = || {
            let found = (self.by_text.get(&(turn.role, turn.text.as_str())))
                .or_else(|| self.by_opening.get(&(turn.role, opening(&turn.text))));
            found.filter(|&&at| !ids_agree || turn.id.is_none() || self.turns[at].id.is_none())
        };
        by_id.copied().or_else(|| by_words().copied())
    }
}
