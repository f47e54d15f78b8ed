//! What the engine needs from an operating system.
//!
//! One process writes at a time, and any number read meanwhile. A reader holds the [`Gate`] for its
//! request, and the writer passes it for each single change. So a reader finds what a crash at that
//! moment would have left, which the engine is made to open, and keeps its own writes in memory.

mod files;
mod gate;
mod host;
mod import_file;
mod models;
mod overlay;
mod pack_folder;
mod store;

use std::rc::Rc;

use anyhow::Result;
use retrace_core::files::Files;
use retrace_engine::platform::Platform;

pub use self::gate::Gate;
pub use self::host::now;
pub use self::import_file::DiskFile;
pub use self::pack_folder::PackFolder;
use crate::connection::Connection;
use crate::data_folder::DataFolder;

const STORE_NAME: &str = "archive.sqlite";

pub fn for_writing(folder: &DataFolder) -> Result<Platform> {
    let gate = Rc::new(Gate::open(folder)?);
    let store = store::Sqlite::open(&folder.join(STORE_NAME), gate.clone())?;
    Ok(with(folder, store, Rc::new(files::DiskFiles::open(folder.join("index"), gate)?)))
}

/// Writers wait until the gate is opened again.
pub fn for_reading(folder: &DataFolder) -> Result<(Platform, Rc<Gate>)> {
    let gate = Rc::new(Gate::open(folder)?);
    let store = store::Sqlite::open(&folder.join(STORE_NAME), gate.clone())?;
    gate.hold()?;
    let disk = files::DiskFiles::open(folder.join("index"), gate.clone())?;
    Ok((with(folder, store, Rc::new(overlay::Overlay::over(disk))), gate))
}

fn with(folder: &DataFolder, store: store::Sqlite, files: Rc<dyn Files>) -> Platform {
    let system = Rc::new(host::System { spoken: Connection::of(folder).spoken });
    Platform {
        store: Rc::new(store),
        files,
        host: system.clone(),
        embedder: Rc::new(models::Bundled::English),
        http: system,
        places: Rc::new(pack_folder::Folders),
    }
}
