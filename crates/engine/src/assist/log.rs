//! The chat log, and the record of what was sent.
//!
//! Listing, pruning and forgetting read every head, and of the other records only what they need.

use std::rc::Rc;

use retrace_protocol::assist::{AssistEvent, Exchange, ExchangeId, Sent, Stage};
use retrace_protocol::{Error, ErrorCode, ItemId, ProjectId, Result};
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;

use super::Assistant;
use super::records::{EXCHANGES, HEADS, Head, PROMPTS, Saved, SentRecord, key, write};
use super::running::Running;
use super::view::view;
use crate::archive::Transaction;
use crate::platform::Table;

const NEXT_ID: &str = "ask/next";
const LISTED: usize = 200;

impl Assistant {
    /// The first of `count` unused ids.
    pub(super) async fn reserve_exchanges(
        &self,
        transaction: &mut Transaction<'_>,
        count: u32,
    ) -> Result<ExchangeId> {
        let first = match self.record(NEXT_ID.into()).await? {
            Some(next) => next,
            None => self.heads(|_| true).await?.iter().map(|head| head.id).max().unwrap_or(0) + 1,
        };
        transaction.set(Table::Records, NEXT_ID.into(), &(first + count));
        Ok(first)
    }

    async fn record<T: DeserializeOwned>(&self, key: String) -> Result<Option<T>> {
        Ok(self.archive.records(Table::Records, &[key]).await?.pop().flatten())
    }

    /// Oldest first.
    pub(super) async fn heads(&self, wanted: impl Fn(&Head) -> bool) -> Result<Vec<Head>> {
        let all = self
            .archive
            .records_under::<Head>(HEADS)
            .await?
            .into_iter()
            .filter_map(|(_, head)| head);
        let mut heads = Vec::from_iter(all.filter(wanted));
        heads.sort_by_key(|head| head.time);
        Ok(heads)
    }

