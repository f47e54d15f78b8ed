//! Writes the entries that have changed here into new packs.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use retrace_core::exclusion::tombstone_key;
use retrace_protocol::sync::{SyncStage, Synced};
use retrace_protocol::{ItemId, Kind, Result};
use rustc_hash::FxHashSet;

use super::ledger::{EntryId, Queue, Row, id_of, listing};
use super::local::Local;
use super::pack::{FULL_BYTES, Line, Vectors, Writer};
use super::round::{Round, library_digest};
use crate::archive::{Transaction, encode};
use crate::platform::Table;

/// In a transaction, an item with text counts for this many bare visits.
const TEXT_WEIGHT: usize = 16;

/// The pack that is being filled.
#[derive(Default)]
struct Outgoing {
    pack: Writer,
    /// The rows of [`Queue::UNSENT`] that are done with once it has gone.
    carries: Vec<String>,
}

impl Round<'_> {
    pub(super) async fn send(&mut self) -> Result<()> {
        self.syncer.embedding.load_vectors().await?;
        self.queue_new_vectors().await?;
        let (mut outgoing, mut sent) = (Outgoing::default(), FxHashSet::default());
        let (first, last) = (self.revision, self.archive.meta.borrow().revision);
        // This also files the removals, so that those made before now are in the queue.
        let transaction = self.begin().await?;
        self.commit(transaction).await?;
        let queued = Queue::UNSENT.keys(self.archive).await?;
        while self.revision < last {
            self.syncer
                .show(SyncStage::Sending, (self.revision - first) as f64 / (last - first) as f64);
            let ids = self.add_changes(&mut outgoing).await?;
            sent.extend(ids.into_iter().filter(|_| !queued.is_empty()));
            self.flush(&mut outgoing, FULL_BYTES).await?;
        }
        for (done, key) in queued.iter().enumerate() {
            self.syncer.show(SyncStage::Sending, done as f64 / queued.len() as f64);
            let mut ids: Vec<EntryId> = Queue::row(self.archive, key).await?;
            ids.retain(|&id| sent.insert(id));
            while !ids.is_empty() {
                self.add_queued(&mut ids, &mut outgoing).await?;
                self.flush(&mut outgoing, FULL_BYTES).await?;
            }
            outgoing.carries.push(key.clone());
        }
        let library = library_digest(&self.header());
        let is_known = self.state.packs.values().any(|pack| pack.library == library);
        self.flush(&mut outgoing, usize::from(is_known)).await?;
        if outgoing.carries.is_empty() {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        outgoing.carries.into_iter().for_each(|key| transaction.unset(Table::Records, key));
        self.commit(transaction).await
    }

    async fn flush(&mut self, outgoing: &mut Outgoing, least_bytes: usize) -> Result<()> {
        if outgoing.pack.bytes < least_bytes {
            return Ok(());
        }
        let Outgoing { pack, carries } = std::mem::take(outgoing);
        let sent = pack.listed.len() as u32;
        let mut transaction = self.upload(pack, false).await?;
        carries.into_iter().for_each(|key| transaction.unset(Table::Records, key));
        self.commit(transaction).await?;
        self.syncer.counts.update(|it| Synced { sent: it.sent + sent, ..it });
        Ok(())
    }

    /// How many of these, each with its items, one transaction should take.
    fn fitting<'i>(&self, each: impl Iterator<Item = &'i [ItemId]>) -> usize {
        let catalog = self.archive.catalog.borrow();
        let has_text =
            |&id: &ItemId| catalog.get_even_trashed(id).is_some_and(|it| it.kind != Kind::Visit);
        let mut room = if cfg!(test) { 4 * TEXT_WEIGHT } else { self.archive.items_a_commit() };
        let fits = |items: &&[ItemId]| {
            let had_room = room > 0;
            room = room.saturating_sub(if items.iter().any(has_text) { TEXT_WEIGHT } else { 1 });
            had_room
        };
        each.take_while(fits).count()
    }

    /// Takes the next of the archive's changes, and gives the entries that went into the pack.
    async fn add_changes(&mut self, outgoing: &mut Outgoing) -> Result<Vec<EntryId>> {
        let archive = self.archive;
        let mut transaction = self.begin().await?;
        let (mut ids, mut reached) =
            archive.changes_after(self.revision, archive.items_a_commit() as u32).await?;
        let count = self.fitting(ids.chunks(1));
        if count < ids.len() {
            (ids, reached) = archive.changes_after(self.revision, count as u32).await?;
        }
        let mut by_hash = BTreeMap::<String, Vec<_>>::new();
        for stored in archive.stored(&ids).await? {
            by_hash.entry(tombstone_key(&stored.key)).or_default().push(stored);
        }
        let rows = Row::load(archive, by_hash.keys().map(|hash| id_of(hash))).await?;
        let mut locals = Vec::new();
        for ((hash, heads), row) in by_hash.into_iter().zip(rows) {
            let mut local = Local::new(row.unwrap_or_else(|| Row::new(&hash)));
            if heads.iter().any(|head| head.revision > local.row.revision) {
                heads.iter().for_each(|head| local.add_key(&head.key));
                locals.push(local);
            }
        }
        let sent = self.add(&mut transaction, locals, outgoing).await?;
        outgoing.carries.extend(Queue::UNSENT.push(&mut transaction, archive, &sent));
        self.reach(&mut transaction, reached);
        self.commit(transaction).await.map(|()| sent)
    }

    /// Takes some of `ids`, whether or not they have changed.
    async fn add_queued(&mut self, ids: &mut Vec<EntryId>, outgoing: &mut Outgoing) -> Result<()> {
        const ROWS_A_READ: usize = 500;
        let mut transaction = self.begin().await?;
        self.changed.catch_up(self.archive, self.revision).await?;
        let mut rows = Row::load(self.archive, ids.iter().copied().take(ROWS_A_READ)).await?;
        rows.truncate(
            self.fitting(rows.iter().map(|row| row.as_ref().map_or(&[][..], |it| &it.items))),
        );
        ids.drain(..rows.len());
        let locals =
            rows.into_iter().flatten().map(|row| Local { is_unsent: true, ..Local::new(row) });
        self.add(&mut transaction, locals.collect(), outgoing).await?;
        self.commit(transaction).await
    }

    async fn add(
        &mut self,
        transaction: &mut Transaction<'_>,
        mut locals: Vec<Local>,
        outgoing: &mut Outgoing,
    ) -> Result<Vec<EntryId>> {
        let (archive, embedding) = (self.archive, &self.syncer.embedding);
        let before = Vec::from_iter(locals.iter().map(|local| local.row.clone()));
        Local::read(archive, &mut locals, &self.changed).await?;
        let shelves = self.state.library.translation(&transaction.meta);
        let (mut sent, mut unembedded, mut lost) = (Vec::new(), Vec::new(), Vec::new());
        for (mut local, before) in locals.into_iter().zip(before) {
            archive.give_way().await;
            local.notice_edits(&shelves, &self.syncer.editor, &*archive.host);
            let (row, entry) = (&mut local.row, &local.entry);
            if *row != before {
                row.revision = transaction.meta.revision;
                row.save(transaction);
            }
            if !local.is_unsent || row.is_incomplete || row.lineage.is_empty() {
                continue;
            }
            let mut vectors = Vec::new();
            for stored in entry.records.iter().map(|record| &record.stored) {
                match embedding.finished_vectors(stored.item.id)? {
                    Some((model, rows)) => {
                        let (fingerprint, rows) = (stored.fingerprint, BASE64.encode(rows));
                        self.state.model.get_or_insert_with(|| model.name.clone());
                        vectors.push(Vectors { model, fingerprint, rows });
                    }
                    None if archive.catalog.borrow().get(stored.item.id).is_none() => {}
                    None => unembedded.push(row.id()),
                }
            }
            let (hash, lineage) = (row.hash.clone(), row.lineage.clone());
            let line = Line { hash, lineage, entry: entry.shared(&shelves), vectors };
            outgoing.pack.add(line.listed(), &encode(&line));
            sent.push(row.id());
            lost.extend(local.lost.map(|_| row.id()));
        }
        Queue::UNEMBEDDED.push(transaction, archive, &unembedded);
        self.purge_later(transaction, &lost, true);
        Ok(sent)
    }

    /// Once all is embedded, sends again what went without vectors, or with another model's.
    async fn queue_new_vectors(&mut self) -> Result<()> {
        let (archive, embedding) = (self.archive, &self.syncer.embedding);
        let model = embedding.chosen_model().filter(|_| embedding.unembedded() == 0);
        let Some(model) = model.map(|it| it.name) else { return Ok(()) };
        for key in Queue::UNEMBEDDED.keys(archive).await? {
            let mut transaction = self.begin().await?;
            Queue::UNSENT.push(&mut transaction, archive, &Queue::row(archive, &key).await?);
            transaction.unset(Table::Records, key);
            self.commit(transaction).await?;
        }
        if self.state.model.as_ref().is_none_or(|sent| *sent == model) {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        for name in self.state.packs.keys() {
            let lines = listing(archive, name).await?.into_iter().flatten();
            let ids = Vec::from_iter(lines.filter(|it| it.has_vectors).map(|it| it.id));
            Queue::UNSENT.push(&mut transaction, archive, &ids);
        }
        self.state.model = Some(model);
        self.commit(transaction).await
    }
}
