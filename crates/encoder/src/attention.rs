//! Self-attention, one head at a time.

use crate::activations::ROWS;
use crate::format::{HEAD_WIDTH, HIDDEN, QUERY_KEY_VALUE, Row};
use crate::lanes::{LANES, Lanes, floats, floats_mut, widest};

const HEAD_LANES: usize = HEAD_WIDTH / LANES;
/// A score this far below the best has no weight that matters, and gives no slow subnormal float.
const LOWEST_SCORE: f32 = -40.0;

pub type Projections = [Lanes; QUERY_KEY_VALUE];

/// Fills each row of `context` with what that token gathers from the first `tokens` tokens.
pub fn attend(projections: &[Projections], tokens: usize, context: &mut [Row]) {
    let mut head = Head::new(tokens);
    for column in (0..HIDDEN).step_by(HEAD_LANES) {
        head.gather(&projections[..tokens], column);
        for (queries, context) in projections.as_chunks().0.iter().zip(context.as_chunks_mut().0) {
            widest(
                #[inline(always)]
                || head.attend(queries, column, context),
            );
        }
    }
}

struct Head {
    /// Transposed: for each sixteen tokens, their keys dimension by dimension.
    keys: Vec<[Lanes; HEAD_WIDTH]>,
    values: [Vec<Lanes>; HEAD_LANES],
    scores: [Vec<Lanes>; ROWS],
}

impl Head {
    fn new(tokens: usize) -> Self {
        let groups = tokens.div_ceil(LANES);
        Self {
            keys: bytemuck::zeroed_vec(groups),
            values: std::array::from_fn(|_| bytemuck::zeroed_vec(tokens)),
            scores: std::array::from_fn(|_| bytemuck::zeroed_vec(groups)),
        }
    }

    #[inline(never)]
    fn gather(&mut self, projections: &[Projections], column: usize) {
        for (token, row) in projections.iter().enumerate() {
            let key = floats(&row[HIDDEN + column..][..HEAD_LANES]);
            let keys = floats_mut(&mut self.keys[token / LANES]);
            for (dimension, &value) in key.iter().enumerate() {
                keys[dimension * LANES + token % LANES] = value;
            }
            for (values, &value) in self.values.iter_mut().zip(&row[2 * HIDDEN + column..]) {
                values[token] = value;
            }
        }
    }

    #[inline(always)]
    fn attend(&mut self, queries: &[Projections; ROWS], column: usize, context: &mut [Row; ROWS]) {
        let queries = queries.each_ref().map(|row| floats(&row[column..][..HEAD_LANES]));
        for (group, keys) in self.keys.iter().enumerate() {
            for (scores, sum) in self.scores.iter_mut().zip(weighted_sums(queries, keys)) {
                scores[group] = sum;
            }
        }
        let mut shares = [0.0; ROWS];
        for (share, scores) in shares.iter_mut().zip(&mut self.scores) {
            floats_mut(scores)[self.values[0].len()..].fill(f32::MIN);
            *share = 1.0 / exponentiate(scores);
        }
        let weights = self.scores.each_ref().map(|scores| floats(scores));
        for (part, values) in self.values.iter().enumerate() {
            for (row, sum) in weighted_sums(weights, values).into_iter().enumerate() {
                context[row][column + part] = sum * shares[row];
            }
        }
    }
}

/// Turns scores into softmax weights, all but the division by their total, which it returns.
#[inline(always)]
fn exponentiate(scores: &mut [Lanes]) -> f32 {
    let mut best = Lanes::splat(f32::MIN);
    for &score in scores.iter() {
        best = best.max(score);
    }
    let best = best.largest();
    let mut total = Lanes::splat(0.0);
    for score in scores {
        *score = (*score - best).max(Lanes::splat(LOWEST_SCORE)).exp2();
        total = total + *score;
    }
    total.sum()
}

#[inline(always)]
fn weighted_sums(weights: [&[f32]; ROWS], vectors: &[Lanes]) -> [Lanes; ROWS] {
    let weights = weights.map(|row| &row[..vectors.len()]);
    let mut sums = [Lanes::splat(0.0); ROWS];
    for (index, &vector) in vectors.iter().enumerate() {
        for row in 0..ROWS {
            sums[row] = sums[row] + vector * weights[row][index];
        }
    }
    sums
}
