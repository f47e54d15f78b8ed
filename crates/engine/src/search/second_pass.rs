//! "Search deeper": the cross-encoder, which knows only English, reads the best hits closely.

use retrace_core::ranking::{self, is_foreign_text};
use retrace_protocol::Result;

use super::{Found, Searcher, Sought};
use crate::embedding::Late;

pub const SECOND_PASS_ITEMS: usize = 20;

impl Searcher {
    /// Changes nothing unless every pair was scored. A hit in another language keeps its place.
    pub(super) async fn second_pass(
        &self,
        sought: &Sought,
        text: &str,
        found: &mut Vec<Found>,
    ) -> Result<Result<(), Late>> {
        let mut logits = Vec::new();
        for one in found.iter().take(SECOND_PASS_ITEMS) {
            let passages = if one.passages.is_empty() { &[0][..] } else { &one.passages };
            let inputs = Vec::from_iter(passages.iter().map(|&it| one.model_input(it)));
            if inputs.iter().any(|input| is_foreign_text(input)) {
                logits.push(None);
                continue;
            }
            let mut best = f32::MIN;
            for input in &inputs {
                match self.embedding.rerank(text, input, sought.for_second_pass).await? {
                    Ok(logit) => best = best.max(logit),
                    Err(Late) => return Ok(Err(Late)),
                }
            }
            logits.push(Some(best));
        }
        reorder(found, &logits);
        Ok(Ok(()))
    }
}

/// A logit only raises a score, so the hits that were read stay ahead of the rest.
fn reorder(found: &mut Vec<Found>, logits: &[Option<f32>]) {
    let spread = ranking::spread(found.iter().map(|one| one.evidence), SECOND_PASS_ITEMS);
    let mut unread = Vec::new();
    for (place, &logit) in logits.iter().enumerate().rev() {
        match logit {
            Some(_) => found[place].revise(|it| (it.logit, it.spread) = (logit, spread)),
            None => unread.push((place, found.remove(place))),
        }
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    for (place, mut one) in unread.into_iter().rev() {
        one.score = found.get(place).map_or(one.score, |next| next.score.max(one.score));
        found.insert(place, one);
    }
}
