//! How this copy is joined to a browser's archive.

use std::path::PathBuf;

use anyhow::Result;
use retrace_protocol::Languages;
use serde::{Deserialize, Serialize};

use crate::data_folder::DataFolder;

const NAME: &str = "connection.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Connection {
    /// Where sync's files are. `None` until `connect`.
    pub folder: Option<PathBuf>,
    /// The files that tell browsers of this program.
    pub manifests: Vec<PathBuf>,
    /// The browser's setting, and its user's languages.
    pub languages: Option<Languages>,
    pub spoken: Vec<String>,
}

impl Connection {
    pub fn of(data: &DataFolder) -> Self {
        data.read(NAME)
    }

    pub fn save(&self, data: &DataFolder) -> Result<()> {
        data.write(NAME, self)
    }
}
