//! Background work, in steps short enough that a request never waits long for one.

use retrace_protocol::archive::ArchiveStatus;
use retrace_protocol::{Error, Event, Result, Time};

use crate::Engine;
use crate::platform::{Batch, Store};

/// Saving the index and the catalog waits for this long a lull, so that a burst is saved once.
const LULL: Time = 1_500;
const GLANCE_LULL: Time = 300;
const MAX_TAIL_BYTES: usize = 4 << 20;
/// Replaying fewer changes than this costs a cold start less than a snapshot costs to write.
const CATALOG_SLACK: u64 = 32;
const EXPIRY_INTERVAL: Time = 3_600_000;
const PROGRESS_INTERVAL: Time = 250;
const RETRY_DELAY: Time = 5_000;

/// The kinds of background work. Each is driven by its own loop, so one never waits for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Upkeep,
    Embedding,
    Transfer,
}

impl Lane {
    pub const ALL: [Self; 3] = [Self::Upkeep, Self::Embedding, Self::Transfer];
}

#[derive(Default)]
pub struct Upkeep {
    changed_at: Time,
    glance_is_current: bool,
    reserve_tried: bool,
    expiry_due_at: Time,
    retry_at: [Time; Lane::ALL.len()],
    announced: Option<(Time, ArchiveStatus)>,
}

impl Upkeep {
    /// Starting counts as a change, which keeps upkeep out of the first search's way.
    pub fn new(now: Time) -> Self {
        Self { changed_at: now, ..Self::default() }
    }

    pub fn note_change(&mut self, now: Time) {
        self.changed_at = now;
        self.glance_is_current = false;
    }

    pub fn note_settings_change(&mut self) {
        self.glance_is_current = false;
        self.expiry_due_at = 0;
    }
}

impl Engine {
    /// Does one step and says whether to call again at once. Call it every second or so anyway.
    pub async fn step(&self, lane: Lane) -> bool {
        self.undo.expire(self.now());
        if self.now() < self.upkeep.borrow().retry_at[lane as usize] {
            return false;
        }
        let worked = match lane {
            Lane::Upkeep => self.upkeep_step().await,
            Lane::Embedding => self.embedding_step().await,
            Lane::Transfer => self.transfer_step().await,
        };
        let worked = worked.unwrap_or_else(|error| {
            self.report(error);
            self.upkeep.borrow_mut().retry_at[lane as usize] = self.now() + RETRY_DELAY;
            false
        });
        self.announce_progress();
        worked
    }

    /// Shows the user a failure that no request of theirs is waiting to hear about.
    pub(crate) fn report(&self, error: Error) {
        self.problem.replace(Some(error));
    }

    async fn upkeep_step(&self) -> Result<bool> {
        // At once, since a busy archive may fill the disk before its first lull.
        if !std::mem::replace(&mut self.upkeep.borrow_mut().reserve_tried, true) {
            self.store.prepare()?;
        }
        let quiet = self.now() - self.upkeep.borrow().changed_at;
        if quiet >= GLANCE_LULL && !self.upkeep.borrow().glance_is_current {
            self.upkeep.borrow_mut().glance_is_current = true;
            self.save_glance().await?;
            return Ok(true);
        }
        if self.save_words(false)? || self.replay_words_step().await? {
            return Ok(true);
        }
        // A search awaits several times, and would otherwise queue behind a step at each.
        if self.searches.any_running() {
            return Ok(false);
        }
        if self.save_catalog(quiet >= LULL)?
            || self.save_words(quiet >= LULL)?
            || self.merge_words(false)?
        {
            return Ok(true);
        }
        if quiet < LULL {
            return Ok(false);
        }
        self.settle_reserve().await?;
        Ok(self.expire_if_due().await? || self.purge_step().await? || self.store.prepare()?)
    }

    /// Hands the store what it had no room for.
    async fn settle_reserve(&self) -> Result<()> {
        if !self.store.owes() {
            return Ok(());
        }
        let _no_writes = self.writer.lock().await;
        self.store.commit(Batch::new()).await
    }

    fn save_words(&self, even_if_small: bool) -> Result<bool> {
        let mut words = self.words.borrow_mut();
        let due = words.index.tail_bytes() > MAX_TAIL_BYTES || (even_if_small && !words.is_saved());
        if due {
            let reached = words.reached;
            words.guarded(|index| index.commit(reached))?;
        }
        Ok(due)
    }

    fn merge_words(&self, purge: bool) -> Result<bool> {
        Ok(self.words.borrow_mut().guarded(|index| index.maintain(purge))?.unwrap_or(true))
    }

    fn save_catalog(&self, in_a_lull: bool) -> Result<bool> {
        let mut catalog = self.catalog.borrow_mut();
        // In proportion while busy, so that a bulk load writes a linear amount.
        let slack =
            if in_a_lull { CATALOG_SLACK } else { 2_000.max(u64::from(catalog.count()) / 10) };
        let due = catalog.unsaved_changes() >= slack;
        if due {
            catalog.save()?;
        }
        Ok(due)
    }

    async fn expire_if_due(&self) -> Result<bool> {
        // Removing anything ends the chance to undo.
        if self.now() < self.upkeep.borrow().expiry_due_at || self.undo.is_possible() {
            return Ok(false);
        }
        self.upkeep.borrow_mut().expiry_due_at = self.now() + EXPIRY_INTERVAL;
        while self.expire().await? {
            self.host.breathe().await;
        }
        Ok(true)
    }

    /// Wipes deleted text from the files. The flag is stored, so a crash only delays this.
    async fn purge_step(&self) -> Result<bool> {
        if !self.meta.borrow().purge_due {
            return Ok(false);
        }
        let mut transaction = self.begin().await;
        if self.save_words(true)? || self.merge_words(true)? || self.embedding_purge_step()? {
            return Ok(true);
        }
        self.catalog.borrow_mut().save()?;
        transaction.meta.purge_due = false;
        transaction.meta.stripped.clear();
        transaction.commit().await?;
        self.store.scrub();
        Ok(true)
    }

    pub(crate) fn status(&self) -> ArchiveStatus {
        let copied = self.meta.borrow().history_copy.as_ref().map_or(0.0, |copy| copy.progress);
        let history_copy = (self.settings.borrow().history && copied < 1.0).then_some(copied);
        let (unindexed, unembedded) = (self.unindexed(), self.unembedded());
        let running = u32::from(history_copy.is_some()) + self.transfer_pending();
        ArchiveStatus {
            items: self.catalog.borrow().count(),
            pending: unindexed.max(unembedded) + running,
            unindexed,
            unembedded,
            trashed: self.catalog.borrow().trashed(),
            undecided: self.catalog.borrow().undecided(),
            history_copy,
            problem: self.problem.borrow().clone(),
        }
    }

    fn announce_progress(&self) {
        let now = self.now();
        let before = self.upkeep.borrow().announced.clone();
        if before.as_ref().is_some_and(|(at, _)| now - at < PROGRESS_INTERVAL) {
            return;
        }
        let status = self.status();
        if before.is_none_or(|(_, before)| before != status) {
            self.host.announce(Event::Progress { status: status.clone() });
        }
        self.upkeep.borrow_mut().announced = Some((now, status));
    }
}
