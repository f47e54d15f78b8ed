//! The engine's tables in SQLite, which overwrites what is deleted.

use std::path::Path;
use std::rc::Rc;

use async_trait::async_trait;
use retrace_core::files::FileError;
use retrace_engine::platform::{Batch, Store, Table};
use retrace_protocol::{Error, ErrorCode, Result};
use rusqlite::{Connection, OptionalExtension, Row};

use super::Gate;
use super::files::file_error;
use crate::data_folder::open_file;

const SCHEMA: &str = "
    PRAGMA page_size = 8192;
    CREATE TABLE IF NOT EXISTS rows (
        name TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (name, key)
    );";

pub struct Sqlite {
    connection: Connection,
    gate: Rc<Gate>,
}

fn failed(error: rusqlite::Error) -> Error {
    use rusqlite::ErrorCode::{DatabaseCorrupt, DiskFull, NotADatabase};
    match error.sqlite_error_code() {
        Some(DiskFull) => FileError::Full.into(),
        Some(DatabaseCorrupt | NotADatabase) => FileError::Corrupt(error.to_string()).into(),
        _ => Error::new(ErrorCode::Storage, format!("the database failed: {error}")),
    }
}

impl Sqlite {
    pub fn open(path: &Path, gate: Rc<Gate>) -> Result<Self> {
        // SQLite would let others read a file that it made. Its journal takes this one's mode.
        let size = open_file(path).and_then(|file| file.metadata()).map_err(file_error)?.len();
        let connection = Connection::open(path).map_err(failed)?;
        connection.pragma_update(None, "secure_delete", true).map_err(failed)?;
        let store = Self { connection, gate };
        if size == 0 {
            store.change(|| store.connection.execute_batch(SCHEMA))?;
        }
        Ok(store)
    }

    fn change(&self, change: impl FnOnce() -> rusqlite::Result<()>) -> Result<()> {
        self.gate.pass(change).map_err(file_error)?.map_err(failed)
    }

    fn select<T>(
        &self,
        columns: &str,
        (table, from, to, limit): (Table, &str, &str, u32),
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        let sql = format!(
            "SELECT {columns} FROM rows WHERE name = ? AND key >= ? AND key < ? ORDER BY key LIMIT ?"
        );
        let mut select = self.connection.prepare_cached(&sql)?;
        select.query_map((table.name(), from, to, limit), read)?.collect()
    }
}

#[async_trait(?Send)]
impl Store for Sqlite {
    async fn get(&self, table: Table, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let _one_lock_for_all = self.connection.unchecked_transaction().map_err(failed)?;
        let sql = "SELECT value FROM rows WHERE name = ? AND key = ?";
        let mut select = self.connection.prepare_cached(sql).map_err(failed)?;
        let value = |key| select.query_row((table.name(), key), |row| row.get(0)).optional();
        keys.iter().map(value).collect::<Result<_, _>>().map_err(failed)
    }

    async fn scan(
        &self,
        table: Table,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let entry = |row: &Row| Ok((row.get(0)?, row.get(1)?));
        self.select("key, value", (table, from, to, limit), entry).map_err(failed)
    }

    async fn keys(&self, table: Table, from: &str, to: &str, limit: u32) -> Result<Vec<String>> {
        self.select("key", (table, from, to, limit), |row| row.get(0)).map_err(failed)
    }

    async fn commit(&self, batch: Batch) -> Result<()> {
        self.change(|| {
            let connection = &self.connection;
            let transaction = connection.unchecked_transaction()?;
            let mut put = connection.prepare_cached("REPLACE INTO rows VALUES (?, ?, ?)")?;
            let mut delete =
                connection.prepare_cached("DELETE FROM rows WHERE name = ? AND key = ?")?;
            for ((table, key), value) in &batch {
                match value {
                    Some(value) => put.execute((table.name(), key, value))?,
                    None => delete.execute((table.name(), key))?,
                };
            }
            transaction.commit()
        })
    }

    async fn erase(&self) -> Result<()> {
        self.change(|| self.connection.execute_batch("DELETE FROM rows; VACUUM;"))
    }

    fn scrub(&self) {}
}
