//! Scores every document that a query matches.
//!
//! A word's expansions add up, and the total is multiplied by the number of words matched, which
//! makes score bounds too loose to skip much. So nothing is pruned; only describing hits waits
//! until the best are known.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::analysis::DefaultAnalysis;
use super::options::{Config, Operator, Options, Prefix, Query};
use crate::files::FileResult;
use crate::index::{Analysis, Bits, Edits, Reader, Term, Verdict, idf};

/// Lists of these are in the order of `document`.
pub struct Match {
    pub document: u32,
    pub score: f64,
    /// Which of [`Evaluation::words`] it matched, in rising order.
    pub words: SmallVec<[u32; 4]>,
}

/// The documents that one word found through one term in one field.
pub struct Finding {
    pub word: u32,
    /// Within [`Evaluation::terms`].
    pub term: usize,
    pub field: usize,
    /// Within [`Evaluation::found`].
    pub documents: Range<usize>,
}

pub struct Evaluation<'a> {
    pub reader: Reader<'a>,
    pub config: &'a Config,
    pub field_names: &'a [String],
    pub average_lengths: &'a [f64],
    pub document_count: f64,
    /// Each word of the query, from left to right, repeats included.
    pub words: Vec<String>,
    pub terms: Vec<String>,
    pub findings: Vec<Finding>,
    pub found: Vec<u32>,
}

impl Evaluation<'_> {
    pub fn matches(&mut self, query: &Query, options: &Options) -> FileResult<Vec<Match>> {
        match query {
            Query::Wildcard => {
                let mut all = Vec::new();
                self.reader.documents(|document, _, _| {
                    all.push(Match { document, score: 1.0, words: SmallVec::new() });
                });
                Ok(all)
            }
            Query::Tree(queries, own) => {
                let options = own.or(options);
                fold(queries.iter().map(|query| self.matches(query, &options)), &options)
            }
            Query::Text(text) => {
                let options = options.or(&self.config.search_options);
                let mut words = Vec::new();
                for token in DefaultAnalysis::tokens(text) {
                    DefaultAnalysis::terms(&text[token], |word| words.push(word.to_owned()));
                }
                let (count, fields) = (words.len(), self.boosted_fields(&options));
                let mut scores = vec![0.0; self.reader.size()];
                let each_word = words.into_iter().enumerate().map(|(nth, word)| {
                    let prefix = options.prefix == Some(Prefix::Always)
                        || options.prefix == Some(Prefix::LastWord) && nth + 1 == count;
                    let expansions = self.expand(&word, prefix, &options)?;
                    self.score(word, expansions, &fields, &options, &mut scores)
                });
                fold(each_word, &options)
            }
        }
    }

    fn boosted_fields(&self, options: &Options) -> Vec<(usize, f64)> {
        let mut fields: Vec<(usize, f64)> = Vec::new();
        for name in options.fields.as_ref().unwrap_or(&self.config.fields) {
            let id = self.field_names.iter().position(|known| known == name);
            let unseen = id.filter(|id| fields.iter().all(|(seen, _)| seen != id));
            fields.extend(unseen.map(|id| (id, options.boost(name))));
        }
        fields
    }

    /// The exact term, then longer ones, then near ones, each with its weight.
    fn expand(&self, word: &str, prefix: bool, options: &Options) -> FileResult<Vec<(Term, f64)>> {
        let length = |text: &str| text.encode_utf16().count() as f64;
        let is_taken = |text: &str| if prefix { text.starts_with(word) } else { text == word };
        let mut expansions = Vec::new();
        let judge = |text: &str, _| if is_taken(text) { Verdict::TAKE } else { Verdict::Stop };
        for term in self.reader.find(word, judge)? {
            let weight = match term.text == word {
                true => 1.0,
                false => options.prefix_weight(length(&term.text), length(word)),
            };
            expansions.push((term, weight));
        }
        if let limit @ 1.. = options.allowed_edits(length(word)) {
            let mut edits = Edits::new(word, limit, false);
            let near = self.reader.find("", |term, shared| edits.judge(term, shared))?;
            for term in near.into_iter().filter(|term| !is_taken(&term.text)) {
                let weight = options.fuzzy_weight(length(&term.text), term.distance);
                expansions.push((term, weight));
            }
        }
        Ok(expansions)
    }

    /// `scores` comes and goes as zeros.
    fn score(
        &mut self,
        word: String,
        expansions: Vec<(Term, f64)>,
        fields: &[(usize, f64)],
        options: &Options,
        scores: &mut [f64],
    ) -> FileResult<Vec<Match>> {
        let (number, bm25, first_found) =
            (self.words.len() as u32, options.bm25(), self.found.len());
        self.words.push(word);
        for (term, weight) in expansions {
            for &(field, boost) in fields {
                let count = self.reader.live_count(&term, field)?;
                if count == 0 {
                    continue;
                }
                let worth = weight * boost * idf(count.into(), self.document_count);
                let (average, start) = (self.average_lengths[field], self.found.len());
                self.reader.postings_with_lengths(
                    &term,
                    field,
                    |document, frequency, length| {
                        let dilution = bm25.dilution(length.into(), average);
                        scores[document as usize] +=
                            worth * bm25.saturate(frequency.into(), dilution);
                        self.found.push(document);
                    },
                )?;
                let documents = start..self.found.len();
                self.findings.push(Finding {
                    word: number,
                    term: self.terms.len(),
                    field,
                    documents,
                });
            }
            self.terms.push(term.text);
        }
        let matching: Bits = self.found[first_found..].iter().copied().collect();
        let take = |document: u32| Match {
            document,
            score: std::mem::take(&mut scores[document as usize]),
            words: smallvec![number],
        };
        Ok(matching.iter().map(take).collect())
    }
}

fn fold(
    mut operands: impl Iterator<Item = FileResult<Vec<Match>>>,
    options: &Options,
) -> FileResult<Vec<Match>> {
    let operator = options.combine_with.unwrap_or_default();
    let first = operands.next().transpose()?.unwrap_or_default();
    operands.try_fold(first, |left, right| Ok(combine(left, right?, operator)))
}

fn combine(left: Vec<Match>, right: Vec<Match>, operator: Operator) -> Vec<Match> {
    let mut combined = Vec::with_capacity(left.len() + right.len());
    let mut right = right.into_iter().peekable();
    for mut ours in left {
        while let Some(theirs) = right.next_if(|theirs| theirs.document < ours.document) {
            combined.extend((operator == Operator::Or).then_some(theirs));
        }
        match (right.next_if(|theirs| theirs.document == ours.document), operator) {
            (Some(_), Operator::AndNot) | (None, Operator::And) => continue,
            (Some(theirs), _) => {
                ours.score += theirs.score;
                ours.words.extend_from_slice(&theirs.words);
            }
            (None, _) => {}
        }
        combined.push(ours);
    }
    combined.extend(right.filter(|_| operator == Operator::Or));
    combined
}
