//! Scores every matching item, a word at a time, and picks the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::document::{ADDRESS, SECONDARY, TITLE};
use super::expand::Expansion;
use super::plan::{Plan, Sought};
use super::weights::Weights;
use super::{WordHit, phrases, proximity};
use crate::files::FileResult;
use crate::index::Reader;

/// An item that matches almost none of the query keeps this share of its score.
const UNCOVERED_WORTH: f32 = 0.5;
/// So many of the best are looked at for words standing together, whatever the limit.
const PROXIMITY_CANDIDATES: usize = 40;

pub struct Scores {
    /// For each sought word, its weight included.
    pub idfs: Vec<f32>,
    totals: Vec<Total>,
}

#[derive(Clone, Copy, Default)]
struct Total {
    score: f32,
    matched_idf: f32,
}

/// One word's matches in one item.
#[derive(Clone, Copy, Default)]
struct Tally {
    occurrences: f32,
    /// The weight of the best expansion present. Zero for none.
    trust: f32,
}

impl Scores {
    pub fn new(reader: &Reader, weights: &Weights, plan: &Plan) -> FileResult<Self> {
        let mut scores = Self { idfs: Vec::new(), totals: vec![Total::default(); reader.size()] };
        let mut tallies = vec![Tally::default(); reader.size()];
        let mut matching = vec![0; reader.size() + 1];
        for sought in &plan.sought {
            scores.add_word(reader, weights, sought, &mut tallies, &mut matching)?;
        }
        for compound in &plan.compounds {
            let documents = phrases::holding(reader, plan, compound, true, None)?;
            let documents: Vec<u32> = documents.iter().collect();
            let idf = weights.idf(&documents);
            for document in documents {
                scores.totals[document as usize].score += idf * weights.saturate(document, 1.0);
            }
        }
        Ok(scores)
    }

    /// `tallies` comes and goes blank. `matching` is room for the numbers of all documents.
    fn add_word(
        &mut self,
        reader: &Reader,
        weights: &Weights,
        sought: &Sought,
        tallies: &mut [Tally],
        matching: &mut [u32],
    ) -> FileResult<()> {
        let certain = tally(reader, weights, sought, false, tallies, matching)?;
        let own_idf = sought.weight * weights.idf(&matching[..certain]);
        for &document in &matching[..certain] {
            self.credit(weights, document, tallies[document as usize], own_idf, own_idf);
        }
        // An item with the word itself is already credited, so guesses add nothing to it.
        let all =
            certain + tally(reader, weights, sought, true, tallies, &mut matching[certain..])?;
        // Guesses share one idf, or a rare misspelling would outscore the word itself.
        let guess_idf = sought.weight * weights.idf(&matching[..all]);
        for &document in &matching[certain..all] {
            let tally = tallies[document as usize];
            self.credit(weights, document, tally, guess_idf, tally.trust * guess_idf);
        }
        matching[..all].iter().for_each(|&document| tallies[document as usize] = Tally::default());
        self.idfs.push(if certain > 0 { own_idf } else { guess_idf });
        Ok(())
    }

    #[inline]
    fn credit(&mut self, weights: &Weights, document: u32, tally: Tally, idf: f32, covered: f32) {
        let total = &mut self.totals[document as usize];
        total.score += tally.trust * idf * weights.saturate(document, tally.occurrences);
        total.matched_idf += covered;
    }

    /// `admits` takes a document and its id.
    pub fn best(
        &self,
        reader: &Reader,
        weights: &Weights,
        plan: &Plan,
        admits: impl Fn(u32, u32) -> bool,
        limit: usize,
    ) -> FileResult<Vec<WordHit>> {
        if limit == 0 {
            return Ok(Vec::new());
        }
        let all_idf: f32 = self.idfs.iter().sum();
        let coverage = |total: &Total| (total.matched_idf / all_idf).min(1.0);
        let wanted = limit.max(PROXIMITY_CANDIDATES);
        let (mut heap, mut floor) = (BinaryHeap::new(), f32::MIN_POSITIVE);
        // Newest first: they win ties, so fewer items enter the heap only to leave it.
        for (document, total) in self.totals.iter().enumerate().rev() {
            if total.score >= floor {
                let score =
                    total.score * (UNCOVERED_WORTH + (1.0 - UNCOVERED_WORTH) * coverage(total));
                let (document, id) = (document as u32, reader.key(document as u32));
                // Positive floats order as their bits do.
                let entry = Reverse((score.to_bits(), id, document));
                let places = heap.len() < wanted || heap.peek().is_some_and(|worst| entry < *worst);
                if places && admits(document, id) {
                    heap.push(entry);
                    if heap.len() > wanted {
                        floor = heap.pop().map_or(floor, |worst| f32::from_bits(worst.0.0));
                    }
                }
            }
        }
        let hit = |Reverse((score, id, document)): Reverse<(u32, u32, u32)>| {
            let coverage = coverage(&self.totals[document as usize]);
            (document, WordHit { id, score: f32::from_bits(score).into(), coverage })
        };
        let mut hits: Vec<_> = heap.into_sorted_vec().into_iter().map(hit).collect();
        let leading = hits.len().min(PROXIMITY_CANDIDATES);
        proximity::reward(reader, weights, &plan.sought, &self.idfs, &mut hits[..leading])?;
        hits.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score).then(b.id.cmp(&a.id)));
        Ok(hits.into_iter().take(limit).map(|(_, hit)| hit).collect())
    }
}

/// Counts the word's guesses, or its other expansions. Lists the documents that had no tally yet at
/// the start of `matching`, and says how many they are.
fn tally(
    reader: &Reader,
    weights: &Weights,
    sought: &Sought,
    guesses: bool,
    tallies: &mut [Tally],
    matching: &mut [u32],
) -> FileResult<usize> {
    let mut count = 0;
    for expansion in sought.expansions.iter().filter(|expansion| expansion.guess == guesses) {
        let Expansion { ref term, weight, .. } = *expansion;
        // Whether a document is new is a toss-up, so this takes no branch on it.
        let mut add = |document: u32, occurrences: f32| {
            let tally = &mut tallies[document as usize];
            matching[count] = document;
            count += usize::from(tally.trust == 0.0);
            tally.occurrences += occurrences;
            // Positive floats order as their bits do.
            tally.trust = f32::from_bits(tally.trust.to_bits().max(weight.to_bits()));
        };
        for &field in sought.fields {
            if matches!(field, TITLE | ADDRESS) {
                reader.postings_with_lengths(term, field, |document, frequency, length| {
                    add(document, frequency as f32 * weights.occurrence(document, field, length));
                })?;
            } else if field == SECONDARY {
                reader.postings(term, field, |document, _| {
                    add(document, weights.secondary_presence(document));
                })?;
            } else {
                reader.postings(term, field, |document, frequency| {
                    add(document, frequency as f32 * weights.body_occurrence(document));
                })?;
            }
        }
    }
    Ok(count)
}
