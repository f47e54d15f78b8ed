//! An item's text or turns with its dated copies, and the passages that it is cut into.

use std::borrow::Cow;

use retrace_core::page_text::{self, plain};
use retrace_core::versions::{Framed, Read, Version, Versions};
use retrace_core::words::Document;
use retrace_protocol::paragraph::Form;
use retrace_protocol::{DatedCopy, FullItem, Item, Kind, Result, Role, Time, Turn};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{damaged, decode, encode};

/// Holds `text` or `turns`, never both. A visit's has neither.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// A page's is marked, as [`page_text`] says.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
    /// See [`Version::read`]. One may stand for all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<Read>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<Version>,
    #[serde(default, skip_serializing_if = "Framed::is_empty")]
    pub framed: Framed,
    /// Never empty: an item with no text has one empty passage, which stands for its title.
    /// They are stored so that a release which cuts differently embeds nothing again.
    /// Those of secondary text come last.
    pub passages: Vec<Passage>,
}

/// Bytes `start..end` of a part: a turn or a text, counted through the main text and then the copies.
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

/// Where a part is.
pub struct Part<'a> {
    pub text: &'a str,
    /// With its index in the main text or the copy.
    pub turn: Option<(usize, &'a Turn)>,
    pub copy: Option<usize>,
}

fn parts_of<'a>(text: &'a str, turns: &'a [Turn]) -> impl Iterator<Item = &'a str> {
    (0..turns.len().max(1)).map(move |at| turns.get(at).map_or(text, |turn| &turn.text))
}

impl Default for Body {
    fn default() -> Self {
        let (text, passages) = (String::new(), vec![Passage::default()]);
        let (turns, read, copies, framed) = Default::default();
        Self { text, turns, read, copies, framed, passages }
    }
}

impl Body {
    pub fn set(&mut self, Versions { main, copies }: Versions) {
        let Version { text, turns, mut read, .. } = main;
        if read.windows(2).all(|pair| pair[0] == pair[1]) {
            read.truncate(1);
        }
        let mut framed = std::mem::take(&mut self.framed);
        framed.narrow_to(copies.iter().map(|copy| copy.text.as_str()).chain([text.as_str()]));
        let old = std::mem::replace(
            self,
            Self { text, turns, read, copies, framed, passages: Vec::new() },
        );
        self.passages = if self.has_words_of(&old) { old.passages } else { self.cut() };
    }

