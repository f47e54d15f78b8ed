//! Deep search: a model suggests keywords, the archive is searched for each, and the model picks
//! among the titles found.

use chrono::DateTime;
use retrace_core::budget::{MAX_CANDIDATES, allocate};
use retrace_core::query::{self, Choice, Query, Wording};
use retrace_core::text::{self, is_unspaced};
use retrace_protocol::assist::{Citation, DeepSearch, Exchange, ExchangeKind, Stage};
use retrace_protocol::search::{Filter, Hit, Mode, Search};
use retrace_protocol::{Item, ItemId, Result};
use retrace_providers::{Cause, Client};
use rustc_hash::FxHashMap;

use super::Assistant;
use super::prompts::{self, Briefing, Entry, MAX_PICKS};
use super::question::telling_words;
use super::records::Saved;
use super::running::Running;
use super::view::{cite, cite_item};
use super::{replies, typed};

/// Leftovers go to the question's own hits first, so they may have half the slots at most.
const LOCAL_HITS: u32 = 50;
const LOCAL_HITS_SHOWN: usize = 5;
/// Far more than the budget, since a blocked site such as webmail can hold all of the best.
const MATCHES_OF_A_KEYWORD: usize = 1_000;

/// One question's candidates and the size of their prompt, for the evaluation.
pub struct BudgetTrial {
    pub urls: Vec<String>,
    pub prompt_bytes: usize,
}

impl Assistant {
    pub(super) async fn deep_search(&self, search: DeepSearch) -> Result<Exchange> {
        let question = typed("question", &search.question)?;
        self.require_provider()?;
        let filter = search.filter.unwrap_or_default();
        let limit = search.depth.unwrap_or(self.archive.settings.borrow().assist.depth).keywords();
        let own_words =
            search.words.unwrap_or_else(|| text::words(question).map(Into::into).collect());
        let saved =
            Saved { kind: ExchangeKind::Deep, question: question.into(), ..Saved::default() };
        self.run_exchange(filter.project, saved, async |running| {
            let mut client = self.client_for(running);
            let small = client.as_ref().is_some_and(Client::is_own_server);

            self.advance(running, Stage::Expanding);
            let reply = self.reply(running, &mut client, prompts::keywords(question, limit, small));
            let suggested = replies::keywords(&reply.await?, limit);
            running.saved.borrow_mut().own_keywords = suggested.is_none();
            let keywords = suggested.unwrap_or_else(|| own_keywords(question, &own_words, limit));
            running.saved.borrow_mut().keywords.clone_from(&keywords);

            self.advance(running, Stage::Searching);
            let found = self.shortlist(question, &filter, &keywords, MAX_CANDIDATES);
            let (local, candidates) = running.cancellation.guard(found).await??;
            let briefing = self.picking_prompt(question, &candidates, small);
            let candidates_sent = briefing.items.clone();
            let shown = local.iter().take(LOCAL_HITS_SHOWN);
            running.learn(shown.clone().map(|hit| hit.item.clone()).chain(candidates));
            running.saved.borrow_mut().local_hits = shown.map(cite).collect();
            running.saved.borrow_mut().candidates.clone_from(&candidates_sent);
            if candidates_sent.is_empty() {
                return Ok(());
            }

            self.advance(running, Stage::Picking);
            let reply = self.reply(running, &mut client, briefing).await?;
            record_picks(&mut running.saved.borrow_mut(), &reply, &candidates_sent, &local);
            Ok(())
        })
        .await
    }

    /// Whatever the model wrote. After a failure that would only recur, it is not asked again.
    async fn reply(
        &self,
        running: &Running,
        client: &mut Option<Client>,
        briefing: Briefing,
    ) -> Result<String> {
        let mut reply = String::new();
        let Some(model) = client else { return Ok(reply) };
        let outcome = self.consult(running, model, briefing, |piece| reply.push_str(piece)).await?;
        if let Err(failure) = outcome {
            if !matches!(failure.cause, Cause::CutOff | Cause::Empty | Cause::Blocked) {
                *client = None;
            }
            running.saved.borrow_mut().problem = Some(failure.into());
        }
        Ok(reply)
    }

    /// The question's own hits, and at most `limit` items that may be sent.
    async fn shortlist(
        &self,
        question: &str,
        filter: &Filter,
        keywords: &[String],
        limit: usize,
    ) -> Result<(Vec<Hit>, Vec<Item>)> {
        let search = Search {
            query: question.into(),
            limit: Some(LOCAL_HITS),
            mode: Some(Mode::Thorough),
            filter: Some(filter.clone()),
            ..Search::default()
        };
        let local = self.searcher.search(search).await?.hits;
        let asked = query::parse(question, &self.archive.calendar());
        let selector = self.archive.selector(filter, &asked.filters);
        let accept =
            |id| self.archive.catalog.borrow().get(id).is_some_and(|it| selector.admits(&it));
        let mut matches = vec![Vec::from_iter(local.iter().map(|hit| hit.item.id))];
        let depth = limit.max(MATCHES_OF_A_KEYWORD);
        for keyword in keywords {
            let found = self.words.search(&for_keyword(keyword, &asked), &accept, depth).await?;
            matches.push(found.hits.iter().map(|hit| hit.id).collect());
            self.archive.host.yield_now().await;
        }
        Ok((local, self.within_budget(&matches, limit).await?))
    }

