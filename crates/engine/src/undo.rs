//! Takes back the latest action. The action itself is final on disk at once; the rows that it
//! replaced wait in memory for a few seconds.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use retrace_core::exclusion::tombstone_key;
use retrace_protocol::undo::{Done, UNDO_TIME, UndoId};
use retrace_protocol::{Error, ErrorCode, Result, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::archive::{
    Archive, Body, Change, Meta, Record, Stored, Subscriber, Transaction, by_address, decode,
    number_key,
};
use crate::platform::{Batch, Table};

pub struct UndoBuffer {
    archive: Rc<Archive>,
    issued: Cell<UndoId>,
    held: RefCell<Option<Held>>,
}

struct Held {
    id: UndoId,
    until: Time,
    /// As they were before the action.
    rows: Batch,
    meta: Meta,
    /// The archive's just after it.
    revision: u64,
}

impl Held {
    fn items(&self) -> impl Iterator<Item = Result<Stored>> {
        let items = self.rows.iter().filter(|((table, _), _)| *table == Table::Items);
        items.filter_map(|(_, bytes)| bytes.as_deref().map(decode))
    }
}

/// Puts each of `before` that `now` lacks back in its place.
fn put_back<T: Clone>(now: &mut Vec<T>, before: &[T], id: impl Fn(&T) -> u32) {
    for (at, shelf) in before.iter().enumerate() {
        if now.iter().all(|other| id(other) != id(shelf)) {
            now.insert(at.min(now.len()), shelf.clone());
        }
    }
}

impl UndoBuffer {
    pub fn new(archive: &Rc<Archive>) -> Self {
        Self { archive: archive.clone(), issued: Cell::default(), held: RefCell::default() }
    }

    pub fn expire(&self) {
        self.held.borrow_mut().take_if(|held| self.archive.now() > held.until);
    }

    pub fn is_possible(&self) -> bool {
        self.held.borrow().is_some()
    }

    /// Gives up these addresses, named by their tombstones' keys, where another device has removed
    /// something. With nothing else left to take back, it is too late to undo.
    pub fn give_up(&self, hashes: &FxHashSet<&str>) {
        let mut slot = self.held.borrow_mut();
        let Some(held) = slot.as_mut().filter(|_| !hashes.is_empty()) else { return };
        let (given_up, kept): (Vec<_>, Vec<_>) =
            held.items().flatten().partition(|it| hashes.contains(&*tombstone_key(&it.key)));
        for stored in &given_up {
            held.rows.remove(&(Table::Items, number_key(stored.item.id)));
            held.rows.remove(&(Table::Bodies, number_key(stored.item.id)));
        }
        let is_given_up = |table, key: &str| table == Table::Tombstones && hashes.contains(key);
        held.rows.retain(|(table, key), _| !is_given_up(*table, key));
        slot.take_if(|_| kept.is_empty() && !given_up.is_empty());
    }

    /// For an action that may commit in steps, and is still taken back as one.
    pub async fn begin_in_steps(&self) -> Transaction<'_> {
        let mut transaction = self.archive.begin().await;
        transaction.keep_replaced();
        transaction.allow_steps();
        transaction
    }

    /// `items` is how many the action changed.
    pub async fn commit(&self, transaction: Transaction<'_>, items: u32) -> Result<Done> {
        let replaced = transaction.commit_giving_replaced().await?;
        let after = self.archive.meta.borrow();
        let Some(replaced) = replaced.filter(|replaced| replaced.meta != *after) else {
            return Ok(Done { items, undo: None });
        };
        self.issued.update(|id| id + 1);
        let (id, until) = (self.issued.get(), self.archive.now() + UNDO_TIME);
        let (meta, revision) = (replaced.meta, after.revision);
        let held = replaced.rows.map(|rows| Held { id, until, rows, meta, revision });
        let undo = held.as_ref().map(|held| held.id);
        self.held.replace(held);
        Ok(Done { items, undo })
    }

    pub(crate) async fn undo(&self, id: UndoId) -> Result<()> {
        let mut transaction = self.archive.begin().await;
        self.expire();
        let too_late = || Error::new(ErrorCode::NotFound, "It is too late to undo that.");
        let held = self.held.borrow_mut().take_if(|held| held.id == id).ok_or_else(too_late)?;

        let meta = &mut transaction.meta;
        meta.rule_purges.clone_from(&held.meta.rule_purges);
        put_back(&mut meta.projects, &held.meta.projects, |project| project.id);
        put_back(&mut meta.rooms, &held.meta.rooms, |room| room.id);
        for (shelf, identity) in &held.meta.shelves {
            meta.shelves.entry(*shelf).or_insert_with(|| identity.clone());
        }
        for batch in by_address(held.items().collect::<Result<Vec<_>>>()?, |stored| stored) {
            self.put_items_back(&mut transaction, &held, batch).await?;
        }
        let is_plain = |table: &Table| matches!(table, Table::Tombstones | Table::Records);
        transaction
            .extend(held.rows.into_iter().filter(|((table, _), _)| is_plain(table)).collect());
        transaction.make_urgent();
        transaction.commit().await
    }

    async fn put_items_back(
        &self,
        transaction: &mut Transaction<'_>,
        held: &Held,
        items: Vec<Stored>,
    ) -> Result<()> {
        let (host, now) = (&*self.archive.host, self.archive.now());
        let ids = Vec::from_iter(items.iter().map(|it| it.item.id));
        let keys =
            Vec::from_iter(items.iter().flat_map(|it| it.aliases.iter().chain([&it.key])).cloned());
        let mut workset = self.archive.workset(&keys).await?;
        let present = self.archive.stored(&ids).await?.into_iter();
        let mut present = FxHashMap::from_iter(
            present.filter_map(|it| Some((it.item.id, workset.take(&it.slot())?))),
        );
        for before in items {
            let body = held.rows.get(&(Table::Bodies, number_key(before.item.id)));
            let record = match (present.remove(&before.item.id), body) {
                (present, Some(bytes)) => {
                    let body =
                        bytes.as_deref().map_or_else(|| Ok(Body::default()), Body::from_bytes)?;
                    let mut record = Record { stored: before, body };
                    record.stored.wanted_at = now;
                    if let Some(present) = present {
                        record.stored.revision = present.stored.revision;
                        if present.stored.revision > held.revision {
                            record.absorb(present, host);
                        }
                    }
                    record
                }
                (Some(Record { stored: present, body }), None) => {
                    let mut stored = present.clone();
                    let (item, old) = (&mut stored.item, before.item.clone());
                    (item.tags, item.places) = (old.tags, old.places);
                    (stored.trashed, stored.taken) = (before.trashed, before.taken.clone());
                    if present.revision <= held.revision {
                        stored = before;
                        stored.revision = present.revision;
                    }
                    stored.stamp_labels(&present, transaction.meta.stamp(now));
                    Record { stored, body }
                }
                (None, None) => continue,
            };
            workset.put(record, host);
        }
        workset.stage(transaction);
        Ok(())
    }
}

/// What is held may quote what is removed next, and must not bring that back.
impl Subscriber for UndoBuffer {
    fn changed(&self, change: &Change) {
        let removed = change.removed;
        if !removed.is_incidental && (removed.trashed || !removed.items.is_empty()) {
            self.held.take();
        }
    }

    fn erasing(&self) {
        self.held.take();
    }
}
