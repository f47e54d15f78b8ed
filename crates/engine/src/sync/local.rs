//! Reads entries out of the archive, sees whether they were edited here, and writes others in.

use retrace_core::exclusion::{Tombstone, tombstone_key};
use retrace_core::urls::{fallback_key, key_behind_fallback};
use retrace_protocol::trash::{TrashReason, Trashed};
use retrace_protocol::{ItemId, Result};
use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::ledger::{EntryId, Row, id_of};
use super::library::Shelves;
use super::lineage::{Editor, Taken};
use crate::archive::{Archive, Record, Stored, Transaction, Workset};
use crate::platform::{Host, Table};

pub struct Local {
    pub row: Row,
    /// Those that its records have, or may come to have.
    pub keys: Vec<String>,
    pub entry: Entry,
    /// Its lineage has grown here, so no pack holds it yet.
    pub is_unsent: bool,
    /// What it has lost since its row was read.
    pub lost: Option<Taken>,
}

/// The items changed since the ledger's revision, so that a bare hash finds them too.
#[derive(Default)]
pub struct Changed {
    reached: u64,
    items: FxHashMap<EntryId, Vec<ItemId>>,
}

impl Changed {
    pub async fn catch_up(&mut self, archive: &Archive, ledger_revision: u64) -> Result<()> {
        const AT_ONCE: u32 = 2_000;
        self.reached = self.reached.max(ledger_revision);
        while self.reached < archive.meta.borrow().revision {
            let (ids, reached) = archive.changes_after(self.reached, AT_ONCE).await?;
            for stored in archive.stored(&ids).await? {
                let id = id_of(&tombstone_key(&stored.key));
                self.items.entry(id).or_default().push(stored.item.id);
            }
            self.reached = reached;
        }
        Ok(())
    }
}

fn reason(record: &Record) -> Option<TrashReason> {
    record.stored.trashed.map(|trashed| trashed.reason)
}

fn is_set_aside(record: &Record) -> bool {
    reason(record) == Some(TrashReason::RemovedElsewhere)
}

impl Local {
    pub fn new(row: Row) -> Self {
        Self { row, keys: Vec::new(), entry: Entry::default(), is_unsent: false, lost: None }
    }

    pub fn add_key(&mut self, key: &str) {
        let own = key_behind_fallback(key);
        let fallback = own.starts_with("chat:").then(|| fallback_key(own));
        self.keys.extend([key.to_owned(), own.to_owned()].into_iter().chain(fallback));
        self.keys.sort_unstable();
        self.keys.dedup();
    }

    /// Fills in each one's entry. The writer's turn must be held until they have been used.
    pub async fn read(
        archive: &Archive,
        locals: &mut [Self],
        changed: &Changed,
    ) -> Result<Workset> {
        let items = locals.iter().flat_map(|it| {
            it.row.items.iter().chain(changed.items.get(&it.row.id()).into_iter().flatten())
        });
        let mut keys = FxHashMap::<String, Vec<String>>::default();
        for Stored { key, .. } in archive.stored(&Vec::from_iter(items.copied())).await? {
            keys.entry(tombstone_key(&key)).or_default().push(key);
        }
        for local in locals.iter_mut() {
            keys.remove(&local.row.hash).iter().flatten().for_each(|key| local.add_key(key));
        }
        let keys = Vec::from_iter(locals.iter().flat_map(|local| local.keys.clone()));
        let mut workset = archive.workset(&keys).await?;
        let bare = locals.iter().filter(|it| it.keys.is_empty()).map(|it| it.row.hash.clone());
        let mut bare = archive.tombstones(&Vec::from_iter(bare)).await?.into_iter();
        for local in locals {
            archive.give_way().await;
            local.entry.tombstone = match local.keys.first() {
                Some(key) => workset.tombstone(key).clone(),
                None => bare.next().flatten().unwrap_or_default(),
            };
            let slots = local.keys.iter().flat_map(|key| [key.clone(), Stored::trash_slot(key)]);
            for record in slots.filter_map(|slot| workset.get(&slot)).filter(|it| !is_set_aside(it))
            {
                let mut record = record.clone();
                if reason(&record) == Some(TrashReason::AgedOut) {
                    (record.stored.trashed, record.stored.taken) = (None, Vec::new());
                }
                local.entry.put(record, &*archive.host);
            }
            local.row.items = local.entry.records.iter().map(|it| it.stored.item.id).collect();
            local.row.is_incomplete |= local.is_damaged();
        }
        Ok(workset)
    }

