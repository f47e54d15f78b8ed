//! Keeps the word index in step with the store's log of changes. Rebuilding is following from 0.

use std::ops::Range;
use std::rc::Rc;

use retrace_core::files::{FileError, FileResult, Files};
use retrace_core::query::Query;
use retrace_core::words::{WordIndex, WordResults};
use retrace_protocol::{ItemId, Result};

use crate::Engine;
use crate::archive::{Body, Change, Stored, Subscriber};

/// Up to this many changes are replayed before the first answer; more, in the background.
const REPLAYED_AT_ONCE: u64 = 500;
const REPLAY_BATCH: u32 = 32;

pub struct WordFollower {
    pub index: WordIndex,
    /// Every change up to this revision is in the index.
    pub reached: u64,
}

impl WordFollower {
    pub fn open(files: Rc<dyn Files>, store_revision: u64) -> FileResult<Self> {
        let mut index = WordIndex::open(files);
        if index.revision() > store_revision {
            index.clear()?;
        }
        Ok(Self { reached: index.revision(), index })
    }

    /// Applies a write at once, even while behind, so that what was just saved can be found.
    pub fn follow(
        &mut self,
        puts: &[(Stored, Option<Body>)],
        deleted: &[ItemId],
        revisions: Range<u64>,
    ) {
        deleted.iter().for_each(|&id| self.index.remove(id));
        for (Stored { item, .. }, body) in puts {
            if let Some(body) = body {
                body.as_document(item, |document| self.index.put(item.id, document));
            }
        }
        if self.reached == revisions.start {
            self.reached = revisions.end;
        }
    }

    pub fn is_saved(&self) -> bool {
        self.reached == self.index.revision()
    }

    /// Runs one operation on the index. Damage that it meets starts a rebuild and gives `None`.
    pub fn guarded<T>(
        &mut self,
        operation: impl FnOnce(&mut WordIndex) -> FileResult<T>,
    ) -> FileResult<Option<T>> {
        match operation(&mut self.index) {
            Err(FileError::Corrupt(_)) => {
                self.reached = 0;
                self.index.clear().map(|()| None)
            }
            result => result.map(Some),
        }
    }
}

pub struct WordSubscriber;

impl Subscriber for WordSubscriber {
    fn changed(&self, engine: &Engine, change: &Change) {
        // Removed even if it is put again, so that the text it lost is wiped from the files.
        let removed = Vec::from_iter(change.removed.items.iter().copied());
        engine.words.borrow_mut().follow(change.puts, &removed, change.revisions.clone());
    }

    fn files_removed(&self, engine: &Engine) -> Result<()> {
        let revision = engine.meta.borrow().revision;
        engine.words.replace(WordFollower::open(engine.files.clone(), revision)?);
        Ok(())
    }
}

impl Engine {
    /// Answers from whatever is indexed so far when the index turns out to be damaged.
    pub(crate) async fn search_words(
        &self,
        query: &Query,
        accept: &dyn Fn(ItemId) -> bool,
        limit: usize,
    ) -> Result<WordResults> {
        if let Some(results) =
            self.words.borrow_mut().guarded(|index| index.search(query, accept, limit))?
        {
            return Ok(results);
        }
        self.replay_recent_words().await?;
        Ok(self.words.borrow().index.search(query, accept, limit)?)
    }

    fn words_behind(&self) -> u64 {
        self.meta.borrow().revision - self.words.borrow().reached
    }

    pub(crate) fn unindexed(&self) -> u32 {
        if self.words_behind() == 0 {
            return 0;
        }
        let reached = self.words.borrow().reached;
        self.catalog.borrow().visible().filter(|(_, entry)| entry.revision > reached).count() as u32
    }

    pub(crate) async fn replay_recent_words(&self) -> Result<()> {
        while self.words_behind() <= REPLAYED_AT_ONCE && self.replay_words_step().await? {}
        Ok(())
    }

    /// Says whether there was anything to replay.
    pub(crate) async fn replay_words_step(&self) -> Result<bool> {
        if self.words_behind() == 0 {
            return Ok(false);
        }
        let _no_writes = self.writer.lock().await;
        let from = self.words.borrow().reached;
        let (mut changed, reached) = self.changes_after(from, REPLAY_BATCH).await?;
        let present = self.stored(&changed).await?;
        let ids: Vec<ItemId> = present.iter().map(|stored| stored.item.id).collect();
        let puts: Vec<_> =
            present.into_iter().zip(self.bodies(&ids).await?.into_iter().map(Some)).collect();
        changed.retain(|id| !ids.contains(id) || self.meta.borrow().stripped.contains(id));
        self.words.borrow_mut().follow(&puts, &changed, from..reached);
        Ok(true)
    }
}
