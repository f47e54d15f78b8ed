//! Rewards items in which neighbours in the query stand together.

use super::WordHit;
use super::plan::Sought;
use super::weights::Weights;
use crate::files::FileResult;
use crate::index::{Bits, Place, Positions, Reader, field_of};
use crate::text::TokenKind;

/// A pair in place is worth this share of its commoner word.
const PAIR_WORTH: f32 = 0.5;
/// How far from where the query has it the second word may be.
const MAX_SLIP: u64 = 4;
const MAX_WORDS: usize = 24;
/// Guesses come last and commonest first, so this drops the unlikeliest.
const MAX_TERMS_PER_WORD: usize = 6;

/// Raises the scores of `hits`, each given with its document, and leaves them in another order.
pub fn reward(
    reader: &Reader,
    weights: &Weights,
    sought: &[Sought],
    idfs: &[f32],
    hits: &mut [(u32, WordHit)],
) -> FileResult<()> {
    let words = sought.iter().zip(idfs).filter(|(word, _)| word.kind != TokenKind::Single);
    let words: Vec<_> =
        words.filter(|(word, _)| !word.expansions.is_empty()).take(MAX_WORDS).collect();
    if words.len() < 2 {
        return Ok(());
    }
    hits.sort_unstable_by_key(|&(document, _)| document);
    let among: Bits = hits.iter().map(|&(document, _)| document).collect();
    let mut before: Vec<Vec<Place>> = vec![Vec::new(); hits.len()];
    let (mut position_before, mut idf_before) = (0, 0.0);
    for (word, &idf) in words {
        let terms = word.expansions.iter().take(MAX_TERMS_PER_WORD).map(|it| &it.term).collect();
        let mut positions = Positions::new(reader, terms, word.fields, &among);
        let gap = word.position.saturating_sub(position_before).max(1);
        for ((document, hit), before) in hits.iter_mut().zip(&mut before) {
            let places = positions.within(*document)?;
            let (mut pairs, mut rest) = (0.0, places);
            for &place in before.iter() {
                let expected = place + Place::from(gap);
                let passed = rest.iter().take_while(|&&other| other + MAX_SLIP < expected).count();
                rest = &rest[passed..];
                let near = rest.iter().take_while(|&&other| other <= expected + MAX_SLIP);
                let slips = near.filter(|&&other| other != place).map(|at| at.abs_diff(expected));
                if let Some(slip) = slips.min() {
                    pairs += weights.occurrence(*document, field_of(place), 1) / (1 + slip) as f32;
                }
            }
            let worth = PAIR_WORTH * idf.min(idf_before) * weights.saturate(*document, pairs);
            hit.score += f64::from(worth);
            places.clone_into(before);
        }
        (position_before, idf_before) = (word.position, idf);
    }
    Ok(())
}
