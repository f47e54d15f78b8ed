//! Ask: finds the sources for a question, then has a model answer from them, or quotes them.

use retrace_core::words::Marker;
use retrace_protocol::assist::{Answer, Ask, Citation, ExchangeKind, Outcome};
use retrace_protocol::search::Hit;
use retrace_protocol::{Error, ErrorCode, ItemId, Link, Result};

use super::Assistant;
use super::prompts::{self, Entry};
use super::records::Saved;
use super::running::Running;
use super::sources::Finding;
use super::view::cite;
use super::{clip, markdown, only_blocked_sites, quotes, typed};
use crate::archive::distinct;
use crate::search::Found;

const SOURCES: usize = 5;
const EARLIER_ANSWERS: usize = 3;
const MAX_TOPIC_BYTES: usize = 300;
const OPENING_BYTES: usize = 200;
const REFUSAL: &str = "Your archive has nothing on this.";
const BY_WORDS: &str = "The search by meaning took too long, so only your words were matched. Asking again may find more.";

impl Assistant {
    pub(super) async fn ask(&self, Ask { question, project, after }: Ask) -> Result<Answer> {
        let question = typed("question", &question)?;
        let saved = Saved { question: question.into(), ..Saved::default() };
        let exchange = self
            .run_exchange(project, saved, async |running| {
                let mut earlier = self.thread(after, EARLIER_ANSWERS).await?;
                earlier.truncate(earlier.iter().take_while(|it| !it.topic.is_empty()).count());
                let topic = earlier.first().map(|saved| saved.topic.as_str());
                let found = running.cancellation.guard(self.find_sources(question, project, topic));
                let (finding, followed) = found.await??;
                match followed {
                    true => running.follows.set(after),
                    false => earlier.clear(),
                }
                self.answer_from(running, question, finding, &earlier).await
            })
            .await?;
        let (answer, sources, refused) = match exchange.outcome {
            Outcome::Answer(written) => (written.text, written.sources, false),
            _ => (REFUSAL.into(), Vec::new(), true),
        };
        let sources = sources.into_iter().map(|it| Link { url: it.item.url, title: it.item.title });
        let (id, problem) = (exchange.id, exchange.problem);
        Ok(Answer { answer, refused, sources: sources.collect(), id, problem })
    }

    async fn answer_from(
        &self,
        running: &Running,
        question: &str,
        Finding { mut hits, is_relevant, is_sendable, markers, is_by_words, .. }: Finding,
        earlier: &[Saved],
    ) -> Result<()> {
        if is_by_words {
            running.saved.borrow_mut().problem = Some(Error::new(ErrorCode::Model, BY_WORDS));
        }
        let mut client = is_relevant.then(|| self.client_for(running)).flatten();
        if client.take_if(|_| !is_sendable).is_some() {
            running.saved.borrow_mut().problem = Some(only_blocked_sites());
        }
        let earlier = self.sendable_answers(earlier).await?;
        hits.retain(|(hit, _)| client.is_none() || self.archive.may_send(&hit.item));
        let (hits, found): (Vec<_>, Vec<_>) = hits.into_iter().take(SOURCES).unzip();
        running.learn(hits.iter().map(|hit| hit.item.clone()));
        if !is_relevant {
            let mut saved = running.saved.borrow_mut();
            (saved.kind, saved.sources) = (ExchangeKind::Refusal, hits.iter().map(cite).collect());
            return Ok(());
        }

        let mut sources = quoted(&hits, &found, &markers);
        let subject = || clip(&self.read_question(question).subject, MAX_TOPIC_BYTES);
        running.saved.borrow_mut().topic = earlier.topic.map_or_else(subject, str::to_owned);
        let Some(client) = client else {
            let mut is_weak = hits.iter().map(|hit| hit.weak);
            sources.retain(|it| is_weak.next() == Some(false) || !it.quotes.is_empty());
            running.saved.borrow_mut().sources = sources;
            return Ok(());
        };
        let entries = found.iter().map(|found| Entry {
            item: &found.item,
            visited: None,
            passages: quotes::passages(found),
        });
        let turns =
            Vec::from_iter(earlier.turns.iter().map(|(asked, said)| (*asked, said.as_str())));
        let briefing = prompts::answer(question, &turns, entries.collect(), client.is_own_server());
        sources.truncate(briefing.items.len());
        running.saved.borrow_mut().sources = sources;
        running.saved.borrow_mut().background = earlier.items;
        self.have_written(running, &client, briefing).await
    }

    /// `thread` is newest first. An answer that drew on a site now blocked is left out.
    async fn sendable_answers<'a>(&self, thread: &'a [Saved]) -> Result<Earlier<'a>> {
        let topic = thread.first().map(|saved| saved.topic.as_str());
        let mut earlier = Earlier { topic, turns: Vec::new(), items: Vec::new() };
        for saved in thread.iter().rev().filter(|saved| !saved.text.trim().is_empty()) {
            let ids = distinct(&Vec::from_iter(saved.items().copied()));
            let items = self.archive.items(&ids).await?;
            if items.len() == ids.len() && items.iter().all(|item| self.archive.may_send(item)) {
                earlier.turns.push((&saved.question, markdown::uncited(&saved.text)));
                earlier.items.extend(ids);
            }
        }
        earlier.items = distinct(&earlier.items);
        Ok(earlier)
    }
}

/// What a follow-up takes from the answers before it.
struct Earlier<'a> {
    topic: Option<&'a str>,
    turns: Vec<(&'a str, String)>,
    items: Vec<ItemId>,
}

fn quoted(hits: &[Hit], found: &[Found], markers: &[Marker]) -> Vec<Citation<ItemId>> {
    let opening = |Found { item, body, .. }: &Found| {
        vec![quotes::opening(item.kind, &item.title, &body.passage_text(0), OPENING_BYTES)]
    };
    let quotes = match markers.is_empty() {
        true => found.iter().map(opening).collect(),
        false => quotes::choose(found, markers),
    };
    hits.iter().zip(quotes).map(|(hit, quotes)| Citation { quotes, ..cite(hit) }).collect()
}
