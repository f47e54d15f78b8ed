//! Ask: finds the sources for a question, then has a model answer from them, or quotes them.

use std::borrow::Cow;

use retrace_protocol::assist::{Answer, Ask, Citation, ExchangeKind, Outcome};
use retrace_protocol::{Error, ErrorCode, ItemId, Link, Result, Role};

use super::Assistant;
use super::prompts::{self, Entry};
use super::question::Question;
use super::quotes::{Quoting, Round};
use super::records::Saved;
use super::running::Running;
use super::sources::Finding;
use super::view::cite;
use super::wanted::Wanted;
use super::{clip, markdown, only_blocked_sites, typed};
use crate::archive::distinct;
use crate::embedding::Patience;
use crate::search::{Exchange, Found};

const SOURCES: usize = 5;
const EARLIER_ANSWERS: usize = 3;
const MAX_TOPIC_BYTES: usize = 300;
const REFUSAL: &str = "Your archive has nothing on this.";
const BY_WORDS: &str = "The search by meaning took too long, so only your words were matched. Asking again may find more.";

impl Assistant {
    pub(super) async fn ask(&self, Ask { question, project, after }: Ask) -> Result<Answer> {
        let question = typed("question", &question)?;
        let saved = Saved { question: question.into(), ..Saved::default() };
        let exchange = self
            .run_exchange(project, saved, async |running| {
                let read = self.read_question(question).await?;
                if read.wants_a_list {
                    if !self.overview(running, project, &read.strict).await? {
                        running.saved.borrow_mut().kind = ExchangeKind::Refusal;
                    }
                    return Ok(());
                }
                let mut earlier = self.thread(after, EARLIER_ANSWERS).await?;
                earlier.truncate(earlier.iter().take_while(|it| !it.topic.is_empty()).count());
                let topic = earlier.first().map(|saved| saved.topic.as_str());
                let found = running.cancellation.guard(self.find_sources(&read, project, topic));
                let (finding, followed) = found.await??;
                match followed {
                    true => running.follows.set(after),
                    false => earlier.clear(),
                }
                self.answer_from(running, (question, &read), finding, &earlier).await
            })
            .await?;
        let (answer, sources, note, refused) = match exchange.outcome {
            Outcome::Answer(written) => (written.text, written.sources, written.note, false),
            _ => (REFUSAL.into(), Vec::new(), None, true),
        };
        let sources = sources.into_iter().map(|it| Link { url: it.item.url, title: it.item.title });
        let (id, problem) = (exchange.id, exchange.problem);
        Ok(Answer { answer, refused, sources: sources.collect(), id, problem, note })
    }

