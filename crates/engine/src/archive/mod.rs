//! The stored items: their records, and how they are read and written. It knows no feature.

mod body;
pub mod catalog;
mod changes;
mod crash_guard;
mod damage;
mod erase;
mod labels;
mod meta;
mod pacing;
mod read;
mod readings;
mod record;
mod removal;
mod salvage;
mod settings;
mod spelling;
mod stored;
mod transaction;
mod upgrade;
mod workset;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use async_trait::async_trait;
use retrace_core::files::{Files, MemoryFiles};
use retrace_core::query::Calendar;
use retrace_protocol::{Error, ErrorCode, Event, ItemId, Result, Settings, Time};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Mutex;

pub(crate) use self::body::Body;
use self::catalog::Catalog;
pub(crate) use self::changes::{Change, Commit, Departed, Removed};
use self::crash_guard::CrashGuard;
#[cfg(test)]
pub(crate) use self::crash_guard::tests::PANICS;
use self::damage::Damage;
pub(crate) use self::labels::{add_tag, same_name};
pub use self::meta::FORMAT_VERSION;
pub(crate) use self::meta::{Meta, require_project};
use self::pacing::Pacing;
pub(crate) use self::record::{Cut, Record};
pub(crate) use self::removal::Removal;
pub(crate) use self::settings::settings_from;
pub(crate) use self::spelling::Spelling;
pub(crate) use self::stored::{Stored, is_default};
pub(crate) use self::transaction::{Transaction, after_partial};
pub(crate) use self::workset::{Workset, by_address};
use crate::platform::{Host, Store};
pub(crate) use crate::store::number_key;
use crate::store::{RESERVE_FILE, ReservedStore};

pub struct Archive {
    pub store: Rc<ReservedStore>,
    pub files: Rc<dyn Files>,
    pub host: Rc<dyn Host>,
    /// Held by whoever is writing. It is fair, so that an earlier write never undoes a later one.
    pub writer: Mutex<()>,
    pub meta: RefCell<Meta>,
    pub catalog: RefCell<Catalog>,
    pub settings: RefCell<Settings>,
    /// The latest failure that no request was waiting to hear about.
    pub problem: RefCell<Option<Error>>,
    pub crash_guard: CrashGuard,
    damage: RefCell<Damage>,
    /// How often everything has been erased since the start.
    erasures: Cell<u32>,
    pacing: Pacing,
    subscribers: RefCell<Vec<Weak<dyn Subscriber>>>,
}

/// Whatever keeps text drawn from items subscribes, so no way of removing has to know of it.
#[async_trait(?Send)]
pub trait Subscriber {
    /// Adds to the transaction whatever must go together with `removed`.
    async fn removing(&self, _: &mut Transaction<'_>, _: &Removed) -> Result<()> {
        Ok(())
    }

    fn committing(&self, _: &mut Commit) {}

    fn changed(&self, _: &Change) {}

    /// For what takes too long for [`Self::changed`]. The next writer waits for it.
    async fn catch_up(&self, _: &Change<'_>) {}

    fn settings_changed(&self) {}

    /// Everything is about to be erased. Work in progress must stop.
    fn erasing(&self) {}

    /// The store has been emptied.
    fn erased(&self) {}

    /// Every derived file has been removed.
    fn files_removed(&self) -> Result<()> {
        Ok(())
    }
}

/// The store, with all writes kept in memory.
async fn unwritten(store: Rc<dyn Store>, files: &Rc<dyn Files>) -> Result<Rc<ReservedStore>> {
    let store = ReservedStore::open(store, files.clone()).await?;
    store.write_only_to_memory();
    Ok(store.into())
}

impl Archive {
    /// Reads the catalog, and replays the changes that it has not seen.
    pub async fn open(
        store: Rc<dyn Store>,
        files: Rc<dyn Files>,
        host: Rc<dyn Host>,
    ) -> Result<Self> {
        let store = Rc::new(ReservedStore::open(store, files.clone()).await?);
        let meta = Meta::load(&*store, &*host, false).await?;
        Self::with(store, meta, files, host).await
    }

