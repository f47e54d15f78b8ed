//! Packs a tokenizer, and the vectors of its tokens.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::Checkpoint;
use super::error::{PackError, Result};
use super::linear::peak;
use crate::format::{
    Bytes, COMMON_PIECES, DIMENSIONS, LEVELS, TableRow, UNIGRAM_PIECES, Unigrams, VOCABULARY_SIZE,
    Vocabulary, Word, WordPieces,
};

const TENSOR: &str = "embeddings.word_embeddings.weight";
/// Every so many rows are enough to tell each dimension's mean and deviation.
const SAMPLE_STEP: usize = 32;

type Vector = [f32; DIMENSIONS];

/// The parts of `tokenizer.json` that differ between SentencePiece models.
#[derive(Deserialize)]
struct Definition {
    normalizer: Normalizer,
    model: Pieces,
}

#[derive(Deserialize)]
struct Normalizer {
    precompiled_charsmap: Option<String>,
    #[serde(default)]
    normalizers: Vec<Normalizer>,
}

#[derive(Deserialize)]
struct Pieces {
    vocab: Vec<(String, f32)>,
}

/// `lines` is the text of `vocab.txt`.
pub fn word_pieces(checkpoint: &Checkpoint, lines: &str, lexicon: &mut WordPieces) -> Result {
    lexicon.vocabulary = *Vocabulary::from_lines(lines)
        .filter(|_| lines.lines().count() == VOCABULARY_SIZE)
        .ok_or(PackError::Tokenizer("BERT's"))?;
    let rows = checkpoint.rows(TENSOR, VOCABULARY_SIZE)?;
    lexicon.words.iter_mut().zip(0..VOCABULARY_SIZE).for_each(|(it, id)| *it = word(&rows(id)));
    Ok(())
}

/// `json` is the text of `tokenizer.json`. Gives the token table.
pub fn unigrams(checkpoint: &Checkpoint, json: &str, lexicon: &mut Unigrams) -> Result<Vec<u8>> {
    pieces(json, lexicon).ok_or(PackError::Tokenizer("XLM-RoBERTa's"))?;
    let rows = checkpoint.rows(TENSOR, UNIGRAM_PIECES)?;
    lexicon.common.iter_mut().enumerate().for_each(|(id, it)| *it = word(&rows(id)));

    let others = COMMON_PIECES..UNIGRAM_PIECES;
    let sample = Vec::from_iter(others.clone().step_by(SAMPLE_STEP).map(&rows));
    let mean_of = |term: &dyn Fn(f32, usize) -> f32| -> Vector {
        let sum = |at| sample.iter().map(|row: &Vector| term(row[at], at)).sum::<f32>();
        std::array::from_fn(|at| sum(at) / sample.len() as f32)
    };
    let means = mean_of(&|value, _| value);
    let deviations = mean_of(&|value, at| (value - means[at]) * (value - means[at])).map(f32::sqrt);
    (lexicon.means, lexicon.deviations) = (means, deviations);

    let mut table = Vec::with_capacity(others.len() * size_of::<TableRow>());
    for row in others.map(rows) {
        let standard = std::array::from_fn(|at| (row[at] - means[at]) / deviations[at]);
        table.extend_from_slice(bytemuck::bytes_of(&table_row(&standard)));
    }
    lexicon.table_hash = xxh3_64(&table).to_le_bytes();
    Ok(table)
}

fn pieces(json: &str, lexicon: &mut Unigrams) -> Option<()> {
    let Definition { normalizer, model: Pieces { vocab } } = serde_json::from_str(json).ok()?;
    let map = normalizer.normalizers.into_iter().find_map(|it| it.precompiled_charsmap)?;
    fill(&mut lexicon.normaliser, &BASE64_STANDARD.decode(map).ok()?)?;
    (vocab.len() == UNIGRAM_PIECES).then_some(())?;
    lexicon.scores.iter_mut().zip(&vocab).for_each(|(score, piece)| *score = piece.1);
    // Markers such as `<s>` score 0. Left out, they cannot be written in a text.
    let ordinary = vocab.iter().zip(0..).filter(|((_, score), _)| *score < 0.0);
    let mut ids = Vec::from_iter(ordinary.map(|((piece, _), id)| (piece.as_str(), id)));
    ids.sort_unstable();
    fill(&mut lexicon.ids, fst::raw::Fst::from_iter_map(ids).ok()?.as_bytes())
}

fn fill<const ROOM: usize>(target: &mut Bytes<ROOM>, bytes: &[u8]) -> Option<()> {
    target.length = (bytes.len() as u32).to_le_bytes();
    target.room.get_mut(..bytes.len()).map(|room| room.copy_from_slice(bytes))
}

fn word(values: &Vector) -> Word {
    let scale = peak(values) / 127.0;
    Word { scale, values: values.map(|value| (value / scale).round() as i8) }
}

fn table_row(values: &Vector) -> TableRow {
    let squares: f32 = values.iter().map(|value| value * value).sum();
    let scale = (squares / DIMENSIONS as f32).sqrt();
    let mut nearest = [0u8; DIMENSIONS];
    for pair in LEVELS.windows(2) {
        let border = (pair[0] + pair[1]) / 2.0 * scale;
        nearest.iter_mut().zip(values).for_each(|(it, &value)| *it += u8::from(value > border));
    }
    let levels = std::array::from_fn(|at| nearest[2 * at] | (nearest[2 * at + 1] << 4));
    TableRow { scale: scale.to_le_bytes(), levels }
}
