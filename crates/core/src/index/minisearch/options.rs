//! Options and queries, under MiniSearch's names. An unknown option is an error that names it.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::index::Bm25;

const DEFAULT_BM25: Bm25 = Bm25 { k: 1.2, b: 0.7, d: 0.5 };
const DEFAULT_FUZZY_SHARE: f64 = 0.2;
const DEFAULT_MAX_FUZZY: f64 = 6.0;
/// No term is this long, so a higher limit would match no more.
const MAX_EDITS: f64 = 1e9;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Config {
    pub fields: Vec<String>,
    #[serde(default)]
    pub search_options: Options,
    #[serde(default)]
    pub auto_suggest_options: Options,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Query {
    Text(String),
    Wildcard,
    /// The options flow down to every descendant that does not set its own.
    Tree(Vec<Query>, Box<Options>),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Options {
    pub(super) prefix: Option<Prefix>,
    fuzzy: Option<Fuzzy>,
    max_fuzzy: Option<f64>,
    boost: Option<BTreeMap<String, f64>>,
    weights: Option<Weights>,
    bm25: Option<Bm25>,
    pub(super) fields: Option<Vec<String>>,
    pub(super) combine_with: Option<Operator>,
    pub(super) limit: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(from = "bool")]
pub enum Prefix {
    Never,
    Always,
    LastWord,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a boolean or a number")]
enum Fuzzy {
    Switch(bool),
    /// Below 1, a share of the word's length; otherwise a number of edits.
    Amount(f64),
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Weights {
    prefix: Option<f64>,
    fuzzy: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Operator {
    #[default]
    Or,
    And,
    AndNot,
}

impl From<bool> for Prefix {
    fn from(on: bool) -> Self {
        if on { Self::Always } else { Self::Never }
    }
}

impl TryFrom<String> for Operator {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.to_lowercase().as_str() {
            "or" => Ok(Self::Or),
            "and" => Ok(Self::And),
            "and_not" => Ok(Self::AndNot),
            _ => Err(format!("Invalid combination operator: {name}")),
        }
    }
}

impl Options {
    pub(super) fn for_suggestions() -> Self {
        Self {
            prefix: Some(Prefix::LastWord),
            combine_with: Some(Operator::And),
            ..Self::default()
        }
    }

    /// These options, with `defaults` for each one that is not set.
    pub(super) fn or(&self, defaults: &Self) -> Self {
        Self {
            prefix: self.prefix.or(defaults.prefix),
            fuzzy: self.fuzzy.or(defaults.fuzzy),
            max_fuzzy: self.max_fuzzy.or(defaults.max_fuzzy),
            boost: self.boost.as_ref().or(defaults.boost.as_ref()).cloned(),
            weights: self.weights.or(defaults.weights),
            bm25: self.bm25.or(defaults.bm25),
            fields: self.fields.as_ref().or(defaults.fields.as_ref()).cloned(),
            combine_with: self.combine_with.or(defaults.combine_with),
            limit: self.limit.or(defaults.limit),
        }
    }

    pub(super) fn bm25(&self) -> Bm25 {
        self.bm25.unwrap_or(DEFAULT_BM25)
    }

    /// MiniSearch takes a boost of 0 as none given.
    pub(super) fn boost(&self, field: &str) -> f64 {
        let boost = self.boost.as_ref().and_then(|boosts| boosts.get(field));
        boost.copied().filter(|&boost| boost != 0.0).unwrap_or(1.0)
    }

    /// Lengths here and below are in UTF-16 code units.
    pub(super) fn allowed_edits(&self, word_length: f64) -> u32 {
        let amount = match self.fuzzy {
            None | Some(Fuzzy::Switch(false)) => 0.0,
            Some(Fuzzy::Switch(true)) => DEFAULT_FUZZY_SHARE,
            Some(Fuzzy::Amount(amount)) => amount,
        };
        let by_share =
            (word_length * amount).round().min(self.max_fuzzy.unwrap_or(DEFAULT_MAX_FUZZY));
        (if amount < 1.0 { by_share } else { amount }).min(MAX_EDITS) as u32
    }

    pub(super) fn prefix_weight(&self, term_length: f64, word_length: f64) -> f64 {
        let weight = self.weights.and_then(|weights| weights.prefix).unwrap_or(0.375);
        weight * term_length / (term_length + 0.3 * (term_length - word_length))
    }

    pub(super) fn fuzzy_weight(&self, term_length: f64, edits: u32) -> f64 {
        let weight = self.weights.and_then(|weights| weights.fuzzy).unwrap_or(0.45);
        weight * term_length / (term_length + f64::from(edits))
    }
}
