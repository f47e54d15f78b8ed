//! Which of a page's paragraphs were read in which frames, so that they can go with a frame.

use std::collections::{BTreeMap, BTreeSet};

use retrace_protocol::Time;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Read, Versions};
use crate::page_text::{paragraphs, words};

/// Few enough bits for a JSON number to be exact in any reader.
fn hash(paragraph: &str) -> u64 {
    xxh3_64(words(paragraph).as_bytes()) >> 11
}

/// By the key of a frame's address, hashes of words, which are the same in every dated copy.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Framed(BTreeMap<String, BTreeSet<u64>>);

impl Framed {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub fn note(&mut self, key: &str, paragraph: &str) {
        self.0.entry(key.to_owned()).or_default().insert(hash(paragraph));
    }

    pub fn absorb(&mut self, other: Self) {
        for (key, hashes) in other.0 {
            self.0.entry(key).or_default().extend(hashes);
        }
    }

    /// Forgets what none of `texts` holds.
    pub fn narrow_to<'a>(&mut self, texts: impl Iterator<Item = &'a str>) {
        if self.is_empty() {
            return;
        }
        let held = FxHashSet::from_iter(texts.flat_map(paragraphs).map(hash));
        self.0.values_mut().for_each(|hashes| hashes.retain(|it| held.contains(it)));
        self.0.retain(|_, hashes| !hashes.is_empty());
    }
}

/// A frame's key, and the time up to which what was read in it is to go.
pub type FrameCut = (String, Time);

impl Versions {
    pub fn remove_framed(&mut self, framed: &Framed, cuts: &[FrameCut]) {
        let goes = |part: &str, read: Read| {
            let holds = |key: &str| framed.0.get(key).is_some_and(|it| it.contains(&hash(part)));
            cuts.iter().any(|(key, until)| read.0 <= *until && holds(key))
        };
        for version in self.all_mut().filter(|version| !version.text.is_empty()) {
            let parts = version.parts().into_iter().zip(&version.read);
            let gone = Vec::from_iter(parts.map(|(part, &read)| goes(part, read)));
            *version = version.only(|at| !gone[at]);
        }
        self.bring_back_the_earlier_text();
    }
}
