//! Summaries of a sitting, a day or a project.

use retrace_core::passages::sentence_starts;
use retrace_protocol::assist::{Exchange, ExchangeKind, Stage, Summarise};
use retrace_protocol::search::{Block, Run};
use retrace_protocol::{Error, ErrorCode, Item, ItemId, Kind, Result};

use super::Assistant;
use super::prompts::{self, Entry};
use super::records::Saved;
use super::running::Running;
use super::view::{Items, cite_item, view};
use super::{clip, markdown, topics, typed};

pub const MAX_LISTED: usize = 300;
const MAX_SENT: usize = 60;
const READ_BATCH: usize = 20;
const GIST_BYTES: usize = 160;

/// An item with its first passage.
pub type Opened = (Item, String);

impl Assistant {
    pub(super) async fn summarise(
        &self,
        Summarise { title, filter, prose }: Summarise,
    ) -> Result<Exchange> {
        let question = typed("title", &title)?.to_owned();
        let ids = self.archive.select(&filter);
        let items = self.openings(&ids[..ids.len().min(MAX_LISTED)]).await?;
        if items.is_empty() {
            return Err(Error::new(ErrorCode::NotFound, "filter: it leaves nothing to summarise"));
        }
        let local = grouped(&items, ids.len());
        let saved = Saved { kind: ExchangeKind::Summary, question, ..Saved::default() };
        if !prose {
            // Nothing is sent and it can be made again at any time, so it is not logged.
            let saved = Saved { time: self.archive.now(), text: local, ..saved };
            let project = filter.project.unwrap_or_else(|| self.archive.active_project());
            return Ok(view(0, project, Stage::Done, &saved, &Items::default()));
        }
        self.require_provider()?;
        self.run_exchange(filter.project, saved, async |running| {
            self.write_prose(running, &items, ids.len()).await?;
            let mut saved = running.saved.borrow_mut();
            if saved.problem.is_some() {
                (saved.text, saved.sources, saved.note) = (local, Vec::new(), None);
                saved.background = items.iter().map(|(item, _)| item.id).collect();
            }
            Ok(())
        })
        .await
    }

    /// `items` are the newest of `total`.
    pub(super) async fn write_prose(
        &self,
        running: &Running,
        items: &[Opened],
        total: usize,
    ) -> Result<()> {
        let Some(client) = self.client_for(running) else { return Ok(()) };
        let mut sendable =
            Vec::from_iter(items.iter().filter(|(item, _)| self.archive.may_send(item)));
        let blocked = items.len() - sendable.len();
        // Items with text say more than bare visits.
        sendable.sort_by_key(|(_, opening)| opening.is_empty());
        sendable.truncate(MAX_SENT);
        if sendable.is_empty() {
            running.saved.borrow_mut().problem = Some(super::only_blocked_sites());
            return Ok(());
        }
        let entries = sendable.iter().map(|(item, opening)| Entry {
            item,
            visited: None,
            passages: Vec::from_iter((!opening.is_empty()).then_some(opening.into())),
        });
        let title = running.saved.borrow().question.clone();
        let briefing = prompts::summary(&title, entries.collect(), client.is_own_server());
        running.learn(sendable.iter().map(|(item, _)| item.clone()));
        running.saved.borrow_mut().sources =
            briefing.items.iter().copied().map(cite_item).collect();
        let sent = briefing.items.len();
        let why = match (blocked > 0, sent + blocked < total) {
            (true, true) => "are from blocked sites, or were more than the model is sent at once",
            (true, false) => "are from blocked sites",
            (false, _) => "were more than the model is sent at once",
        };
        running.saved.borrow_mut().note =
            (sent < total).then(|| format!("This covers {sent} of {total} items. The rest {why}."));
        self.have_written(running, &client, briefing).await
    }

    pub(super) async fn openings(&self, ids: &[ItemId]) -> Result<Vec<Opened>> {
        let mut opened = Vec::new();
        for batch in ids.chunks(READ_BATCH) {
            let loaded = self.archive.load(batch).await?.into_iter();
            opened.extend(loaded.map(|(item, body)| (item, body.passage_text(0).into_owned())));
        }
        Ok(opened)
    }
}

fn first_sentence(kind: Kind, passage: &str) -> String {
    let sentence = &passage[..sentence_starts(passage).next().unwrap_or(passage.len())];
    let text = if kind == Kind::Page { sentence.to_owned() } else { markdown::plain(sentence) };
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// `items` are the newest of `total`.
fn grouped(items: &[Opened], total: usize) -> String {
    let words = |text: String| Run { text, ..Run::default() };
    let entry = |&index: &usize| {
        let (item, opening) = &items[index];
        let gist = clip(&first_sentence(item.kind, opening), GIST_BYTES);
        let mut runs = vec![markdown::title_link(item)];
        runs.extend((!gist.is_empty()).then(|| words(format!(" – {gist}"))));
        vec![Block::Paragraph { start: 0, runs }]
    };
    let topics = topics::group(&Vec::from_iter(items.iter().map(|it| (&it.0, it.1.as_str()))));
    let mut blocks = Vec::new();
    for topic in &topics {
        let name = topic.name.clone().or((topics.len() > 1).then(|| "Also".into()));
        blocks.extend(name.map(|it| Block::Heading { start: 0, level: 2, runs: vec![words(it)] }));
        let entries = topic.members.iter().rev().map(entry).collect();
        blocks.push(Block::List { first: None, entries });
    }
    if total > MAX_LISTED {
        let note = format!("These are the latest {MAX_LISTED} of {total} items.");
        blocks.push(Block::Paragraph { start: 0, runs: vec![words(note)] });
    }
    markdown::write(&blocks)
}
