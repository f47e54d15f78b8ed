//! Decides whether the archive has anything on a question. docs/figures.md has the calibration.

use std::ops::RangeInclusive;

use retrace_core::ranking::is_foreign;

use crate::embedding::Card;
use crate::search::{Found, Retrieval};

const PROVIDER_COSINE: f32 = 0.5;
const KANA_AND_HAN: RangeInclusive<char> = '\u{3040}'..='\u{9fff}';
/// Those scripts are matched in pairs, and a pair that straddles two words is seldom found again.
const PAIRED_COVERAGE_WORTH: f32 = 1.75;

/// The strongest signs of relevance among a question's best hits.
#[derive(Debug, Clone, Copy, Default)]
pub struct Evidence {
    /// By a bundled model: how far the best hit stands above a chance match.
    pub local_lead: Option<f32>,
    pub provider_cosine: Option<f32>,
    /// The share of the question's idf that one passage holds.
    pub coverage: f32,
    /// Whether a model could judge the meaning of this question and of every item.
    pub by_meaning: bool,
}

impl Evidence {
    pub const LOCAL_THRESHOLD: f32 = 0.17;
    pub const COVERAGE_THRESHOLD: f32 = 0.3;

    pub(super) fn of(
        question: &str,
        retrieval: &Retrieval,
        hits: &[&Found],
        all_embedded: bool,
    ) -> Self {
        let best = |sign: fn(&Found) -> Option<f32>| {
            hits.iter().copied().filter_map(sign).reduce(f32::max)
        };
        let is_local = retrieval.model.as_deref().and_then(Card::named).is_some();
        let cosine = best(|found| found.evidence.cosine);
        let is_paired = question.contains(|c| KANA_AND_HAN.contains(&c));
        let worth = if is_paired { PAIRED_COVERAGE_WORTH } else { 1.0 };
        Self {
            local_lead: best(|found| found.evidence.lead()).filter(|_| is_local),
            provider_cosine: cosine.filter(|_| !is_local),
            coverage: worth * best(|found| Some(found.passage_coverage)).unwrap_or(0.0),
            // A bundled model is less sure outside English, so there words alone may open the gate.
            by_meaning: cosine.is_some() && all_embedded && !(is_local && is_foreign(question)),
        }
    }

    pub fn passes(&self) -> bool {
        self.passes_at(Self::LOCAL_THRESHOLD)
    }

    pub fn passes_at(&self, local_threshold: f32) -> bool {
        self.local_lead.is_some_and(|lead| lead >= local_threshold)
            || self.provider_cosine.is_some_and(|cosine| cosine >= PROVIDER_COSINE)
            || !self.by_meaning && self.coverage >= Self::COVERAGE_THRESHOLD
    }
}
