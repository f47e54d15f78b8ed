//! Beginning an archive in a place, joining one, leaving, and erasing it on every device.

use retrace_protocol::sync::{StartSync, SyncPlace};
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{Error, ErrorCode, Result};

use super::Syncer;
use super::ledger::{PREFIX, Queue};
use super::lineage::Taken;
use super::pack::{Device, Header, Name, Reader, Writer};
use super::receive::Fetched;
use super::removals::{MANY, Removed};
use super::round::Round;
use super::state::{REVISION_KEY, STATE_KEY, State};
use crate::archive::{Cut, LAST_KEY, Removal, Transaction};
use crate::ingest::tidy_name;
use crate::platform::{Host, Place, Store, Table};
use crate::recovery_key::{RECOVERY_KEY, RecoveryKey};

const ROWS_A_COMMIT: u32 = 2_000;

fn refusal(code: ErrorCode, message: &str) -> Result<()> {
    Err(Error::new(code, message))
}

/// Writes nothing unless an archive is being begun, and then one empty pack.
async fn join_or_begin(
    place: &dyn Place,
    key: &RecoveryKey,
    may_begin: bool,
    host: &dyn Host,
) -> Result<()> {
    let (files, id) = (place.list().await?, key.archive_id());
    let is_erased = |id: &str| files.iter().any(|(name, _)| *name == Name::of_erasure(id));
    if is_erased(&id) {
        return refusal(ErrorCode::WrongKey, "The archive with that recovery key was erased.");
    }
    let mut packs = Vec::from_iter(files.iter().filter_map(|it| Some((Name::parse(&it.0)?, it))));
    packs.retain(|(name, _)| !is_erased(name.archive));
    packs.sort_by_key(|(_, (_, size))| *size);
    let ours = Vec::from_iter(packs.iter().filter(|(name, _)| name.archive == id));
    for (_, (name, _)) in &ours {
        if Reader::open(&place.get(name).await?.unwrap_or_default(), key)?.is_some() {
            return Ok(());
        }
    }
    match (may_begin, ours.is_empty(), packs.is_empty()) {
        (true, true, false) => refusal(
            ErrorCode::WrongKey,
            "That place already holds an archive. Join it with its recovery key, or choose an empty folder.",
        ),
        (true, ..) => {
            let file = Writer::default().finish(&Header::empty(), key);
            place.put(&Name::of(&id, 0, &file, host), &file).await
        }
        (false, _, true) => refusal(
            ErrorCode::NotFound,
            "There is no archive in that place. Check it, or wait until its files have been copied.",
        ),
        (false, true, _) => {
            refusal(ErrorCode::WrongKey, "That recovery key is not this archive's.")
        }
        (false, false, _) => refusal(
            ErrorCode::Sync,
            "The archive's files are incomplete. Wait until they have been copied, and try again.",
        ),
    }
}

impl Syncer {
    pub(super) async fn start(&self, request: StartSync) -> Result<RecoveryKey> {
        let StartSync { webdav, folder, key: typed, create, device } = request;
        let location = match (webdav, folder) {
            (Some(account), None) => SyncPlace::Webdav(account),
            (None, Some(folder)) => SyncPlace::Folder(folder),
            _ => return Err(Error::bad_field("webdav", "name one place: this, or a folder")),
        };
        let place = self.places.open(&location)?;
        let typed = typed.as_deref().map(RecoveryKey::parse).transpose()?;
        let _turn = self.turn.take().await;
        let (archive, erasures) = (&self.archive, self.archive.erasures());
        let stored = RecoveryKey::stored(archive).await?;
        let own = stored.as_ref().map(RecoveryKey::text);
        let may_begin = typed.is_none() || create == Some(true);
        let is_on = self.state.borrow().is_some();
        let key = typed.or(stored.filter(|_| is_on)).unwrap_or_else(RecoveryKey::generate);
        let running = self.state.borrow().clone().filter(|_| own == Some(key.text()));
        join_or_begin(&*place, &key, may_begin || running.is_some(), &*archive.host).await?;

        let mut transaction = archive.begin().await;
        archive.require_no_erasure_since(erasures)?;
        transaction.make_synced();
        let mut state = match running {
            Some(state) => State { place: location, ..state },
            None => {
                self.clear(&mut transaction).await?;
                self.note_tombstones(&mut transaction).await?;
                State::new(location, transaction.meta.device)
            }
        };
        let name = device.map(|it| tidy_name(&it)).unwrap_or_default();
        state.devices.entry(state.device).or_insert(Device { name, sent_at: archive.now() });
        transaction.set(Table::Meta, STATE_KEY.into(), &state);
        transaction.set(Table::Meta, RECOVERY_KEY.into(), &key.text());
        // Before the commit lets the next writer in, whose removals must be noted.
        let before = self.state.replace(Some(state.clone()));
        self.has_removals.set(true);
        transaction.commit().await.inspect_err(|_| drop(self.state.replace(before)))?;
        self.start_over(Some(state));
        Ok(key)
    }

