//! Finds the items that a question is about, heeding its time words and the question before it.

use std::ops::Range;

use retrace_core::query;
use retrace_core::words::Marker;
use retrace_protocol::search::{Filter, Hit, MAX_QUERY_CHARS, Mode, Search};
use retrace_protocol::{ProjectId, Result, Time};

use super::Assistant;
use super::gate::Evidence;
use super::question::{Question, telling_words};
use super::quotes;
use crate::search::Found;

/// More than are used, so that there are others to stand in for blocked sites.
const RETRIEVED: u32 = 20;
/// With more words of its own than this, a question is taken as a follow-up only if one of those
/// words is in what the earlier topic finds.
const FOLLOW_UP_WORDS: usize = 2;

/// What one search found, best first.
pub struct Finding {
    pub hits: Vec<(Hit, Found)>,
    evidence: Evidence,
    pub is_relevant: bool,
    /// It stays relevant without the blocked sites.
    pub is_sendable: bool,
    /// Empty when a period was listed rather than searched.
    pub markers: Vec<Marker>,
    /// The question's vector was late, so only words were matched.
    pub is_by_words: bool,
}

#[derive(Clone, Copy)]
struct Scope {
    project: Option<ProjectId>,
    mode: Mode,
}

impl Assistant {
    /// What the gate would decide a first question by, for the evaluation.
    pub async fn evidence_for(&self, question: &str) -> Result<Evidence> {
        // The second pass only reorders the hits that the gate reads.
        let scope = Scope { project: None, mode: Mode::Auto };
        Ok(self.find_alone(question, &self.read_question(question), scope).await?.evidence)
    }

    pub(super) fn read_question(&self, typed: &str) -> Question {
        Question::read(typed, &self.archive.calendar())
    }

    /// Also says whether the question was taken as a follow-up to `topic`.
    pub(super) async fn find_sources(
        &self,
        typed: &str,
        project: Option<ProjectId>,
        topic: Option<&str>,
    ) -> Result<(Finding, bool)> {
        let (question, scope) =
            (self.read_question(typed), Scope { project, mode: Mode::Thorough });
        let Some(topic) = topic.filter(|_| question.leans_back) else {
            return Ok((self.find_alone(typed, &question, scope).await?, false));
        };
        let together = format!("{topic} {}", question.subject);
        let mut finding = self.find(&together, scope, question.period.clone()).await?;
        // Its own words count twice in the choice of quotes.
        let own = self.marker(&question.subject).await?;
        if telling_words(&question.subject).len() > FOLLOW_UP_WORDS {
            let alone = self.find_alone(typed, &question, scope).await?;
            let is_touched = finding.hits.first().is_some_and(|(_, found)| {
                quotes::passages(found).iter().any(|passage| !own.find(passage).is_empty())
            });
            let best = |finding: &Finding| finding.hits.first().map(|(hit, _)| hit.item.id);
            if !is_touched || alone.is_relevant && best(&alone) != best(&finding) {
                return Ok((alone, false));
            }
        }
        finding.markers.push(own);
        Ok((finding, true))
    }

    async fn find_alone(&self, typed: &str, question: &Question, scope: Scope) -> Result<Finding> {
        let subject = if question.wants_a_list() { "" } else { question.subject.as_str() };
        if question.period.is_some() {
            let within = self.find(subject, scope, question.period.clone()).await?;
            if within.is_relevant || subject.is_empty() {
                return Ok(within);
            }
            if question.recalls {
                let nearest = self.find(subject, scope, None).await?;
                return Ok(Finding { is_relevant: false, ..nearest });
            }
            // The time words may be part of what was read, as in "the last year of the war".
            return self.find(typed, scope, None).await;
        }
        let is_all_opening = subject.is_empty() && !question.wants_a_list();
        self.find(if is_all_opening { typed } else { subject }, scope, None).await
    }

    /// With no `words` it lists the newest items.
    async fn find(
        &self,
        words: &str,
        Scope { project, mode }: Scope,
        period: Option<Range<Time>>,
    ) -> Result<Finding> {
        let (after, before) = period.map(|period| (period.start, period.end)).unzip();
        let search = Search {
            query: as_query(words),
            limit: Some(RETRIEVED),
            mode: Some(mode),
            filter: Some(Filter { project, after, before, ..Filter::default() }),
            ..Search::default()
        };
        let mut retrieval = self.searcher.retrieve(&search).await?;
        let found = std::mem::take(&mut retrieval.found);
        let judge = |hits: Vec<&Found>| {
            let evidence = Evidence::of(words, &retrieval, &hits, self.embedding.unembedded() == 0);
            (evidence, !hits.is_empty() && (words.is_empty() || evidence.passes()))
        };
        let (evidence, is_relevant) = judge(found.iter().collect());
        let is_sendable =
            judge(found.iter().filter(|it| self.archive.may_send(&it.item)).collect()).1;
        let markers = if words.is_empty() { Vec::new() } else { vec![self.marker(words).await?] };
        let hits = found.into_iter().map(|found| (retrieval.hit(&found), found)).collect();
        let is_by_words = retrieval.late && retrieval.model.is_none();
        Ok(Finding { hits, evidence, is_relevant, is_sendable, markers, is_by_words })
    }

    async fn marker(&self, words: &str) -> Result<Marker> {
        let query = query::parse(&as_query(words), &self.archive.calendar());
        Ok(self.words.search(&query, &|_| true, 1).await?.marker)
    }
}

/// In a question, quotes bind nothing, `-f` excludes nothing and the last word is whole.
fn as_query(words: &str) -> String {
    let words = words.split(|c: char| c.is_whitespace() || "\"“”„«»".contains(c));
    let query = String::from_iter(words.flat_map(|word| [word.trim_start_matches('-'), " "]));
    query.chars().take(MAX_QUERY_CHARS).collect()
}
