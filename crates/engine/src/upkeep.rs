//! Saving, merging, expiring and wiping, in steps short enough that a request never waits long.

use std::cell::Cell;
use std::rc::Rc;

use retrace_protocol::{Result, Time};

use crate::archive::{Archive, Change, Subscriber};
use crate::embedding::Embedding;
use crate::library::RecentWriter;
use crate::platform::{Batch, Store};
use crate::privacy::Privacy;
use crate::undo::UndoBuffer;
use crate::words::WordIndexer;

/// Saving the index and the catalog waits for this long a lull, so that a burst is saved once.
const LULL: Time = 1_500;
const RECENT_LULL: Time = 300;
const EXPIRY_INTERVAL: Time = 3_600_000;

pub struct Upkeep {
    archive: Rc<Archive>,
    words: Rc<WordIndexer>,
    embedding: Rc<Embedding>,
    privacy: Rc<Privacy>,
    undo: Rc<UndoBuffer>,
    recent: Rc<RecentWriter>,
    changed_at: Cell<Time>,
    reserve_tried: Cell<bool>,
    expiry_due_at: Cell<Time>,
}

impl Subscriber for Upkeep {
    fn changed(&self, _: &Change) {
        self.changed_at.set(self.archive.now());
    }

    fn settings_changed(&self) {
        self.expiry_due_at.set(0);
    }
}

impl Upkeep {
    pub fn new(
        archive: &Rc<Archive>,
        words: &Rc<WordIndexer>,
        embedding: &Rc<Embedding>,
        privacy: &Rc<Privacy>,
        undo: &Rc<UndoBuffer>,
        recent: Rc<RecentWriter>,
    ) -> Self {
        Self {
            archive: archive.clone(),
            words: words.clone(),
            embedding: embedding.clone(),
            privacy: privacy.clone(),
            undo: undo.clone(),
            recent,
            // Starting counts as a change, which keeps upkeep out of the first search's way.
            changed_at: archive.now().into(),
            reserve_tried: Cell::default(),
            expiry_due_at: Cell::default(),
        }
    }

    pub fn take_as_lull(&self) {
        self.changed_at.set(self.archive.now() - LULL);
    }

    /// True to be called again at once.
    pub async fn step(&self, is_searching: bool) -> Result<bool> {
        // At once, since a busy archive may fill the disk before its first lull.
        if !self.reserve_tried.replace(true) {
            self.archive.store.prepare()?;
        }
        if self.archive.mend_step().await? {
            return Ok(true);
        }
        let quiet = self.archive.now() - self.changed_at.get();
        if quiet >= RECENT_LULL && self.recent.refresh().await? {
            return Ok(true);
        }
        if self.words.save(false)? || self.words.replay_step().await? {
            return Ok(true);
        }
        // A search awaits several times, and would otherwise queue behind a step at each.
        if is_searching {
            return Ok(false);
        }
        if self.archive.catalog.borrow_mut().save_step(quiet >= LULL)?
            || self.words.save(quiet >= LULL)?
            || self.words.merge(false)?
        {
            return Ok(true);
        }
        if quiet < LULL {
            return Ok(false);
        }
        self.settle_reserve().await?;
        Ok(self.expire_if_due().await?
            || self.purge_step().await?
            || self.archive.store.prepare()?)
    }

    /// Hands the store what it had no room for.
    async fn settle_reserve(&self) -> Result<()> {
        if !self.archive.store.owes() {
            return Ok(());
        }
        let _no_writes = self.archive.writer.lock().await;
        self.archive.store.commit(Batch::new()).await
    }

    async fn expire_if_due(&self) -> Result<bool> {
        // Removing anything ends the chance to undo.
        if self.archive.now() < self.expiry_due_at.get() || self.undo.is_possible() {
            return Ok(false);
        }
        self.expiry_due_at.set(self.archive.now() + EXPIRY_INTERVAL);
        while self.privacy.expire().await? {
            self.archive.host.yield_now().await;
        }
        Ok(true)
    }

    /// Wipes deleted text from the files. The flag is stored, so a crash only delays this.
    async fn purge_step(&self) -> Result<bool> {
        if !self.archive.meta.borrow().purge_due {
            return Ok(false);
        }
        let mut transaction = self.archive.begin().await;
        if self.words.save(true)?
            || self.words.merge(true)?
            || self.embedding.purge_step()?
            || self.archive.catalog.borrow_mut().purge_step()?
        {
            return Ok(true);
        }
        transaction.meta.purge_due = false;
        transaction.meta.stripped.clear();
        transaction.commit().await?;
        self.archive.store.scrub();
        Ok(true)
    }
}
