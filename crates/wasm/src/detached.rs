//! Lets the store's reads outlive whoever asked for them.
//!
//! The runtime drops a cancelled search at any await. Dropping an IndexedDB request would free its
//! callbacks, and the browser would then throw when it calls them.

use std::rc::Rc;

use async_trait::async_trait;
use futures::channel::oneshot;
use retrace_engine::platform::{Batch, Store, Table};
use retrace_protocol::{Error, Result};
use wasm_bindgen_futures::spawn_local;

pub struct DetachedReads(pub Rc<dyn Store>);

async fn detached<T: 'static>(read: impl Future<Output = Result<T>> + 'static) -> Result<T> {
    let (outcome, awaited) = oneshot::channel();
    spawn_local(async move { drop(outcome.send(read.await)) });
    awaited.await.unwrap_or_else(|_| Err(Error::stopped()))
}

#[async_trait(?Send)]
impl Store for DetachedReads {
    async fn get(&self, table: Table, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let (store, keys) = (self.0.clone(), keys.to_vec());
        detached(async move { store.get(table, &keys).await }).await
    }

    async fn scan(
        &self,
        table: Table,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let (store, from, to) = (self.0.clone(), from.to_owned(), to.to_owned());
        detached(async move { store.scan(table, &from, &to, limit).await }).await
    }

    async fn keys(&self, table: Table, from: &str, to: &str, limit: u32) -> Result<Vec<String>> {
        let (store, from, to) = (self.0.clone(), from.to_owned(), to.to_owned());
        detached(async move { store.keys(table, &from, &to, limit).await }).await
    }

    async fn commit(&self, batch: Batch) -> Result<()> {
        self.0.commit(batch).await
    }

    async fn erase(&self) -> Result<()> {
        self.0.erase().await
    }

    fn note_outdated(&self, rows: Vec<(Table, String)>) {
        self.0.note_outdated(rows);
    }

    fn scrub(&self) {
        self.0.scrub();
    }
}
