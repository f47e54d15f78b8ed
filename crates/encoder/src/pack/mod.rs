//! Turns a published MiniLM checkpoint into a packed model file, at build time.

mod centre;
mod checkpoint;
mod error;
mod lexicon;
pub(crate) mod linear;

use safetensors::SafeTensors;
use serde::Deserialize;

use self::checkpoint::Checkpoint;
pub use self::error::PackError;
use self::error::Result;
use crate::format::{MAGIC, VERSION, Weights};
use crate::model::Model;

/// What a checkpoint does not say about how it is run.
#[derive(Deserialize)]
pub struct Card {
    tokenizer: TokenizerKind,
    pooling: Pooling,
    #[serde(default)]
    centred: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum TokenizerKind {
    /// BERT's, from `vocab.txt`.
    WordPiece,
    /// XLM-RoBERTa's, from `tokenizer.json`.
    Unigram,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum Pooling {
    Mean,
    First,
}

pub struct Packed {
    pub model: Vec<u8>,
    /// Empty when the model holds all of its tokens.
    pub table: Vec<u8>,
}

/// Takes the contents of `model.safetensors` and of the tokenizer's file.
pub fn pack(card: &Card, checkpoint: &[u8], tokenizer: &str) -> Result<Packed> {
    let checkpoint = Checkpoint(SafeTensors::deserialize(checkpoint)?);
    let mut weights: Box<Weights> = bytemuck::zeroed_box();
    weights.magic = MAGIC;
    weights.version = VERSION;
    weights.card.pools_first = (card.pooling == Pooling::First).into();
    let mut table = Vec::new();
    if card.tokenizer == TokenizerKind::Unigram {
        weights.card.is_unigram = 1;
        table = lexicon::unigrams(&checkpoint, tokenizer, weights.lexicon_mut())?;
        checkpoint.embeddings(&mut weights, 2)?;
    } else {
        lexicon::word_pieces(&checkpoint, tokenizer, weights.lexicon_mut())?;
        checkpoint.embeddings(&mut weights, 0)?;
    }
    for (index, layer) in weights.layers.iter_mut().enumerate() {
        checkpoint.layer(&format!("encoder.layer.{index}"), layer)?;
    }
    if checkpoint.0.tensor("classifier.weight").is_ok() {
        weights.card.has_classifier = 1;
        checkpoint.classifier(&mut weights.classifier)?;
    }
    if card.centred {
        weights.centre = centre::centre(&Model::load(file_of(&weights))?)?;
        weights.card.is_centred = 1;
    }
    Ok(Packed { model: file_of(&weights).to_vec(), table })
}

fn file_of(weights: &Weights) -> &[u8] {
    &bytemuck::bytes_of(weights)[..weights.file_size()]
}
