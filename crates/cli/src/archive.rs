//! The engine, opened for one command: by any number of readers, or by the one writer.

use std::fs::{File, TryLockError};
use std::ops::Deref;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures::executor::block_on;
use retrace_engine::platform::ImportFile;
use retrace_engine::{Engine, Lane};
use retrace_protocol::archive::{Adopt, ArchiveStatus, DismissProblem, Status};
use retrace_protocol::privacy::EraseEverything;
use retrace_protocol::sync::{GetSyncStatus, StartSync, SyncNow, Synced};
use retrace_protocol::{Call, Request, Time};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::connection::Connection;
use crate::data_folder::{DataFolder, open_file};
use crate::output::{progress, warn};
use crate::platform::{self, Gate, PackFolder};

const FRESHNESS_NAME: &str = "freshness.json";
/// The digest of sync's folder when it was last taken in. There is none while sync is off.
const PACKS_NAME: &str = "packs.json";
const DEVICE_NAME: &str = "The terminal program";
/// How long a reader waits for another process to take in what the browser has sent.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long a reader embeds what is waiting, before it answers.
const CATCH_UP: Duration = Duration::from_secs(1);

#[derive(Default, Clone, Copy, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Freshness {
    pub imported_at: Option<Time>,
    pub synced_at: Option<Time>,
    /// When another device last sent something.
    pub received_at: Option<Time>,
    /// Everything stored is indexed and embedded.
    pub is_complete: bool,
}

impl Freshness {
    fn of(folder: &DataFolder) -> Self {
        folder.read(FRESHNESS_NAME)
    }
}

fn digest_of_packs(folder: &DataFolder) -> Option<String> {
    PackFolder(Connection::of(folder).folder?).digest().ok()
}

/// Whether sync's folder has changed since it was taken in.
fn has_news(folder: &DataFolder) -> bool {
    let known: Option<String> = folder.read(PACKS_NAME);
    known.is_some_and(|known| digest_of_packs(folder).is_some_and(|digest| digest != known))
}

pub struct Archive {
    pub engine: Engine,
}

impl Archive {
    fn new(engine: Engine, folder: &DataFolder) -> Result<Self> {
        let languages = Connection::of(folder).languages;
        let settings = languages.map(|it| ("languages".into(), serde_json::json!(it)));
        let archive = Self { engine };
        archive.ask(
            "adopt",
            Adopt { settings: settings.into_iter().collect(), keys: Default::default() },
        )?;
        Ok(archive)
    }

    pub fn ask<C: Call<Reply: DeserializeOwned> + Serialize>(
        &self,
        name: &str,
        call: C,
    ) -> Result<C::Reply> {
        self.ask_with(name, call, Vec::new())
    }

    pub fn ask_with<C: Call<Reply: DeserializeOwned> + Serialize>(
        &self,
        name: &str,
        call: C,
        files: Vec<Rc<dyn ImportFile>>,
    ) -> Result<C::Reply> {
        let mut message = serde_json::to_value(call)?;
        message["type"] = name.into();
        let reply = block_on(self.engine.handle(Request::parse(message)?, files))?;
        Ok(serde_json::from_str(&reply.json)?)
    }

    pub fn step(&self, lane: Lane) -> bool {
        block_on(self.engine.step(lane))
    }

    pub fn status(&self) -> Result<ArchiveStatus> {
        self.ask("status", Status {})
    }
}

/// The writer waits while there is one, so it is dropped before anything is printed.
pub struct Reader {
    archive: Archive,
    gate: Rc<Gate>,
    pub freshness: Freshness,
}

impl Reader {
    /// First does what work is waiting, unless another process is at it.
    pub fn open(folder: &DataFolder) -> Result<Self> {
        Self::catch_up(folder).unwrap_or_else(|error| warn(&format!("{error:#}")));
        let (platform, gate) = platform::for_reading(folder)?;
        let archive = Archive::new(block_on(Engine::open_to_read(platform))?, folder)?;
        let mut freshness = Freshness::of(folder);
        freshness.is_complete &= !has_news(folder);
        Ok(Self { archive, gate, freshness })
    }

    fn catch_up(folder: &DataFolder) -> Result<()> {
        let started = Instant::now();
        while has_news(folder) || !Freshness::of(folder).is_complete {
            if let Some(writer) = Writer::open_if_free(folder)? {
                return writer.finish_within(CATCH_UP);
            } else if !has_news(folder) || started.elapsed() > PATIENCE {
                break;
            }
            std::thread::sleep(PATIENCE / 50);
        }
        Ok(())
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let _freed_at_exit_anyway = self.gate.release();
    }
}

impl Deref for Reader {
    type Target = Archive;

    fn deref(&self) -> &Archive {
        &self.archive
    }
}

pub struct Writer {
    archive: Archive,
    folder: DataFolder,
    pub freshness: Freshness,
    _lock: File,
}

