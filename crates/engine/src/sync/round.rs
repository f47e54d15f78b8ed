//! One exchange with the place: list it, receive, send, tidy up. It may be cut off at any point.

use std::collections::BTreeMap;
use std::rc::Rc;

use retrace_protocol::sync::SyncStage;
use retrace_protocol::{Error, ErrorCode, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::ledger::{EntryId, Listed, Queue, save_listing};
use super::library::shared_rules;
use super::local::Changed;
use super::pack::{Header, Name, Writer};
use super::state::{KnownPack, REVISION_KEY, STATE_KEY, State};
use super::{Syncer, removals};
use crate::archive::{Archive, Transaction, encode};
use crate::platform::{Place, Table};
use crate::recovery_key::RecoveryKey;

pub(super) struct Round<'a> {
    pub syncer: &'a Syncer,
    pub archive: &'a Archive,
    pub place: Rc<dyn Place>,
    pub key: RecoveryKey,
    pub archive_id: String,
    pub is_asked_for: bool,
    /// It is stored by [`Self::commit`].
    pub state: State,
    /// See [`REVISION_KEY`].
    pub revision: u64,
    pub changed: Changed,
    /// The archive's packs in the place, each with its size if that is told.
    pub listed: BTreeMap<String, Option<u64>>,
    pub has_sent: bool,
    interruptions: u32,
}

pub fn library_digest(header: &Header) -> u64 {
    let names = Vec::from_iter(header.devices.iter().map(|(id, device)| (id, &device.name)));
    xxh3_64(&encode(&(&header.shelves, &header.rules, names)))
}

impl<'a> Round<'a> {
    pub async fn new(syncer: &'a Syncer, is_asked_for: bool) -> Result<Self> {
        let (archive, interruptions) = (&*syncer.archive, syncer.interruptions.get());
        let off = || Error::new(ErrorCode::NotFound, "Sync is off. Turn it on in Settings.");
        let state = syncer.state.borrow().clone().ok_or_else(off)?;
        let lost =
            || Error::new(ErrorCode::WrongKey, "The recovery key is gone. Set up sync again.");
        let key = RecoveryKey::stored(archive).await?.ok_or_else(lost)?;
        let revision = archive.records(Table::Meta, &[REVISION_KEY.into()]).await?.remove(0);
        Ok(Self {
            place: syncer.places.open(&state.place)?,
            archive_id: key.archive_id(),
            revision: revision.unwrap_or(0),
            changed: Changed::default(),
            listed: BTreeMap::new(),
            has_sent: false,
            syncer,
            archive,
            key,
            is_asked_for,
            state,
            interruptions,
        })
    }

    pub async fn run(mut self) -> Result<()> {
        /// Another device's compaction can take a pack away between the listing and the reading.
        const LISTINGS: usize = 3;
        for _ in 0..LISTINGS {
            if self.list().await? && self.is_erasure_real().await? {
                return self.follow_erasure().await;
            }
            if self.receive().await? {
                break;
            }
        }
        self.syncer.embedding.expect_vectors(false);
        self.settle().await?;
        self.replace_missing().await?;
        self.send().await?;
        self.compact().await?;
        self.delete_unwanted().await
    }

    /// Says whether a file there claims that the archive was erased.
    pub async fn list(&mut self) -> Result<bool> {
        let mut files = self.place.list().await?;
        let is_erased = files.iter().any(|(name, _)| *name == Name::of_erasure(&self.archive_id));
        files.retain(|(name, _)| Name::parse(name).is_some_and(|it| it.archive == self.archive_id));
        self.listed = files.into_iter().collect();
        self.syncer.unreadable.borrow_mut().retain(|name, _| self.listed.contains_key(name));
        Ok(is_erased)
    }

    pub fn require_uninterrupted(&self) -> Result<()> {
        match self.interruptions == self.syncer.interruptions.get() {
            true => Ok(()),
            false => Err(Error::new(ErrorCode::Cancelled, "Sync was stopped meanwhile.")),
        }
    }

