//! Ranks a query's matches and describes the best of them.

use rustc_hash::FxHashMap;
use serde::Serialize;
use smallvec::SmallVec;

use super::evaluate::{Evaluation, Finding, Match};
use super::{Error, MiniSearch, Options, Query};

/// Terms, words and fields are numbers here, because many hits share them.
#[derive(Debug, Serialize)]
pub struct Hits {
    pub terms: Vec<String>,
    pub words: Vec<String>,
    pub fields: Vec<String>,
    pub hits: Vec<Hit>,
}

#[derive(Debug, Serialize)]
pub struct Hit {
    pub id: u32,
    pub score: f64,
    /// The different words of the query that it matched.
    pub words: SmallVec<[u32; 4]>,
    /// Each term that it has, with the fields it is in.
    pub matches: Vec<(u32, SmallVec<[u8; 8]>)>,
}

#[derive(Debug, Serialize)]
pub struct Suggestion {
    pub suggestion: String,
    pub terms: Vec<String>,
    pub score: f64,
}

impl MiniSearch {
    /// Best first; of equal scores, the one added first.
    pub fn search(&mut self, query: &Query, options: &Options) -> Result<Hits, Error> {
        let limit = options.limit.or(self.config.search_options.limit);
        self.best(query, options, limit.unwrap_or(usize::MAX))
    }

    /// Groups the hits by the terms they matched, and ranks the groups by their mean score.
    pub fn suggest(&mut self, query: &Query, options: &Options) -> Result<Vec<Suggestion>, Error> {
        let options = options.or(&self.config.auto_suggest_options).or(&Options::for_suggestions());
        let Hits { terms, hits, .. } = self.best(query, &options, usize::MAX)?;
        let mut places = FxHashMap::default();
        let mut groups: Vec<(Vec<&str>, f64, f64)> = Vec::new();
        for hit in hits {
            let mut matched: Vec<&str> =
                hit.matches.iter().map(|&(term, _)| terms[term as usize].as_str()).collect();
            // MiniSearch reads them from an object's keys, where array indices come first.
            matched.sort_by_key(|term| array_index(term).unwrap_or(u32::MAX));
            let place = *places.entry(matched).or_insert_with_key(|matched| {
                groups.push((matched.clone(), 0.0, 0.0));
                groups.len() - 1
            });
            let (_, total, count) = &mut groups[place];
            (*total, *count) = (*total + hit.score, *count + 1.0);
        }
        let suggest = |(terms, total, count): (Vec<&str>, f64, f64)| Suggestion {
            suggestion: terms.join(" "),
            terms: terms.into_iter().map(str::to_owned).collect(),
            score: total / count,
        };
        let mut suggestions: Vec<_> = groups.into_iter().map(suggest).collect();
        suggestions.sort_by(|a, b| b.score.total_cmp(&a.score));
        suggestions.truncate(options.limit.unwrap_or(usize::MAX));
        Ok(suggestions)
    }

    fn best(&mut self, query: &Query, options: &Options, limit: usize) -> Result<Hits, Error> {
        let (words, terms, findings, found) = Default::default();
        let mut evaluation = Evaluation {
            reader: self.index.reader()?,
            config: &self.config,
            field_names: &self.field_names,
            average_lengths: &self.average_lengths,
            document_count: self.document_count.into(),
            words,
            terms,
            findings,
            found,
        };
        let matches = evaluation.matches(query, options)?;
        let mut words = Repeats::new(&evaluation.words);
        let mut ranked = Vec::with_capacity(matches.len());
        for matched in &matches {
            let different = words.different(&matched.words).count().max(1);
            ranked.push((
                matched.score * different as f64,
                evaluation.reader.key(matched.document),
                matched,
            ));
        }
        let order = |a: &Ranked, b: &Ranked| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if limit < ranked.len() {
            ranked.select_nth_unstable_by(limit, order);
            ranked.truncate(limit);
        }
        ranked.sort_unstable_by(order);
        let hits = describe(&evaluation, &ranked, &mut words);
        let Evaluation { terms, words, .. } = evaluation;
        Ok(Hits { terms, words, fields: self.field_names.clone(), hits })
    }
}

/// A final score and a short id.
type Ranked<'a> = (f64, u32, &'a Match);

/// Tells repeats in a list of strings by the place where each first stands.
struct Repeats {
    first_places: Vec<u32>,
    /// The round in which each first place was last seen.
    seen: Vec<u32>,
    round: u32,
}

impl Repeats {
    fn new(texts: &[String]) -> Self {
        let mut places = FxHashMap::with_capacity_and_hasher(texts.len(), Default::default());
        let first_place = |(place, text)| *places.entry(text).or_insert(place);
        let first_places = (0..).zip(texts).map(first_place).collect();
        Self { first_places, seen: vec![0; texts.len()], round: 0 }
    }

    fn different(&mut self, places: &[u32]) -> impl Iterator<Item = u32> {
        self.round += 1;
        let Self { first_places, seen, round } = self;
        let firsts = places.iter().map(|&place| first_places[place as usize]);
        firsts.filter(|&first| std::mem::replace(&mut seen[first as usize], *round) != *round)
    }
}

fn describe(evaluation: &Evaluation, ranked: &[Ranked], words: &mut Repeats) -> Vec<Hit> {
    let mut ranks = vec![u32::MAX; evaluation.reader.size()];
    for (rank, (.., matched)) in (0..).zip(ranked) {
        ranks[matched.document as usize] = rank;
    }
    let mut findings: Vec<Vec<&Finding>> = vec![Vec::new(); ranked.len()];
    for finding in &evaluation.findings {
        for &document in &evaluation.found[finding.documents.clone()] {
            let rank = ranks[document as usize] as usize;
            // The word may be in a branch of the query that this hit failed.
            if ranked.get(rank).is_some_and(|hit| hit.2.words.binary_search(&finding.word).is_ok())
            {
                findings[rank].push(finding);
            }
        }
    }
    let terms = Repeats::new(&evaluation.terms).first_places;
    let mut listed_at = vec![0; terms.len()];
    let hit = |(&(score, id, matched), findings): (&Ranked, Vec<&Finding>)| {
        let mut matches: Vec<(u32, SmallVec<_>)> = Vec::new();
        for same in findings.chunk_by(|a, b| a.term == b.term) {
            let term = terms[same[0].term];
            let entry = (term, same.iter().map(|finding| finding.field as u8).collect());
            // A term that two words found keeps its first place, and takes the later's fields.
            match matches.get_mut(listed_at[term as usize]).filter(|listed| listed.0 == term) {
                Some(listed) => *listed = entry,
                None => {
                    listed_at[term as usize] = matches.len();
                    matches.push(entry);
                }
            }
        }
        Hit { id, score, words: words.different(&matched.words).collect(), matches }
    };
    ranked.iter().zip(findings).map(hit).collect()
}

fn array_index(term: &str) -> Option<u32> {
    term.parse().ok().filter(|index: &u32| index.to_string() == term)
}
