//! nDCG@10, success@1 and success@5, as trec_eval defines them.

use std::collections::BTreeMap;
use std::fmt;

pub const DEPTH: usize = 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct Scores {
    pub ndcg: f64,
    pub success_at_1: f64,
    pub success_at_5: f64,
}

fn discounted_gain(grades: impl Iterator<Item = u32>) -> f64 {
    let ranks = (1..).map(|rank: u32| f64::from(rank + 1).log2());
    grades.take(DEPTH).zip(ranks).fold(0.0, |sum, (grade, rank)| sum + f64::from(grade) / rank)
}

impl Scores {
    /// Scores one query's ranking of document ids.
    pub fn of(ranking: &[impl AsRef<str>], relevant: &BTreeMap<String, u32>) -> Self {
        let grades = ranking.iter().map(|id| relevant.get(id.as_ref()).copied().unwrap_or(0));
        let mut ideal: Vec<_> = relevant.values().copied().collect();
        ideal.sort_unstable();
        let success = |depth| f64::from(grades.clone().take(depth).any(|grade| grade > 0));
        Self {
            ndcg: discounted_gain(grades.clone()) / discounted_gain(ideal.into_iter().rev()),
            success_at_1: success(1),
            success_at_5: success(5),
        }
    }

    pub fn mean(all: &[Self]) -> Self {
        let mean = |part: fn(&Self) -> f64| all.iter().map(part).sum::<f64>() / all.len() as f64;
        Self {
            ndcg: mean(|scores| scores.ndcg),
            success_at_1: mean(|scores| scores.success_at_1),
            success_at_5: mean(|scores| scores.success_at_5),
        }
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.3} / {:.2} / {:.2}", self.ndcg, self.success_at_1, self.success_at_5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_a_worked_example() {
        let relevant = BTreeMap::from([("a".to_owned(), 2), ("b".to_owned(), 1)]);
        // (1 / log2 3 + 2 / log2 4) / (2 / log2 2 + 1 / log2 3)
        assert_eq!(Scores::of(&["x", "b", "a"], &relevant).to_string(), "0.620 / 0.00 / 1.00");
        assert_eq!(Scores::of(&["a", "b"], &relevant).to_string(), "1.000 / 1.00 / 1.00");
        let too_deep = [&["x"; DEPTH][..], &["a"]].concat();
        assert_eq!(Scores::of(&too_deep, &relevant), Scores::default());
    }
}
