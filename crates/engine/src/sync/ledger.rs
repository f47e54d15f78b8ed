//! Sync's rows in [`Table::Records`]: one for each entry and pack, and the lists of work to do.
//!
//! They name addresses only by hash. One that is damaged costs at most a needless merge.

use retrace_protocol::{ItemId, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lineage::{Lineage, Taken};
use crate::archive::{Archive, LAST_KEY, Transaction, is_default};
use crate::platform::{Batch, Store, Table};

pub const PREFIX: &str = "sync/";
const IDS_A_ROW: usize = 2_000;

/// The start of an address's hash.
pub type EntryId = u64;

pub fn id_of(hash: &str) -> EntryId {
    hash.get(..16).and_then(|start| u64::from_str_radix(start, 16).ok()).unwrap_or(0)
}

/// What sync last knew of an entry.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Row {
    pub hash: String,
    pub lineage: Lineage,
    /// Of the state that the lineage stands for.
    pub digest: u64,
    pub items: Vec<ItemId>,
    /// The archive's, when the entry was last looked at.
    pub revision: u64,
    /// Taken out since.
    #[serde(skip_serializing_if = "is_default")]
    pub taken: Option<Taken>,
    /// The age limit or damage has cost this device some of that state, which the others keep.
    #[serde(skip_serializing_if = "is_default")]
    pub is_incomplete: bool,
}

fn row_key(id: EntryId) -> String {
    format!("{PREFIX}entry/{id:016x}")
}

impl Row {
    pub fn new(hash: &str) -> Self {
        Self { hash: hash.to_owned(), ..Self::default() }
    }

    pub fn id(&self) -> EntryId {
        id_of(&self.hash)
    }

    /// One for each id.
    pub async fn load(
        archive: &Archive,
        ids: impl Iterator<Item = EntryId>,
    ) -> Result<Vec<Option<Self>>> {
        archive.records(Table::Records, &Vec::from_iter(ids.map(row_key))).await
    }

    pub fn save(&self, transaction: &mut Transaction) {
        transaction.set(Table::Records, row_key(self.id()), self);
    }
}

/// What is remembered of each line of each pack.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub id: EntryId,
    /// See [`Lineage::tag`].
    pub tag: u32,
    pub has_vectors: bool,
}

fn listing_key(pack: &str) -> String {
    format!("{PREFIX}pack/{pack}")
}

/// `None` if the row is damaged.
pub async fn listing(archive: &Archive, pack: &str) -> Result<Option<Vec<Listed>>> {
    let row = archive.store.get(Table::Records, &[listing_key(pack)]).await?.remove(0);
    Ok(row.and_then(|bytes| postcard::from_bytes(&bytes).ok()))
}

pub fn save_listing(transaction: &mut Transaction, pack: &str, listed: Option<&[Listed]>) {
    let bytes = listed.map(|it| postcard::to_allocvec(it).expect("it holds only plain data"));
    transaction.extend(Batch::from([((Table::Records, listing_key(pack)), bytes)]));
}

/// Lists in rows of their own, so that adding to a long one does not write it again.
#[derive(Clone, Copy)]
pub struct Queue(&'static str);

impl Queue {
    /// Of [`super::removals::Removed`].
    pub const REMOVED: Self = Self("removed");
    /// The others are of ids. These must be sent.
    pub const UNSENT: Self = Self("unsent");
    /// These went out before their vectors were made.
    pub const UNEMBEDDED: Self = Self("unembedded");
    /// Earlier states of these hold text that has been removed.
    pub const TO_PURGE: Self = Self("purge");

    pub fn new_key(self, archive: &Archive) -> String {
        format!("{PREFIX}{}/{}", self.0, archive.host.random_id())
    }

    /// Gives the keys of the new rows.
    pub fn push(
        self,
        transaction: &mut Transaction,
        archive: &Archive,
        ids: &[EntryId],
    ) -> Vec<String> {
        let write = |ids: &[EntryId]| {
            let key = self.new_key(archive);
            transaction.set(Table::Records, key.clone(), &ids);
            key
        };
        ids.chunks(IDS_A_ROW).map(write).collect()
    }

    pub async fn keys(self, archive: &Archive) -> Result<Vec<String>> {
        let from = format!("{PREFIX}{}/", self.0);
        archive.store.keys(Table::Records, &from, &format!("{from}{LAST_KEY}"), u32::MAX).await
    }

    pub async fn row<T: DeserializeOwned>(archive: &Archive, key: &str) -> Result<Vec<T>> {
        Ok(archive.records(Table::Records, &[key.to_owned()]).await?.remove(0).unwrap_or_default())
    }
}
