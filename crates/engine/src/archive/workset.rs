//! The records of some addresses, changed in memory and then written as far as they differ.

use retrace_core::exclusion::{Tombstone, tombstone_key};
use retrace_core::urls::{Address, former_keys};
use retrace_protocol::{ItemId, Kind, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Archive;
use super::{Body, Record, Stored, Transaction, decode, number_key};
use crate::platform::{Host, Store, Table};

#[derive(Default)]
pub struct Workset {
    /// By [`Stored::slot`].
    records: FxHashMap<String, Record>,
    as_stored: FxHashMap<ItemId, Record>,
    /// By [`tombstone_key`]: as stored, and as changed.
    tombstones: FxHashMap<String, (Tombstone, Tombstone)>,
    /// The [`tombstone_key`] of each key that was asked for, since it is slow to make.
    hashes: FxHashMap<String, String>,
    /// For the slot of an alias, that of the record that last had it.
    aliased: FxHashMap<String, String>,
}

/// In [`Table::Records`], before an item's id: the keys of the frames whose text it holds.
const FRAMES: &str = "frames/";

fn stage_frames(
    transaction: &mut Transaction,
    id: ItemId,
    before: Option<&Body>,
    after: Option<&Body>,
) {
    let [before, after] =
        [before, after].map(|it| Vec::from_iter(it.iter().flat_map(|it| it.framed.keys())));
    let row = || format!("{FRAMES}{}", number_key(id));
    match after.is_empty() {
        _ if before == after => {}
        true => transaction.unset(Table::Records, row()),
        false => transaction.set(Table::Records, row(), &after),
    }
}

/// Parts `entries` into batches that are small enough to hold whole, each with all of its keys.
/// They otherwise keep their order, so that items which share a row of the store stay together.
pub fn by_address<T>(entries: Vec<T>, stored: impl Fn(&T) -> &Stored) -> Vec<Vec<T>> {
    const VISITS_A_BATCH: usize = 2_048;
    const VISITS_A_TEXT: usize = 8;
    let (mut numbers, mut filled) = (FxHashMap::default(), 0);
    let places = Vec::from_iter(entries.iter().map(stored).map(|Stored { key, item, .. }| {
        *numbers.entry(key).or_insert_with(|| {
            let number = filled / VISITS_A_BATCH;
            filled += if item.kind == Kind::Visit { 1 } else { VISITS_A_TEXT };
            number
        })
    }));
    let mut batches = Vec::new();
    for (entry, place) in entries.into_iter().zip(places) {
        batches.resize_with(batches.len().max(place + 1), Vec::new);
        batches[place].push(entry);
    }
    batches
}

impl Archive {
    /// For each key its item, what the Trash holds of it, and its tombstone. The same for every
    /// other key of those items.
    pub(crate) async fn workset(&self, keys: &[String]) -> Result<Workset> {
        let mut workset = Workset::default();
        let mut keys = Vec::from_iter(FxHashSet::from_iter(keys).into_iter().cloned());
        while !keys.is_empty() {
            keys = self.read_into(&mut workset, keys).await?;
        }
        Ok(workset)
    }

    /// Gives the keys that are still to be read.
    async fn read_into(&self, workset: &mut Workset, keys: Vec<String>) -> Result<Vec<String>> {
        let hashes = Vec::from_iter(keys.iter().map(|key| tombstone_key(key)));
        let (mut stored, tombstones) = futures::future::try_join(
            self.stored_or_trashed_by_key(&keys),
            self.store.get(Table::Tombstones, &hashes),
        )
        .await?;
        for (hash, row) in hashes.iter().zip(tombstones) {
            // A damaged one differs from what stands in for it, and so is written anew.
            let twice =
                row.map(|bytes| (decode(&bytes).unwrap_or_default(), self.read_tombstone(&bytes)));
            workset.tombstones.extend(twice.map(|it| (hash.clone(), it)));
        }
        workset.hashes.extend(keys.into_iter().zip(hashes));
        stored.retain(|it| !workset.as_stored.contains_key(&it.item.id));
        let linked = stored.iter().filter(|it| !it.aliases.is_empty());
        let linked = linked.flat_map(|it| it.aliases.iter().chain([&it.key]));
        let unread =
            FxHashSet::from_iter(linked.filter(|it| !workset.hashes.contains_key(*it)).cloned());
        for record in self.with_bodies(stored).await? {
            workset.as_stored.insert(record.stored.item.id, record.clone());
            workset.put(record, &*self.host);
        }
        Ok(unread.into_iter().collect())
    }

    /// Each page that holds text from frames, in the Trash too, with those frames' keys.
    pub(crate) async fn framing_pages(&self) -> Result<Vec<(ItemId, Vec<String>)>> {
        let rows = self.records_under(FRAMES).await?.into_iter();
        Ok(rows
            .filter_map(|(row, keys)| Some((row[FRAMES.len()..].parse().ok()?, keys?)))
            .collect())
    }

    /// For each spelling with its address, what was forgotten under the keys that it once had.
    pub(crate) async fn former_tombstones<'a>(
        &self,
        addresses: impl Iterator<Item = (&'a str, &'a Address)>,
    ) -> Result<Vec<(&'a Address, Tombstone)>> {
        if !self.meta.borrow().has_former_tombstones {
            return Ok(Vec::new());
        }
        let (mut owners, mut hashes) = (Vec::new(), Vec::new());
        for (spelling, address) in addresses {
            self.give_way().await;
            hashes.extend(former_keys(spelling, address).iter().map(|key| tombstone_key(key)));
            owners.resize(hashes.len(), address);
        }
        let found = owners.into_iter().zip(self.tombstones(&hashes).await?);
        let former = found.filter_map(|(owner, it)| Some((owner, it.filter(|it| it.is_former)?)));
        Ok(former.map(|(owner, it)| (owner, Tombstone { is_former: false, ..it })).collect())
    }
}

