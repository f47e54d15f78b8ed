//! Gathers the items that words, meaning or a name put forward, and scores them without their text.

use retrace_core::ranking::{self, BLEND, Evidence, USUAL_BEST_COSINE};
use retrace_core::vectors::Neighbour;
use retrace_core::words::WordResults;
use retrace_protocol::search::Mode;
use retrace_protocol::{ItemId, Kind, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Searcher;
use super::Sought;
use crate::embedding::{Card, QueryVector};

/// How many items each method puts forward, unless the limit is higher.
pub const DEPTH: usize = 100;
/// Word scores are kept this far down, for the items that meaning puts forward.
const WORD_SCORES: usize = 1_000;
/// A full list with fewer texts than this is crowded by visits, and is sought again without them.
const MIN_TEXTS: usize = 20;
/// Each method also puts forward so many items that fit the hints, however far down they are.
const FITTING: usize = 30;

pub struct Candidate {
    pub id: ItemId,
    pub evidence: Evidence,
    /// The hash of its nearest passage.
    pub nearest: Option<u64>,
}

impl Candidate {
    pub fn score(&self) -> f64 {
        self.evidence.score(BLEND).into()
    }
}

impl Searcher {
    fn has_text(&self, id: ItemId) -> bool {
        self.archive.catalog.borrow().get(id).is_some_and(|entry| entry.kind != Kind::Visit)
    }

    /// False when there are no hints.
    fn fits_hints(&self, sought: &Sought, id: ItemId) -> bool {
        !sought.hints.is_empty()
            && self.archive.catalog.borrow().get(id).is_some_and(|it| sought.hints.all_fit(id, &it))
    }

    fn is_crowded(&self, ids: impl ExactSizeIterator<Item = ItemId>, asked: usize) -> bool {
        ids.len() >= asked && ids.filter(|&id| self.has_text(id)).count() < MIN_TEXTS
    }

    /// A search by meaning has no word hits, but its phrases and exclusions still bind.
    pub(super) async fn word_matches(&self, sought: &Sought) -> Result<WordResults> {
        let accept = |id| self.admits(&sought.selector, id);
        if sought.mode == Mode::Meaning {
            return self.words.search(&sought.query, &accept, 0).await;
        }
        let asked = if sought.mode == Mode::Words { sought.limit.max(DEPTH) } else { WORD_SCORES };
        let mut words = self.words.search(&sought.query, &accept, asked).await?;
        if self.is_crowded(words.hits.iter().map(|hit| hit.id), asked) {
            let accept = |id| self.has_text(id) && accept(id);
            words.hits.retain(|hit| !self.has_text(hit.id));
            words.hits.extend(self.words.search(&sought.query, &accept, asked).await?.hits);
            words.hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        if words.hits.len() >= asked && !sought.hints.is_empty() {
            let is_listed = FxHashSet::from_iter(words.hits.iter().map(|hit| hit.id));
            let accept = |id| self.fits_hints(sought, id) && !is_listed.contains(&id) && accept(id);
            words.hits.extend(self.words.search(&sought.query, &accept, FITTING).await?.hits);
            words.hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        Ok(words)
    }

    /// The nearest items, and the nearest passage of each of those `also` wanted.
    fn neighbours(
        &self,
        sought: &Sought,
        words: &WordResults,
        QueryVector { model, probe, .. }: &QueryVector,
        also: &[ItemId],
    ) -> Result<FxHashMap<ItemId, Neighbour>> {
        let accept = |id| words.allowed.contains(id) && self.admits(&sought.selector, id);
        let asked = sought.limit.max(DEPTH);
        self.embedding.with_vectors(model, |store| {
            let mut nearest = store.nearest(probe, &accept, asked)?;
            if self.is_crowded(nearest.iter().map(|near| near.item), asked) {
                nearest.extend(store.nearest(
                    probe,
                    &|id| self.has_text(id) && accept(id),
                    DEPTH,
                )?);
            }
            if nearest.len() >= asked && !sought.hints.is_empty() {
                let fits = |id| self.fits_hints(sought, id) && accept(id);
                nearest.extend(store.nearest(probe, &fits, FITTING)?);
            }
            let by_item = |near: Neighbour| (near.item, near);
            let alike = nearest.into_iter().filter(|near| near.cosine > 0.0);
            let mut found: FxHashMap<_, _> = alike.map(by_item).collect();
            let others: Vec<_> =
                also.iter().copied().filter(|id| !found.contains_key(id)).collect();
            found.extend(store.nearest_within(probe, &others)?.into_iter().map(by_item));
            Ok(found)
        })
    }

    /// Best first.
    pub(super) async fn candidates(
        &self,
        sought: &Sought,
        words: &WordResults,
        vector: Option<&QueryVector>,
    ) -> Result<Vec<Candidate>> {
        let bonuses = self.bonuses(sought, words).await?;
        let depth = sought.limit.max(DEPTH);
        let best = |texts: bool| {
            let ids = words.hits.iter().map(|hit| hit.id);
            ids.filter(move |&id| self.has_text(id) == texts).take(depth)
        };
        let mut ids: Vec<ItemId> =
            best(true).chain(best(false)).chain(bonuses.keys().copied()).collect();
        let fitting = words.hits.iter().map(|hit| hit.id).filter(|&id| self.fits_hints(sought, id));
        ids.extend(fitting.take(FITTING));
        let near = match vector {
            Some(vector) => self.neighbours(sought, words, vector, &ids)?,
            None => FxHashMap::default(),
        };
        let calibration = Card::calibration_of(vector.map_or("", |it| &it.model.name));
        let chance = calibration.chance(near.values().map(|it| it.cosine).collect());
        ids.extend(near.keys());
        ids.sort_unstable();
        ids.dedup();

        let by_words: FxHashMap<_, _> = words.hits.iter().map(|hit| (hit.id, hit)).collect();
        let best_words = words.hits.first().map_or(1.0, |hit| hit.score);
        let (catalog, now) = (self.archive.catalog.borrow(), self.archive.now());
        let query_words = sought.query.meaning_text().split_whitespace().count();
        let mut candidates = Vec::with_capacity(ids.len());
        for (id, entry) in ids.into_iter().filter_map(|id| Some((id, catalog.get(id)?))) {
            let (words, coverage) = (by_words.get(&id))
                .map_or((0.0, 0.0), |hit| ((hit.score / best_words) as f32, hit.coverage));
            let embedded = match vector {
                Some(vector) => {
                    self.embedding.with_vectors(&vector.model, |store| Ok(store.fingerprint(id)))?
                }
                None => 0,
            };
            let unknown = embedded != entry.fingerprint;
            let evidence = Evidence {
                words,
                coverage,
                cosine: near.get(&id).map(|near| near.cosine),
                chance,
                is_across_languages: false,
                presumed_cosine: if unknown {
                    USUAL_BEST_COSINE * words * coverage.sqrt()
                } else {
                    0.0
                },
                query_words,
                logit: None,
                spread: 0.0,
                bonus: bonuses.get(&id).copied().unwrap_or(0.0),
                title_only: entry.kind == Kind::Visit,
                standing: ranking::habit(now - entry.last_seen(), entry.visits)
                    * sought.hints.standing(id, &entry),
            };
            candidates.push(Candidate {
                id,
                evidence,
                nearest: near.get(&id).map(|near| near.hash),
            });
        }
        sort(&mut candidates);
        for (ahead, visit) in candidates.iter_mut().filter(|it| it.evidence.title_only).enumerate()
        {
            visit.evidence.standing *= ranking::nth_visit(ahead);
        }
        sort(&mut candidates);
        Ok(candidates)
    }
}

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_unstable_by(|a, b| b.score().total_cmp(&a.score()).then(b.id.cmp(&a.id)));
}
