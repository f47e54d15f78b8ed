//! From text to token ids, in the way that a model's card names.

mod unigram;
mod word_piece;

pub(crate) use unigram::Unigram;
use word_piece::WordPiece;

use crate::format::Vocabulary;

pub enum Tokenizer<'a> {
    WordPiece(&'a Vocabulary),
    Unigram(Unigram<'a>),
}

impl Tokenizer<'_> {
    /// The ids of the first `limit` pieces; the rest of the text is not read.
    /// `[SEP]` and its like are ordinary text here, so a page cannot pose as a query's end.
    pub fn pieces(&self, text: &str, limit: usize) -> Vec<u32> {
        match self {
            Self::WordPiece(vocabulary) => WordPiece(vocabulary).pieces(text, limit),
            Self::Unigram(unigram) => unigram.pieces(text, limit),
        }
    }

    /// The ids that go before and after a text.
    pub(crate) fn marks(&self) -> (u32, u32) {
        match self {
            Self::WordPiece(_) => (word_piece::START, word_piece::SEPARATOR),
            Self::Unigram(_) => (unigram::START, unigram::SEPARATOR),
        }
    }
}