    /// Whether the two differ at most in when they were read.
    pub fn has_words_of(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.copies.iter().map(|it| (&it.text, &it.turns)));
        (&self.text, &self.turns) == (&other.text, &other.turns) && ours.eq(theirs)
    }

    /// A copy adds only the passages that hold a paragraph which is nowhere before it.
    fn cut(&self) -> Vec<Passage> {
        let (mut cut, mut secondary, mut known) = (Vec::new(), Vec::new(), FxHashSet::default());
        let main_parts = self.parts().count();
        let copies = self.copies.iter().flat_map(|copy| parts_of(&copy.text, &copy.turns));
        for (part, text) in self.parts().chain(copies).enumerate() {
            let (mut novel, mut start) = (Vec::new(), 0);
            for paragraph in text.split("\n\n").filter(|_| !self.copies.is_empty()) {
                let is_novel = known.insert(page_text::words(paragraph));
                novel.extend(is_novel.then_some(start..start + paragraph.len()));
                start += paragraph.len() + 2;
            }
            let (main, rest) = page_text::split(text);
            let stretches = [(main, 0, &mut cut), (rest, text.len() - rest.len(), &mut secondary)];
            for (stretch, from, passages) in stretches {
                for at in page_text::cut(stretch) {
                    let (start, end) = (from + at.start, from + at.end);
                    let next = novel.get(novel.partition_point(|range| range.end <= start));
                    if part < main_parts || next.is_some_and(|range| range.start < end) {
                        passages.push(Passage { part, start, end });
                    }
                }
            }
        }
        cut.extend(cut.is_empty().then(Passage::default));
        cut.extend(secondary);
        cut
    }

    /// How many passages, from the first, are not secondary text. Only these are embedded.
    pub fn main_passages(&self) -> usize {
        let is_main = |&Passage { part, start, .. }: &Passage| {
            let before = self.part(part).text.get(..start).unwrap_or("");
            page_text::split(before).1.is_empty()
        };
        let has_only_main = self.passages.last().is_none_or(is_main);
        if has_only_main { self.passages.len() } else { self.passages.partition_point(is_main) }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.turns.is_empty()
    }

    /// Each main turn's text, or the one main text.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        parts_of(&self.text, &self.turns)
    }

    /// The same for each copy.
    pub fn copy_parts(&self) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        self.copies.iter().map(|copy| parts_of(&copy.text, &copy.turns))
    }

    pub fn part(&self, mut part: usize) -> Part<'_> {
        let copies = self.copies.iter().enumerate().map(|(at, it)| (Some(at), &it.text, &it.turns));
        for (copy, text, turns) in [(None, &self.text, &self.turns)].into_iter().chain(copies) {
            match turns.get(part) {
                Some(turn) => return Part { text: &turn.text, turn: Some((part, turn)), copy },
                None if part == 0 => return Part { text, turn: None, copy },
                None => part -= turns.len().max(1),
            }
        }
        Part { text: "", turn: None, copy: None }
    }

    /// Who said a passage, if it is from a turn.
    pub fn speaker(&self, passage: usize) -> Option<Role> {
        Some(self.part(self.passages.get(passage)?.part).turn?.1.role)
    }

    pub fn passage_text(&self, index: usize) -> Cow<'_, str> {
        let Passage { part, start, end } = self.passages[index];
        plain(self.part(part).text.get(start..end).unwrap_or(""))
    }

    /// Only the first covers the title, so a renamed item has just that one embedded again.
    pub fn passage_hashes(&self, title: &str) -> Vec<u64> {
        let seed = |index| if index == 0 { xxh3_64(title.as_bytes()) } else { 0 };
        let hash = |index| xxh3_64_with_seed(self.passage_text(index).as_bytes(), seed(index));
        (0..self.main_passages()).map(hash).collect()
    }

    pub fn fingerprint(&self, title: &str) -> u64 {
        let mut hashes = self.passage_hashes(title);
        hashes.sort_unstable();
        hashes.dedup();
        hashes.into_iter().fold(0, u64::wrapping_add)
    }

    pub fn as_document<T>(&self, item: &Item, read: impl FnOnce(&Document) -> T) -> T {
        let (main_parts, main_passages) = (self.parts().count(), self.main_passages());
        let is_copied = |&at: &usize| self.passages[at].part >= main_parts;
        let said = |by_user: bool| {
            let main = (0..main_parts).map(|part| self.part(part)).map(|part| match part.turn {
                Some((_, turn)) => (Some(turn.role), part.text.into()),
                None => (None, page_text::plain_main(part.text)),
            });
            let copied = (0..main_passages).filter(is_copied);
            let all = main.chain(copied.map(|at| (self.speaker(at), self.passage_text(at))));
            let texts = all.filter(|(role, _)| (*role == Some(Role::User)) == by_user);
            texts.map(|(_, text)| text).collect::<Vec<_>>().join("\n\n")
        };
        let secondary = (main_passages..self.passages.len()).map(|at| self.passage_text(at));
        read(&Document {
            title: &item.title,
            url: if item.site.is_empty() { "" } else { &item.url },
            text: &said(false),
            own_text: &said(true),
            secondary: &Vec::from_iter(secondary).join("\n\n"),
            conversation: !self.turns.is_empty(),
        })
    }

    /// Only a page has any.
    pub fn forms(&self, item: &Item) -> Vec<Form> {
        if item.kind == Kind::Page { page_text::forms(&self.text) } else { Vec::new() }
    }

    /// The date to show for a copy.
    pub fn time_of(copy: &Version, item: &Item) -> Time {
        copy.time().max(item.first_seen)
    }

    pub fn into_full(self, item: Item) -> FullItem {
        let main = |text: String| match item.kind != Kind::Locus && page_text::has_marks(&text) {
            true => page_text::plain_main(&text).into_owned(),
            false => text,
        };
        let dated = |copy: Version| DatedCopy {
            time: Self::time_of(&copy, &item),
            title: copy.title,
            text: main(copy.text),
            turns: copy.turns,
        };
        let copies = self.copies.into_iter().map(dated).collect();
        let secondary = Some(page_text::split(&self.text).1)
            .filter(|text| item.kind == Kind::Page && !text.is_empty())
            .map(|text| plain(text).into_owned());
        let (text, turns) = match item.kind {
            Kind::Conversation => (None, Some(self.turns)),
            _ => (Some(main(self.text)), None),
        };
        FullItem { item, text, secondary, turns, copies }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        lz4_flex::compress_prepend_size(&encode(self))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        // LZ4 cannot grow data by more than this, so a larger claim is not worth allocating for.
        const MAX_RATIO: usize = 256;
        let (size, packed) = lz4_flex::block::uncompressed_size(bytes).map_err(damaged)?;
        let json = lz4_flex::decompress(packed, size.min(bytes.len().saturating_mul(MAX_RATIO)));
        let body: Self = decode(&json.map_err(damaged)?)?;
        if body.passages.is_empty() { Err(damaged("it has no passage")) } else { Ok(body) }
    }
}
