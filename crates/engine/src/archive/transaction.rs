//! A write: one store transaction, of which the catalog and the subscribers then hear.

use std::mem::take;

use retrace_protocol::archive::DamagedItem;
use retrace_protocol::{Error, ErrorCode, Event, ItemId, ProjectId, Result};
use serde::Serialize;
use tokio::sync::MutexGuard;

use super::Archive;
use super::{
    Body, Change, Commit, Departed, Meta, Removed, Stored, encode, number_key, set_aside_key,
};
use crate::platform::{Batch, Store, Table};

/// A commit of this many takes long enough for a search to notice.
const BULK_ITEMS: usize = 100;
const ROWS_A_READ: usize = 500;
const MAX_REPLACED_BYTES: usize = 128 << 20;

/// What a transaction wrote over.
pub struct Replaced {
    pub meta: Meta,
    /// `None` when they are too much to hold, or damaged.
    pub rows: Option<Batch>,
    bytes: usize,
}

/// For bulk work that fails after it has committed `done` items.
pub fn after_partial(error: Error, done: usize) -> Error {
    let cause =
        if error.code == ErrorCode::DiskFull { "The disk is full." } else { &error.message };
    match done {
        0 => error,
        _ => Error::new(ErrorCode::Storage, format!("Stopped after {done} items. {cause}")),
    }
}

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
    is_urgent: bool,
    is_synced: bool,
    /// How many items have been committed. `None` unless it may commit in steps.
    done: Option<usize>,
    replaced: Option<Replaced>,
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
            is_urgent: false,
            is_synced: false,
            done: None,
            replaced: None,
        }
    }
}

impl<'a> Transaction<'a> {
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
        if stored.is_damaged() {
            let (url, title) = (stored.item.url.clone(), stored.item.title.clone());
            self.meta.damaged.insert(id, DamagedItem { id, url, title });
        } else {
            stored.quarantined = false;
            self.drop_damage(id);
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
        self.drop_damage(id);
        self.deleted.push(id);
        self.removed.departed.push(Departed::of(stored));
        self.removed.items.insert(id);
        self.meta.purge_due = true;
    }

