//! What the first reading of a document learns, for the second to use.

use retrace_protocol::transfer::ImportFormat;

use super::gather::Gatherer;
use super::importers::JsonImporter;
use super::record::OwnedChat;
use crate::backup;

#[derive(Default)]
pub struct Survey {
    pub format: Option<ImportFormat>,
    /// For JSON that is not a backup.
    pub layout: Option<JsonLayout>,
    pub records: u64,
    pub backup: Option<Box<backup::Header>>,
    pub gatherer: Gatherer,
    pub owned: Vec<OwnedChat>,
    /// In a team's export, the account whose chats are read.
    pub account: Option<String>,
    /// A table has dates that can be read only that way round.
    pub has_day_first: bool,
    pub has_month_first: bool,
    /// The document is one page.
    pub file: Option<SavedFile>,
}

pub struct SavedFile {
    pub path: String,
    pub names_no_address: bool,
}

pub struct JsonLayout {
    pub importer: &'static JsonImporter,
    /// The member that holds the records, which is empty for a top-level array. `None` when the
    /// document is itself one record.
    pub list: Option<String>,
}