    async fn answer_from(
        &self,
        running: &Running,
        (question, read): (&str, &Question),
        finding: Finding,
        earlier: &[Saved],
    ) -> Result<()> {
        let Finding { mut found, retrieval, is_relevant, is_sendable, is_by_words, .. } = finding;
        if is_by_words {
            running.saved.borrow_mut().problem = Some(Error::new(ErrorCode::Model, BY_WORDS));
        }
        let mut client = is_relevant.then(|| self.client_for(running)).flatten();
        if client.take_if(|_| !is_sendable).is_some() {
            running.saved.borrow_mut().problem = Some(only_blocked_sites());
        }
        let earlier = self.sendable_answers(earlier).await?;
        let good = |found: &[Found]| found.iter().filter(|it| !it.weak).count();
        let matching = good(&found);
        found.retain(|it| client.is_none() || self.archive.may_send(&it.item));
        let blocked = matching - good(&found);
        found.truncate(SOURCES);
        running.learn(found.iter().map(|it| it.item.clone()));
        if !is_relevant {
            let nearest = found.iter().map(|it| cite(&retrieval.hit(it))).collect();
            let mut saved = running.saved.borrow_mut();
            (saved.kind, saved.sources) = (ExchangeKind::Refusal, nearest);
            return Ok(());
        }

        let mut quoting =
            Quoting::new(&found, Wanted::by(question, read.speaker), &finding.markers);
        // With a provider the quotes only stand by, and are not worth the wait.
        if client.is_none() && quoting.gains_by_close_reading() {
            let reading = self.read_closely(&finding.question, &mut quoting);
            running.cancellation.guard(reading).await?;
        }
        let (quotes, mut sources) = (quoting.choose(), Vec::new());
        for (found, quote) in found.iter_mut().zip(quotes) {
            let mut quotes = Vec::new();
            if let Some(quote) = quote {
                // The source opens where its answer is.
                found.passages.retain(|&passage| passage != quote.passage);
                found.passages.insert(0, quote.passage);
                quotes = quote.shown;
            }
            sources.push(Citation { quotes, ..cite(&retrieval.hit(found)) });
        }
        if sources.iter().all(|it| it.quotes.is_empty()) {
            sources[0].quotes.push(markdown::title_link(&found[0].item).text);
        }
        let subject = || clip(&read.subject, MAX_TOPIC_BYTES);
        running.saved.borrow_mut().topic = earlier.topic.map_or_else(subject, str::to_owned);
        // A question of fact needs only its answer, however many items hold it.
        let has_more = read.recalls && matching - blocked > SOURCES;
        let is_misdated = finding.is_from_another_time;
        let Some(client) = client else {
            let mut is_weak = found.iter().map(|it| it.weak);
            sources.retain(|it| is_weak.next() == Some(false) || !it.quotes.is_empty());
            let mut saved = running.saved.borrow_mut();
            (saved.sources, saved.note) = (sources, notes(is_misdated, has_more, 0, 0));
            return Ok(());
        };
        let entries = found.iter().map(|found| Entry {
            item: &found.item,
            visited: None,
            passages: to_send(found),
        });
        let turns =
            Vec::from_iter(earlier.turns.iter().map(|(asked, said)| (*asked, said.as_str())));
        let briefing = prompts::answer(question, &turns, entries.collect(), client.is_own_server());
        let unsent = good(&found[briefing.items.len()..]);
        running.saved.borrow_mut().note = notes(is_misdated, has_more, unsent, blocked);
        sources.truncate(briefing.items.len());
        running.saved.borrow_mut().sources = sources;
        running.saved.borrow_mut().background = earlier.items;
        self.have_written(running, &client, briefing).await
    }

    /// A round changes nothing unless the second pass reads all its sentences in time.
    async fn read_closely(&self, question: &str, quoting: &mut Quoting<'_>) {
        for round in [Round::Alone, Round::WithTitle] {
            let mut logits = Vec::new();
            for input in quoting.to_read_closely(round) {
                // The search before it has met, and reported, any failure of this model.
                match self.embedding.rerank(question, &input, Patience::AsksOnce).await {
                    Ok(Ok(logit)) => logits.push(logit),
                    _ => return,
                }
            }
            quoting.revise(round, logits);
        }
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

fn notes(is_misdated: bool, has_more: bool, unsent: usize, blocked: usize) -> Option<String> {
    let notes = [
        (is_misdated, "Nothing from that time matches, so this is from other days."),
        (has_more, "More items match than one answer draws on. Search to see them all."),
        (unsent > 0, "Some sources were more than the model is sent at once, and were left out."),
        (blocked > 0, "Matches from blocked sites were left out."),
    ];
    let notes = Vec::from_iter(notes.into_iter().filter(|it| it.0).map(|it| it.1));
    (!notes.is_empty()).then(|| notes.join(" "))
}

/// The two best passages. A chat's are in order and name their speakers, and a reply has its prompt.
fn to_send(Found { body, passages, .. }: &Found) -> Vec<Cow<'_, str>> {
    let best = passages.first().copied().unwrap_or(0);
    let prompt = || Exchange::around(body, best)?.prompt.next().filter(|&at| at != best);
    let mut both =
        Vec::from_iter([best].into_iter().chain(passages.get(1).copied().or_else(prompt)));
    if !body.turns.is_empty() {
        both.sort_unstable();
    }
    let said = both.into_iter().map(|at| match (body.speaker(at), body.passage_text(at)) {
        (Some(Role::User), text) => format!("User: {text}").into(),
        (Some(Role::Assistant), text) => format!("Assistant: {text}").into(),
        (None, text) => text,
    });
    said.filter(|text| !text.is_empty()).collect()
}