    /// For a process that reads while another may write. What this one commits stays in memory.
    pub async fn open_to_read(
        store: Rc<dyn Store>,
        files: Rc<dyn Files>,
        host: Rc<dyn Host>,
    ) -> Result<Self> {
        let store = unwritten(store, &files).await?;
        let meta = Meta::load(&*store, &*host, false).await?;
        Self::with(store, meta, files, host).await
    }

    /// For a backup of an archive that cannot open. Whatever this one writes stays in memory.
    pub async fn open_copy(
        store: Rc<dyn Store>,
        files: Rc<dyn Files>,
        host: Rc<dyn Host>,
    ) -> Result<Self> {
        let store = unwritten(store, &files).await?;
        let meta = Meta::load(&*store, &*host, true).await?;
        let copy = Self::with(store, meta, Rc::new(MemoryFiles::default()), host).await?;
        let places = Vec::from_iter(
            copy.catalog.borrow().even_trashed().flat_map(|(_, entry)| entry.places.to_vec()),
        );
        copy.meta.borrow_mut().name_lost_shelves(places);
        Ok(copy)
    }

    async fn with(
        store: Rc<ReservedStore>,
        meta: Meta,
        files: Rc<dyn Files>,
        host: Rc<dyn Host>,
    ) -> Result<Self> {
        if meta.upgrade.is_some() {
            host.announce(Event::Upgrading { progress: 0.0 });
        }
        if meta.revision == 0 {
            // Files without their database describe nothing.
            remove_derived_files(&*files)?;
        }
        let archive = Self {
            catalog: RefCell::new(Catalog::open(files.clone(), meta.revision)),
            meta: RefCell::new(meta),
            writer: Mutex::default(),
            settings: RefCell::default(),
            problem: RefCell::default(),
            crash_guard: CrashGuard::open(files.clone()),
            damage: RefCell::default(),
            erasures: Cell::default(),
            pacing: Pacing::default(),
            subscribers: RefCell::default(),
            store,
            files,
            host,
        };
        archive.replay_into_catalog().await?;
        Ok(archive)
    }

    /// Shares `feature`, which hears of changes for as long as it lives.
    pub fn subscribe<T: Subscriber + 'static>(&self, feature: T) -> Rc<T> {
        let feature = Rc::new(feature);
        self.subscribers.borrow_mut().push(Rc::<T>::downgrade(&feature));
        feature
    }

    fn subscribers(&self) -> Vec<Rc<dyn Subscriber>> {
        self.subscribers.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    pub fn now(&self) -> Time {
        self.host.now()
    }

    pub fn calendar(&self) -> Calendar {
        let host = self.host.clone();
        Calendar::new(self.now(), move |at| host.utc_offset(at))
    }

    pub fn report(&self, error: Error) {
        self.problem.replace(Some(error));
    }
}

/// Sorts after every key.
pub(crate) const LAST_KEY: &str = "\u{7f}";

/// In [`crate::platform::Table::Records`]: a damaged body, until its item is mended or removed.
fn set_aside_key(id: ItemId) -> String {
    format!("damaged/{}", number_key(id))
}

/// Records are JSON, so that a later release can add fields and still read these.
pub(crate) fn encode(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("records have only string keys")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Corrupt, format!("a stored record is damaged: {cause}"))
}

/// Those that are made from the items, which is all but the reserve.
fn remove_derived_files(files: &dyn Files) -> Result<()> {
    let names = files.list().into_iter().filter(|name| name != RESERVE_FILE);
    Ok(names.into_iter().try_for_each(|name| files.remove(&name))?)
}

pub(crate) fn distinct(ids: &[ItemId]) -> Vec<ItemId> {
    std::collections::BTreeSet::from_iter(ids.iter().copied()).into_iter().collect()
}
