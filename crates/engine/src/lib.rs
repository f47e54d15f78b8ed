//! The archive and everything done with it, over traits that the browser or a test supplies.
//!
//! Each feature is a type that holds its own state and the features that it is handed. [`Engine`]
//! only joins them, in an order that has no circle.
//!
//! The engine is single-threaded. Requests and background steps interleave at their awaits, so no
//! `RefCell` is borrowed across one, and writers take turns through [`archive::Transaction`].

mod archive;
pub mod assist;
mod blocks;
pub mod embedding;
mod history;
mod ingest;
mod lanes;
mod library;
pub mod platform;
mod privacy;
mod program;
mod recovery_key;
mod reply;
mod requests;
mod rescue;
pub mod runtime;
pub mod search;
mod store;
pub mod sync;
pub mod testing;
mod timeline;
pub mod transfer;
mod undo;
mod upkeep;
mod words;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use retrace_protocol::archive::ArchiveStatus;
use retrace_protocol::{Result, Time};

use crate::archive::Archive;
pub use crate::archive::FORMAT_VERSION;
use crate::assist::Assistant;
use crate::embedding::Embedding;
use crate::history::History;
use crate::ingest::Ingest;
use crate::library::{Organiser, RecentWriter};
use crate::platform::Platform;
use crate::privacy::Privacy;
pub use crate::reply::Reply;
pub use crate::rescue::RescuableEngine;
pub use crate::runtime::Lane;
use crate::search::Searcher;
use crate::sync::Syncer;
use crate::timeline::Timeline;
use crate::transfer::Transfer;
use crate::undo::UndoBuffer;
use crate::upkeep::Upkeep;
use crate::words::WordIndexer;

pub struct Engine {
    archive: Rc<Archive>,
    words: Rc<WordIndexer>,
    embedding: Rc<Embedding>,
    pub searcher: Rc<Searcher>,
    ingest: Rc<Ingest>,
    undo: Rc<UndoBuffer>,
    history: Rc<History>,
    privacy: Rc<Privacy>,
    organiser: Organiser,
    timeline: Rc<Timeline>,
    pub assistant: Rc<Assistant>,
    transfer: Rc<Transfer>,
    syncer: Rc<Syncer>,
    upkeep: Rc<Upkeep>,
    retry_at: [Cell<Time>; Lane::ALL.len()],
    announced: RefCell<Option<(Time, ArchiveStatus)>>,
}

impl Engine {
    /// Reads the catalog and the index's manifest, and replays the changes they have not seen.
    pub async fn open(platform: Platform) -> Result<Self> {
        let Platform { store, files, host, .. } = platform.clone();
        Self::over(Archive::open(store, files, host).await?, platform).await
    }

    async fn over(archive: Archive, platform: Platform) -> Result<Self> {
        let Platform { embedder, http, places, .. } = platform;
        let archive = Rc::new(archive);
        let words = archive.subscribe(WordIndexer::open(&archive)?);
        let embedding = archive.subscribe(Embedding::new(&archive, embedder));
        let searcher = Rc::new(Searcher::new(&archive, &words, &embedding));
        let ingest = Rc::new(Ingest::new(&archive));
        let undo = archive.subscribe(UndoBuffer::new(&archive));
        let history = archive.subscribe(History::new(&archive, &ingest));
        let privacy = Rc::new(Privacy::new(&archive, &searcher, &undo));
        let organiser = Organiser::new(&archive, &ingest, &undo);
        let timeline = archive.subscribe(Timeline::new(&archive, &words, &embedding, &searcher));
        let recent = archive.subscribe(RecentWriter::new(&archive, &searcher));
        let assistant = Assistant::new(&archive, &words, &embedding, &searcher, http);
        let assistant = archive.subscribe(assistant);
        let transfer =
            Transfer::new(&archive, &ingest, &embedding, &searcher, &privacy, &assistant);
        let transfer = archive.subscribe(transfer);
        let syncer =
            archive.subscribe(Syncer::open(&archive, &embedding, &privacy, &undo, places).await?);
        let upkeep = Upkeep::new(&archive, &words, &embedding, &privacy, &undo, recent);
        let upkeep = archive.subscribe(upkeep);

        archive.upgrade().await?;
        archive.quarantine_culprit().await?;
        words.replay_recent().await?;
        Ok(Self {
            archive,
            words,
            embedding,
            searcher,
            ingest,
            undo,
            history,
            privacy,
            organiser,
            timeline,
            assistant,
            transfer,
            syncer,
            upkeep,
            retry_at: Default::default(),
            announced: RefCell::default(),
        })
    }
}
