//! The store, on IndexedDB.

mod scrub;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use async_trait::async_trait;
use futures::future::try_join_all;
use idb::{DatabaseEvent, Factory, KeyRange, ObjectStore, ObjectStoreParams, Query, Transaction};
use js_sys::{Array, JSON, Uint8Array};
use retrace_core::files::FileError;
use retrace_engine::platform::{Batch, Store, Table};
use retrace_protocol::{Error, ErrorCode, Result};
use wasm_bindgen::prelude::*;
use web_sys::IdbTransaction;

use self::scrub::Scrubber;
use crate::errors::storage_error;

const NAME: &str = "retrace";
/// Of the set of tables. What is in them has its own format version.
const SCHEMA_VERSION: u32 = 1;

// `idb` cannot ask for strict durability, without which "complete" can precede the disk.
#[wasm_bindgen]
extern "C" {
    type Connection;

    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &Connection,
        tables: &Array,
        mode: &str,
        options: &JsValue,
    ) -> Result<IdbTransaction, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Connection);
}

fn failed(error: idb::Error) -> Error {
    match error {
        idb::Error::DomException(exception) if exception.name() == "VersionError" => Error::new(
            ErrorCode::NewerFormat,
            "This archive is from a newer Retrace. Nothing was changed. Update Retrace to open it.",
        ),
        idb::Error::DomException(exception) => storage_error(exception.into()).into(),
        other => FileError::Io(other.to_string()).into(),
    }
}

async fn connect() -> Result<Connection, idb::Error> {
    let mut opening = Factory::new()?.open(NAME, Some(SCHEMA_VERSION))?;
    opening.on_upgrade_needed(|event| {
        for table in Table::ALL {
            // A table that could not be made fails every use of it, with the browser's reason.
            let _ = event
                .database()
                .and_then(|new| new.create_object_store(table.name(), ObjectStoreParams::new()));
        }
    });
    Ok(JsValue::from(opening.await?).unchecked_into())
}

#[derive(Clone)]
pub struct IndexedDb {
    /// Absent while an erased database could not be made again, as on a full disk.
    connection: Rc<RefCell<Option<Connection>>>,
    /// The database is there, and has not yet let itself be opened.
    is_unopened: Rc<Cell<bool>>,
    scrubber: Rc<Scrubber>,
}

impl IndexedDb {
    /// A failure is left for the first read to report, so that Erase can still be tried.
    pub async fn open() -> Self {
        let connection = connect().await.ok();
        let is_unopened = Rc::new(Cell::new(connection.is_none()));
        Self { connection: Rc::new(connection.into()), is_unopened, scrubber: Rc::default() }
    }

    fn is_absent(&self) -> bool {
        self.connection.borrow().is_none()
    }

    async fn reconnect(&self) -> Result<()> {
        let connection = connect().await.map_err(failed)?;
        self.connection.replace(Some(connection)).inspect(Connection::close);
        self.is_unopened.set(false);
        Ok(())
    }

    fn begin(&self, tables: &[Table], mode: &str) -> Result<IdbTransaction, FileError> {
        let names = tables.iter().map(|table| JsValue::from(table.name())).collect();
        let options = JSON::parse(r#"{"durability":"strict"}"#).map_err(storage_error)?;
        let connection = self.connection.borrow();
        let connection = connection.as_ref().ok_or(FileError::Full)?;
        connection.transaction(&names, mode, &options).map_err(storage_error)
    }

    fn reading(&self, table: Table) -> Result<ObjectStore> {
        Transaction::from(self.begin(&[table], "readonly")?)
            .object_store(table.name())
            .map_err(failed)
    }
}

fn range(from: &str, to: &str) -> Result<Query, idb::Error> {
    Ok(KeyRange::bound(&from.into(), &to.into(), None, Some(true))?.into())
}

fn key(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}

fn bytes(value: JsValue) -> Vec<u8> {
    value.dyn_into::<Uint8Array>().map(|bytes| bytes.to_vec()).unwrap_or_default()
}

fn stage(transaction: &Transaction, batch: Batch) -> Result<(), idb::Error> {
    for ((table, key), value) in batch {
        let (table, key) = (transaction.object_store(table.name())?, JsValue::from(key));
        match value {
            Some(value) => drop(table.put(&Uint8Array::from(value.as_slice()), Some(&key))?),
            None => drop(table.delete(key)?),
        }
    }
    Ok(())
}

#[async_trait(?Send)]
impl Store for IndexedDb {
    async fn get(&self, table: Table, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        if self.is_unopened.get() {
            self.reconnect().await?;
        }
        if keys.is_empty() || self.is_absent() {
            return Ok(vec![None; keys.len()]);
        }
        let table = self.reading(table)?;
        let requests = keys.iter().map(|key| Ok(table.get(JsValue::from(key))?.into_future()));
        let requests = requests.collect::<Result<Vec<_>, _>>().map_err(failed)?;
        Ok(try_join_all(requests)
            .await
            .map_err(failed)?
            .into_iter()
            .map(|value| value.map(bytes))
            .collect())
    }

    async fn scan(
        &self,
        table: Table,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        if self.is_absent() {
            return Ok(Vec::new());
        }
        let table = self.reading(table)?;
        let scanned = async {
            let range = range(from, to)?;
            let keys = table.get_all_keys(Some(range.clone()), Some(limit))?.into_future();
            futures::future::try_join(keys, table.get_all(Some(range), Some(limit))?.into_future())
                .await
        };
        let (keys, values) = scanned.await.map_err(failed)?;
        Ok(keys.iter().map(key).zip(values.into_iter().map(bytes)).collect())
    }

    async fn keys(&self, table: Table, from: &str, to: &str, limit: u32) -> Result<Vec<String>> {
        if self.is_absent() {
            return Ok(Vec::new());
        }
        let table = self.reading(table)?;
        let listed = async { table.get_all_keys(Some(range(from, to)?), Some(limit))?.await };
        Ok(listed.await.map_err(failed)?.iter().map(key).collect())
    }

    async fn commit(&self, batch: Batch) -> Result<()> {
        if self.is_absent() {
            self.reconnect().await?;
        }
        let mut tables: Vec<Table> = batch.keys().map(|(table, _)| *table).collect();
        tables.dedup();
        self.scrubber.note(&batch);
        let raw = self.begin(&tables, "readwrite")?;
        let transaction = Transaction::from(raw.clone());
        if let Err(error) = stage(&transaction, batch) {
            let _already_aborted = raw.abort();
            return Err(failed(error));
        }
        if transaction.commit().map_err(failed)?.await.map_err(failed)?.is_committed() {
            return Ok(());
        }
        Err(storage_error(raw.error().into()).into())
    }

    async fn erase(&self) -> Result<()> {
        self.scrubber.before_erase().await;
        self.connection.borrow().as_ref().inspect(|connection| connection.close());
        let deleted = async { Factory::new()?.delete(NAME)?.await }.await;
        self.scrub();
        if deleted.is_ok() {
            self.connection.take();
            self.is_unopened.set(false);
        }
        // The answer is whether the archive is gone. The next commit tries this again.
        let _ = self.reconnect().await;
        deleted.map_err(failed)
    }

    fn note_outdated(&self, rows: Vec<(Table, String)>) {
        self.scrubber.note_outdated(rows);
    }

    fn scrub(&self) {
        let store = self.clone();
        wasm_bindgen_futures::spawn_local(async move { store.scrubber.run(&store).await });
    }
}
