//! `connect`, `sync` and `disconnect`.

use std::fs::{self, TryLockError};
use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use futures::executor::block_on;
use retrace_protocol::sync::{GetRecoveryKey, GetSyncStatus, StopSync};

use crate::archive::Writer;
use crate::arguments::{Connect, Sync};
use crate::browser;
use crate::connection::Connection;
use crate::data_folder::{DataFolder, create_folder, open_file};
use crate::output::{Exit, print, print_json, visible};
use crate::platform::PackFolder;

const OWN_PACKS: &str = "packs";

pub fn connect(data: &DataFolder, asked: Connect) -> Result<Exit> {
    let mut connection = Connection::of(data);
    let chosen = asked.folder.map(std::path::absolute).transpose()?;
    let folder = chosen.or(connection.folder.clone()).unwrap_or_else(|| data.join(OWN_PACKS));
    let (mut writer, packs) = (Writer::open(data)?, PackFolder(folder));
    create_folder(&packs.0).map_err(|why| packs.failed(why))?;
    let is_on = writer.ask("syncStatus", GetSyncStatus {})?.is_some();
    let own_key = writer.ask("recoveryKey", GetRecoveryKey {})?.filter(|_| is_on).map(|it| it.key);
    let key = if asked.key { Some(typed_key()?) } else { own_key };
    let is_joined = key.is_some();
    key.map(|key| writer.join(&packs, key)).transpose()?;

    connection.folder = Some(packs.0);
    let manifests = browser::register(data, &asked.profiles, &asked.extension_ids)?;
    let written = String::from_iter(manifests.iter().map(|it| format!("Wrote {}\n", it.display())));
    connection.manifests.retain(|path| !manifests.contains(path));
    connection.manifests.extend(manifests);
    connection.save(data)?;
    writer.finish()?;
    let next = if is_joined { "Syncing. To add a browser" } else { "To finish" };
    let click = "open Retrace's Settings in the browser, then Terminal, and click Connect.";
    print(&visible(&format!("{written}{next}, {click}"))).map(|()| Exit::Done)
}

/// Never an argument, which other users can see.
pub fn typed_key() -> Result<String> {
    if !io::stdin().is_terminal() {
        return Ok(io::read_to_string(io::stdin())?);
    }
    let terminal = console::Term::stderr();
    terminal.write_str("Recovery key: ")?;
    Ok(terminal.read_secure_line()?)
}

pub fn sync(data: &DataFolder, asked: Sync) -> Result<Exit> {
    // One may wait behind the one that runs, and will find all that has come until then.
    let next_in_line = open_file(&data.join("waiting.lock"))?;
    if asked.in_background && matches!(next_in_line.try_lock(), Err(TryLockError::WouldBlock)) {
        return Ok(Exit::Done);
    }
    let mut writer = Writer::open(data)?;
    drop(next_in_line);
    let is_on = writer.ask("syncStatus", GetSyncStatus {})?.is_some();
    let synced = writer.exchange();
    writer.finish()?;
    ensure!(is_on, "This copy is not connected. Run “retrace connect”, and click Connect.");
    let synced = synced?;
    match asked.format.json {
        true => print_json(&synced)?,
        false => print(&format!("Received: {}. Sent: {}.", synced.received, synced.sent))?,
    }
    Ok(Exit::Done)
}

pub fn disconnect(data: &DataFolder) -> Result<Exit> {
    let connection = Connection::of(data);
    browser::unregister(data, &connection.manifests)?;
    let writer = Writer::open(data)?;
    writer.ask("stopSync", StopSync {})?;
    block_on(writer.engine.drop_recovery_key())?;
    Connection { folder: None, manifests: Vec::new(), ..connection }.save(data)?;
    writer.finish()?;
    if data.join(OWN_PACKS).exists() {
        fs::remove_dir_all(data.join(OWN_PACKS))?;
    }
    let kept = format!("What has been copied stays until you delete {}", data.path().display());
    print(&visible(&format!("Disconnected. {kept}"))).map(|()| Exit::Done)
}
