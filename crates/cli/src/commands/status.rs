//! `status`.

use std::path::Path;

use anyhow::Result;
use futures::executor::block_on;
use retrace_protocol::archive::ArchiveStatus;
use serde::Serialize;

use crate::archive::{Freshness, Reader};
use crate::arguments::Format;
use crate::data_folder::DataFolder;
use crate::output::{Exit, local_time, print, print_json, visible};

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    archive: ArchiveStatus,
    #[serde(flatten)]
    freshness: Freshness,
    data: &'a Path,
}

pub fn status(folder: &DataFolder, format: Format) -> Result<Exit> {
    let reader = Reader::open(folder)?;
    block_on(reader.engine.load_vectors())?;
    let report =
        Report { archive: reader.status()?, freshness: reader.freshness, data: folder.path() };
    drop(reader);
    if format.json {
        return print_json(&report).map(|()| Exit::Done);
    }
    let Report { archive, freshness, data } = report;
    let when = |time: Option<_>| time.map_or("never".into(), |time| local_time(time, "%F %R"));
    let mut lines = vec![
        format!("Items:        {}", archive.items),
        format!("To index:     {}", archive.pending),
        format!("Last import:  {}", when(freshness.imported_at)),
        format!("Last sync:    {}", when(freshness.synced_at)),
        format!("From browser: {}", when(freshness.received_at)),
        format!("Data:         {}", data.display()),
    ];
    lines.extend((archive.trashed > 0).then(|| format!("In the Trash: {}", archive.trashed)));
    lines.extend((archive.damaged > 0).then(|| format!("Damaged:      {}", archive.damaged)));
    print(&visible(&lines.join("\n"))).map(|()| Exit::Done)
}
