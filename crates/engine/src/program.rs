//! What a native program needs beyond the requests: it runs for a moment, and beside others.

use retrace_protocol::{Item, Result};

use crate::Engine;
use crate::archive::Archive;
use crate::platform::{Platform, Table};
use crate::recovery_key::RECOVERY_KEY;

impl Engine {
    /// Never writes to the store. What it would write, it holds in memory.
    pub async fn open_to_read(platform: Platform) -> Result<Self> {
        let Platform { store, files, host, .. } = platform.clone();
        Self::over(Archive::open_to_read(store, files, host).await?, platform).await
    }

    /// No more changes are coming, so upkeep need not wait to see if any do.
    pub fn take_as_lull(&self) {
        self.upkeep.take_as_lull();
    }

    /// Until they are loaded, the status cannot say how many items lack them.
    pub async fn load_vectors(&self) -> Result<()> {
        self.embedding.load_vectors().await
    }

    /// Stopping sync keeps it for backups, which a program does not make.
    pub async fn drop_recovery_key(&self) -> Result<()> {
        let mut transaction = self.archive.begin().await;
        transaction.unset(Table::Meta, RECOVERY_KEY.into());
        transaction.commit().await
    }

    /// Whether the item may leave the device, for a model of somebody else's.
    pub fn may_send(&self, item: &Item) -> bool {
        self.archive.may_send(item)
    }
}
