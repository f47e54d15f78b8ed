//! BERT's uncased WordPiece tokenizer.

use unicode_normalization::char::decompose_canonical;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::format::Vocabulary;

const UNKNOWN: u32 = 100;
pub const START: u32 = 101;
pub const SEPARATOR: u32 = 102;
/// A longer word is unknown.
const MAX_WORD_CHARS: usize = 100;

pub struct WordPiece<'a>(pub &'a Vocabulary);

impl WordPiece<'_> {
    pub fn pieces(&self, text: &str, limit: usize) -> Vec<u32> {
        let mut splitter = Splitter {
            vocabulary: self.0,
            word: Vec::new(),
            piece: String::new(),
            ids: Vec::new(),
        };
        for character in text.chars() {
            if splitter.ids.len() >= limit {
                break;
            }
            if character.is_ascii_graphic() {
                splitter.push(character.to_ascii_lowercase());
            } else if matches!(character, ' ' | '\t' | '\n' | '\r') {
                splitter.end_word();
            } else if !is_invisible(character) {
                decompose_canonical(character, |part| {
                    if part.general_category() != GeneralCategory::NonspacingMark {
                        part.to_lowercase().for_each(|lower| splitter.push(lower));
                    }
                });
            }
        }
        splitter.end_word();
        splitter.ids.truncate(limit);
        splitter.ids
    }
}

/// Gathers normalised characters into words, and cuts each word into pieces.
struct Splitter<'a> {
    vocabulary: &'a Vocabulary,
    word: Vec<char>,
    piece: String,
    ids: Vec<u32>,
}

impl Splitter<'_> {
    fn push(&mut self, character: char) {
        if character.is_whitespace() {
            self.end_word();
        } else if is_word_by_itself(character) {
            self.end_word();
            self.word.push(character);
            self.end_word();
        } else if self.word.len() <= MAX_WORD_CHARS {
            self.word.push(character);
        }
    }

    fn end_word(&mut self) {
        let before = self.ids.len();
        if self.word.len() > MAX_WORD_CHARS || self.cut_word().is_none() {
            self.ids.truncate(before);
            self.ids.push(UNKNOWN);
        }
        self.word.clear();
    }

    /// Takes the longest known piece again and again. `None` if some part has no piece.
    fn cut_word(&mut self) -> Option<()> {
        let mut start = 0;
        while start < self.word.len() {
            self.piece.clear();
            self.piece.push_str(if start == 0 { "" } else { "##" });
            self.piece.extend(&self.word[start..]);
            let (id, end) = (start + 1..=self.word.len()).rev().find_map(|end| {
                let id = self.vocabulary.id(self.piece.as_bytes());
                self.piece.pop();
                Some((id?, end))
            })?;
            self.ids.push(id);
            start = end;
        }
        Some(())
    }
}

fn is_invisible(character: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse};
    character == char::REPLACEMENT_CHARACTER
        || matches!(character.general_category(), Control | Format | PrivateUse)
}

/// Punctuation and CJK ideographs.
fn is_word_by_itself(character: char) -> bool {
    match u32::from(character) {
        ..0x80 => character.is_ascii_punctuation(),
        0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF => true,
        0x20000..=0x2A6DF | 0x2A700..=0x2CEAF | 0x2F800..=0x2FA1F => true,
        _ => character.general_category_group() == GeneralCategoryGroup::Punctuation,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str, limit: usize) -> Vec<u32> {
        let vocabulary = Vocabulary::from_lines("[PAD]\nun\nunder\n##do\n##g\n!\n图\na\n##a");
        WordPiece(&vocabulary.unwrap()).pieces(text, limit)
    }

    #[test]
    fn takes_the_longest_piece_first() {
        assert_eq!(pieces("Ünderdog! undo图", 10), [2, 3, 4, 5, 1, 3, 6]);
    }

    #[test]
    fn a_word_with_an_unknown_part_is_unknown_as_a_whole() {
        assert_eq!(pieces("undoz un", 10), [UNKNOWN, 1]);
    }

    #[test]
    fn a_word_of_over_a_hundred_characters_is_unknown() {
        assert_eq!(pieces(&"a".repeat(100), 200).len(), 100);
        assert_eq!(pieces(&"a".repeat(101), 200), [UNKNOWN]);
    }

    #[test]
    fn the_limit_may_fall_inside_a_word() {
        assert_eq!(pieces("un underdog un", 3), [1, 2, 3]);
    }
}
