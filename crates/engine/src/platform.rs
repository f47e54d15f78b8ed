//! What the engine needs from the world around it.

use std::collections::BTreeMap;
use std::rc::Rc;

use async_trait::async_trait;
use retrace_core::files::Files;
use retrace_protocol::sync::SyncPlace;
use retrace_protocol::{Error, ErrorCode, Event, Result, Time};
use retrace_providers::Http;
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct Platform {
    pub store: Rc<dyn Store>,
    pub files: Rc<dyn Files>,
    pub host: Rc<dyn Host>,
    pub embedder: Rc<dyn Embedder>,
    pub http: Rc<dyn Http>,
    pub places: Rc<dyn Places>,
}

#[async_trait(?Send)]
pub trait Clock {
    fn now(&self) -> Time;
    async fn sleep(&self, milliseconds: Time);
    /// Lets waiting requests run. Long work calls this between its steps.
    async fn yield_now(&self);
}

pub trait Host: Clock {
    /// Local time minus UTC at that moment, in milliseconds.
    fn utc_offset(&self, at: Time) -> i64;
    /// Unguessable, and different each time.
    fn random_id(&self) -> String;
    fn announce(&self, event: Event);

    /// The languages that the user has said they read, as tags such as `pt-BR`.
    fn languages(&self) -> Vec<String> {
        Vec::new()
    }

    /// Days since 1970 on the user's calendar.
    fn local_day(&self, time: Time) -> i64 {
        (time + self.utc_offset(time)).div_euclid(retrace_protocol::DAY)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Table {
    /// Id to everything about an item but its text.
    Items,
    /// Id to text or turns, with the passage offsets.
    Bodies,
    /// An item's key to its id, after `trash:` for one in the Trash.
    Keys,
    /// Revision to the id of the item that it changed. Only an item's latest change is kept.
    Changes,
    /// The hash of a key to what must stay out of that item.
    Tombstones,
    Meta,
    /// Whatever else a feature keeps, under a key prefix of its own.
    Records,
}

impl Table {
    pub const ALL: [Self; 7] = [
        Self::Items,
        Self::Bodies,
        Self::Keys,
        Self::Changes,
        Self::Tombstones,
        Self::Meta,
        Self::Records,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Items => "items",
            Self::Bodies => "bodies",
            Self::Keys => "keys",
            Self::Changes => "changes",
            Self::Tombstones => "tombstones",
            Self::Meta => "meta",
            Self::Records => "records",
        }
    }
}

/// Values to write; `None` deletes.
pub type Batch = BTreeMap<(Table, String), Option<Vec<u8>>>;

/// The truth: ordered tables of bytes under ASCII keys.
#[async_trait(?Send)]
pub trait Store {
    /// One answer for each key, all from the same moment.
    async fn get(&self, table: Table, keys: &[String]) -> Result<Vec<Option<Vec<u8>>>>;

    /// At most `limit` entries with `from <= key < to`, in order.
    async fn scan(
        &self,
        table: Table,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>>;

    /// The keys alone of the same entries.
    async fn keys(&self, table: Table, from: &str, to: &str, limit: u32) -> Result<Vec<String>> {
        Ok(self.scan(table, from, to, limit).await?.into_iter().map(|(key, _)| key).collect())
    }

    /// All or nothing, and durable once it returns.
    async fn commit(&self, batch: Batch) -> Result<()>;

    /// Deletes the database itself and starts an empty one.
    async fn erase(&self) -> Result<()>;

    /// Has the next scrub treat these rows as deleted ones, since they once held what has been.
    fn note_outdated(&self, _rows: Vec<(Table, String)>) {}

    /// Starts clearing what was deleted or overwritten out of the store's own files.
    fn scrub(&self);
}

#[async_trait(?Send)]
pub trait Embedder {
    /// Vectors are filed under this name, and only those of one name are ever compared.
    fn model(&self) -> &str;

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>>;

    /// One vector for each text, end to end.
    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>>;

    /// Rises while the model is being loaded, which tells a cold model from a silent one.
    fn loading_reports(&self) -> u64 {
        0
    }

    /// The bundled model for all languages. Only the local embedder is asked.
    fn multilingual(self: Rc<Self>) -> Option<Rc<dyn Embedder>> {
        None
    }

    /// The second pass's logit. Only the local embedder is asked.
    async fn rerank(&self, _query: &str, _passage: &str) -> Result<f32> {
        Err(Error::new(ErrorCode::Model, format!("{} has no second pass", self.model())))
    }
}

pub trait ImportFile {
    fn name(&self) -> String;
    fn size(&self) -> u64;
    fn modified(&self) -> Time;
    /// Fills `buffer`, which never reaches past the file's end.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()>;
}

pub trait Places {
    /// Touches nothing yet.
    fn open(&self, place: &SyncPlace) -> Result<Rc<dyn Place>>;
}

/// A folder that several devices share. It need not lock, order or finish anything.
#[async_trait(?Send)]
pub trait Place {
    /// The name of each file, with its size if that is told.
    async fn list(&self) -> Result<Vec<(String, Option<u64>)>>;

    async fn get(&self, name: &str) -> Result<Option<Vec<u8>>>;

    async fn put(&self, name: &str, bytes: &[u8]) -> Result<()>;

    /// Succeeds if there is no such file.
    async fn delete(&self, name: &str) -> Result<()>;
}
