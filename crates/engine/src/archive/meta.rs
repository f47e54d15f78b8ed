//! The archive's small global state, kept in memory and rewritten with the changes it belongs to.

use retrace_core::privacy::default_rules;
use retrace_protocol::history::HistoryCopy;
use retrace_protocol::library::{Project, Room};
use retrace_protocol::privacy::Rule;
use retrace_protocol::{DEFAULT_PROJECT, Error, ErrorCode, ItemId, Result, Time};
use serde::{Deserialize, Serialize};

use super::{decode, encode};
use crate::platform::{Batch, Store, Table};

/// Raise this, with a migration, when an earlier release would misread what is written.
pub const FORMAT_VERSION: u32 = 1;

const VERSION_KEY: &str = "version";
const STATE_KEY: &str = "state";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    /// Counts changes to items.
    pub revision: u64,
    pub next_item: ItemId,
    /// Shared by projects and rooms.
    pub next_shelf: u32,
    pub projects: Vec<Project>,
    pub rooms: Vec<Room>,
    pub rules: Vec<Rule>,
    pub history_copy: Option<HistoryCopy>,
    /// Something was deleted whose bytes may still be in the files.
    pub purge_due: bool,
    /// When everything was last erased. Tabs opened before then are not captured.
    pub erased_at: Time,
}

impl Default for Meta {
    fn default() -> Self {
        Self {
            revision: 0,
            next_item: 1,
            next_shelf: 1,
            projects: vec![Project { id: DEFAULT_PROJECT, name: String::new() }],
            rooms: Vec::new(),
            rules: default_rules(),
            history_copy: None,
            purge_due: false,
            erased_at: 0,
        }
    }
}

impl Meta {
    pub async fn load(store: &dyn Store) -> Result<Self> {
        let records = store.get(Table::Meta, &[VERSION_KEY.into(), STATE_KEY.into()]).await?;
        let version = records[0].as_deref().map_or(Ok(FORMAT_VERSION), decode)?;
        if version > FORMAT_VERSION {
            let message = format!(
                "This archive is in format {version}, from a newer Retrace; this one reads format \
                 {FORMAT_VERSION}. Nothing was changed. Update Retrace to open it."
            );
            return Err(Error::new(ErrorCode::NewerFormat, message));
        }
        records[1].as_deref().map_or_else(|| Ok(Self::default()), decode)
    }

    pub fn write(&self, batch: &mut Batch) {
        batch.insert((Table::Meta, VERSION_KEY.into()), Some(encode(&FORMAT_VERSION)));
        batch.insert((Table::Meta, STATE_KEY.into()), Some(encode(self)));
    }
}
