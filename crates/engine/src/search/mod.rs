//! The `search` request: gathers candidates, ranks them, reads the best and dresses them as hits.

mod candidates;
mod excerpts;
mod exchange;
mod found;
mod hints;
mod hits;
mod language;
mod listing;
mod matches;
mod more_hits;
mod naming;
mod passages;
mod preview;
mod reading;
mod second_pass;
mod sites;
mod stretch;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::rc::Rc;

use retrace_core::query::{self, Query, Recollection};
use retrace_core::ranking::{self, Likeness};
use retrace_core::words::WordResults;
use retrace_protocol::search::{
    Chip, DEFAULT_LIMIT, Filter, MAX_LIMIT, MAX_QUERY_CHARS, Mode, Search, SearchRequest,
    SearchResults,
};
use retrace_protocol::{Error, ErrorCode, ItemId, Result, Time};

use self::candidates::Candidate;
pub(crate) use self::exchange::{Exchange, speaker_name};
pub use self::found::Found;
use self::found::Reader;
use self::hints::Hints;
use self::language::Language;
pub(crate) use self::passages::{matching, passage_at};
use self::second_pass::SECOND_PASS_ITEMS;
pub(crate) use self::stretch::Stretch;
use crate::archive::Archive;
use crate::archive::catalog::Selector;
use crate::embedding::Embedding;
use crate::embedding::{Card, Late, Patience};
use crate::reply::{Reply, answer};
use crate::words::WordIndexer;

/// The fewest items read in a further round, once copies have given up their places.
const MIN_READ: usize = 10;
/// Reading stops at this many distinct items beyond those wanted, even if a later one could place.
const MAX_EXTRA_READ: usize = 20;

/// A ranking with its evidence, for features that read more than a list of hits.
#[derive(Default)]
pub struct Retrieval {
    /// Best first.
    pub found: Vec<Found>,
    /// The model that gave the cosines. `None` when only words were matched.
    pub model: Option<String>,
    pub elsewhere: u32,
    pub english_only: bool,
    pub problem: Option<Error>,
    /// A model did not answer in time.
    pub late: bool,
    chips: Vec<Chip>,
    misread: Vec<String>,
    /// A hit is dated by the first of these in which it was seen.
    periods: Vec<Range<Time>>,
    words: WordResults,
}

/// One search, as its stages see it.
struct Sought {
    /// The subject and the operators.
    query: Query,
    hints: Hints,
    /// The hints as operators, for when there is no subject.
    strict: Query,
    chips: Vec<Chip>,
    mode: Mode,
    limit: usize,
    skip: usize,
    filter: Filter,
    selector: Selector,
    for_second_pass: Patience,
}

impl Sought {
    /// When nothing fits the hints, they may be what is sought. False if they cannot be.
    fn take_hints_literally(&mut self) -> bool {
        let literal = hints::any_phrase(&self.hints.literal_phrases, false);
        self.query.clauses.extend(literal.clauses);
        !self.hints.literal_phrases.is_empty()
    }
}

