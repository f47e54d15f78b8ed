//! An item's main text and its dated copies, with the times at which each part was read.
//!
//! New text never overwrites old: what the main text loses becomes a copy. The times let a stretch
//! of reading be taken out again, and nothing else with it.

mod agreeing;
mod extending;
mod framed;
mod moments;
mod owned;
mod removal;
mod shown;
mod taking;
#[cfg(test)]
mod tests;

use retrace_protocol::{MAX_TEXT_CHARS, Time, Turn};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use self::framed::{FrameCut, Framed};
pub use self::shown::PageReading;
use crate::page_text;

pub const MAX_COPIES: usize = 10;
/// A copy that holds less of its own than this, and than a twentieth of its length, is only a
/// slight variant. One of those is kept, so that undoing the latest visit gives the page back.
const SLIGHT_BYTES: usize = 200;

/// When a paragraph or turn was first and last read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Read(pub Time, pub Time);

impl Read {
    /// It came from a file, so deleting from the browser's history does not touch it.
    pub const IMPORTED: Self = Self(0, 0);

    pub fn at(time: Time) -> Self {
        Self(time, time)
    }

    fn is_imported(self) -> bool {
        self.0 == 0
    }

    fn or(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

/// Holds `text` or `turns`, never both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Version {
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
    /// One for each of [`Self::parts`].
    pub read: Vec<Read>,
}

impl Version {
    pub fn new(title: &str, text: String, turns: Vec<Turn>, read: Read) -> Self {
        let mut version = Self { title: title.to_owned(), text, turns, read: Vec::new() };
        version.read = vec![read; version.parts().len()];
        version
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.turns.is_empty()
    }

    /// Its turns, or else the words of its paragraphs.
    pub fn parts(&self) -> Vec<&str> {
        match self.text.is_empty() {
            true => self.turns.iter().map(|turn| turn.text.as_str()).collect(),
            false => self.text.split("\n\n").map(page_text::words).collect(),
        }
    }

    /// Gives every part a time, where they were stored as one for all or do not fit the text.
    pub fn fit_times(&mut self, unknown: Read) {
        let count = self.parts().len();
        if self.read.len() != count {
            self.read = vec![self.read.iter().copied().reduce(Read::or).unwrap_or(unknown); count];
        }
    }

    /// When it was last read or written in; 0 if that is not known.
    pub fn time(&self) -> Time {
        let written = self.turns.iter().filter_map(|turn| turn.time);
        self.read.iter().map(|read| read.1).chain(written).max().unwrap_or(0)
    }

    fn has_owners(&self) -> bool {
        page_text::has_owners(&self.text)
    }

    fn bytes(&self) -> usize {
        self.text.len() + self.turns.iter().map(|turn| turn.text.len()).sum::<usize>()
    }

    fn main_bytes(&self) -> usize {
        self.bytes() - page_text::split(&self.text).1.len()
    }

    /// The parts whose indexes pass.
    fn only(&self, keeps: impl Fn(usize) -> bool) -> Self {
        fn pick<T>(all: impl IntoIterator<Item = T>, keeps: impl Fn(usize) -> bool) -> Vec<T> {
            all.into_iter().enumerate().filter(|(at, _)| keeps(*at)).map(|it| it.1).collect()
        }
        let paragraphs = page_text::paragraphs(&self.text);
        let mut part = Self {
            title: self.title.clone(),
            text: pick(paragraphs, &keeps).join("\n\n"),
            turns: pick(&self.turns, &keeps).into_iter().cloned().collect(),
            read: pick(self.read.iter().copied(), &keeps),
        };
        part.fit_times(Read::IMPORTED);
        part
    }

    /// Takes over the times of those of `other`'s parts that it has too.
    fn take_times(&mut self, other: &Self) {
        let theirs = FxHashMap::from_iter(other.parts().into_iter().zip(&other.read));
        let times = self.parts().into_iter().zip(&self.read);
        let merged = times.map(|(part, own)| theirs.get(part).map_or(*own, |it| own.or(**it)));
        self.read = merged.collect();
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Versions {
    pub main: Version,
    /// Newest first.
    pub copies: Vec<Version>,
}

impl Versions {
    fn all_mut(&mut self) -> impl Iterator<Item = &mut Version> {
        [&mut self.main].into_iter().chain(&mut self.copies)
    }

    /// For each copy, how many of its bytes no other version holds.
    fn own_bytes(&self) -> Vec<usize> {
        let distinct = |version| FxHashSet::from_iter(Version::parts(version));
        let mut holders = FxHashMap::<&str, usize>::default();
        for part in [&self.main].into_iter().chain(&self.copies).flat_map(distinct) {
            *holders.entry(part).or_default() += 1;
        }
        let own =
            |copy| distinct(copy).into_iter().filter(|it| holders[it] == 1).map(str::len).sum();
        self.copies.iter().map(own).collect()
    }

    /// Drops the copies that add nothing, then those that add least until the bounds hold.
    fn settle(&mut self) {
        self.copies.sort_by_key(|copy| std::cmp::Reverse(copy.time()));
        while let Some(at) = self.dispensable() {
            let dropped = self.copies.remove(at);
            self.all_mut().for_each(|version| version.take_times(&dropped));
        }
    }

    fn dispensable(&self) -> Option<usize> {
        if self.copies.is_empty() {
            return None;
        }
        let own = self.own_bytes();
        let oldest_first = || (0..own.len()).rev();
        let is_slight = |&at: &usize| own[at] < SLIGHT_BYTES.min(self.copies[at].bytes() / 20);
        let bytes: usize = self.copies.iter().map(Version::bytes).sum();
        let too_many = own.len() > MAX_COPIES || (own.len() > 1 && bytes > 2 * MAX_TEXT_CHARS);
        oldest_first()
            .find(|&at| own[at] == 0)
            .or_else(|| (0..own.len()).filter(is_slight).skip(1).last())
            .or_else(|| oldest_first().min_by_key(|&at| own[at]).filter(|_| too_many))
    }
}
