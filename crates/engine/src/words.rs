//! Keeps the word index in step with the store's log of changes. Rebuilding is following from 0.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use retrace_core::files::{FileError, FileResult};
use retrace_core::query::Query;
use retrace_core::words::{WordIndex, WordResults};
use retrace_protocol::{ItemId, Result};

use crate::archive::{Archive, Body, Change, Stored, Subscriber};

/// Up to this many changes are replayed before the first answer; more, in the background.
const REPLAYED_AT_ONCE: u64 = 500;
const MAX_TAIL_BYTES: usize = 4 << 20;
const REPLAY_BATCH: u32 = 32;

pub struct WordFollower {
    pub index: WordIndex,
    /// Every change up to this revision is in the index.
    pub reached: u64,
}

impl WordFollower {
    fn open(archive: &Archive) -> FileResult<Self> {
        let mut index = WordIndex::open(archive.files.clone());
        if index.revision() > archive.meta.borrow().revision {
            index.clear()?;
        }
        Ok(Self { reached: index.revision(), index })
    }

    fn put(&mut self, stored: &Stored, body: &Body) {
        let item = &stored.item;
        match stored.quarantined {
            true => self.index.remove(item.id),
            #[cfg(test)]
            false if body.text == crate::archive::PANICS => panic!("as the test asked"),
            false => body.as_document(item, |document| self.index.put(item.id, document)),
        }
    }

    fn advance(&mut self, revisions: Range<u64>) {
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

pub struct WordIndexer {
    archive: Rc<Archive>,
    pub follower: RefCell<WordFollower>,
}

#[async_trait(?Send)]
impl Subscriber for WordIndexer {
    /// Applies a write at once, even while behind, so that what was just saved can be found.
    async fn catch_up(&self, change: &Change<'_>) {
        // Removed even if it is put again, so that the text it lost is wiped from the files.
        change.removed.items.iter().for_each(|&id| self.follower.borrow_mut().index.remove(id));
        for (stored, body) in change.puts {
            body.iter().for_each(|body| self.follower.borrow_mut().put(stored, body));
            self.archive.give_way().await;
        }
        self.follower.borrow_mut().advance(change.revisions.clone());
    }

    fn files_removed(&self) -> Result<()> {
        self.follower.replace(WordFollower::open(&self.archive)?);
        Ok(())
    }
}

impl WordIndexer {
    pub fn open(archive: &Rc<Archive>) -> Result<Self> {
        Ok(Self { archive: archive.clone(), follower: WordFollower::open(archive)?.into() })
    }

    /// Answers from whatever is indexed so far when the index turns out to be damaged.
    pub(crate) async fn search(
        &self,
        query: &Query,
        accept: &dyn Fn(ItemId) -> bool,
        limit: usize,
    ) -> Result<WordResults> {
        if let Some(results) =
            self.follower.borrow_mut().guarded(|index| index.search(query, accept, limit))?
        {
            return Ok(results);
        }
        self.replay_recent().await?;
        Ok(self.follower.borrow().index.search(query, accept, limit)?)
    }

    fn behind(&self) -> u64 {
        self.archive.meta.borrow().revision - self.follower.borrow().reached
    }

    pub(crate) fn unindexed(&self) -> u32 {
        if self.behind() == 0 {
            return 0;
        }
        let reached = self.follower.borrow().reached;
        self.archive
            .catalog
            .borrow()
            .visible()
            .filter(|(_, entry)| entry.revision > reached)
            .count() as u32
    }

    pub(crate) async fn replay_recent(&self) -> Result<()> {
        while self.behind() <= REPLAYED_AT_ONCE && self.replay_step().await? {}
        Ok(())
    }

    /// Says whether there was anything to replay.
    pub(crate) async fn replay_step(&self) -> Result<bool> {
        if self.behind() == 0 {
            return Ok(false);
        }
        let _no_writes = self.archive.writer.lock().await;
        let from = self.follower.borrow().reached;
        let (mut changed, reached) = self.archive.changes_after(from, REPLAY_BATCH).await?;
        let present = self.archive.with_bodies(self.archive.stored(&changed).await?).await?;
        let is_present = |id: &ItemId| present.iter().any(|it| it.stored.item.id == *id);
        changed.retain(|id| !is_present(id) || self.archive.meta.borrow().stripped.contains(id));
        let mut follower = self.follower.borrow_mut();
        changed.iter().for_each(|&id| follower.index.remove(id));
        let records = present.iter().map(|record| (record.stored.item.id, record));
        self.archive.crash_guard.each(records, |record| {
            follower.put(&record.stored, &record.body);
            Ok(())
        })?;
        follower.advance(from..reached);
        Ok(true)
    }

    pub fn save(&self, even_if_small: bool) -> Result<bool> {
        let mut words = self.follower.borrow_mut();
        let due = words.index.tail_bytes() > MAX_TAIL_BYTES || (even_if_small && !words.is_saved());
        if due {
            let reached = words.reached;
            words.guarded(|index| index.commit(reached))?;
        }
        Ok(due)
    }

    pub fn merge(&self, purge: bool) -> Result<bool> {
        Ok(self.follower.borrow_mut().guarded(|index| index.maintain(purge))?.unwrap_or(true))
    }
}