fn within_query_limit(query: &str) -> Result<&str> {
    if query.chars().nth(MAX_QUERY_CHARS).is_some() {
        let message = format!("query: at most {MAX_QUERY_CHARS} characters");
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    Ok(query)
}

pub struct Searcher {
    archive: Rc<Archive>,
    words: Rc<WordIndexer>,
    embedding: Rc<Embedding>,
}

impl Searcher {
    pub(crate) fn new(
        archive: &Rc<Archive>,
        words: &Rc<WordIndexer>,
        embedding: &Rc<Embedding>,
    ) -> Self {
        Self { archive: archive.clone(), words: words.clone(), embedding: embedding.clone() }
    }

    pub(crate) async fn handle(&self, request: SearchRequest) -> Result<Reply> {
        match request {
            SearchRequest::Search(call) => answer(call, async |call| self.search(call).await).await,
            SearchRequest::GetMoreHits(call) => {
                answer(call, async |call| self.more_hits(call).await).await
            }
            SearchRequest::GetPreview(call) => {
                answer(call, async |call| self.preview(call).await).await
            }
            SearchRequest::Read(call) => answer(call, async |call| self.read(call).await).await,
            SearchRequest::GetItems(call) => {
                answer(call, async |call| match call.trashed {
                    Some(true) => Ok(self
                        .archive
                        .stored(&call.ids)
                        .await?
                        .into_iter()
                        .map(|it| it.item)
                        .collect()),
                    _ => self.archive.items(&call.ids).await,
                })
                .await
            }
        }
    }

    /// Answers by words if the query's vector is late, and says so.
    pub async fn search(&self, search: Search) -> Result<SearchResults> {
        let retrieval = self.retrieve_with(&search, Patience::AsksAgain).await?;
        let hits = retrieval.found.iter().map(|found| retrieval.hit(found)).collect();
        let Retrieval { elsewhere, english_only, problem, late, chips, misread, .. } = retrieval;
        Ok(SearchResults { hits, elsewhere, english_only, problem, late, chips, misread })
    }

    /// For work whose outcome would be wrong without meaning. The model's own time limit ends it.
    pub(crate) async fn search_until_final(&self, search: Search) -> Result<SearchResults> {
        loop {
            let results = self.search(search.clone()).await?;
            if !results.late {
                return Ok(results);
            }
        }
    }

    pub async fn retrieve(&self, search: &Search) -> Result<Retrieval> {
        self.retrieve_with(search, Patience::AsksOnce).await
    }

    /// For a caller that has read the query, and kept the search within its limits.
    pub(crate) async fn retrieve_as_read(
        &self,
        search: &Search,
        read: Recollection,
    ) -> Result<Retrieval> {
        self.retrieve_sought(self.sought(search, read).await?, Patience::AsksOnce).await
    }

    async fn retrieve_with(&self, search: &Search, for_vector: Patience) -> Result<Retrieval> {
        self.retrieve_sought(self.understand(search).await?, for_vector).await
    }

    async fn retrieve_sought(&self, mut sought: Sought, for_vector: Patience) -> Result<Retrieval> {
        let mut retrieval = self.find(&mut sought, for_vector).await?;
        let Sought { query, hints, chips, selector, .. } = sought;
        let required = selector.period;
        let remembered = hints
            .period
            .map(|it| it.times.start.max(required.start)..it.times.end.min(required.end));
        retrieval.periods = remembered.into_iter().chain([required]).collect();
        Ok(Retrieval { chips, misread: query.misread, ..retrieval })
    }

    async fn find(&self, sought: &mut Sought, for_vector: Patience) -> Result<Retrieval> {
        let _goes_first = self.archive.begin_search(sought.mode == Mode::Words);
        if !sought.query.has_words() {
            let listing = self.listing(sought).await?;
            if !listing.found.is_empty() || sought.skip > 0 || !sought.take_hints_literally() {
                return Ok(listing);
            }
        }
        if sought.skip > 0 {
            return Err(Error::bad_field("skip", "only for a query with no words to rank by"));
        }
        let text = sought.query.meaning_text();
        let card = self.embedding.vector_model().and_then(|it| Card::named(&it.name));
        let english_only = self.is_unknown_to_model(&text);
        let embedding = async {
            match sought.mode {
                Mode::Words => Ok(Ok(None)),
                Mode::Auto | Mode::Thorough if english_only => Ok(Ok(None)),
                _ => self.embedding.embed_query(&text, for_vector).await,
            }
        };
        let (vector, words) = futures::future::join(embedding, self.word_matches(sought)).await;
        let (vector, problem) = match vector {
            Err(error) if sought.mode != Mode::Meaning => (Ok(None), Some(error)),
            vector => (vector?, None),
        };
        let (late, vector, mut words) = (vector.is_err(), vector.unwrap_or_default(), words?);
        // Words stand in for a late vector, and there is no time left for a second pass.
        if late && std::mem::replace(&mut sought.mode, Mode::Auto) == Mode::Meaning {
            words = self.word_matches(sought).await?;
        }
        let candidates = self.candidates(sought, &words, vector.as_deref()).await?;
        if sought.mode != Mode::Words {
            let words = Some(&words).filter(|_| sought.mode != Mode::Meaning);
            self.embedding.note_search(&text, language::needs_other_language(&text, words));
        }
        let is_thorough = sought.mode == Mode::Thorough;
        let crosses_languages = vector.is_some() && card.is_some_and(|it| !it.is_english_only);
        let is_reordered = is_thorough || crosses_languages;
        let wanted = if is_reordered { sought.limit.max(SECOND_PASS_ITEMS) } else { sought.limit };
        let mut retrieval = Retrieval {
            found: self.read_best(sought, &words, &candidates, wanted).await?,
            model: vector.map(|vector| vector.model.name.clone()),
            elsewhere: if words.hits.is_empty() {
                self.matches_elsewhere(sought).await?
            } else {
                0
            },
            english_only: english_only && sought.mode != Mode::Words,
            problem,
            late,
            words,
            ..Retrieval::default()
        };
        let language = is_reordered.then(|| Language::of_query(&text, &retrieval.found));
        if let Some(language) = language.filter(|_| crosses_languages) {
            language.even_out(&mut retrieval.found);
        }
        if is_thorough && language != Some(Language::Other) {
            let outcome = self.second_pass(sought, &text, &mut retrieval.found).await;
            retrieval.late = matches!(outcome, Ok(Err(Late)));
            retrieval.problem = retrieval.problem.or(outcome.err());
        }
        // The models take long enough for an item to be forgotten meanwhile.
        retrieval.found.retain(|found| self.archive.catalog.borrow().get(found.item.id).is_some());
        retrieval.found.truncate(sought.limit);
        Ok(retrieval)
    }

    async fn understand(&self, search: &Search) -> Result<Sought> {
        if search.limit.unwrap_or(DEFAULT_LIMIT) > MAX_LIMIT {
            return Err(Error::bad_field("limit", format!("at most {MAX_LIMIT}")));
        }
        let query = within_query_limit(&search.query)?;
        self.sought(search, self.recollect(query).await?).await
    }

    async fn sought(&self, search: &Search, recollection: Recollection) -> Result<Sought> {
        let hints = self.hints(&recollection).await?;
        let operators = Vec::from_iter(recollection.hints.iter().filter_map(|it| it.operators()));
        let chips =
            recollection.hints.iter().map(|hint| hints::chip(hint, &search.query)).collect();
        let query = match hints::dates_a_deed(&recollection) {
            true => query::parse(&search.query, &self.archive.calendar()),
            false => recollection.query,
        };
        let filter = search.filter.clone().unwrap_or_default();
        Ok(Sought {
            mode: search.mode.unwrap_or_default(),
            limit: search.limit.unwrap_or(DEFAULT_LIMIT) as usize,
            skip: search.skip.unwrap_or(0) as usize,
            selector: self.archive.selector(&filter, &query.filters),
            for_second_pass: match search.search_box {
                Some(_) => Patience::AsksAgain,
                None => Patience::AsksOnce,
            },
            strict: query::parse(&operators.join(" "), &self.archive.calendar()),
            query,
            hints,
            chips,
            filter,
        })
    }

    fn is_unknown_to_model(&self, text: &str) -> bool {
        let card = self.embedding.vector_model().and_then(|it| Card::named(&it.name));
        card.is_some_and(|card| card.is_english_only) && ranking::is_foreign(text)
    }

    fn admits(&self, selector: &Selector, id: ItemId) -> bool {
        self.archive.catalog.borrow().get(id).is_some_and(|entry| selector.admits(&entry))
    }

    async fn matches_elsewhere(&self, sought: &Sought) -> Result<u32> {
        if sought.filter.project.is_none() || sought.mode == Mode::Meaning {
            return Ok(0);
        }
        let anywhere = Filter { project: None, room: None, ..sought.filter.clone() };
        let selector = self.archive.selector(&anywhere, &sought.query.filters);
        let accept = |id| self.admits(&selector, id);
        Ok(self.words.search(&sought.query, &accept, MAX_LIMIT as usize).await?.hits.len() as u32)
    }

    /// Reading an item can only lower its score, so this stops once no unread one could place.
    async fn read_best(
        &self,
        sought: &Sought,
        words: &WordResults,
        mut unread: &[Candidate],
        wanted: usize,
    ) -> Result<Vec<Found>> {
        let reader = Reader::new(&sought.query, words);
        let (mut found, mut shown) = (Vec::<Found>::new(), Vec::<Likeness>::new());
        let mut originals = 0;
        while let Some(next) = unread.first() {
            let settled = found.iter().filter(|found| found.score >= next.score()).count();
            if settled >= wanted || originals >= wanted + MAX_EXTRA_READ {
                break;
            }
            let count = if found.is_empty() { wanted } else { (wanted - settled).max(MIN_READ) };
            let (round, later) = unread.split_at(count.min(unread.len()));
            unread = later;
            let loaded =
                self.archive.load(&round.iter().map(|it| it.id).collect::<Vec<_>>()).await?;
            let mut round = round.iter();
            for (item, body) in loaded {
                let candidate = round.find(|candidate| candidate.id == item.id);
                let Some(mut one) = candidate.and_then(|it| reader.read(it, item, body)) else {
                    continue;
                };
                sought.hints.hear_speaker(&mut one, words);
                let likeness = one.likeness();
                let copies = shown.iter().filter(|other| likeness.repeats(other)).take(2).count();
                one.revise(|evidence| evidence.standing *= ranking::nth_copy(copies));
                originals += usize::from(copies == 0);
                shown.push(likeness);
                found.push(one);
            }
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        found.truncate(wanted);
        Ok(found)
    }
}