impl Workset {
    pub fn get(&self, slot: &str) -> Option<&Record> {
        self.records.get(slot)
    }

    pub fn as_stored(&self, id: ItemId) -> Option<&Record> {
        self.as_stored.get(&id)
    }

    /// The record in `slot`, or else the one that has it as an alias.
    pub fn holder(&self, slot: &str) -> Option<&Record> {
        let has_it = |record: &&Record| record.stored.alias_slots().any(|alias| alias == slot);
        self.get(slot).or_else(|| self.get(self.aliased.get(slot)?).filter(has_it))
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
        self.aliased.extend(record.stored.alias_slots().map(|alias| (alias, slot.clone())));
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

    /// Files what [`Archive::former_tombstones`] found under each address's present key.
    pub fn absorb_former(&mut self, former: Vec<(&Address, Tombstone)>) {
        for (address, tombstone) in former {
            self.tombstone(&address.key).absorb(tombstone);
        }
    }

    pub fn with_tombstone(&mut self, key: &str) -> (Option<&Record>, &mut Tombstone) {
        let hash = self.hashes.get(key).cloned().unwrap_or_else(|| tombstone_key(key));
        (self.records.get(key), &mut self.tombstones.entry(hash).or_default().1)
    }

    /// An item's own key goes before any alias, and no two items share one.
    fn stage_aliases(&mut self, transaction: &mut Transaction) {
        let mut rows = FxHashMap::default();
        let taken =
            FxHashSet::from_iter(self.aliased.keys().filter(|row| self.records.contains_key(*row)));
        let holders = self.records.values_mut().map(|record| &mut record.stored);
        let mut holders = Vec::from_iter(holders.filter(|stored| !stored.aliases.is_empty()));
        holders.sort_unstable_by_key(|stored| stored.item.id);
        for stored in holders {
            for alias in std::mem::take(&mut stored.aliases) {
                let row = stored.slot_of(&alias);
                if !taken.contains(&row) && !rows.contains_key(&row) {
                    rows.insert(row, stored.item.id);
                    stored.aliases.push(alias);
                }
            }
        }
        for (id, before) in &self.as_stored {
            for row in before.stored.alias_slots() {
                match rows.get(&row) {
                    Some(holder) if holder == id => _ = rows.remove(&row),
                    _ => transaction.unset(Table::Keys, row),
                }
            }
        }
        rows.into_iter().for_each(|(row, id)| transaction.set(Table::Keys, row, &id));
    }

    pub fn stage(mut self, transaction: &mut Transaction) {
        self.stage_aliases(transaction);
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
            let before = self.as_stored.remove(&stored.item.id);
            stage_frames(
                transaction,
                stored.item.id,
                before.as_ref().map(|it| &it.body),
                Some(&body),
            );
            let Some(before) = before else {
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
        for (&id, gone) in &self.as_stored {
            stage_frames(transaction, id, Some(&gone.body), None);
            transaction.delete(&gone.stored);
        }
    }
}
