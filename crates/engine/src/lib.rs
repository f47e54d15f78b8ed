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
pub mod testing;
pub mod transfer;
mod upkeep;
mod word_follower;

use std::cell::RefCell;
use std::rc::Rc;

use retrace_core::files::Files;
use retrace_protocol::assist::ProviderKeys;
use retrace_protocol::{Error, Result, Settings, Time};

pub use crate::archive::FORMAT_VERSION;
use crate::platform::{Host, Platform, Store};
pub use crate::requests::Reply;
pub use crate::upkeep::Lane;

pub struct Engine {
    store: Rc<dyn Store>,
    files: Rc<dyn Files>,
    host: Rc<dyn Host>,
    /// Held by whoever is writing.
    writer: futures::lock::Mutex<()>,
    meta: RefCell<archive::Meta>,
    catalog: RefCell<catalog::Catalog>,
    words: RefCell<word_follower::WordFollower>,
    upkeep: RefCell<upkeep::Upkeep>,
    settings: RefCell<Settings>,
    keys: RefCell<ProviderKeys>,
    problem: RefCell<Option<Error>>,
    embedding: embedding::State,
    searches: search::Searches,
    assist: assist::State,
    transfer: transfer::State,
}

impl Engine {
    /// Reads the catalog and the index's manifest, and replays the changes they have not seen.
    pub async fn open(platform: Platform) -> Result<Self> {
        let Platform { store, files, host, embedder, http } = platform;
        let meta = archive::Meta::load(&*store).await?;
        if meta.revision == 0 {
            // Files without their database describe nothing.
            archive::remove_every_file(&*files)?;
        }
        let engine = Self {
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
        engine.replay_recent_words().await?;
        Ok(engine)
    }

    fn now(&self) -> Time {
        self.host.now()
    }

    /// Days since 1970 on the user's calendar.
    fn local_day(&self, time: Time) -> i64 {
        (time + self.host.utc_offset(time)).div_euclid(retrace_protocol::DAY)
    }
}
