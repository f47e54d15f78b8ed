//! What a match is worth in each item, worked out once for each state of the index.

use super::document::{ADDRESS, ASSISTANT, PAGE, SECONDARY, TITLE, USER};
use crate::index::{self, Bm25, Reader};

const BM25: Bm25 = Bm25 { k: 1.2, b: 0.75, d: 0.0 };
/// A word in the title counts as this many in the body.
const TITLE_WEIGHT: f32 = 2.0;
const ADDRESS_WEIGHT: f32 = 0.7;
/// A word in secondary text counts as this much of one in the body, however often it is there.
const SECONDARY_WEIGHT: f32 = 0.25;
/// Titles and addresses longer than this many words are marked down; shorter ones gain nothing.
const USUAL_HEADING_WORDS: f32 = 14.0;
/// A title alone is less evidence than a text, so visits do not bury pages.
const VISIT_WORTH: f32 = 0.7;
/// See [`Weights::idf`].
const MIN_VISIT_VOTES: f64 = 1_000.0;
const SPARE_DOCUMENTS: usize = 1 << 15;

#[derive(Default)]
pub struct Weights {
    version: Option<u64>,
    /// For each document, what one word of its body counts for, given its length. Zero with no body.
    bodies: Vec<f32>,
    visit_vote: f64,
    votes: f64,
}

impl Weights {
    pub fn refresh(&mut self, reader: &Reader) {
        if self.version.replace(reader.version) == Some(reader.version) {
            return;
        }
        self.bodies.clear();
        // Not by doubling, which at a million documents would waste megabytes.
        self.bodies.reserve_exact(reader.size().next_multiple_of(SPARE_DOCUMENTS));
        self.bodies.resize(reader.size(), 0.0);
        let (mut texts, mut words) = (Vec::new(), 0.0);
        for field in [PAGE, ASSISTANT, USER] {
            reader.field_lengths(field, |document, length| {
                let body = &mut self.bodies[document as usize];
                texts.extend((*body == 0.0).then_some(document));
                *body += length as f32;
                words += f64::from(length);
            });
        }
        let average = words / texts.len() as f64;
        for &document in &texts {
            let body = &mut self.bodies[document as usize];
            *body = BM25.dilution((*body).into(), average).recip() as f32;
        }
        let texts = texts.len() as f64;
        let visits = f64::from(reader.live().count()) - texts;
        self.visit_vote = (texts.max(MIN_VISIT_VOTES) / visits).min(1.0);
        self.votes = texts + visits * self.visit_vote;
    }

    /// What one occurrence counts for, in a field of `length` words.
    #[inline]
    pub fn occurrence(&self, document: u32, field: usize, length: u32) -> f32 {
        let shortness = || (USUAL_HEADING_WORDS / length as f32).min(1.0);
        match field {
            TITLE => TITLE_WEIGHT * shortness(),
            ADDRESS => ADDRESS_WEIGHT * shortness(),
            SECONDARY => self.secondary_presence(document),
            _ => self.body_occurrence(document),
        }
    }

    /// A short main text does not make what stands beside it count for more.
    #[inline]
    pub fn secondary_presence(&self, document: u32) -> f32 {
        let of_body = if self.is_visit(document) { 1.0 } else { self.body_occurrence(document) };
        SECONDARY_WEIGHT * of_body.min(1.0)
    }

    #[inline]
    pub fn body_occurrence(&self, document: u32) -> f32 {
        self.bodies[document as usize]
    }

    /// The score of so many weighted occurrences, before idf.
    #[inline]
    pub fn saturate(&self, document: u32, occurrences: f32) -> f32 {
        let worth = if self.is_visit(document) { VISIT_WORTH } else { 1.0 };
        worth * BM25.saturate(occurrences.into(), 1.0) as f32
    }

    /// Titles hold few words, so a long history would make every word look rare. All visits
    /// together therefore count for no more than the items with text.
    pub fn idf(&self, documents: &[u32]) -> f32 {
        let mut matching = documents.len() as f64;
        if self.visit_vote < 1.0 {
            let visits = documents.iter().filter(|&&document| self.is_visit(document)).count();
            matching -= visits as f64 * (1.0 - self.visit_vote);
        }
        index::idf(matching / self.visit_vote, self.votes / self.visit_vote) as f32
    }

    #[inline]
    fn is_visit(&self, document: u32) -> bool {
        self.bodies[document as usize] == 0.0
    }
}