    /// By then the ledger and the library know of every removal and shelf.
    pub async fn begin(&mut self) -> Result<Transaction<'a>> {
        loop {
            let archive: &'a Archive = self.archive;
            let mut transaction = archive.begin().await;
            self.require_uninterrupted()?;
            transaction.make_synced();
            let noted = match self.syncer.has_removals.get() {
                true => Queue::REMOVED.keys(archive).await?.pop(),
                false => None,
            };
            let Some(key) = noted else {
                self.syncer.has_removals.set(false);
                self.state.library.follow(&mut transaction.meta, archive.now());
                return Ok(transaction);
            };
            removals::file(&mut transaction, archive, key).await?;
            transaction.commit().await?;
        }
    }

    pub async fn commit(&mut self, mut transaction: Transaction<'_>) -> Result<()> {
        let is_changed = self.syncer.state.borrow().as_ref() != Some(&self.state);
        if is_changed {
            self.state.synced_at = self.syncer.synced_at.get().or(self.state.synced_at);
            transaction.set(Table::Meta, STATE_KEY.into(), &self.state);
        }
        transaction.commit().await?;
        if is_changed {
            // Erasing waits for the writer's turn, so it cannot have emptied the store yet.
            self.syncer.state.replace(Some(self.state.clone()));
        }
        self.archive.give_way().await;
        Ok(())
    }

    pub fn reach(&mut self, transaction: &mut Transaction, revision: u64) {
        if std::mem::replace(&mut self.revision, revision) != revision {
            transaction.set(Table::Meta, REVISION_KEY.into(), &revision);
        }
    }

    /// The device that removed text takes it out of the packs at once. The others wait, and then
    /// do what it has left undone.
    pub fn purge_later(&mut self, transaction: &mut Transaction, ids: &[EntryId], is_ours: bool) {
        const WAIT: i64 = 3_600_000;
        if !Queue::TO_PURGE.push(transaction, self.archive, ids).is_empty() {
            let at = if is_ours { 0 } else { self.archive.now() + WAIT };
            self.state.purge_at = Some(self.state.purge_at.map_or(at, |own| own.min(at)));
        }
    }

    pub fn header(&self) -> Header {
        let (mut devices, at) = (self.state.devices.clone(), self.archive.now());
        devices.entry(self.state.device).and_modify(|device| device.sent_at = at);
        let rules = shared_rules(&self.archive.meta.borrow());
        Header {
            at,
            devices,
            shelves: self.state.library.shelves.clone(),
            rules,
            ..Header::empty()
        }
    }

    /// Gives the transaction that files the new pack, for whatever must go with that. With
    /// `reads_back`, it is first fetched again and compared.
    pub async fn upload(&mut self, mut pack: Writer, reads_back: bool) -> Result<Transaction<'a>> {
        let (header, listed) = (self.header(), std::mem::take(&mut pack.listed));
        let line_bytes = pack.bytes;
        self.archive.wait_for_gap_in_typing().await;
        let file = pack.finish(&header, &self.key);
        let names = self.listed.keys().chain(self.state.packs.keys());
        let number = names.filter_map(|name| Name::parse(name)).map(|it| it.number).max();
        let number = number.map_or(1, |it| it + 1);
        let name = Name::of(&self.archive_id, number, &file, &*self.archive.host);

        let transaction = self.begin().await?;
        self.state.unwanted.insert(name.clone());
        self.commit(transaction).await?;
        self.place.put(&name, &file).await?;
        if reads_back && self.place.get(&name).await?.as_ref() != Some(&file) {
            let message = "The place for sync did not keep a file as it was written. Is it full?";
            return Err(Error::new(ErrorCode::Sync, message));
        }
        let mut transaction = self.begin().await?;
        self.state.unwanted.remove(&name);
        self.listed.insert(name.clone(), None);
        let file_bytes = file.len() as u64;
        let known = KnownPack { file_bytes, line_bytes, library: library_digest(&header) };
        self.file_pack(&mut transaction, name, known, &listed);
        (self.state.devices, self.has_sent) = (header.devices, true);
        Ok(transaction)
    }

    pub fn file_pack(
        &mut self,
        transaction: &mut Transaction,
        name: String,
        known: KnownPack,
        listed: &[Listed],
    ) {
        save_listing(transaction, &name, Some(listed));
        self.state.packs.insert(name, known);
    }

    /// Its file is deleted at the end of the round, if it is there.
    pub fn drop_pack(&mut self, transaction: &mut Transaction, name: &str) {
        save_listing(transaction, name, None);
        self.state.packs.remove(name);
        self.state.unwanted.extend(self.listed.remove(name).map(|_| name.to_owned()));
    }

    async fn delete_unwanted(&mut self) -> Result<()> {
        if self.state.unwanted.is_empty() {
            return Ok(());
        }
        for (done, name) in self.state.unwanted.iter().enumerate() {
            self.require_uninterrupted()?;
            self.syncer.show(SyncStage::Tidying, done as f64 / self.state.unwanted.len() as f64);
            self.place.delete(name).await?;
        }
        let transaction = self.begin().await?;
        self.state.unwanted.clear();
        self.commit(transaction).await
    }
}
