//! Passage vectors, and the queue that makes them.
//!
//! The queue is never stored. An item is in it while the fingerprint of its vectors differs from
//! that of its text, so a restart, a crash or damage all lead back to the same work.

mod backlog;
mod batch;
mod lookup;
mod spaces;
pub mod testing;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use async_trait::async_trait;
use retrace_core::files::Files;
use retrace_protocol::{Error, ErrorCode, ItemId, Result};
use rustc_hash::FxHashSet;

use self::backlog::{Backlog, Round};
pub(crate) use self::batch::model_input;
pub(crate) use self::lookup::QueryVector;
use self::spaces::Spaces;
pub use self::spaces::VectorModel;
use crate::Engine;
use crate::archive::{Change, Subscriber};

pub const LOCAL_MODEL: &str = "all-MiniLM-L6-v2";
/// Vectors that take less disk than this load in a few milliseconds.
const SMALL_STORE_BYTES: u64 = 12 << 20;

#[async_trait(?Send)]
pub trait Embedder {
    /// Vectors are filed under this name, and only those of one name are ever compared.
    fn model(&self) -> &str;

    async fn embed_query(&self, text: &str) -> Result<Vec<f32>>;

    /// One vector for each text, end to end.
    async fn embed_passages(&self, texts: &[String]) -> Result<Vec<f32>>;

    /// The second pass's logit. Only the local embedder is asked.
    async fn rerank(&self, _query: &str, _passage: &str) -> Result<f32> {
        Err(Error::new(ErrorCode::Model, format!("{} has no second pass", self.model())))
    }
}

pub(crate) struct State {
    pub local: Rc<dyn Embedder>,
    chosen: RefCell<Rc<dyn Embedder>>,
    spaces: RefCell<Spaces>,
    backlog: RefCell<Backlog>,
    /// Rises whenever the spaces are replaced, so that work begun before then is thrown away.
    epoch: Cell<u32>,
    /// The stores may hold vectors of text that is gone.
    forgetting_due: Cell<bool>,
    pace: Cell<batch::Pace>,
    last_query: RefCell<Option<Rc<QueryVector>>>,
}

impl State {
    pub fn new(files: Rc<dyn Files>, local: Rc<dyn Embedder>) -> Self {
        Self {
            spaces: RefCell::new(Spaces::open(files, local.model(), local.model())),
            chosen: RefCell::new(local.clone()),
            local,
            backlog: RefCell::default(),
            epoch: Cell::new(0),
            forgetting_due: Cell::new(true),
            pace: Cell::default(),
            last_query: RefCell::default(),
        }
    }

    fn start_over(&self) {
        self.backlog.take();
        self.epoch.set(self.epoch.get() + 1);
        self.forgetting_due.set(true);
        self.last_query.take();
    }

    /// Makes sure that the chosen model has a store for vectors of this size.
    fn fit(&self, dimensions: usize) -> Result<()> {
        if self.spaces.borrow_mut().fit(dimensions)? {
            self.start_over();
        }
        Ok(())
    }
}

pub(crate) struct VectorSubscriber;

impl Subscriber for VectorSubscriber {
    fn changed(&self, engine: &Engine, change: &Change) {
        if engine.meta.borrow().purge_due {
            engine.embedding.forgetting_due.set(true);
        }
        engine.embedding.backlog.borrow_mut().note_commit();
        let rewritten =
            change.puts.iter().filter(|(it, body)| body.is_some() || it.trashed.is_some());
        for id in rewritten.map(|(stored, _)| &stored.item.id).chain(change.deleted) {
            engine.enqueue(*id, Round::Opening);
        }
    }

    fn files_removed(&self, engine: &Engine) -> Result<()> {
        engine.reopen_vectors();
        Ok(())
    }
}

impl Engine {
    /// Chooses the model that embeds from now on. `None` is the local one.
    pub fn use_embedder(&self, provider: Option<Rc<dyn Embedder>>) {
        let state = &self.embedding;
        let embedder = provider.unwrap_or_else(|| state.local.clone());
        state.pace.take();
        if state.chosen.replace(embedder.clone()).model() != embedder.model() {
            let flushed = state.spaces.borrow_mut().flush();
            flushed.unwrap_or_else(|error| self.report(error.into()));
            self.reopen_vectors();
        }
    }

