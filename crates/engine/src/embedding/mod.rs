//! Passage vectors, and the queue that makes them.
//!
//! The queue is never stored. An item is in it while the fingerprint of its vectors differs from
//! that of its text, so a restart, a crash or damage all lead back to the same work.

mod backlog;
mod batch;
mod cards;
mod languages;
mod lookup;
mod patience;
mod sharing;
mod spaces;
pub mod testing;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use retrace_protocol::{ItemId, Result};

use self::backlog::{Backlog, Round};
pub(crate) use self::batch::model_input;
pub use self::cards::{Card, ENGLISH, MULTILINGUAL};
use self::languages::Signs;
pub(crate) use self::lookup::QueryVector;
pub(crate) use self::patience::{Late, Patience};
use self::spaces::Spaces;
pub use self::spaces::VectorModel;
use crate::archive::{Archive, Change, Stored, Subscriber};
pub use crate::platform::Embedder;

/// Vectors that take less disk than this load in a few milliseconds.
const SMALL_STORE_BYTES: u64 = 12 << 20;

/// The deleted items whose vectors may remain.
enum Unforgotten {
    Any,
    These(Vec<ItemId>),
}

pub struct Embedding {
    archive: Rc<Archive>,
    /// The English model, which also has the second pass.
    local: Rc<dyn Embedder>,
    multilingual: Option<Rc<dyn Embedder>>,
    provider: RefCell<Option<Rc<dyn Embedder>>>,
    signs: RefCell<Signs>,
    chosen: RefCell<Rc<dyn Embedder>>,
    spaces: RefCell<Spaces>,
    backlog: RefCell<Backlog>,
    /// Rises whenever the spaces are replaced, so that work begun before then is thrown away.
    epoch: Cell<u32>,
    /// `None` when the stores hold no vector of text that is gone.
    unforgotten: RefCell<Option<Unforgotten>>,
    pace: Cell<batch::Pace>,
    are_arriving: Cell<bool>,
    last_query: RefCell<Option<Rc<QueryVector>>>,
    /// Oldest first.
    asked: RefCell<Vec<lookup::Asked>>,
}

impl Embedding {
    pub(crate) fn new(archive: &Rc<Archive>, local: Rc<dyn Embedder>) -> Self {
        let (files, multilingual) = (archive.files.clone(), local.clone().multilingual());
        let others = Vec::from_iter(multilingual.iter().map(|it| it.model()));
        Self {
            archive: archive.clone(),
            signs: RefCell::new(Signs::open(files.clone())),
            spaces: RefCell::new(Spaces::open(files, local.model(), &others)),
            multilingual,
            provider: RefCell::default(),
            chosen: RefCell::new(local.clone()),
            local,
            backlog: RefCell::default(),
            epoch: Cell::new(0),
            unforgotten: RefCell::new(Some(Unforgotten::Any)),
            pace: Cell::default(),
            are_arriving: Cell::default(),
            last_query: RefCell::default(),
            asked: RefCell::default(),
        }
    }

    fn start_over(&self) {
        self.backlog.take();
        self.epoch.set(self.epoch.get() + 1);
        self.unforgotten.replace(Some(Unforgotten::Any));
        self.last_query.take();
        self.asked.take();
    }

    /// Makes sure that the chosen model has a store for vectors of this size.
    fn fit(&self, dimensions: usize) -> Result<()> {
        if self.spaces.borrow_mut().fit(dimensions)? {
            self.start_over();
        }
        Ok(())
    }

    /// Must follow every change of settings. With `None`, a bundled model embeds.
    pub fn use_embedder(&self, provider: Option<Rc<dyn Embedder>>) {
        self.provider.replace(provider);
        self.pace.take();
        self.asked.take();
        self.choose_model();
    }

    fn bundled(&self) -> impl Iterator<Item = &Rc<dyn Embedder>> {
        [&self.local].into_iter().chain(&self.multilingual)
    }

    fn choose_model(&self) {
        let bundled = self.multilingual.as_ref().filter(|_| self.wants_all_languages());
        let provider = self.provider.borrow().clone();
        let embedder = provider.unwrap_or_else(|| bundled.unwrap_or(&self.local).clone());
        if self.chosen.replace(embedder.clone()).model() != embedder.model() {
            let flushed = self.spaces.borrow_mut().flush();
            flushed.unwrap_or_else(|error| self.archive.report(error.into()));
            self.reopen_vectors();
        }
    }

    fn reopen_vectors(&self) {
        let bundled = Vec::from_iter(self.bundled().map(|it| it.model()));
        let files = self.archive.files.clone();
        self.spaces.replace(Spaces::open(files, self.chosen.borrow().model(), &bundled));
        self.start_over();
    }