    pub fn is_damaged(&self) -> bool {
        self.entry.records.iter().any(|record| record.stored.is_damaged())
    }

    /// Gives an edit to whatever has been done to the entry here since its row was written.
    pub fn notice_edits(&mut self, shelves: &Shelves, editor: &Editor, host: &dyn Host) {
        let has_nothing_to_say = self.entry.records.is_empty() && self.row.taken.is_none();
        if self.row.is_incomplete && (has_nothing_to_say || self.is_damaged()) {
            return;
        }
        self.edit_if_changed(shelves, editor, host);
    }

    /// The same, even if it is damaged, for one that is about to be merged.
    pub fn edit_if_changed(&mut self, shelves: &Shelves, editor: &Editor, host: &dyn Host) {
        let row = &mut self.row;
        if std::mem::take(&mut row.is_incomplete) {
            row.lineage.disown();
            editor.start_anew();
        }
        let digest = self.entry.shared(shelves).digest();
        let is_changed = match row.lineage.is_empty() {
            true => !self.entry.is_empty(),
            false => digest != row.digest,
        };
        if is_changed || row.taken.is_some() {
            self.lost = self.lost.into_iter().chain(row.taken).reduce(Taken::and);
            row.lineage.edit(editor.next(host), row.taken.take());
            (row.digest, self.is_unsent) = (digest, true);
        }
    }

    /// Puts its entry in place of what the archive holds. `taken` is what other devices removed.
    pub fn write(
        &mut self,
        taken: Option<Taken>,
        workset: &mut Workset,
        transaction: &mut Transaction,
        host: &dyn Host,
    ) {
        self.row.items.clear();
        for key in &self.keys {
            let trash_slot = Stored::trash_slot(key);
            let [live, trash] = [key, &trash_slot].map(|slot| self.entry.take(slot));
            let [mut old_live, mut old_trash] = [key, &trash_slot].map(|slot| workset.take(slot));
            let mut aside = old_trash.take_if(|it| is_set_aside(it) && trash.is_none());
            let is_back = |old: &Record| live.as_ref().is_some_and(|it| it.has_text_of(old, host));
            aside.take_if(|old| is_back(old));
            let keeps_a_copy = taken.is_some_and(|it| it.to_trash) && trash.is_none();
            let lost = old_live.clone().filter(|old| keeps_a_copy && !is_back(old));
            if let Some(mut copy) = lost {
                match live {
                    Some(_) => copy.stored.item.id = transaction.meta.take_item_id(),
                    None => old_live = None,
                }
                let trashed = Trashed { at: host.now(), reason: TrashReason::RemovedElsewhere };
                copy.stored.trash(trashed, Vec::new());
                workset.put(copy, host);
            }
            aside.map(|record| workset.put(record, host));
            // One that enters or leaves the Trash keeps its id, and so its vectors.
            match (&live, &trash) {
                (Some(_), None) => old_live = old_live.or(old_trash.take()),
                (None, Some(_)) => old_trash = old_trash.or(old_live.take()),
                _ => {}
            }
            for (record, old) in [(live, old_live), (trash, old_trash)] {
                let Some(mut record) = record else { continue };
                match old {
                    Some(old) => inherit(&mut record, old, taken.is_some(), transaction),
                    None => record.stored.item.id = transaction.meta.take_item_id(),
                }
                transaction.meta.clock = transaction.meta.clock.max(record.stored.stamps.latest());
                self.row.items.push(workset.put(record, host));
            }
        }
    }

    pub fn write_tombstone(&self, before: &Tombstone, transaction: &mut Transaction) {
        let (hash, tombstone) = (self.row.hash.clone(), &self.entry.tombstone);
        transaction.meta.has_former_tombstones |= tombstone.is_former;
        match tombstone {
            _ if tombstone == before => {}
            _ if *tombstone == Tombstone::default() => transaction.unset(Table::Tombstones, hash),
            _ => transaction.set(Table::Tombstones, hash, tombstone),
        }
    }
}

/// Hands on what belongs to this device alone.
fn inherit(record: &mut Record, old: Record, has_lost: bool, transaction: &mut Transaction) {
    if has_lost && !record.body.has_words_of(&old.body) {
        transaction.strip(old.stored.item.id);
    }
    transaction.meta.purge_due |= has_lost;
    let (new, old) = (&mut record.stored, old.stored);
    (new.item.id, new.revision, new.fingerprint) = (old.item.id, old.revision, old.fingerprint);
    (new.spellings, new.synced, new.quarantined) = (old.spellings, old.synced, old.quarantined);
}
