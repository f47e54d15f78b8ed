//! A write: one store transaction, of which the catalog and the subscribers then hear.

use futures::lock::MutexGuard;
use retrace_protocol::{Event, ItemId, ProjectId, Result};
use serde::Serialize;

use super::Archive;
use super::{Body, Change, Meta, Removed, Stored, encode, number_key};
use crate::platform::{Batch, Store, Table};

/// Dropping it changes nothing. Never drop the future of [`Self::commit`] midway.
/// Reads do not see its writes, so put or delete each item at most once.
pub struct Transaction<'a> {
    archive: &'a Archive,
    _turn: MutexGuard<'a, ()>,
    pub meta: Meta,
    batch: Batch,
    puts: Vec<(Stored, Option<Body>)>,
    deleted: Vec<ItemId>,
    removed: Removed,
    subscribers_asked: bool,
    is_urgent: bool,
}

impl Archive {
    /// Waits for the writer before it. What is read after this stays true until the commit.
    pub(crate) async fn begin(&self) -> Transaction<'_> {
        let turn = self.writer.lock().await;
        let meta = self.meta.borrow().clone();
        Transaction {
            archive: self,
            _turn: turn,
            meta,
            batch: Batch::new(),
            puts: Vec::new(),
            deleted: Vec::new(),
            removed: Removed::default(),
            subscribers_asked: false,
            is_urgent: false,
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

    /// Writes rows as they once were.
    pub fn extend(&mut self, rows: Batch) {
        self.batch.extend(rows);
    }

    /// `body` must be given for a new item, and whenever the title, the address or the text changed.
    pub fn put(&mut self, mut stored: Stored, body: Option<Body>) {
        let id = stored.item.id;
        if stored.revision == 0 {
            self.set(Table::Keys, stored.slot(), &id);
        }
        if let Some(body) = &body {
            stored.fingerprint = body.fingerprint(&stored.item.title);
            if !body.is_empty() || stored.revision > 0 {
                let bytes = (!body.is_empty()).then(|| body.to_bytes());
                self.batch.insert((Table::Bodies, number_key(id)), bytes);
            }
        }
        self.removed.trashed |=
            stored.trashed.is_some() && self.archive.catalog.borrow().get(id).is_some();
        stored.revision = self.log_change(&stored);
        self.set(Table::Items, number_key(id), &stored);
        self.puts.push((stored, body));
    }

    /// For a body whose words are as stored, and so need not be indexed again.
    pub fn put_times(&mut self, stored: Stored, body: &Body) {
        self.batch.insert((Table::Bodies, number_key(stored.item.id)), Some(body.to_bytes()));
        self.put(stored, None);
    }

    /// Must go with the `put` of an item that enters or leaves the Trash, or gets another key.
    pub fn refile(&mut self, before: &Stored, after: &Stored) {
        if before.slot() != after.slot() {
            self.free_slot(before);
            self.set(Table::Keys, after.slot(), &after.item.id);
        }
    }

    pub fn delete(&mut self, stored: &Stored) {
        let id = stored.item.id;
        self.log_change(stored);
        self.free_slot(stored);
        self.unset(Table::Items, number_key(id));
        self.unset(Table::Bodies, number_key(id));
        self.deleted.push(id);
        self.removed.items.insert(id);
        self.meta.purge_due = true;
    }

    /// Says that the item stays but loses text, which must then go from everywhere else too.
    pub fn strip(&mut self, id: ItemId) {
        if self.removed.items.insert(id) {
            self.meta.stripped.push(id);
        }
        self.meta.purge_due = true;
    }

    pub fn delete_project(&mut self, id: ProjectId, successor: Option<ProjectId>) {
        self.meta.projects.retain(|project| project.id != id);
        self.meta.rooms.retain(|room| room.project != id);
        self.removed.project = Some((id, successor));
    }

    /// Says that what it removes is nobody's secret, only something that should not have been stored.
    pub fn make_incidental(&mut self) {
        self.removed.is_incidental = true;
    }

    /// Has it succeed on a full disk, as one that removes something does anyway.
    pub fn make_urgent(&mut self) {
        self.is_urgent = true;
    }

    /// Unless another item has already taken it.
    fn free_slot(&mut self, stored: &Stored) {
        self.batch.entry((Table::Keys, stored.slot())).or_default();
    }

    fn log_change(&mut self, stored: &Stored) -> u64 {
        if stored.revision > 0 {
            self.unset(Table::Changes, number_key(stored.revision));
        }
        self.meta.revision += 1;
        self.set(Table::Changes, number_key(self.meta.revision), &stored.item.id);
        self.meta.revision
    }

    fn removes(&self) -> bool {
        !self.removed.items.is_empty() || self.removed.trashed || self.removed.project.is_some()
    }

    /// Every row that it will write but the archive's own state. Nothing may be added after this.
    pub async fn rows(&mut self) -> Result<&Batch> {
        if self.removes() && !std::mem::replace(&mut self.subscribers_asked, true) {
            let (archive, removed) = (self.archive, std::mem::take(&mut self.removed));
            for subscriber in archive.subscribers() {
                subscriber.removing(self, &removed).await?;
            }
            self.removed = removed;
        }
        Ok(&self.batch)
    }

    pub async fn commit(mut self) -> Result<()> {
        self.rows().await?;
        let is_urgent = self.is_urgent || self.removes();
        let Self { archive, _turn, mut meta, mut batch, puts, deleted, removed, .. } = self;
        let meta_changed = meta != *archive.meta.borrow();
        if meta_changed {
            meta.identify_shelves(&archive.meta.borrow(), &*archive.host);
            meta.write(&mut batch, Some(&archive.meta.borrow()));
        }
        match is_urgent {
            _ if batch.is_empty() => {}
            true => archive.store.commit_even_if_full(batch).await?,
            false => archive.store.commit(batch).await?,
        }
        if !meta_changed {
            return Ok(());
        }
        let revisions = archive.meta.borrow().revision..meta.revision;
        archive.meta.replace(meta);
        let heads = puts.iter().map(|(stored, _)| stored);
        archive.catalog.borrow_mut().follow(heads, &deleted, revisions.clone());
        let change = Change { puts: &puts, deleted: &deleted, removed: &removed, revisions };
        archive.subscribers().iter().for_each(|subscriber| subscriber.changed(&change));
        archive.host.announce(Event::Changed);
        Ok(())
    }
}