    /// Turns sync off, and then deletes its rows in steps.
    async fn clear(&self, transaction: &mut Transaction<'_>) -> Result<()> {
        transaction.allow_steps();
        transaction.make_urgent();
        [STATE_KEY, REVISION_KEY]
            .into_iter()
            .for_each(|it| transaction.unset(Table::Meta, it.into()));
        transaction.commit_so_far().await?;
        self.start_over(None);
        let end = format!("{PREFIX}{LAST_KEY}");
        loop {
            let keys = self.archive.store.keys(Table::Records, PREFIX, &end, ROWS_A_COMMIT).await?;
            if keys.is_empty() {
                return Ok(());
            }
            keys.into_iter().for_each(|key| transaction.unset(Table::Records, key));
            transaction.commit_so_far().await?;
        }
    }

    /// What was forgotten before sync began is forgotten on the other devices too.
    async fn note_tombstones(&self, transaction: &mut Transaction<'_>) -> Result<()> {
        let (archive, mut from) = (&self.archive, String::new());
        loop {
            let hashes =
                archive.store.keys(Table::Tombstones, &from, LAST_KEY, ROWS_A_COMMIT).await?;
            let Some(last) = hashes.last() else { return Ok(()) };
            let to_trash = hashes.len() >= MANY || !from.is_empty();
            from = format!("{last}+");
            let taken = Some(Taken { to_trash, ..Taken::default() });
            let notes = Vec::from_iter(hashes.into_iter().map(|hash| Removed { hash, taken }));
            transaction.set(Table::Records, Queue::REMOVED.new_key(archive), &notes);
            transaction.commit_so_far().await?;
        }
    }

    /// It does not wait for a round, which may be waiting for a server.
    pub(super) async fn stop(&self) -> Result<()> {
        self.interrupt();
        let mut transaction = self.archive.begin().await;
        self.interrupt();
        self.clear(&mut transaction).await?;
        transaction.make_synced();
        // The password is to leave the store's own files too.
        transaction.meta.purge_due = true;
        transaction.commit().await
    }

    /// If the place cannot be reached, nothing is erased here either, so that it can be tried again.
    pub(crate) async fn erase_everywhere(&self) -> Result<()> {
        if self.state.borrow().is_some() {
            self.interrupt();
            let _turn = self.turn.take().await;
            let mut round = Round::new(self, true).await?;
            let file = Writer::default()
                .finish(&Header { is_erasure: true, ..Header::empty() }, &round.key);
            round.place.put(&Name::of_erasure(&round.archive_id), &file).await?;
            round.delete_all_packs().await?;
        }
        self.archive.erase_everything().await
    }
}

impl Round<'_> {
    async fn delete_all_packs(&mut self) -> Result<()> {
        self.list().await?;
        for name in self.listed.keys() {
            self.place.delete(name).await?;
        }
        Ok(())
    }

    /// Only a holder of the key can have written it. Another pack under its name will not do.
    pub(super) async fn is_erasure_real(&self) -> Result<bool> {
        let fetched = self.fetch(&Name::of_erasure(&self.archive_id)).await?;
        Ok(matches!(fetched, Fetched::Pack(reader, _) if reader.header.is_erasure))
    }

    /// Like any removal of many items from another device, it arrives in the Trash.
    pub(super) async fn follow_erasure(mut self) -> Result<()> {
        let archive = self.archive;
        self.delete_all_packs().await?;
        let mut transaction = self.begin().await?;
        transaction.allow_steps();
        let ids = archive.ids_where(|entry| entry.trashed.is_none());
        for ids in ids.chunks(ROWS_A_COMMIT as usize) {
            let cuts = archive.stored(ids).await?.into_iter().map(|stored| (stored, Cut::Whole));
            let how = Removal::Trash(TrashReason::RemovedElsewhere);
            archive.take_out(&mut transaction, cuts.collect(), how).await?;
            transaction.commit_so_far().await?;
        }
        transaction.commit().await?;
        self.syncer.stop().await?;
        let message = "Everything was erased on another device, so sync is off. What this device held is in its Trash.";
        archive.report(Error::new(ErrorCode::Sync, message));
        Ok(())
    }
}
