//! The store that the archive sees: it sends each table's rows to pages, runs or rows of their own.

use std::rc::Rc;

use async_lock::{OnceCell, RwLock, RwLockUpgradableReadGuard};
use async_trait::async_trait;
use futures::future::try_join_all;
use retrace_protocol::{ErrorCode, Result};
use rustc_hash::FxHashSet;

use super::hashes::{Edits, Hashes};
use super::pages::Pages;
use super::rows::{Place, Plan, Rows};
use super::{SHARED, Write, runs};
use crate::platform::{Batch, Store, Table};

/// Nothing about these is shared or remembered, so they never wait for the others.
fn is_plain(table: Table) -> bool {
    matches!(table, Table::Meta | Table::Records)
}

fn writes_to(batch: &Batch, table: Table) -> impl Iterator<Item = Write<'_>> {
    let writes = batch.range((table, String::new())..).take_while(move |((of, _), _)| *of == table);
    writes.map(|((_, key), value)| (key.as_str(), value.as_deref()))
}

struct State {
    rows: Rows,
    /// Loaded when an address is first looked up, which no search does.
    hashes: OnceCell<Hashes>,
}

impl State {
    fn new(raw: Rc<dyn Store>) -> Self {
        Self { rows: Rows::new(raw), hashes: OnceCell::new() }
    }

    async fn hashes(&self) -> Result<&Hashes> {
        self.hashes.get_or_try_init(|| runs::load_hashes(&self.rows)).await
    }

    async fn plan_table(&self, batch: &Batch, table: Table) -> Result<(Plan, Option<Edits>)> {
        let (rows, writes) = (&self.rows, Vec::from_iter(writes_to(batch, table)));
        let plan = match table {
            _ if writes.is_empty() => Plan::default(),
            Table::Items => {
                let texts = writes_to(batch, Table::Bodies).filter(|(_, body)| body.is_some());
                let with_text = FxHashSet::from_iter(texts.map(|(key, _)| key));
                Pages::ITEMS.plan(rows, &writes, |key| !with_text.contains(key)).await?
            }
            Table::Changes => Pages::CHANGES.plan(rows, &writes, |_| true).await?,
            Table::Keys => {
                let (plan, edits) = runs::plan(rows, self.hashes().await?, &writes).await?;
                return Ok((plan, Some(edits)));
            }
            _ => {
                if !is_plain(table) {
                    let deleted = writes.iter().filter(|(_, value)| value.is_none());
                    rows.list(table, &Vec::from_iter(deleted.map(|(key, _)| *key))).await?;
                }
                let mut plan = Plan::default();
                writes.iter().for_each(|&(key, value)| plan.write_own(rows, table, key, value));
                plan
            }
        };
        Ok((plan, None))
    }

    /// The platform's rows for `batch`, the shared rows that it outdates, and its hashes.
    async fn plan(&self, batch: &Batch) -> Result<(Batch, Vec<Place>, Option<Edits>)> {
        let plans = try_join_all(Table::ALL.map(|table| self.plan_table(batch, table))).await?;
        let (mut writes, mut outdated, mut hashes) = (Vec::new(), Vec::new(), None);
        for (table, (plan, edits)) in Table::ALL.into_iter().zip(plans) {
            writes.extend(plan.writes.into_iter().map(|(key, value)| ((table, key), value)));
            outdated.extend(plan.outdated.into_iter().map(|key| (table, key)));
            hashes = hashes.or(edits);
        }
        Ok((writes.into_iter().collect(), outdated, hashes))
    }
}

pub struct PackedStore {
    raw: Rc<dyn Store>,
    /// A read takes several requests, and must not span a commit. Reads go on while one is planned.
    state: RwLock<State>,
}

impl PackedStore {
    pub fn new(raw: Rc<dyn Store>) -> Self {
        Self { state: RwLock::new(State::new(raw.clone())), raw }
    }

    /// Commits `batch` and leaves it to the caller, who may have another use for it on a full disk.
    pub async fn write(&self, batch: &Batch) -> Result<()> {
        if batch.keys().all(|(table, _)| is_plain(*table)) {
            return if batch.is_empty() { Ok(()) } else { self.raw.commit(batch.clone()).await };
        }
        let state = self.state.upgradable_read().await;
        let (writes, outdated, edits) = state.plan(batch).await?;
        let mut state = RwLockUpgradableReadGuard::upgrade(state).await;
        self.commit_rows(&mut state, writes).await?;
        if let Some((hashes, edits)) = state.hashes.get_mut().zip(edits) {
            hashes.apply(edits);
        }
        self.raw.note_outdated(outdated);
        Ok(())
    }

    /// Does as much of `batch` as takes no room. Until all of it is committed, the caller must lay
    /// it over every read.
    pub async fn delete_what_needs_no_room(&self, batch: &Batch) -> Result<()> {
        let mut state = self.state.write().await;
        let (mut writes, ..) = state.plan(batch).await?;
        writes.retain(|_, value| value.is_none());
        self.commit_rows(&mut state, writes).await
    }

    async fn commit_rows(&self, state: &mut State, writes: Batch) -> Result<()> {
        let outcome = state.rows.commit(writes).await;
        // Any other failure may have come after the rows were written.
        if outcome.as_ref().is_err_and(|error| error.code != ErrorCode::DiskFull) {
            *state = State::new(self.raw.clone());
        }
        outcome
    }
}

#[async_trait(?Send)]
impl Store for PackedStore {
    async fn get(&self, table: Table, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        if is_plain(table) || keys.is_empty() {
            return self.raw.get(table, keys).await;
        }
        let state = self.state.read().await;
        let (rows, keys) = (&state.rows, Vec::from_iter(keys.iter().map(String::as_str)));
        match table {
            Table::Items => Pages::ITEMS.get(rows, &keys).await,
            Table::Changes => Pages::CHANGES.get(rows, &keys).await,
            Table::Keys => runs::get(rows, state.hashes().await?, &keys).await,
            _ => rows.own(table, &keys).await,
        }
    }

    async fn scan(
        &self,
        table: Table,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let own_to = to.min(SHARED);
        match table {
            _ if limit == 0 || from >= to => Ok(Vec::new()),
            Table::Items => {
                Pages::ITEMS.scan(&self.state.read().await.rows, from, own_to, limit).await
            }
            Table::Changes => {
                Pages::CHANGES.scan(&self.state.read().await.rows, from, own_to, limit).await
            }
            Table::Keys => runs::scan(&self.state.read().await.rows, from, own_to, limit).await,
            _ => self.raw.scan(table, from, to, limit).await,
        }
    }

    async fn commit(&self, batch: Batch) -> Result<()> {
        self.write(&batch).await
    }

    async fn erase(&self) -> Result<()> {
        let mut state = self.state.write().await;
        *state = State::new(self.raw.clone());
        self.raw.erase().await
    }

    fn scrub(&self) {
        self.raw.scrub();
    }
}
