//! The records of some addresses, changed in memory and then written as far as they differ.

use retrace_core::exclusion::{Tombstone, tombstone_key};
use retrace_protocol::{ItemId, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Archive;
use super::{Record, Stored, Transaction, decode};
use crate::platform::{Host, Store, Table};

pub struct Workset {
    /// By [`Stored::slot`].
    records: FxHashMap<String, Record>,
    as_stored: FxHashMap<ItemId, Record>,
    /// By [`tombstone_key`]: as stored, and as changed.
    tombstones: FxHashMap<String, (Tombstone, Tombstone)>,
    /// The [`tombstone_key`] of each key that was asked for, since it is slow to make.
    hashes: FxHashMap<String, String>,
}

/// Parts `entries` into batches that are small enough to hold whole, each with all of its keys.
/// They otherwise keep their order, so that items which share a row of the store stay together.
pub fn by_address<T>(entries: Vec<T>, key: impl Fn(&T) -> &str) -> Vec<Vec<T>> {
    const BATCH: usize = 256;
    let mut numbers = FxHashMap::default();
    let places = Vec::from_iter(entries.iter().map(|entry| {
        let next = numbers.len() / BATCH;
        *numbers.entry(key(entry)).or_insert(next)
    }));
    let mut batches = Vec::from_iter((0..numbers.len().div_ceil(BATCH)).map(|_| Vec::new()));
    entries.into_iter().zip(places).for_each(|(entry, place)| batches[place].push(entry));
    batches
}

impl Archive {
    /// For each key its item, what the Trash holds of it, and its tombstone.
    pub(crate) async fn workset(&self, keys: &[String]) -> Result<Workset> {
        let keys = Vec::from_iter(FxHashSet::from_iter(keys).into_iter().cloned());
        let hashes = Vec::from_iter(keys.iter().map(|key| tombstone_key(key)));
        let (stored, tombstones) = futures::future::try_join(
            self.stored_or_trashed_by_key(&keys),
            self.store.get(Table::Tombstones, &hashes),
        )
        .await?;
        let records = self.with_bodies(stored).await?.into_iter();
        let as_stored = FxHashMap::from_iter(records.map(|it| (it.stored.item.id, it)));
        // A damaged one differs from what stands in for it, and so is written anew.
        let twice = |row: Option<Vec<u8>>| {
            row.map(|bytes| (decode(&bytes).unwrap_or_default(), self.read_tombstone(&bytes)))
        };
        let tombstones = hashes.iter().zip(tombstones);
        Ok(Workset {
            records: as_stored.values().map(|it| (it.stored.slot(), it.clone())).collect(),
            tombstones: tombstones
                .filter_map(|(hash, it)| twice(it).map(|it| (hash.clone(), it)))
                .collect(),
            hashes: keys.into_iter().zip(hashes).collect(),
            as_stored,
        })
    }
}

impl Workset {
    pub fn get(&self, slot: &str) -> Option<&Record> {
        self.records.get(slot)
    }

    /// It is deleted unless it is put back.
    pub fn take(&mut self, slot: &str) -> Option<Record> {
        self.records.remove(slot)
    }

    /// A record that is already in its slot takes it in. Gives the id that it ends up under.
    pub fn put(&mut self, record: Record, host: &dyn Host) -> ItemId {
        let slot = record.stored.slot();
        let record = match self.records.remove(&slot) {
            Some(mut occupant) => {
                occupant.absorb(record, host);
                occupant
            }
            None => record,
        };
        let id = record.stored.item.id;
        self.records.insert(slot, record);
        id
    }

    /// Brings back what the Trash holds of `key`, and gives the id that it ends up under.
    pub fn untrash(&mut self, key: &str, host: &dyn Host) -> Option<ItemId> {
        let mut record = self.take(&Stored::trash_slot(key))?;
        (record.stored.trashed, record.stored.taken) = (None, Vec::new());
        Some(self.put(record, host))
    }

    pub fn get_mut(&mut self, slot: &str) -> Option<&mut Record> {
        self.records.get_mut(slot)
    }

    pub fn tombstone(&mut self, key: &str) -> &mut Tombstone {
        self.with_tombstone(key).1
    }

    pub fn with_tombstone(&mut self, key: &str) -> (Option<&Record>, &mut Tombstone) {
        let hash = self.hashes.get(key).cloned().unwrap_or_else(|| tombstone_key(key));
        (self.records.get(key), &mut self.tombstones.entry(hash).or_default().1)
    }

    pub fn stage(mut self, transaction: &mut Transaction) {
        for (hash, (before, after)) in self.tombstones {
            match after {
                _ if after == before => {}
                _ if after == Tombstone::default() => transaction.unset(Table::Tombstones, hash),
                _ => transaction.set(Table::Tombstones, hash, &after),
            }
        }
        let mut records = Vec::from_iter(self.records.into_values());
        records.sort_unstable_by_key(|record| record.stored.item.id);
        for Record { mut stored, body } in records {
            let Some(before) = self.as_stored.remove(&stored.item.id) else {
                stored.revision = 0;
                transaction.put(stored, Some(body));
                continue;
            };
            let (old, new) = (&before.stored.item, &stored.item);
            let reworded = (&old.title, &old.url) != (&new.title, &new.url)
                || !body.has_words_of(&before.body)
                || (before.stored.is_damaged() && !stored.is_damaged());
            transaction.refile(&before.stored, &stored);
            if reworded {
                transaction.put(stored, Some(body));
            } else if body != before.body {
                transaction.put_times(stored, &body);
            } else if stored != before.stored {
                transaction.put(stored, None);
            }
        }
        self.as_stored.values().for_each(|gone| transaction.delete(&gone.stored));
    }
}
