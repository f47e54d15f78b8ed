//! Self-attention, one head at a time, with both of its products in 16-bit integers.

use bytemuck::{cast_slice, zeroed_vec};

use crate::activations::ROWS;
use crate::format::{HEAD_WIDTH, HIDDEN, MAX_TOKENS, QUERY_KEY_VALUE, Row};
use crate::lanes::pairs::{Pairs, weighted_sums};
use crate::lanes::{LANES, Lanes, floats_mut, larger};

/// What the largest query or key, the largest value, and the largest weight are scaled to.
const KEY_PEAK: usize = 8_000;
const VALUE_PEAK: usize = 2_000;
const WEIGHT_BITS: usize = 12;
const _: () = assert!(HEAD_WIDTH * KEY_PEAK * KEY_PEAK < 1 << 31);
const _: () = assert!((MAX_TOKENS * VALUE_PEAK) << WEIGHT_BITS < 1 << 31);
/// Small enough to be ignored, and large enough not to be a subnormal float, which is slow.
const LOWEST_POWER: f32 = -40.0;

pub type Projections = [Lanes; QUERY_KEY_VALUE];

/// Fills each row of `context` with what that token gathers from the first `tokens` tokens.
pub fn attend(projections: &[Projections], tokens: usize, context: &mut [Row]) {
    let mut head = Head::new(tokens);
    for column in (0..HIDDEN).step_by(HEAD_WIDTH / LANES) {
        head.gather(&projections[..tokens], column);
        for (index, context) in context.as_chunks_mut().0.iter_mut().enumerate() {
            head.attend(index * ROWS, column, context);
        }
    }
}

/// Queries and keys pair a dimension with the one sixteen further on; weights and values, a token.
struct Head {
    tokens: usize,
    queries: Vec<Pairs>,
    /// Transposed: for each sixteen tokens, their keys dimension by dimension.
    keys: Vec<[Pairs; LANES]>,
    /// The first sixteen dimensions, and the last.
    values: [Vec<Pairs>; 2],
    score_scale: f32,
    value_scale: f32,
    scores: [Vec<Lanes>; ROWS],
    weights: [Vec<Pairs>; ROWS],
}

/// The tokens that come first in a pair.
fn leading(tokens: usize) -> impl Iterator<Item = usize> {
    (0..tokens).filter(|token| token % (2 * LANES) < LANES)
}

impl Head {
    fn new(tokens: usize) -> Self {
        let spans = tokens.div_ceil(2 * LANES);
        Self {
            tokens,
            queries: zeroed_vec(tokens.next_multiple_of(ROWS)),
            keys: zeroed_vec(tokens.div_ceil(LANES)),
            values: std::array::from_fn(|_| zeroed_vec(leading(tokens).count())),
            score_scale: 0.0,
            value_scale: 0.0,
            scores: std::array::from_fn(|_| zeroed_vec(2 * spans)),
            weights: std::array::from_fn(|_| zeroed_vec(spans)),
        }
    }

    #[inline(never)]
    fn gather(&mut self, rows: &[Projections], column: usize) {
        let (query, key, value) = (column, HIDDEN + column, 2 * HIDDEN + column);
        let factor = |at: usize, target: usize| {
            let peaks = rows.iter().map(|row| row[at].abs().max(row[at + 1].abs()));
            target as f32 / larger(peaks.fold(Lanes::splat(0.0), Lanes::max).largest(), 1e-6)
        };
        let (query_factor, key_factor) = (factor(query, KEY_PEAK), factor(key, KEY_PEAK));
        let value_factor = factor(value, VALUE_PEAK);
        self.score_scale = 1.0 / (query_factor * key_factor);
        self.value_scale = 1.0 / value_factor;

        for (token, row) in rows.iter().enumerate() {
            let round =
                |at: usize, factor: f32| Pairs::round(row[at] * factor, row[at + 1] * factor);
            self.queries[token] = round(query, query_factor);
            for (keys, pair) in self.keys[token / LANES].iter_mut().zip(round(key, key_factor).0) {
                keys.0[token % LANES] = pair;
            }
        }
        for (at, values) in (value..).zip(&mut self.values) {
            let scaled = |token| {
                rows.get(token)
                    .map_or(Lanes::splat(0.0), |row: &Projections| row[at] * value_factor)
            };
            for (pairs, token) in values.iter_mut().zip(leading(rows.len())) {
                *pairs = Pairs::round(scaled(token), scaled(token + LANES));
            }
        }
    }

    #[inline(never)]
    fn attend(&mut self, first: usize, column: usize, context: &mut [Row; ROWS]) {
        let queries: [_; ROWS] = std::array::from_fn(|row| &self.queries[first + row].0[..]);
        for (group, keys) in self.keys.iter().enumerate() {
            for (scores, sum) in self.scores.iter_mut().zip(weighted_sums(queries, keys)) {
                scores[group] = sum * self.score_scale;
            }
        }
        let mut shares = [self.value_scale; ROWS];
        for (row, scores) in self.scores.iter_mut().enumerate() {
            floats_mut(scores)[self.tokens..].fill(f32::MIN);
            shares[row] /= exponentiate(scores, &mut self.weights[row]);
        }
        let weights = self.weights.each_ref().map(|weights| cast_slice(weights));
        for (at, values) in (column..).zip(&self.values) {
            for (row, sum) in weighted_sums(weights, values).into_iter().enumerate() {
                context[row][at] = sum * shares[row];
            }
        }
    }
}

/// Turns scores into softmax weights, all but the division by their total, which it returns.
#[inline(always)]
fn exponentiate(scores: &[Lanes], weights: &mut [Pairs]) -> f32 {
    let mut best = Lanes::splat(f32::MIN);
    for &score in scores {
        best = best.max(score);
    }
    let (origin, lowest) = (best.largest() - WEIGHT_BITS as f32, Lanes::splat(LOWEST_POWER));
    let mut total = Lanes::splat(0.0);
    for (pairs, &[first, second]) in weights.iter_mut().zip(scores.as_chunks().0) {
        let first = (first - origin).max(lowest).exp2();
        let second = (second - origin).max(lowest).exp2();
        total = total + first + second;
        *pairs = Pairs::round(first, second);
    }
    total.sum()
}
