//! What the first reading of a document learns, for the second to use.

use retrace_protocol::transfer::ImportFormat;

use super::gather::Gatherer;
use crate::backup;

#[derive(Default)]
pub struct Survey {
    pub format: Option<ImportFormat>,
    pub records: u64,
    pub backup: Option<Box<backup::Header>>,
    pub gatherer: Gatherer,
}
