//! Lets forgetting succeed on a full disk.
//!
//! Removing an item also writes a little: its tombstone, and the log of changes. When the store
//! refuses that, it goes into a file that was sized beforehand, and is laid over every read until
//! the store has room. The file has two halves, used in turn, each `hash | length | LZ4 of rows`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use async_trait::async_trait;
use retrace_core::files::{File, FileResult, Files};
use retrace_protocol::{Error, ErrorCode, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::packed::PackedStore;
use crate::platform::{Batch, Store, Table};

pub const FILE_NAME: &str = "reserve";
/// Room for forgetting about 8,000 items.
const HALF_BYTES: usize = 1 << 20;
const HEADER_BYTES: usize = 16;
/// In [`Table::Meta`]: the number of the last half whose rows the store has taken over.
const SETTLED_KEY: &str = "reserveSettled";

pub struct ReservedStore {
    store: PackedStore,
    files: Rc<dyn Files>,
    /// Acknowledged, and not yet in the store.
    owed: RefCell<Batch>,
    /// Counts the writes to the file.
    number: Cell<u64>,
    is_in_memory: Cell<bool>,
}

fn read_half(file: &dyn File, half: u64) -> Option<(u64, Batch)> {
    let (start, mut header) = (half * HALF_BYTES as u64, [0; HEADER_BYTES]);
    file.read_at(start, &mut header).ok()?;
    let [hash, length] =
        [&header[..8], &header[8..]].map(|it| it.try_into().map(u64::from_le_bytes));
    let mut packed = vec![0; length.ok().filter(|&length| length < HALF_BYTES as u64)? as usize];
    file.read_at(start + HEADER_BYTES as u64, &mut packed).ok()?;
    (hash.ok()? == xxh3_64(&packed)).then_some(())?;
    postcard::from_bytes(&lz4_flex::decompress_size_prepended(&packed).ok()?).ok()
}

impl ReservedStore {
    pub async fn open(store: Rc<dyn Store>, files: Rc<dyn Files>) -> Result<Self> {
        let store = PackedStore::new(store);
        let settled = store.get(Table::Meta, &[SETTLED_KEY.into()]).await?.remove(0);
        // A half is wiped once it is settled, so without this number the file still tells.
        let settled = settled.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or(0);
        let file = files.open(FILE_NAME);
        let halves = (0..2).filter_map(|half| read_half(file.as_deref()?, half));
        let newest = halves.filter(|(number, _)| *number > settled).max_by_key(|half| half.0);
        let (number, owed) = newest.unwrap_or((settled, Batch::new()));
        Ok(Self {
            store,
            files,
            owed: owed.into(),
            number: number.into(),
            is_in_memory: false.into(),
        })
    }

    fn file(&self) -> Option<Rc<dyn File>> {
        self.files.open(FILE_NAME).filter(|file| file.size() == 2 * HALF_BYTES as u64)
    }

    /// Sizes the file if it is missing, and says whether it was.
    pub fn prepare(&self) -> FileResult<bool> {
        let is_missing = self.file().is_none();
        if is_missing {
            let file = self.files.create(FILE_NAME)?;
            file.write_at(0, &vec![0; 2 * HALF_BYTES])?;
            file.flush()?;
        }
        Ok(is_missing)
    }

    /// From now on nothing reaches the disk.
    pub fn write_only_to_memory(&self) {
        self.is_in_memory.set(true);
    }

    pub fn owes(&self) -> bool {
        !self.owed.borrow().is_empty()
    }

    /// Holds `batch` in memory alone, until a commit can take it along.
    pub fn owe(&self, batch: Batch) {
        self.owed.borrow_mut().extend(batch);
    }

    pub async fn commit_even_if_full(&self, batch: Batch) -> Result<()> {
        let refusal = match self.write(&batch).await {
            Err(error) if error.code == ErrorCode::DiskFull => error,
            outcome => return outcome,
        };
        let mut owed = self.owed.borrow().clone();
        owed.extend(batch);
        self.write_half(&owed, refusal)?;
        let deletions = owed.iter().filter(|(_, value)| value.is_none());
        let deletions = Batch::from_iter(deletions.map(|(key, _)| (key.clone(), None)));
        self.owed.replace(owed);
        // It has happened now. These only get the text off the disk, and use the room that frees.
        if !deletions.is_empty() && self.store.delete_what_needs_no_room(&deletions).await.is_ok() {
            let _still_full = self.commit(Batch::new()).await;
        }
        Ok(())
    }

    /// Commits `batch` together with what is owed.
    async fn write(&self, batch: &Batch) -> Result<()> {
        if self.is_in_memory.get() {
            self.owe(batch.clone());
            return Ok(());
        }
        if !self.owes() {
            return self.store.write(batch).await;
        }
        let mut all = self.owed.borrow().clone();
        all.extend(batch.clone());
        all.insert((Table::Meta, SETTLED_KEY.into()), Some(self.number.get().to_string().into()));
        self.store.write(&all).await?;
        self.owed.take();
        let _outdated_anyway = self.wipe(self.number.get() % 2);
        Ok(())
    }

    fn write_half(&self, owed: &Batch, refusal: Error) -> Result<()> {
        let file = self.file().ok_or(refusal)?;
        let number = self.number.get() + 1;
        let rows = postcard::to_allocvec(&(number, owed)).expect("it holds only plain data");
        let packed = lz4_flex::compress_prepend_size(&rows);
        if HEADER_BYTES + packed.len() > HALF_BYTES {
            let message = "The disk is full, and nothing was changed. Try fewer items at a time.";
            return Err(Error::new(ErrorCode::DiskFull, message));
        }
        let header = [xxh3_64(&packed), packed.len() as u64].map(u64::to_le_bytes).concat();
        file.write_at(number % 2 * HALF_BYTES as u64, &[header, packed].concat())?;
        file.flush()?;
        self.number.set(number);
        let _outdated_anyway = self.wipe((number + 1) % 2);
        Ok(())
    }

    fn wipe(&self, half: u64) -> FileResult<()> {
        let Some(file) = self.file() else { return Ok(()) };
        file.write_at(half * HALF_BYTES as u64, &vec![0; HALF_BYTES])?;
        file.flush()
    }
}

#[async_trait(?Send)]
impl Store for ReservedStore {
    async fn get(&self, table: Table, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let owed = match self.owes() {
            true => keys
                .iter()
                .map(|key| self.owed.borrow().get(&(table, key.clone())).cloned())
                .collect(),
            false => Vec::new(),
        };
        let mut found = self.store.get(table, keys).await?;
        for (value, owed) in found.iter_mut().zip(owed) {
            if let Some(owed) = owed {
                *value = owed;
            }
        }
        Ok(found)
    }

    async fn scan(
        &self,
        table: Table,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        if !self.owes() {
            return self.store.scan(table, from, to, limit).await;
        }
        let range = (table, from.to_owned())..(table, to.to_owned());
        let owed =
            Vec::from_iter(self.owed.borrow().range(range).map(|(k, v)| (k.1.clone(), v.clone())));
        let wider = limit.saturating_add(owed.len() as u32);
        let mut rows = BTreeMap::from_iter(self.store.scan(table, from, to, wider).await?);
        for (key, value) in owed {
            match value {
                Some(value) => rows.insert(key, value),
                None => rows.remove(&key),
            };
        }
        Ok(rows.into_iter().take(limit as usize).collect())
    }

    async fn commit(&self, batch: Batch) -> Result<()> {
        self.write(&batch).await
    }

    async fn erase(&self) -> Result<()> {
        // Some file systems need room even to write over a file.
        (0..2).try_for_each(|half| self.wipe(half)).or_else(|_| self.files.remove(FILE_NAME))?;
        self.store.erase().await?;
        self.owed.take();
        Ok(())
    }

    fn scrub(&self) {
        self.store.scrub();
    }
}
