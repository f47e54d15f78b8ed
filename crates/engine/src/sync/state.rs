//! What a device stores about its sync as a whole.

use std::collections::{BTreeMap, BTreeSet};

use retrace_protocol::sync::SyncPlace;
use retrace_protocol::{Error, ErrorCode, Result, Time};
use serde::{Deserialize, Serialize};

use super::library::Library;
use super::pack::Device;
use crate::archive::{Archive, decode};
use crate::platform::{Store, Table};

/// In [`Table::Meta`].
pub const STATE_KEY: &str = "sync";
/// In [`Table::Meta`]: the revision up to which changes are in the ledger.
pub const REVISION_KEY: &str = "syncedRevision";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub place: SyncPlace,
    /// This one, in `devices`. It is only shown, so a clone may share it.
    pub device: u32,
    pub devices: BTreeMap<u32, Device>,
    pub library: Library,
    /// The packs that have been read or written whole, by name.
    pub packs: BTreeMap<String, KnownPack>,
    /// Files to delete: those that have been replaced, and one that may be half written.
    pub unwanted: BTreeSet<String>,
    /// When removed text is next to be taken out of the packs.
    pub purge_at: Option<Time>,
    /// Something has arrived that the rules have not been applied to.
    pub is_unsettled: bool,
    /// The model whose vectors have been sent.
    pub model: Option<String>,
    pub synced_at: Option<Time>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KnownPack {
    pub file_bytes: u64,
    pub line_bytes: usize,
    /// A digest of its header's shelves, rules and devices.
    pub library: u64,
}

impl State {
    pub fn new(place: SyncPlace, device: u32) -> Self {
        Self {
            place,
            device,
            devices: BTreeMap::new(),
            library: Library::default(),
            packs: BTreeMap::new(),
            unwanted: BTreeSet::new(),
            purge_at: None,
            is_unsettled: false,
            model: None,
            synced_at: None,
        }
    }

    pub async fn load(archive: &Archive) -> Result<Option<Self>> {
        let stored = archive.store.get(Table::Meta, &[STATE_KEY.into()]).await?.remove(0);
        let message = "Sync is off, because its settings were damaged. Set it up again.";
        let report = |_: &Error| archive.report(Error::new(ErrorCode::Corrupt, message));
        Ok(stored.and_then(|bytes| decode(&bytes).inspect_err(report).ok()))
    }
}
