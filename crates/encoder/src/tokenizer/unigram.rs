//! XLM-RoBERTa's tokenizer: SentencePiece's normaliser, then the likeliest cut of each word.
//!
//! The `tokenizers` crate would add 2 MB of WASM, and build a trie of every piece in each worker.
//! This takes that crate's normaliser, and reads the pieces in place.

use fst::raw::Fst;
use spm_precompiled::Precompiled;

pub const START: u32 = 0;
pub const SEPARATOR: u32 = 2;
const UNKNOWN: u32 = 3;
/// Stands for a space, and starts each word.
const WORD_START: char = '▁';
/// Below the score of any piece, by SentencePiece's margin of ten.
const UNKNOWN_SCORE: f64 = -30.4;
/// No piece is longer, so this many bytes for each wanted piece are enough to read.
const MAX_PIECE_BYTES: usize = 48;

pub struct Unigram<'a> {
    pub(crate) normaliser: &'a Precompiled,
    /// Each piece's id.
    pub(crate) ids: Fst<&'a [u8]>,
    /// By id: the logarithm of the piece's likelihood.
    pub(crate) scores: &'a [f32],
}

/// The best way found to cut a word up to some point.
#[derive(Clone, Copy)]
struct Cut {
    score: f64,
    /// Its last piece.
    start: usize,
    id: u32,
}

impl Unigram<'_> {
    pub(super) fn pieces(&self, text: &str, limit: usize) -> Vec<u32> {
        let read = &text[..text.floor_char_boundary(limit.saturating_mul(MAX_PIECE_BYTES))];
        let mut marked = String::with_capacity(2 * read.len());
        let mut previous = None;
        for character in self.normaliser.normalize_string(read).chars() {
            let is_space = matches!(character, ' ' | WORD_START);
            if previous.is_none() && !is_space {
                marked.push(WORD_START);
            }
            if (previous, character) != (Some(' '), ' ') {
                marked.push(if is_space { WORD_START } else { character });
            }
            previous = Some(character);
        }
        let (mut ids, mut rest) = (Vec::new(), marked.as_str());
        while !rest.is_empty() && ids.len() < limit {
            let next = rest.match_indices(WORD_START).nth(1).map_or(rest.len(), |(at, _)| at);
            self.cut_word(&rest[..next], &mut ids);
            rest = &rest[next..];
        }
        ids.truncate(limit);
        ids
    }

    /// Viterbi's algorithm. A run of characters that no piece holds is one unknown.
    fn cut_word(&self, word: &str, ids: &mut Vec<u32>) {
        let mut best =
            vec![Cut { score: f64::NEG_INFINITY, start: 0, id: UNKNOWN }; word.len() + 1];
        best[0].score = 0.0;
        for (start, character) in word.char_indices() {
            let before = best[start].score;
            let mut offer = |length: usize, id, score| {
                if before + score > best[start + length].score {
                    best[start + length] = Cut { score: before + score, start, id };
                }
            };
            let mut is_known = false;
            for (length, id) in self.prefixes(&word.as_bytes()[start..]) {
                is_known |= length == character.len_utf8();
                offer(length, id, self.scores[id as usize].into());
            }
            if !is_known {
                offer(character.len_utf8(), UNKNOWN, UNKNOWN_SCORE);
            }
        }
        let (first, mut end) = (ids.len(), word.len());
        while end > 0 {
            let Cut { start, id, .. } = best[end];
            if id != UNKNOWN || ids[first..].last() != Some(&UNKNOWN) {
                ids.push(id);
            }
            end = start;
        }
        ids[first..].reverse();
    }

    /// The length and id of each piece that `text` starts with.
    fn prefixes(&self, text: &[u8]) -> impl Iterator<Item = (usize, u32)> {
        let walk = text.iter().scan((self.ids.root(), 0), |(node, sum), &byte| {
            let step = node.transition(node.find_input(byte)?);
            (*node, *sum) = (self.ids.node(step.addr), *sum + step.out.value());
            Some(node.is_final().then(|| (*sum + node.final_output().value()) as u32))
        });
        (1..).zip(walk).filter_map(|(length, id)| Some((length, id?)))
    }
}
