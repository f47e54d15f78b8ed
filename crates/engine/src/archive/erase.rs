//! Erasing everything.

use retrace_core::exclusion::Span;
use retrace_protocol::history::HistoryCopy;
use retrace_protocol::{Error, ErrorCode, Event, Result};

use super::Archive;
use super::catalog::Catalog;
use super::{LAST_KEY, Meta, encode, remove_derived_files};
use crate::platform::{Batch, Store, Table};

impl Archive {
    /// Work of several transactions notes this as it begins, and stops once it has changed.
    pub(crate) fn erasures(&self) -> u32 {
        self.erasures.get()
    }

    pub(crate) fn require_no_erasure_since(&self, erasures: u32) -> Result<()> {
        match erasures == self.erasures() {
            true => Ok(()),
            false => Err(Error::new(ErrorCode::Cancelled, "Everything was erased meanwhile.")),
        }
    }

    /// An error means that the items are still there.
    pub(crate) async fn erase_everything(&self) -> Result<()> {
        self.erasures.update(|count| count + 1);
        self.subscribers().iter().for_each(|subscriber| subscriber.erasing());
        let _no_writes = self.writer.lock().await;
        let erased = self.erase_files_then_store().await;
        // A failure leaves the items, whose files are then made again.
        self.replay_into_catalog().await?;
        self.host.announce(Event::Changed);
        erased
    }

    /// In this order, because a file that outlived the store would be taken to describe the next.
    async fn erase_files_then_store(&self) -> Result<()> {
        let mut batch = self.turns_withheld_for_pauses().await.unwrap_or_default();
        let removed = remove_derived_files(&*self.files);
        self.catalog.replace(Catalog::open(self.files.clone(), self.meta.borrow().revision));
        self.subscribers().iter().try_for_each(|subscriber| subscriber.files_removed())?;
        removed?;

        if let Err(error) = self.store.erase().await {
            self.meta.replace(Meta::load(&*self.store, &*self.host, false).await?);
            return Err(error);
        }
        let (now, old) = (self.now(), self.meta.borrow().clone());
        let meta = Meta {
            erased_at: now,
            // The user asked for an empty archive, not for the history to be copied in again.
            history_copy: Some(HistoryCopy { started_at: now, reached: 0, progress: 1.0 }),
            // A view that is still open must not find another item under an id it holds.
            next_item: old.next_item,
            ledger: old.ledger.after_erasing(now),
            ..Meta::new(&*self.host)
        };
        meta.write(&mut batch, None);
        self.meta.replace(meta);
        self.problem.take();
        self.damage.take();
        self.subscribers().iter().for_each(|subscriber| subscriber.erased());
        // The archive is gone whether or not this can be written yet.
        if let Err(error) = self.store.commit_even_if_full(batch.clone()).await {
            self.store.owe(batch);
            self.report(error);
        }
        Ok(())
    }

    /// What a pause kept out stays out of the next archive too.
    async fn turns_withheld_for_pauses(&self) -> Result<Batch> {
        let mut kept = Batch::new();
        if !self.meta.borrow().ledger.was_paused(Span { from: 0, until: self.now() }) {
            return Ok(kept);
        }
        for (key, bytes) in self.store.scan(Table::Tombstones, "", LAST_KEY, u32::MAX).await? {
            if let Some(tombstone) = self.read_tombstone(&bytes).after_erasing() {
                kept.insert((Table::Tombstones, key), Some(encode(&tombstone)));
            }
        }
        Ok(kept)
    }
}
