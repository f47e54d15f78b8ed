//! Finds the items that a question is about, heeding its time words and the question before it.

use std::collections::BTreeSet;

use retrace_core::query;
use retrace_core::words::Marker;
use retrace_protocol::search::{Filter, Mode, Search};
use retrace_protocol::{ProjectId, Result};

use super::Assistant;
use super::follow_up::OwnWords;
use super::gate::Evidence;
use super::question::{Question, as_query};
use crate::search::{Found, Retrieval};

/// More than are used, so that there are others to stand in for blocked sites.
const RETRIEVED: u32 = 20;
/// A follow-up's words are looked for in this many of the last subject's sources.
const TOPIC_SOURCES: usize = 3;

/// What one search found, best first.
pub struct Finding {
    pub found: Vec<Found>,
    /// Dresses them as hits.
    pub retrieval: Retrieval,
    /// What the sentence that answers must fit.
    pub question: String,
    evidence: Evidence,
    pub is_relevant: bool,
    /// It stays relevant without the blocked sites.
    pub is_sendable: bool,
    pub markers: Vec<Marker>,
    /// The question's vector was late, so only words were matched.
    pub is_by_words: bool,
    /// What answers it was seen, but not when the question says.
    pub is_from_another_time: bool,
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
        Ok(self.find_alone(&self.read_question(question).await?, scope).await?.evidence)
    }

    pub(super) async fn read_question(&self, typed: &str) -> Result<Question> {
        let query = as_query(typed);
        let read = self.searcher.recollect(&query).await?;
        Ok(Question::new(query, read))
    }

    /// Also says whether the question was taken as a follow-up to `topic`.
    pub(super) async fn find_sources(
        &self,
        question: &Question,
        project: Option<ProjectId>,
        topic: Option<&str>,
    ) -> Result<(Finding, bool)> {
        let scope = Scope { project, mode: Mode::Thorough };
        let Some(topic) = topic.filter(|_| question.leans_back) else {
            return Ok((self.find_alone(question, scope).await?, false));
        };
        let own = OwnWords::of(&question.subject);
        let about_topic = self
            .find(&self.read_question(topic).await?, topic, Scope { mode: Mode::Auto, ..scope })
            .await?
            .found;
        let sources = about_topic.iter().take(TOPIC_SOURCES).enumerate();
        let sources =
            Vec::from_iter(sources.filter(|(at, it)| *at == 0 || !it.weak).map(|it| it.1));
        let marker = self.marker(&own.words.join(" ")).await?;
        let texts = sources.iter().flat_map(|it| it.body.parts().chain([it.item.title.as_str()]));
        let known = BTreeSet::from_iter(texts.flat_map(|text| marker.find(text)).map(|it| it.term));
        let is_absent = |word: &&str| !marker.find(word).iter().any(|it| known.contains(&it.term));
        let absent = Vec::from_iter(own.words.iter().copied().filter(is_absent));
        let has_left = own.change_the_subject(&absent);
        if has_left || (!absent.is_empty() && (own.words.len() > 1 || !question.points_back)) {
            let alone = self.find_alone(question, scope).await?;
            let is_elsewhere = |best: &Found| sources.iter().all(|it| it.item.id != best.item.id);
            if has_left || (alone.is_relevant && alone.found.first().is_some_and(is_elsewhere)) {
                return Ok((alone, false));
            }
        }
        let [query, subject] =
            [&question.query, &question.subject].map(|it| format!("{topic} {it}"));
        let mut finding = self.find(&self.read_question(&query).await?, &subject, scope).await?;
        // Words that the archive lacks do not make the subject any less known.
        finding.is_relevant |= !finding.found.is_empty() && !sources.is_empty();
        finding.is_sendable |= finding.is_relevant
            && finding.found.first().is_some_and(|it| self.archive.may_send(&it.item));
        // Its own words count twice in the choice of quotes.
        finding.markers.push(self.marker(&question.subject).await?);
        Ok((finding, true))
    }

    /// Memory is often wrong, so a time only narrows the sources if the best of them is from then.
    async fn find_alone(&self, question: &Question, scope: Scope) -> Result<Finding> {
        let mut finding = self.find(question, &question.subject, scope).await?;
        let Some(period) = &question.period else { return Ok(finding) };
        let fits = |found: &Found| found.item.seen.iter().any(|time| period.contains(time));
        if finding.found.first().is_some_and(fits) {
            finding.found.retain(fits);
        } else {
            let none_fits =
                !finding.found.iter().take(TOPIC_SOURCES).any(|it| !it.weak && fits(it));
            finding.is_from_another_time = question.recalls && none_fits;
        }
        Ok(finding)
    }

    /// `words` name the subject.
    async fn find(
        &self,
        question: &Question,
        words: &str,
        Scope { project, mode }: Scope,
    ) -> Result<Finding> {
        let search = Search {
            query: question.query.clone(),
            limit: Some(RETRIEVED),
            mode: Some(mode),
            filter: Some(Filter { project, ..Filter::default() }),
            ..Search::default()
        };
        let mut retrieval = self.searcher.retrieve_as_read(&search, question.read.clone()).await?;
        let found = std::mem::take(&mut retrieval.found);
        let judge = |hits: Vec<&Found>| {
            let evidence = Evidence::of(words, &retrieval, &hits, self.embedding.unembedded() == 0);
            (evidence, !hits.is_empty() && evidence.passes())
        };
        let (evidence, is_relevant) = judge(found.iter().collect());
        let is_sendable =
            judge(found.iter().filter(|it| self.archive.may_send(&it.item)).collect()).1;
        let markers = vec![retrieval.marker().clone()];
        let is_by_words = retrieval.late && retrieval.model.is_none();
        Ok(Finding {
            found,
            retrieval,
            question: words.to_owned(),
            evidence,
            is_relevant,
            is_sendable,
            markers,
            is_by_words,
            is_from_another_time: false,
        })
    }

    pub(super) async fn marker(&self, words: &str) -> Result<Marker> {
        let query = query::parse(&as_query(words), &self.archive.calendar());
        Ok(self.words.search(&query, &|_| true, 1).await?.marker)
    }
}