impl Writer {
    pub fn open(folder: &DataFolder) -> Result<Self> {
        if let Some(writer) = Self::open_if_free(folder)? {
            return Ok(writer);
        }
        warn("Waiting for another retrace to finish writing.");
        let lock = Self::lock_file(folder)?;
        lock.lock()?;
        Self::holding(lock, folder)
    }

    fn lock_file(folder: &DataFolder) -> Result<File> {
        Ok(open_file(&folder.join("writer.lock"))?)
    }

    fn open_if_free(folder: &DataFolder) -> Result<Option<Self>> {
        let lock = Self::lock_file(folder)?;
        match lock.try_lock() {
            Ok(()) => Self::holding(lock, folder).map(Some),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    fn holding(lock: File, folder: &DataFolder) -> Result<Self> {
        let freshness = Freshness { is_complete: false, ..Freshness::of(folder) };
        folder.write(FRESHNESS_NAME, &freshness)?;
        let archive =
            Archive::new(block_on(Engine::open(platform::for_writing(folder)?))?, folder)?;
        Ok(Self { archive, folder: folder.clone(), freshness, _lock: lock })
    }

    /// Fails unless `key` opens an archive in the folder.
    pub fn join(&mut self, packs: &PackFolder, key: String) -> Result<()> {
        let (folder, device) = (packs.0.to_str().map(String::from), Some(DEVICE_NAME.into()));
        self.ask("startSync", StartSync { folder, device, key: Some(key), ..Default::default() })?;
        self.folder.write(PACKS_NAME, &"none yet")
    }

    /// Receives and sends, if sync is on.
    pub fn exchange(&mut self) -> Result<Synced> {
        /// Sending changes the folder too, so only a round that leaves it alone has seen it all.
        const ROUNDS: usize = 4;
        let (mut total, mut digest) = (Synced::default(), None);
        let mut status = self.ask("syncStatus", GetSyncStatus {})?;
        let was_on = status.is_some();
        for _ in 0..ROUNDS {
            let latest = Some(digest_of_packs(&self.folder));
            if status.is_none() || std::mem::replace(&mut digest, latest) == digest {
                break;
            }
            let synced = self.ask("syncNow", SyncNow {})?;
            total.sent += synced.sent;
            total.received += synced.received;
            status = self.ask("syncStatus", GetSyncStatus {})?;
        }
        if was_on && status.is_none() {
            // Everything was erased on all devices. Here nobody could empty the Trash that it is in.
            self.ask("eraseEverything", EraseEverything { everywhere: None })?;
            self.ask("dismissProblem", DismissProblem {})?;
        }
        let others = status.iter().flat_map(|it| &it.devices).filter(|it| !it.is_this_one);
        self.freshness.received_at = others.map(|device| device.sent_at).max();
        self.freshness.synced_at = status.as_ref().and_then(|status| status.synced_at);
        self.folder.write(FRESHNESS_NAME, &self.freshness)?;
        self.folder.write(PACKS_NAME, &status.map(|_| digest.flatten().unwrap_or_default()))?;
        Ok(total)
    }

    /// A folder that is unplugged stops neither an import nor a search.
    fn try_exchange(&mut self) {
        if let Err(error) = self.exchange() {
            warn(&format!("Not synced. {error:#}"));
        }
    }

    pub fn take_in_news(&mut self) {
        if has_news(&self.folder) {
            self.try_exchange();
        }
    }

    /// Embeds everything, sends it with its vectors, and saves the index.
    pub fn finish(self) -> Result<()> {
        self.finish_within(Duration::MAX)
    }

    fn finish_within(mut self, limit: Duration) -> Result<()> {
        self.take_in_news();
        // Words first, so that other processes find everything by them meanwhile.
        self.save();
        let started = Instant::now();
        self.embed(started, limit)?;
        self.try_exchange();
        self.embed(started, limit)?;
        self.save();
        let status = self.status()?;
        self.freshness.is_complete = status.pending == 0 && status.problem.is_none();
        self.folder.write(FRESHNESS_NAME, &self.freshness)?;
        status.problem.map_or(Ok(()), |problem| Err(problem.into()))
    }

    fn embed(&self, started: Instant, limit: Duration) -> Result<()> {
        let bar = progress("Embedding", 0);
        while started.elapsed() < limit && self.step(Lane::Embedding) {
            let left = u64::from(self.status()?.unembedded);
            let total = bar.length().unwrap_or(0).max(left);
            bar.set_length(total);
            bar.set_position(total - left);
        }
        Ok(())
    }

    fn save(&self) {
        while {
            self.engine.take_as_lull();
            self.step(Lane::Upkeep)
        } {}
    }
}

impl Deref for Writer {
    type Target = Archive;

    fn deref(&self) -> &Archive {
        &self.archive
    }
}
