//! Erasing everything.

use retrace_protocol::history::HistoryCopy;
use retrace_protocol::{Event, Result};

use super::{Meta, remove_every_file};
use crate::Engine;
use crate::catalog::Catalog;
use crate::platform::Batch;
use crate::word_follower::WordFollower;

impl Engine {
    pub(crate) async fn erase_everything(&self) -> Result<()> {
        self.transfer_erase();
        self.assist_erase();
        let _no_writes = self.writer.lock().await;
        let erased = self.erase_files_then_store().await;
        // A failure leaves the items, whose files are then made again.
        self.replay_into_catalog().await?;
        self.upkeep.borrow_mut().note_change(self.now());
        self.host.announce(Event::Changed);
        erased
    }

    /// In this order, because a file that outlived the store would be taken to describe the next.
    async fn erase_files_then_store(&self) -> Result<()> {
        let Meta { revision, next_item, .. } = *self.meta.borrow();
        let removed = remove_every_file(&*self.files);
        self.embedding_erase();
        self.catalog.replace(Catalog::open(self.files.clone(), revision));
        self.words.replace(WordFollower::open(self.files.clone(), revision)?);
        removed?;

        if let Err(error) = self.store.erase().await {
            self.meta.replace(Meta::load(&*self.store).await?);
            return Err(error);
        }
        let meta = Meta {
            erased_at: self.now(),
            // The user asked for an empty archive, not for the history to be copied in again.
            history_copy: Some(HistoryCopy { started_at: self.now(), reached: 0, progress: 1.0 }),
            // A view that is still open must not find another item under an id it holds.
            next_item,
            ..Meta::default()
        };
        let mut batch = Batch::new();
        meta.write(&mut batch);
        self.meta.replace(meta);
        self.problem.take();
        self.store.commit(batch).await
    }
}