    /// One for each head.
    pub(super) async fn exchanges(&self, heads: &[Head]) -> Result<Vec<Saved>> {
        let keys = Vec::from_iter(heads.iter().map(|head| key(EXCHANGES, head.id)));
        let found = self.archive.records(Table::Records, &keys).await?;
        Ok(found.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// The exchange and those that it follows up, newest first, `limit` in all.
    pub(super) async fn thread(
        &self,
        mut id: Option<ExchangeId>,
        limit: usize,
    ) -> Result<Vec<Saved>> {
        let mut heads = Vec::new();
        while let Some(next) = id.filter(|_| heads.len() < limit) {
            let head: Option<Head> = self.record(key(HEADS, next)).await?;
            id = head.as_ref().and_then(|head| head.follows);
            heads.extend(head);
        }
        self.exchanges(&heads).await
    }

    pub(super) async fn chat_log(&self, project: ProjectId) -> Result<Vec<Exchange>> {
        // A change is announced before it is committed, so this waits for the writer.
        let _no_writes = self.archive.writer.lock().await;
        let heads = self.heads(|head| head.project == project && !self.has_expired(head)).await?;
        let heads = &heads[heads.len().saturating_sub(LISTED)..];
        let exchanges = self.exchanges(heads).await?;
        let cited = FxHashSet::from_iter(exchanges.iter().flat_map(Saved::cited).copied());
        let items = self.archive.items(&Vec::from_iter(cited)).await?;
        let items = items.into_iter().map(|item| (item.id, item)).collect();
        let shown = heads.iter().zip(exchanges).map(|(head, saved)| {
            if let Some(running) = self.running().find(|running| running.id == head.id) {
                return running.view();
            }
            // Items in the Trash are hidden here too.
            let saved = saved.rename(|&id| self.archive.catalog.borrow().get(id).map(|_| id));
            let stage = if saved.finished { Stage::Done } else { Stage::Cancelled };
            view(head.id, project, stage, &saved, &items)
        });
        Ok(shown.collect())
    }

    pub(super) async fn sent(&self, id: ExchangeId) -> Result<Vec<Sent>> {
        let gone = || Error::new(ErrorCode::NotFound, format!("id: there is no exchange {id}"));
        let head: Head = self.record(key(HEADS, id)).await?.ok_or_else(gone)?;
        let mut records: Vec<SentRecord> = self.record(key(PROMPTS, id)).await?.unwrap_or_default();
        let is_hidden = |id| self.archive.catalog.borrow().get(id).is_none();
        if head.items.iter().any(|&id| is_hidden(id)) {
            records.iter_mut().for_each(|record| record.scrub(&is_hidden));
        }
        Ok(records.into_iter().map(|record| record.sent).collect())
    }

    pub(super) fn has_expired(&self, head: &Head) -> bool {
        let max_age = self.archive.settings.borrow().assist.keep_log.max_age();
        max_age.is_some_and(|max_age| self.archive.now() - head.time > max_age)
    }

    pub(super) async fn clear_chat_log(&self, project: ProjectId) -> Result<()> {
        let mut transaction = self.archive.begin().await;
        self.delete_exchanges(&mut transaction, |head| head.project == project).await?;
        transaction.commit().await
    }

    pub(super) async fn prune_chat_log(&self) -> Result<()> {
        let mut transaction = self.archive.begin().await;
        self.delete_exchanges(&mut transaction, |head| self.has_expired(head)).await?;
        transaction.commit().await
    }

    async fn delete_exchanges(
        &self,
        transaction: &mut Transaction<'_>,
        doomed: impl Fn(&Head) -> bool,
    ) -> Result<()> {
        let heads = self.heads(doomed).await?;
        for head in &heads {
            self.running().filter(|it| it.id == head.id).for_each(|running| running.discard());
            for prefix in [HEADS, EXCHANGES, PROMPTS] {
                transaction.unset(Table::Records, key(prefix, head.id));
            }
        }
        if !heads.is_empty() {
            self.announce(AssistEvent::LogChanged);
        }
        Ok(())
    }

    pub(super) async fn scrub_log(
        &self,
        transaction: &mut Transaction<'_>,
        gone: &FxHashSet<ItemId>,
    ) -> Result<()> {
        let is_gone = |id| gone.contains(&id);
        self.running().for_each(|running| running.scrub(&is_gone));
        let mut heads = Vec::new();
        for (key, head) in self.archive.records_under::<Head>(HEADS).await? {
            match head {
                Some(head) if head.items.iter().any(|&id| is_gone(id)) => heads.push(head),
                Some(_) => {}
                // It is damaged, so there is no telling what its exchange quotes.
                None => [HEADS, EXCHANGES, PROMPTS].into_iter().for_each(|prefix| {
                    transaction.unset(Table::Records, key.replacen(HEADS, prefix, 1));
                }),
            }
        }
        for (head, saved) in heads.iter().zip(self.exchanges(&heads).await?) {
            let saved = saved.rename(|&id| (!is_gone(id)).then_some(id));
            write(transaction, head.id, head.project, head.follows, &saved);
            let prompts = key(PROMPTS, head.id);
            let mut sent: Vec<SentRecord> = self.record(prompts.clone()).await?.unwrap_or_default();
            sent.iter_mut().for_each(|record| record.scrub(&is_gone));
            transaction.set(Table::Records, prompts, &sent);
        }
        if !heads.is_empty() {
            self.announce(AssistEvent::LogChanged);
        }
        Ok(())
    }

    pub(super) async fn drop_project_log(
        &self,
        transaction: &mut Transaction<'_>,
        id: ProjectId,
        move_to: Option<ProjectId>,
    ) -> Result<()> {
        let Some(project) = move_to else {
            return self.delete_exchanges(transaction, |head| head.project == id).await;
        };
        let is_moved = |running: &Rc<Running>| running.project.get() == id;
        self.running().filter(is_moved).for_each(|running| running.project.set(project));
        for head in self.heads(|head| head.project == id).await? {
            transaction.set(Table::Records, key(HEADS, head.id), &Head { project, ..head });
        }
        self.announce(AssistEvent::LogChanged);
        Ok(())
    }
}
