//! Hands each kind of background work to its feature, and announces the progress of them all.

use retrace_protocol::archive::ArchiveStatus;
use retrace_protocol::{Event, Time};

use crate::Engine;
use crate::runtime::Lane;

const PROGRESS_INTERVAL: Time = 250;
const RETRY_DELAY: Time = 5_000;

impl Engine {
    /// Does one step and says whether to call again at once. Call it every second or so anyway.
    pub async fn step(&self, lane: Lane) -> bool {
        self.undo.expire();
        let retry_at = &self.retry_at[lane as usize];
        if self.archive.now() < retry_at.get() {
            return false;
        }
        let is_searching = self.archive.is_searching();
        let worked = match lane {
            Lane::Upkeep => self.upkeep.step(is_searching).await,
            Lane::Embedding => self.embedding.step(is_searching).await,
            Lane::Transfer => self.transfer.step().await,
            Lane::Sync => Ok(self.syncer.step().await),
        };
        let worked = worked.unwrap_or_else(|error| {
            self.archive.report(error);
            retry_at.set(self.archive.now() + RETRY_DELAY);
            false
        });
        self.announce_progress();
        worked
    }

    pub(crate) fn status(&self) -> ArchiveStatus {
        let copied =
            self.archive.meta.borrow().history_copy.as_ref().map_or(0.0, |copy| copy.progress);
        let history_copy =
            (self.archive.settings.borrow().history && copied < 1.0).then_some(copied);
        let (unindexed, unembedded) = (self.words.unindexed(), self.embedding.unembedded());
        let running = u32::from(history_copy.is_some()) + self.transfer.pending();
        let running = running + u32::from(self.archive.has_unmended_damage());
        let running = running + u32::from(self.syncer.is_receiving());
        let (damaged, damaged_items) = self.archive.damaged_items();
        ArchiveStatus {
            items: self.archive.catalog.borrow().count(),
            pending: unindexed.max(unembedded) + running,
            unindexed,
            unembedded,
            trashed: self.archive.catalog.borrow().trashed(),
            undecided: self.archive.catalog.borrow().undecided(),
            damaged,
            damaged_items,
            history_copy,
            problem: self.archive.current_problem(),
        }
    }

    fn announce_progress(&self) {
        let now = self.archive.now();
        let before = self.announced.borrow().clone();
        if before.as_ref().is_some_and(|(at, _)| now - at < PROGRESS_INTERVAL) {
            return;
        }
        let status = self.status();
        if before.is_none_or(|(_, before)| before != status) {
            self.archive.host.announce(Event::Progress { status: status.clone() });
        }
        self.announced.replace(Some((now, status)));
    }
}