    /// Says that the item stays but loses text, which must then go from everywhere else too.
    pub fn strip(&mut self, id: ItemId) {
        self.drop_damage(id);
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

    /// Says that its changes were made on another device.
    pub fn make_synced(&mut self) {
        self.is_synced = true;
    }

    /// Has it succeed on a full disk, as one that removes something does anyway.
    pub fn make_urgent(&mut self) {
        self.is_urgent = true;
    }

    fn drop_damage(&mut self, id: ItemId) {
        if self.meta.damaged.remove(&id).is_some() {
            self.meta.damage_dismissed.remove(&id);
            self.unset(Table::Records, set_aside_key(id));
        }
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

    /// Lets a bulk action commit a part at a time, while other writers go on waiting.
    pub fn allow_steps(&mut self) {
        self.done = Some(0);
    }

    /// Parts `items` for [`Self::commit_so_far`]. They go by id, as the store's pages do.
    pub fn steps_of<T>(
        &self,
        mut items: Vec<T>,
        id: fn(&T) -> ItemId,
    ) -> impl Iterator<Item = Vec<T>> + use<'a, T> {
        let (archive, has_steps) = (self.archive, self.done.is_some());
        if has_steps {
            items.sort_by_cached_key(id);
        }
        let mut items = items.into_iter();
        std::iter::from_fn(move || {
            let count = if has_steps { archive.items_a_commit() } else { usize::MAX };
            Some(Vec::from_iter(items.by_ref().take(count))).filter(|step| !step.is_empty())
        })
    }

    /// Does nothing unless steps are allowed.
    pub async fn commit_so_far(&mut self) -> Result<()> {
        if self.done.is_some() && !self.batch.is_empty() {
            self.commit_step().await?;
            self.archive.give_way().await;
        }
        Ok(())
    }

    pub async fn commit(mut self) -> Result<()> {
        self.commit_step().await
    }

    /// From now on it reads each row before writing over it.
    pub fn keep_replaced(&mut self) {
        let meta = self.archive.meta.borrow().clone();
        self.replaced.get_or_insert(Replaced { meta, rows: Some(Batch::new()), bytes: 0 });
    }

    pub async fn commit_giving_replaced(mut self) -> Result<Option<Replaced>> {
        self.keep_replaced();
        self.commit_step().await?;
        Ok(self.replaced)
    }

    async fn read_replaced(&mut self) -> Result<()> {
        let Some(Replaced { rows: held, bytes, .. }) = &mut self.replaced else { return Ok(()) };
        let Some(mut rows) = held.take() else { return Ok(()) };
        for table in [Table::Items, Table::Bodies, Table::Tombstones, Table::Records] {
            let keys = self.batch.keys().filter(|row| row.0 == table && !rows.contains_key(row));
            for keys in Vec::from_iter(keys.map(|(_, key)| key.clone())).chunks(ROWS_A_READ) {
                let values = self.archive.store.get(table, keys).await?;
                *bytes += values.iter().flatten().map(Vec::len).sum::<usize>();
                if *bytes > MAX_REPLACED_BYTES || self.archive.has_unmended_damage() {
                    return Ok(());
                }
                rows.extend(keys.iter().map(|key| (table, key.clone())).zip(values));
                self.archive.give_way().await;
            }
        }
        *held = Some(rows);
        Ok(())
    }

    async fn commit_step(&mut self) -> Result<()> {
        let items = self.puts.len() + self.deleted.len();
        self.write().await.map_err(|error| after_partial(error, self.done.unwrap_or(0)))?;
        self.done = self.done.map(|done| done + items);
        Ok(())
    }

    async fn write(&mut self) -> Result<()> {
        let (archive, removes) = (self.archive, self.removes());
        let removed = take(&mut self.removed);
        for subscriber in archive.subscribers().iter().filter(|_| removes) {
            subscriber.removing(self, &removed).await?;
        }
        self.read_replaced().await?;
        if self.puts.len() + self.deleted.len() >= BULK_ITEMS {
            archive.wait_for_gap_in_typing().await;
        }
        let mut batch = take(&mut self.batch);
        let meta_changed = self.meta != *archive.meta.borrow();
        if meta_changed {
            self.meta.identify_shelves(&archive.meta.borrow(), &*archive.host);
            self.meta.write(&mut batch, Some(&archive.meta.borrow()));
        }
        let (meta, puts) = (&self.meta, &self.puts[..]);
        let mut commit = Commit { rows: &mut batch, meta, puts, removed: &removed };
        for subscriber in archive.subscribers().iter().filter(|_| !self.is_synced) {
            subscriber.committing(&mut commit);
        }
        match self.is_urgent || removes {
            _ if batch.is_empty() => {}
            true => archive.store.commit_even_if_full(batch).await?,
            false => archive.store.commit(batch).await?,
        }
        if !meta_changed {
            return Ok(());
        }
        let revisions = archive.meta.replace(self.meta.clone()).revision..self.meta.revision;
        let (puts, deleted) = (take(&mut self.puts), take(&mut self.deleted));
        let heads = puts.iter().map(|(stored, _)| stored);
        archive.catalog.borrow_mut().follow(heads, &deleted, revisions.clone());
        let change = Change { puts: &puts, deleted: &deleted, removed: &removed, revisions };
        archive.subscribers().iter().for_each(|subscriber| subscriber.changed(&change));
        for subscriber in archive.subscribers() {
            subscriber.catch_up(&change).await;
        }
        archive.host.announce(Event::Changed);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use futures::executor::block_on;
    use futures::future::join;
    use retrace_protocol::Request;
    use serde_json::json;

    use crate::testing::{Rig, send};

    #[test]
    fn writers_take_turns_in_the_order_they_came() {
        let engine = Rig::default().open().unwrap();
        let url = "https://a.test/";
        let retitle = |title| {
            let add = json!({"type": "add", "items": [{"url": url, "title": title, "text": "A"}]});
            Box::pin(engine.handle(Request::parse(add).unwrap(), Vec::new()))
        };
        let busy = block_on(engine.archive.begin());
        let mut earlier = retitle("Earlier");
        assert!((&mut earlier).now_or_never().is_none());
        drop(busy);
        // The later one runs first, as a message may that arrives just as the archive is free.
        let (later, earlier) = block_on(join(retitle("Later"), earlier));
        assert!(later.is_ok() && earlier.is_ok());
        assert_eq!(send(&engine, json!({"type": "get", "url": url})).unwrap()["title"], "Later");
    }
}
