//! The platform's rows, with what is remembered of them to spare requests.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::try_join_all;
use retrace_protocol::Result;

use super::listing::Listing;
use super::{SHARED, Series};
use crate::platform::{Batch, Store, Table};

/// The cache holds between this much and twice as much.
const GENERATION_BYTES: usize = 2 << 20;
/// What an entry of the cache takes beside its row.
const ENTRY_BYTES: usize = 96;

/// A shared row, or `None` where there is none.
pub type Shared = Option<Rc<[u8]>>;
/// Names a shared row.
pub type Place = (Table, String);

/// The shared rows that were used last.
#[derive(Default)]
struct Cache {
    newer: BTreeMap<Place, Shared>,
    newer_bytes: usize,
    older: BTreeMap<Place, Shared>,
}

impl Cache {
    fn get(&mut self, place: &Place) -> Option<Shared> {
        if let Some(row) = self.newer.get(place) {
            return Some(row.clone());
        }
        let row = self.older.get(place)?.clone();
        self.set(place.clone(), row.clone());
        Some(row)
    }

    fn set(&mut self, place: Place, row: Shared) {
        if self.newer_bytes > GENERATION_BYTES {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        self.newer_bytes += ENTRY_BYTES + row.as_deref().map_or(0, <[u8]>::len);
        self.older.remove(&place);
        self.newer.insert(place, row);
    }
}

/// No read may be under way during a commit, or it would remember what the commit replaced.
pub struct Rows {
    pub raw: Rc<dyn Store>,
    listings: RefCell<BTreeMap<Table, Listing>>,
    cache: RefCell<Cache>,
}

impl Rows {
    pub fn new(raw: Rc<dyn Store>) -> Self {
        Self { raw, listings: RefCell::default(), cache: RefCell::default() }
    }

    fn listing(&self, table: Table) -> RefMut<'_, Listing> {
        let listings = self.listings.borrow_mut();
        RefMut::map(listings, |all| all.entry(table).or_insert_with(|| Listing::new(table)))
    }

    /// False only if `key` is known to have no row of its own.
    pub fn may_have_own(&self, table: Table, key: &str) -> bool {
        self.listing(table).may_have(key)
    }

    /// Finds out which of `keys` have a row of their own, as far as that is cheap.
    pub async fn list(&self, table: Table, keys: &[&str]) -> Result<()> {
        let parts = self.listing(table).parts_for(keys);
        let listed =
            parts.iter().map(|part| self.raw.keys(table, &part.from, &part.to, part.limit));
        let listed = try_join_all(listed).await?;
        for (part, found) in parts.into_iter().zip(listed) {
            self.listing(table).learn(part, &found);
        }
        Ok(())
    }

    pub async fn own(&self, table: Table, keys: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        self.list(table, keys).await?;
        let asked =
            Vec::from_iter((0..keys.len()).filter(|&at| self.may_have_own(table, keys[at])));
        let mut values = vec![None; keys.len()];
        if !asked.is_empty() {
            let keys = Vec::from_iter(asked.iter().map(|&at| keys[at].to_owned()));
            for (at, value) in asked.into_iter().zip(self.raw.get(table, &keys).await?) {
                values[at] = value;
            }
        }
        Ok(values)
    }

    /// Those of `numbers` that are in the cache, and the others.
    pub fn cached(
        &self,
        table: Table,
        series: Series,
        numbers: impl Iterator<Item = u64>,
    ) -> (BTreeMap<u64, Rc<[u8]>>, Vec<u64>) {
        let mut numbers = Vec::from_iter(numbers);
        numbers.sort_unstable();
        numbers.dedup();
        let (mut cache, mut found) = (self.cache.borrow_mut(), BTreeMap::new());
        numbers.retain(|&number| {
            let known = cache.get(&(table, series.key(number)));
            known.map(|row| found.extend(row.map(|row| (number, row)))).is_none()
        });
        (found, numbers)
    }

    /// The shared rows with those numbers, as far as they exist.
    pub async fn shared(
        &self,
        table: Table,
        series: Series,
        numbers: impl Iterator<Item = u64>,
    ) -> Result<BTreeMap<u64, Rc<[u8]>>> {
        let (mut found, unknown) = self.cached(table, series, numbers);
        if unknown.is_empty() {
            return Ok(found);
        }
        let keys = Vec::from_iter(unknown.iter().map(|&number| series.key(number)));
        let rows = self.raw.get(table, &keys).await?;
        for ((number, key), row) in unknown.into_iter().zip(keys).zip(rows) {
            let row = row.map(Rc::from);
            self.cache.borrow_mut().set((table, key), row.clone());
            found.extend(row.map(|row| (number, row)));
        }
        Ok(found)
    }

    /// The first `limit` shared rows from number `from` on. They do not enter the cache.
    pub async fn shared_from(
        &self,
        table: Table,
        series: Series,
        from: u64,
        limit: u32,
    ) -> Result<Vec<(u64, Vec<u8>)>> {
        let rows = self.raw.scan(table, &series.key(from), &series.end(), limit).await?;
        Ok(rows.into_iter().filter_map(|(key, row)| Some((series.number(&key)?, row))).collect())
    }

    pub async fn commit(&mut self, batch: Batch) -> Result<()> {
        let mut shared = Vec::new();
        for (place @ (table, key), value) in &batch {
            if key.starts_with(SHARED) {
                shared.push((place.clone(), value.as_deref().map(Rc::from)));
            } else if value.is_some() {
                self.listing(*table).add(key);
            }
        }
        if !batch.is_empty() {
            self.raw.commit(batch).await?;
        }
        shared.into_iter().for_each(|(place, row)| self.cache.get_mut().set(place, row));
        Ok(())
    }
}

/// What a commit writes to one table of the platform's store.
#[derive(Default)]
pub struct Plan {
    pub writes: Vec<(String, Option<Vec<u8>>)>,
    /// Shared rows whose earlier versions may hold something that is being deleted.
    pub outdated: Vec<String>,
}

impl Plan {
    /// Writes the key's own row, unless that would delete one that is not there.
    pub fn write_own(&mut self, rows: &Rows, table: Table, key: &str, value: Option<&[u8]>) {
        if value.is_some() || rows.may_have_own(table, key) {
            self.writes.push((key.to_owned(), value.map(Vec::from)));
        }
    }
}
