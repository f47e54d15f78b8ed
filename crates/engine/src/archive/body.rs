//! An item's text or turns, and the passages that it is cut into.

use retrace_core::passages;
use retrace_core::words::Document;
use retrace_protocol::{FullItem, Item, Kind, Result, Role, Turn};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{damaged, decode, encode};

/// Holds `text` or `turns`, never both. A visit's has neither.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Body {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
    /// Never empty: an item with no text has one empty passage, which stands for its title.
    /// They are stored so that a release which cuts differently embeds nothing again.
    pub passages: Vec<Passage>,
}

/// Bytes `start..end` of a part: the turn with that index, or the text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[usize; 3]", into = "[usize; 3]")]
pub struct Passage {
    pub part: usize,
    pub start: usize,
    pub end: usize,
}

impl From<[usize; 3]> for Passage {
    fn from([part, start, end]: [usize; 3]) -> Self {
        Self { part, start, end }
    }
}

impl From<Passage> for [usize; 3] {
    fn from(passage: Passage) -> Self {
        [passage.part, passage.start, passage.end]
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(String::new(), Vec::new())
    }
}

impl Body {
    pub fn new(text: String, turns: Vec<Turn>) -> Self {
        let mut body = Self { text, turns, passages: Vec::new() };
        let cut = |(part, text)| {
            passages::cut(text).into_iter().map(move |at| Passage {
                part,
                start: at.start,
                end: at.end,
            })
        };
        body.passages = body.parts().enumerate().flat_map(cut).collect();
        if body.passages.is_empty() {
            body.passages.push(Passage::default());
        }
        body
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.turns.is_empty()
    }

    /// Each turn's text, or the one text.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        (0..self.turns.len().max(1)).map(|part| self.part(part))
    }

    pub fn part(&self, part: usize) -> &str {
        self.turns.get(part).map_or(&self.text, |turn| &turn.text)
    }

    pub fn passage_text(&self, index: usize) -> &str {
        let Passage { part, start, end } = self.passages[index];
        self.part(part).get(start..end).unwrap_or("")
    }

    /// Only the first covers the title, so a renamed item has just that one embedded again.
    pub fn passage_hashes(&self, title: &str) -> Vec<u64> {
        let seed = |index| if index == 0 { xxh3_64(title.as_bytes()) } else { 0 };
        let hash = |index| xxh3_64_with_seed(self.passage_text(index).as_bytes(), seed(index));
        (0..self.passages.len()).map(hash).collect()
    }

    pub fn fingerprint(&self, title: &str) -> u64 {
        let mut hashes = self.passage_hashes(title);
        hashes.sort_unstable();
        hashes.dedup();
        hashes.into_iter().fold(0, u64::wrapping_add)
    }

    pub fn as_document<T>(&self, item: &Item, read: impl FnOnce(&Document) -> T) -> T {
        let said_by = |role| {
            let turns = self.turns.iter().filter(|turn| turn.role == role);
            turns.map(|turn| turn.text.as_str()).collect::<Vec<_>>().join("\n\n")
        };
        let (replies, prompts) = (said_by(Role::Assistant), said_by(Role::User));
        read(&Document {
            title: &item.title,
            url: if item.site.is_empty() { "" } else { &item.url },
            text: if self.turns.is_empty() { &self.text } else { &replies },
            own_text: &prompts,
            conversation: !self.turns.is_empty(),
        })
    }

    pub fn into_full(self, item: Item) -> FullItem {
        match item.kind {
            Kind::Conversation => FullItem { item, text: None, turns: Some(self.turns) },
            _ => FullItem { item, text: Some(self.text), turns: None },
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        lz4_flex::compress_prepend_size(&encode(self))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        // LZ4 cannot grow data by more than this, so a larger claim is not worth allocating for.
        const MAX_RATIO: usize = 256;
        let (size, packed) = lz4_flex::block::uncompressed_size(bytes).map_err(damaged)?;
        decode(
            &lz4_flex::decompress(packed, size.min(bytes.len().saturating_mul(MAX_RATIO)))
                .map_err(damaged)?,
        )
    }
}
