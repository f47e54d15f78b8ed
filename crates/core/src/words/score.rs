//! Scores every matching item, a word at a time, and picks the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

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
    /// It has the word itself, so guesses add nothing.
    settled: bool,
}

impl Scores {
    pub fn new(reader: &Reader, weights: &Weights, plan: &Plan) -> FileResult<Self> {
        let mut scores = Self { idfs: Vec::new(), totals: vec![Total::default(); reader.size()] };
        let mut tallies = vec![Tally::default(); reader.size()];
        for sought in &plan.sought {
            scores.add_word(reader, weights, sought, &mut tallies)?;
        }
        for compound in &plan.compounds {
            let documents = phrases::holding(reader, plan, compound, true, None)?;
            let idf = weights.idf(documents.iter());
            for document in documents.iter() {
                scores.totals[document as usize].score += idf * weights.saturate(document, 1.0);
            }
        }
        Ok(scores)
    }

    /// `tallies` comes and goes blank.
    fn add_word(
        &mut self,
        reader: &Reader,
        weights: &Weights,
        sought: &Sought,
        tallies: &mut [Tally],
    ) -> FileResult<()> {
        let mut matching = Vec::new();
        tally(reader, weights, sought, false, tallies, &mut matching)?;
        let has_word = !matching.is_empty();
        let own_idf = sought.weight * weights.idf(matching.iter().copied());
        tally(reader, weights, sought, true, tallies, &mut matching)?;
        // Guesses share one idf, or a rare misspelling would outscore the word itself.
        let guess_idf = sought.weight * weights.idf(matching.iter().copied());
        let idf = if has_word { own_idf } else { guess_idf };
        for document in matching {
            let Tally { occurrences, trust, settled } =
                std::mem::take(&mut tallies[document as usize]);
            let worth = trust * if settled { idf } else { guess_idf };
            let total = &mut self.totals[document as usize];
            total.score += worth * weights.saturate(document, occurrences);
            total.matched_idf += if settled || !has_word { idf } else { worth };
        }
        self.idfs.push(idf);
        Ok(())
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
        let mut heap = BinaryHeap::new();
        // Newest first: they win ties, so fewer items enter the heap only to leave it.
        for (document, total) in self.totals.iter().enumerate().rev() {
            if total.score > 0.0 {
                let score =
                    total.score * (UNCOVERED_WORTH + (1.0 - UNCOVERED_WORTH) * coverage(total));
                let (document, id) = (document as u32, weights.id(document as u32));
                // Positive floats order as their bits do.
                let entry = Reverse((score.to_bits(), id, document));
                let places = heap.len() < wanted || heap.peek().is_some_and(|worst| entry < *worst);
                if places && admits(document, id) {
                    heap.push(entry);
                    if heap.len() > wanted {
                        heap.pop();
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

/// Counts the word's guesses, or its other expansions, and notes each newly matching document.
fn tally(
    reader: &Reader,
    weights: &Weights,
    sought: &Sought,
    guesses: bool,
    tallies: &mut [Tally],
    matching: &mut Vec<u32>,
) -> FileResult<()> {
    for expansion in sought.expansions.iter().filter(|expansion| expansion.guess == guesses) {
        for &field in sought.fields {
            reader.postings(&expansion.term, field, |document, frequency, length| {
                let tally = &mut tallies[document as usize];
                if tally.trust == 0.0 {
                    matching.push(document);
                    tally.settled = !guesses;
                }
                if tally.settled != guesses {
                    tally.occurrences +=
                        frequency as f32 * weights.occurrence(document, field, length);
                    if expansion.weight > tally.trust {
                        tally.trust = expansion.weight;
                    }
                }
            })?;
        }
    }
    Ok(())
}
