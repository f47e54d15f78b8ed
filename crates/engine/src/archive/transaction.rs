//! A write: one store transaction, after which the catalog, the index and the vectors follow.

use futures::lock::MutexGuard;
use retrace_protocol::{Event, ItemId, Result};
use serde::Serialize;

use super::{Body, Meta, Stored, encode, number_key};
use crate::Engine;
use crate::library::GLANCE_KEY;
use crate::platform::{Batch, Table};

/// Dropping it changes nothing. Never drop the future of [`Self::commit`] midway.
/// Reads do not see its writes, so put or delete each item at most once.
pub struct Transaction<'a> {
    engine: &'a Engine,
    _turn: MutexGuard<'a, ()>,
    pub meta: Meta,
    batch: Batch,
    puts: Vec<(Stored, Option<Body>)>,
    deleted: Vec<ItemId>,
}

impl Engine {
    /// Waits for the writer before it. What is read after this stays true until the commit.
    pub(crate) async fn begin(&self) -> Transaction<'_> {
        let turn = self.writer.lock().await;
        let meta = self.meta.borrow().clone();
        Transaction {
            engine: self,
            _turn: turn,
            meta,
            batch: Batch::new(),
            puts: Vec::new(),
            deleted: Vec::new(),
        }
    }
}

impl Transaction<'_> {
    pub fn set(&mut self, table: Table, key: String, record: &impl Serialize) {
        self.batch.insert((table, key), Some(encode(record)));
    }

    pub fn unset(&mut self, table: Table, key: String) {
        self.batch.insert((table, key), None);
    }

    /// `body` must be given for a new item, and whenever the title, the address or the text changed.
    pub fn put(&mut self, mut stored: Stored, body: Option<Body>) {
        let id = stored.item.id;
        if stored.revision == 0 {
            self.set(Table::Keys, stored.key.clone(), &id);
        }
        if let Some(body) = &body {
            stored.fingerprint = body.fingerprint(&stored.item.title);
            if !body.is_empty() || stored.revision > 0 {
                let bytes = (!body.is_empty()).then(|| body.to_bytes());
                self.batch.insert((Table::Bodies, number_key(id)), bytes);
            }
        }
        if stored.hidden_at.is_some() {
            self.drop_glance();
        }
        stored.revision = self.log_change(&stored);
        self.set(Table::Items, number_key(id), &stored);
        self.puts.push((stored, body));
    }

    pub fn delete(&mut self, stored: &Stored) {
        let id = stored.item.id;
        self.log_change(stored);
        self.unset(Table::Keys, stored.key.clone());
        self.unset(Table::Items, number_key(id));
        self.unset(Table::Bodies, number_key(id));
        self.purge();
        self.deleted.push(id);
    }

    /// Has text that this transaction removes wiped from the files too.
    pub fn purge(&mut self) {
        self.meta.purge_due = true;
        self.drop_glance();
        // It names files and skipped records, which may be the very thing removed.
        self.unset(Table::Meta, crate::transfer::REPORT_KEY.into());
    }

    fn drop_glance(&mut self) {
        self.unset(Table::Meta, GLANCE_KEY.into());
    }

    fn log_change(&mut self, stored: &Stored) -> u64 {
        if stored.revision > 0 {
            self.unset(Table::Changes, number_key(stored.revision));
        }
        self.meta.revision += 1;
        self.set(Table::Changes, number_key(self.meta.revision), &stored.item.id);
        self.meta.revision
    }

    pub async fn commit(self) -> Result<()> {
        let Self { engine, _turn, meta, mut batch, puts, deleted } = self;
        let meta_changed = meta != *engine.meta.borrow();
        if meta_changed {
            meta.write(&mut batch);
        }
        if !batch.is_empty() {
            engine.store.commit(batch).await?;
        }
        if !meta_changed {
            return Ok(());
        }
        let revisions = engine.meta.borrow().revision..meta.revision;
        engine.meta.replace(meta);
        engine.catalog.borrow_mut().follow(
            puts.iter().map(|(stored, _)| stored),
            &deleted,
            revisions.clone(),
        );
        engine.words.borrow_mut().follow(&puts, &deleted, revisions);
        let rewritten: Vec<ItemId> =
            puts.iter().filter(|put| put.1.is_some()).map(|put| put.0.item.id).collect();
        engine.embedding_follow(&rewritten, &deleted);
        engine.upkeep.borrow_mut().note_change(engine.now());
        engine.host.announce(Event::Changed);
        Ok(())
    }
}