    /// Called every second even when idle, so it must be cheap then. True to be called again at once.
    pub(crate) async fn step(&self, is_searching: bool) -> Result<bool> {
        if !self.spaces.borrow().is_loaded() {
            // Most starts are for a search, whose word hits should not queue behind this.
            if is_searching {
                return Ok(false);
            }
            self.spaces.borrow_mut().load_step()?;
            return Ok(true);
        }
        self.forget_vectors()?;
        // Before any batch, so that an import in another language is embedded only once.
        if self.is_sample_due() {
            return self.sample_languages().await.map(|()| true);
        }
        self.signs.borrow_mut().save()?;
        self.survey();
        let caught_up = self.backlog.borrow().len() == 0;
        let resting = self.archive.settings.borrow().embedding_paused
            || self.are_arriving.get()
            || self.pace.get().rests_at(self.archive.now());
        if !caught_up && !resting {
            self.signs.borrow_mut().is_embedding = true;
            return self.embed_batch().await.map(|()| true);
        }
        self.signs.borrow_mut().is_embedding = false;
        let mut spaces = self.spaces.borrow_mut();
        if caught_up {
            spaces.finish_switch()?;
        }
        Ok(!is_searching && spaces.compact_step()?)
    }

    /// True while vectors of deleted text remain on disk.
    pub(crate) fn purge_step(&self) -> Result<bool> {
        let spaces = &self.spaces;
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
        let mut spaces = self.spaces.borrow_mut();
        if !spaces.is_loaded() && spaces.disk_bytes() < SMALL_STORE_BYTES {
            spaces.load_step().unwrap_or_else(|error| self.archive.report(error.into()));
        }
        if !spaces.is_loaded() {
            return 1;
        }
        drop(spaces);
        self.survey();
        // What was just embedded may yet change the model.
        let is_undecided = self.signs.borrow().is_embedding && self.is_sample_due();
        (self.backlog.borrow().len() as u32).max(is_undecided.into())
    }

    /// Queues the item if its vectors are not those of its text, and otherwise takes it off.
    fn enqueue(&self, id: ItemId, round: Round) {
        let (catalog, spaces) = (self.archive.catalog.borrow(), self.spaces.borrow());
        let mut backlog = self.backlog.borrow_mut();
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
        let damage = Some(self.spaces.borrow().damage_found());
        if std::mem::replace(&mut self.backlog.borrow_mut().surveyed, damage) == damage {
            return;
        }
        let (catalog, spaces) = (self.archive.catalog.borrow(), self.spaces.borrow());
        catalog.even_trashed().for_each(|(id, entry)| match spaces.fingerprint(id) {
            held if held == entry.fingerprint => self.backlog.borrow_mut().remove(id),
            0 => self.enqueue(id, Round::Opening),
            _ => self.enqueue(id, Round::Rest),
        });
    }

    /// Marks for wiping the vectors of deleted items, and of items that have lost text.
    fn forget_vectors(&self) -> Result<()> {
        let mut unforgotten = self.unforgotten.borrow_mut();
        let Some(deleted) = &*unforgotten else { return Ok(()) };
        let (catalog, meta) = (self.archive.catalog.borrow(), self.archive.meta.borrow());
        let is_gone = |id| catalog.get_even_trashed(id).is_none();
        for store in self.spaces.borrow_mut().stores() {
            match deleted {
                Unforgotten::Any => store.forget(&is_gone)?,
                Unforgotten::These(ids) => {
                    ids.iter()
                        .filter(|&&id| is_gone(id))
                        .try_for_each(|&id| store.forget_item(id))?;
                }
            }
            for &id in &meta.stripped {
                let entry = catalog.get_even_trashed(id);
                if entry.is_some_and(|it| it.fingerprint != store.fingerprint(id)) {
                    store.forget_item(id)?;
                }
            }
        }
        *unforgotten = None;
        Ok(())
    }
}

impl Subscriber for Embedding {
    fn changed(&self, change: &Change) {
        if self.archive.meta.borrow().purge_due
            && let Unforgotten::These(ids) =
                self.unforgotten.borrow_mut().get_or_insert(Unforgotten::These(Vec::new()))
        {
            ids.extend(change.deleted);
        }
        let may_be_due = |stored: &Stored| {
            stored.trashed.is_some() || self.backlog.borrow().was_passed_over(stored.item.id)
        };
        let rewritten = change.puts.iter().filter(|(it, body)| body.is_some() || may_be_due(it));
        for id in rewritten.map(|(stored, _)| &stored.item.id).chain(change.deleted) {
            self.enqueue(*id, Round::Opening);
        }
    }

    fn files_removed(&self) -> Result<()> {
        self.signs.replace(Signs::open(self.archive.files.clone()));
        self.reopen_vectors();
        self.choose_model();
        Ok(())
    }
}