    /// An id stands for one normalised URL, and the archive holds no search pages. Whether an
    /// item is blocked shows only once it is read, and then its slot is given out again.
    async fn within_budget(&self, matches: &[Vec<ItemId>], limit: usize) -> Result<Vec<Item>> {
        let mut read = FxHashMap::<ItemId, Option<Item>>::default();
        loop {
            let identity = |id: &ItemId| read.get(id).is_none_or(Option::is_some).then_some(*id);
            let kept = allocate(matches, limit, identity).into_iter().copied();
            let unread = Vec::from_iter(kept.clone().filter(|id| !read.contains_key(id)));
            if unread.is_empty() {
                return Ok(kept.filter_map(|id| read.remove(&id).flatten()).collect());
            }
            read.extend(unread.iter().map(|&id| (id, None)));
            let sendable = self
                .archive
                .items(&unread)
                .await?
                .into_iter()
                .filter(|it| self.archive.may_send(it));
            read.extend(sendable.map(|item| (item.id, Some(item))));
        }
    }

    fn picking_prompt(&self, question: &str, candidates: &[Item], small: bool) -> Briefing {
        let entries = candidates.iter().map(|item| {
            let local_time = item.last_seen() + self.archive.host.utc_offset(item.last_seen());
            let visited = DateTime::from_timestamp_millis(local_time).unwrap_or_default();
            let visited = Some(visited.format("%Y-%m-%d %H:%M").to_string());
            Entry { item, visited, passages: Vec::new() }
        });
        prompts::picks(question, entries.collect(), small)
    }

    /// Gathers candidates as deep search does, with the question's telling words as keywords:
    /// first within the budget, then with none.
    pub async fn try_budget(&self, question: &str) -> Result<[BudgetTrial; 2]> {
        let words = Vec::from_iter(telling_words(question).into_iter().map(str::to_owned));
        let limit = self.archive.settings.borrow().assist.depth.keywords();
        let (keywords, filter) = (own_keywords(question, &words, limit), Filter::default());
        let trial = async |limit| {
            let (_, items) = self.shortlist(question, &filter, &keywords, limit).await?;
            let messages = self.picking_prompt(question, &items, false).prompt.messages;
            let prompt_bytes = messages.iter().map(|message| message.text.len()).sum();
            let urls = items.into_iter().map(|item| item.url).collect();
            Result::<_>::Ok(BudgetTrial { urls, prompt_bytes })
        };
        let every_item = self.archive.catalog.borrow().count() as usize;
        Ok([trial(MAX_CANDIDATES).await?, trial(every_item).await?])
    }
}

/// The keyword as plain words, never as operators, with the exclusions that the user typed.
fn for_keyword(keyword: &str, asked: &Query) -> Query {
    let wording =
        Wording { text: keyword.to_owned(), quoted: false, in_title: false, unfinished: false };
    let exclusions = asked.clauses.iter().filter(|clause| clause.negated).cloned();
    let clauses = [Choice { any_of: vec![wording], negated: false }].into_iter().chain(exclusions);
    Query { from: asked.from, pdf: asked.pdf, clauses: clauses.collect(), ..Query::default() }
}

/// The words longer than three characters, or than one in a script without spaces.
fn own_keywords(question: &str, words: &[String], limit: usize) -> Vec<String> {
    let is_long =
        |word: &&str| word.chars().count() > if word.contains(is_unspaced) { 1 } else { 3 };
    let mut words = Vec::from_iter(words.iter().map(String::as_str).filter(is_long));
    let telling = telling_words(question);
    words.sort_by_cached_key(|word| !word.contains(is_unspaced) && !telling.contains(word));
    replies::distinct_keywords(words.into_iter(), limit)
}

fn record_picks(saved: &mut Saved, reply: &str, candidates: &[ItemId], local: &[Hit]) {
    let picks = replies::picks(reply, candidates.len());
    saved.unranked = picks.is_none();
    let first = || (0..candidates.len().min(MAX_PICKS)).map(|at| (at, String::new())).collect();
    let picks = picks.unwrap_or_else(first).into_iter().map(|(index, reason)| {
        let hit = local.iter().find(|hit| hit.item.id == candidates[index]);
        Citation { reason, ..hit.map_or_else(|| cite_item(candidates[index]), cite) }
    });
    saved.sources = picks.collect();
}
