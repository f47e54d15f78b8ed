//! Finds in a text the words that a search matched.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::plan::Sought;
use crate::text::{self, TokenKind};

#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    /// In bytes.
    pub range: Range<usize>,
    /// Which of [`super::WordResults::terms`] it is.
    pub term: usize,
    /// That term's idf; less for a forgiven match.
    pub weight: f32,
}

#[derive(Debug, Clone, Default)]
pub struct Marker {
    targets: FxHashMap<String, Target>,
    /// A bit for each ASCII character that starts a target.
    initials: u128,
}

#[derive(Debug, Clone, Copy)]
struct Target {
    term: usize,
    weight: f32,
    /// The query had one character, which is the first of this pair.
    first_only: bool,
}

impl Marker {
    pub(super) fn new(sought: &[Sought], idfs: &[f32]) -> Self {
        let mut marker = Self::default();
        for (term, (word, idf)) in sought.iter().zip(idfs).enumerate() {
            for expansion in word.expansions.iter().filter(|it| word.marked || it.shared) {
                let text = &expansion.term.text;
                let first_only = word.kind == TokenKind::Single;
                let target = Target { term, weight: idf * expansion.weight, first_only };
                let known = marker.targets.entry(text.clone()).or_insert(target);
                if expansion.shared && known.term != term {
                    known.weight += target.weight;
                } else if target.weight > known.weight {
                    *known = target;
                }
                marker.initials |= text.bytes().next().map_or(0, initial_bit);
            }
        }
        marker
    }

    /// In order, and never overlapping.
    pub fn find(&self, text: &str) -> Vec<Mark> {
        let mut marks: Vec<Mark> = Vec::new();
        if self.targets.is_empty() {
            return marks;
        }
        for token in text::tokens(text) {
            let range = text::in_context(text, token);
            let (start, written) = (range.start, &text[range]);
            if self.cannot_match(written.as_bytes()) {
                continue;
            }
            let earlier = marks.len();
            text::terms_in_context(written, |found, part| {
                let Some(&Target { term, weight, first_only }) = self.targets.get(found) else {
                    return;
                };
                let end = start + if first_only { written.ceil_char_boundary(1) } else { part.end };
                // A marked part of a word says more than the guess that the word is a compound.
                if marks.len() > earlier {
                    marks.pop_if(|last| last.term == term && last.weight < weight);
                }
                let from = marks.last().map_or(0, |last| last.range.end).max(start + part.start);
                let is_marked_by_piece = text::is_joined(found) && from > start + part.start;
                if from < end && !is_marked_by_piece {
                    marks.push(Mark { range: from..end, term, weight });
                }
            });
        }
        marks
    }

    /// Most tokens are plain words with one term, and their first letter rules them out.
    fn cannot_match(&self, token: &[u8]) -> bool {
        token[0].is_ascii_alphabetic()
            && self.initials & initial_bit(token[0]) == 0
            && token[1..].iter().all(u8::is_ascii_lowercase)
    }
}

fn initial_bit(byte: u8) -> u128 {
    1u128.checked_shl(byte.to_ascii_lowercase().into()).unwrap_or(0)
}
