//! The archive and everything done with it, over traits that the browser or a test supplies.
//!
//! The engine is single-threaded. Requests and background steps interleave at their awaits, so no
//! `RefCell` is borrowed across one, and writers take turns through [`archive::Transaction`].

mod archive;
pub mod assist;
mod blocks;
mod capture;
mod catalog;
pub mod embedding;
mod history;
mod ingest;
mod library;
pub mod platform;
mod privacy;
mod reader;
mod requests;
pub mod search;
mod settings;
pub mod testing;
pub mod transfer;
mod trash;
mod undo;
mod upkeep;
mod word_follower;

use std::cell::RefCell;
use std::rc::Rc;

use retrace_core::files::Files;
use retrace_protocol::assist::ProviderKeys;
use retrace_protocol::{Error, Event, Result, Settings, Time};

pub use crate::archive::FORMAT_VERSION;
use crate::platform::{Host, Platform};
pub use crate::requests::Reply;
pub use crate::upkeep::Lane;

pub struct Engine {
    store: Rc<archive::ReservedStore>,
    files: Rc<dyn Files>,
    host: Rc<dyn Host>,
    /// Held by whoever is writing.
    writer: futures::lock::Mutex<()>,
    subscribers: Vec<Box<dyn archive::Subscriber>>,
    meta: RefCell<archive::Meta>,
    catalog: RefCell<catalog::Catalog>,
    words: RefCell<word_follower::WordFollower>,
    upkeep: RefCell<upkeep::Upkeep>,
    settings: RefCell<Settings>,
    keys: RefCell<ProviderKeys>,
    problem: RefCell<Option<Error>>,
    opened_while_off: capture::OpenedWhileOff,
    undo: undo::State,
    embedding: embedding::State,
    searches: search::Searches,
    assist: assist::State,
    transfer: transfer::State,
}

impl Engine {
    /// Reads the catalog and the index's manifest, and replays the changes they have not seen.
    pub async fn open(platform: Platform) -> Result<Self> {
        let Platform { store, files, host, embedder, http } = platform;
        let store = Rc::new(archive::ReservedStore::open(store, files.clone()).await?);
        let meta = archive::Meta::load(&*store, &*host).await?;
        if meta.upgrade.is_some() {
            host.announce(Event::Upgrading { progress: 0.0 });
        }
        if meta.revision == 0 {
            // Files without their database describe nothing.
            archive::remove_derived_files(&*files)?;
        }
        let engine = Self {
            subscribers: vec![
                Box::new(word_follower::WordSubscriber),
                Box::new(embedding::VectorSubscriber),
                Box::new(library::GlanceSubscriber),
                Box::new(assist::LogSubscriber),
                Box::new(transfer::TransferSubscriber),
                Box::new(undo::UndoSubscriber),
            ],
            opened_while_off: Default::default(),
            undo: Default::default(),
            catalog: RefCell::new(catalog::Catalog::open(files.clone(), meta.revision)),
            words: RefCell::new(word_follower::WordFollower::open(files.clone(), meta.revision)?),
            upkeep: RefCell::new(upkeep::Upkeep::new(host.now())),
            embedding: embedding::State::new(files.clone(), embedder),
            searches: search::Searches::default(),
            assist: assist::State::new(http),
            transfer: transfer::State::default(),
            meta: RefCell::new(meta),
            writer: Default::default(),
            settings: Default::default(),
            keys: Default::default(),
            problem: Default::default(),
            store,
            files,
            host,
        };
        engine.replay_into_catalog().await?;
        engine.upgrade().await?;
        engine.replay_recent_words().await?;
        Ok(engine)
    }

    fn now(&self) -> Time {
        self.host.now()
    }
}
