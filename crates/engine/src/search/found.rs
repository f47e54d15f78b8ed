//! A candidate once its text has been read, and the choice of the passages that speak for it.

use retrace_core::query::Query;
use retrace_core::ranking::{BLEND, Evidence, Likeness, SECONDARY_WORTH, excerpt};
use retrace_core::words::WordResults;
use retrace_protocol::search::FoundBy;
use retrace_protocol::{Item, Role};

use super::candidates::Candidate;
use crate::archive::Body;
use crate::embedding::model_input;

/// A passage with this share of the query's idf is shown even when another is nearer in meaning.
const TELLING_COVERAGE: f32 = 0.6;

pub struct Found {
    pub item: Item,
    pub body: Body,
    pub score: f64,
    pub evidence: Evidence,
    /// The best by words and the best by meaning, the one to show first. Empty for a title alone.
    pub passages: Vec<usize>,
    /// The share of the query's idf in its best passage, its title and its address together.
    pub passage_coverage: f32,
    /// `None` in a list for an empty query.
    pub found_by: Option<FoundBy>,
    pub weak: bool,
}

impl Found {
    pub(super) fn listed((item, body): (Item, Body)) -> Self {
        Self {
            item,
            body,
            score: 0.0,
            evidence: Evidence::default(),
            passages: Vec::new(),
            passage_coverage: 0.0,
            found_by: None,
            weak: false,
        }
    }

    /// What a site repeats beside every page is the same hit, whatever the pages' titles.
    pub(super) fn likeness(&self) -> Likeness {
        let best = self.passages.first().copied().unwrap_or(0);
        let title = if best < self.body.main_passages() { self.item.title.as_str() } else { "" };
        Likeness::of([title, &self.body.passage_text(best)])
    }

    pub(super) fn model_input(&self, passage: usize) -> String {
        model_input(&self.item.title, &self.body.passage_text(passage))
    }

    pub(super) fn revise(&mut self, change: impl FnOnce(&mut Evidence)) {
        change(&mut self.evidence);
        self.score = self.evidence.score(BLEND).into();
    }
}

pub struct Reader<'a> {
    words: &'a WordResults,
    from: Option<Role>,
    whole_weight: f32,
}

impl<'a> Reader<'a> {
    pub fn new(query: &Query, words: &'a WordResults) -> Self {
        let whole_weight: f32 = words.terms.iter().map(|term| term.idf).sum();
        Self { words, from: query.from, whole_weight: whole_weight.max(f32::MIN_POSITIVE) }
    }

    /// `None` when all that matched was said by the side that `from:` leaves out.
    pub fn read(&self, candidate: &Candidate, item: Item, body: Body) -> Option<Found> {
        let mut evidence = candidate.evidence;
        let mut by_meaning = candidate.nearest.filter(|_| !body.is_empty()).and_then(|nearest| {
            body.passage_hashes(&item.title).iter().position(|&hash| hash == nearest)
        });
        if by_meaning.take_if(|&mut passage| !self.may_show(&body, passage)).is_some() {
            evidence.cosine = None;
            evidence.has_words().then_some(())?;
        }
        let marks = |passage| self.words.marker.find(&body.passage_text(passage));
        let weight = |passage| excerpt::weight(&marks(passage));
        let by_words = evidence.has_words().then(|| self.best_by_words(&body)).flatten();
        let mut passages: Vec<usize> = by_meaning.into_iter().chain(by_words).collect();
        if let [near, worded] = passages[..] {
            let telling = weight(worded) >= TELLING_COVERAGE * self.whole_weight
                || evidence.bonus > 0.0
                || !evidence.is_near();
            let strength = |passage| self.strength(&body.passage_text(passage));
            if telling && strength(worded) > strength(near) {
                passages.reverse();
            }
        }
        passages.dedup();
        let address = if item.site.is_empty() { "" } else { &item.url };
        let title_marks = [&item.title, address].map(|text| self.words.marker.find(text)).concat();
        let with_title = |passage| excerpt::weight(marks(passage).iter().chain(&title_marks));
        let covered = passages.iter().copied().map(with_title);
        let covered = covered.fold(excerpt::weight(&title_marks), f32::max);
        let passage_coverage = (covered / self.whole_weight).min(1.0);
        if evidence.cosine.is_some() {
            // Words scattered through a long text say little against a likeness.
            evidence.coverage = evidence.coverage.min(passage_coverage);
        }
        if by_words.is_some_and(|passage| passage >= body.main_passages()) {
            let main = (0..body.main_passages()).flat_map(marks).chain(title_marks);
            let in_main = (excerpt::weight(&Vec::from_iter(main)) / self.whole_weight).min(1.0);
            let worth = SECONDARY_WORTH + (1.0 - SECONDARY_WORTH) * in_main;
            (evidence.words, evidence.bonus) = (evidence.words * worth, evidence.bonus * worth);
        }
        let found_by = match (evidence.has_words(), evidence.is_near()) {
            (true, true) => FoundBy::Both,
            (true, false) => FoundBy::Words,
            (false, _) => FoundBy::Meaning,
        };
        Some(Found {
            score: evidence.score(BLEND).into(),
            passage_coverage,
            found_by: Some(found_by),
            weak: evidence.is_weak(),
            item,
            body,
            evidence,
            passages,
        })
    }

    fn may_show(&self, body: &Body, passage: usize) -> bool {
        self.from.is_none_or(|side| body.speaker(passage) == Some(side))
    }

    /// The weight of the query's words in a text, then how many of them stand as typed.
    fn strength(&self, text: &str) -> (f32, usize) {
        let marks = self.words.marker.find(text);
        (excerpt::weight(&marks), excerpt::longest_run(text, &marks))
    }

    fn best_by_words(&self, body: &Body) -> Option<usize> {
        let perfect = (self.whole_weight, self.words.terms.len());
        let (mut best, mut best_strength) = (None, (0.0, 0));
        for passage in (0..body.passages.len()).filter(|&passage| self.may_show(body, passage)) {
            let strength = self.strength(&body.passage_text(passage));
            if strength > best_strength {
                (best, best_strength) = (Some(passage), strength);
            }
            if strength >= perfect {
                break;
            }
        }
        best
    }
}