    fn reopen_vectors(&self) {
        let (state, chosen) = (&self.embedding, self.embedding.chosen.borrow());
        state.spaces.replace(Spaces::open(self.files.clone(), chosen.model(), state.local.model()));
        state.start_over();
    }

    /// Called every second even when idle, so it must be cheap then. True to be called again at once.
    pub(crate) async fn embedding_step(&self) -> Result<bool> {
        let state = &self.embedding;
        if !state.spaces.borrow().is_loaded() {
            // Most starts are for a search, whose word hits should not queue behind this.
            if self.searches.any_running() {
                return Ok(false);
            }
            state.spaces.borrow_mut().load_step()?;
            return Ok(true);
        }
        self.forget_vectors()?;
        self.survey();
        let caught_up = state.backlog.borrow().len() == 0;
        let resting =
            self.settings.borrow().embedding_paused || state.pace.get().rests_at(self.now());
        if !caught_up && !resting {
            return self.embed_batch().await.map(|()| true);
        }
        let mut spaces = state.spaces.borrow_mut();
        if caught_up {
            spaces.finish_switch()?;
        }
        Ok(!self.searches.any_running() && spaces.compact_step()?)
    }

    /// True while vectors of deleted text remain on disk.
    pub(crate) fn embedding_purge_step(&self) -> Result<bool> {
        let spaces = &self.embedding.spaces;
        if !spaces.borrow().is_loaded() {
            spaces.borrow_mut().load_step()?;
            return Ok(true);
        }
        self.forget_vectors()?;
        spaces.borrow().delete_unused()?;
        Ok(spaces.borrow_mut().compact_step()?)
    }

    /// Asked four times a second. It is 1 for the moment that a large store takes to load.
    pub(crate) fn unembedded(&self) -> u32 {
        let mut spaces = self.embedding.spaces.borrow_mut();
        if !spaces.is_loaded() && spaces.disk_bytes() < SMALL_STORE_BYTES {
            spaces.load_step().unwrap_or_else(|error| self.report(error.into()));
        }
        if !spaces.is_loaded() {
            return 1;
        }
        drop(spaces);
        self.survey();
        self.embedding.backlog.borrow().len() as u32
    }

    /// Queues the item if its vectors are not those of its text, and otherwise takes it off.
    fn enqueue(&self, id: ItemId, round: Round) {
        let (catalog, spaces) = (self.catalog.borrow(), self.embedding.spaces.borrow());
        let mut backlog = self.embedding.backlog.borrow_mut();
        if backlog.surveyed.is_none() {
            return;
        }
        match catalog.get_even_trashed(id).filter(|it| it.fingerprint != spaces.fingerprint(id)) {
            Some(entry) if entry.trashed.is_some() => backlog.pass_over(id),
            Some(entry) => backlog.push(id, round, entry.last_seen()),
            None => backlog.remove(id),
        }
    }

    /// Fills the queue from the catalog, at the start and whenever damage has cost vectors.
    fn survey(&self) {
        let damage = Some(self.embedding.spaces.borrow().damage_found());
        if std::mem::replace(&mut self.embedding.backlog.borrow_mut().surveyed, damage) == damage {
            return;
        }
        for (id, _) in self.catalog.borrow().even_trashed() {
            let begun = self.embedding.spaces.borrow().fingerprint(id) != 0;
            self.enqueue(id, if begun { Round::Rest } else { Round::Opening });
        }
    }

    /// Marks for wiping the vectors of deleted items, and of items that have lost text.
    fn forget_vectors(&self) -> Result<()> {
        if !self.embedding.forgetting_due.get() {
            return Ok(());
        }
        let (catalog, meta) = (self.catalog.borrow(), self.meta.borrow());
        for store in self.embedding.spaces.borrow_mut().stores() {
            let is_stale = |&id: &ItemId| {
                catalog
                    .get_even_trashed(id)
                    .is_some_and(|it| it.fingerprint != store.fingerprint(id))
            };
            let stripped = FxHashSet::from_iter(meta.stripped.iter().copied().filter(is_stale));
            store.forget(&|id| catalog.get_even_trashed(id).is_none() || stripped.contains(&id))?;
        }
        self.embedding.forgetting_due.set(false);
        Ok(())
    }
}
