//! Reads the packs that are new here into the archive.

use std::cmp::Ordering;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use retrace_core::stamp::Stamp;
use retrace_protocol::sync::{SyncStage, Synced};
use retrace_protocol::{ItemId, Result, Time};
use rustc_hash::FxHashMap;

use super::entry::SharedEntry;
use super::ledger::{EntryId, Queue, Row, id_of};
use super::library::{Shelves, take_rules};
use super::lineage::{Lineage, Taken};
use super::local::Local;
use super::merging::merge;
use super::pack::{Header, Line, Name, Reader, Vectors};
use super::round::{Round, library_digest};
use super::state::KnownPack;

/// No pack is nearly this large, so such a file is not fetched.
const MAX_FILE_BYTES: u64 = 128 << 20;
/// One that could not be read is tried again after this long, or once its size changes.
const RETRY: Time = 3_600_000;

pub(super) enum Fetched {
    Pack(Box<Reader>, u64),
    Unreadable,
    Gone,
}

impl Round<'_> {
    /// False if a pack that was listed had gone.
    pub(super) async fn receive(&mut self) -> Result<bool> {
        let (syncer, now) = (self.syncer, self.archive.now());
        let is_new = |(name, size): &(&String, &Option<u64>)| {
            let failed = syncer.unreadable.borrow().get(*name).copied();
            let is_futile =
                failed.is_some_and(|(had, at)| had == **size && (now - at).abs() < RETRY);
            !self.state.packs.contains_key(*name)
                && !self.state.unwanted.contains(*name)
                && (self.is_asked_for || !is_futile)
        };
        // The newest first, so that a state which has been replaced or forgotten is never stored.
        let new = self.listed.iter().rev().filter(is_new);
        let new = Vec::from_iter(new.map(|(name, size)| (name.clone(), *size)));
        let mut were_all_there = true;
        for (done, (name, size)) in new.iter().enumerate() {
            syncer.show(SyncStage::Receiving, done as f64 / new.len() as f64);
            syncer.unreadable.borrow_mut().remove(name);
            match self.fetch(name).await? {
                Fetched::Pack(reader, file_bytes) => self.read(name, *reader, file_bytes).await?,
                Fetched::Unreadable => {
                    syncer.unreadable.borrow_mut().insert(name.clone(), (*size, now));
                }
                Fetched::Gone => were_all_there = false,
            }
        }
        syncer.progress.take();
        Ok(were_all_there)
    }

    pub(super) async fn fetch(&self, name: &str) -> Result<Fetched> {
        self.require_uninterrupted()?;
        if self.listed.get(name).is_some_and(|size| *size > Some(MAX_FILE_BYTES)) {
            return Ok(Fetched::Unreadable);
        }
        let Some(file) = self.place.get(name).await? else { return Ok(Fetched::Gone) };
        self.archive.wait_for_gap_in_typing().await;
        let is_whole = Name::parse(name).is_none_or(|name| name.fits(&file));
        let reader = if is_whole { Reader::open(&file, &self.key)? } else { None };
        Ok(reader.map_or(Fetched::Unreadable, |it| Fetched::Pack(it.into(), file.len() as u64)))
    }

    async fn read(&mut self, name: &str, mut reader: Reader, file_bytes: u64) -> Result<()> {
        self.syncer.embedding.expect_vectors(true);
        let library = library_digest(&reader.header);
        self.take_header(std::mem::take(&mut reader.header)).await?;
        let mut listed = Vec::new();
        loop {
            let lines = reader.next_lines(self.archive).await?;
            if lines.is_empty() {
                break;
            }
            listed.extend(lines.iter().map(|(line, _)| line.listed()));
            self.take_lines(lines.into_iter().map(|(line, _)| line).collect()).await?;
        }
        let mut transaction = self.begin().await?;
        let known = KnownPack { file_bytes, line_bytes: reader.bytes, library };
        self.file_pack(&mut transaction, name.to_owned(), known, &listed);
        self.commit(transaction).await
    }

    async fn take_header(&mut self, header: Header) -> Result<()> {
        let mut transaction = self.begin().await?;
        let meta = &mut transaction.meta;
        // An edit made here from now on is later than all that the pack holds, whatever the clocks say.
        meta.clock = meta.clock.max(Stamp(header.at, 0, 0));
        take_rules(meta, header.rules, self.archive.now());
        self.state.library.take(header.shelves, meta);
        for (id, device) in header.devices {
            let known = self.state.devices.entry(id).or_insert_with(|| device.clone());
            if id != self.state.device && device.sent_at > known.sent_at {
                *known = device;
            }
        }
        self.state.is_unsettled = true;
        self.commit(transaction).await
    }

    async fn take_lines(&mut self, lines: Vec<Line>) -> Result<()> {
        let (archive, host) = (self.archive, &*self.archive.host);
        let mut transaction = self.begin().await?;
        let was_caught_up = self.revision == transaction.meta.revision;
        let rows = Row::load(archive, lines.iter().map(|line| id_of(&line.hash))).await?;
        let (mut locals, mut states) = (Vec::<Local>::new(), Vec::<Vec<_>>::new());
        let (mut positions, mut items) = (FxHashMap::default(), FxHashMap::default());
        let (mut vectors, mut stale) = (Vec::new(), Vec::new());
        for (line, row) in lines.into_iter().zip(rows) {
            let row = row.unwrap_or_else(|| Row::new(&line.hash));
            vectors.extend(line.vectors.into_iter().map(|it| (row.id(), it)));
            if row.lineage.rank(&line.lineage).is_some_and(Ordering::is_ge) {
                stale.extend(row.lineage.taken_since(&line.lineage).map(|_| row.id()));
                items.insert(row.id(), row.items);
                continue;
            }
            let at = *positions.entry(row.id()).or_insert(locals.len());
            if at == locals.len() {
                locals.push(Local::new(row));
                states.push(Vec::new());
            }
            line.entry.records.iter().for_each(|record| locals[at].add_key(&record.key));
            states[at].push((line.lineage, line.entry));
        }
        if locals.iter().any(|local| local.keys.is_empty()) {
            self.changed.catch_up(archive, self.revision).await?;
        }
        let mut workset = Local::read(archive, &mut locals, &self.changed).await?;
        let shelves = self.state.library.translation(&transaction.meta);
        let (mut lost_here, mut lost_elsewhere, mut received) = (Vec::new(), Vec::new(), 0);
        for (local, states) in locals.iter_mut().zip(states) {
            archive.give_way().await;
            let tombstone = local.entry.tombstone.clone();
            local.edit_if_changed(&shelves, &self.syncer.editor, host);
            lost_here.extend(local.lost.map(|_| local.row.id()));
            let mut taken = None;
            for (lineage, entry) in states {
                let [theirs, ours] =
                    [(&lineage, &local.row.lineage), (&local.row.lineage, &lineage)]
                        .map(|(one, other)| one.taken_since(other).is_some());
                stale.extend((theirs || ours).then(|| local.row.id()));
                let newly = self.take_state(local, lineage, entry, &shelves);
                taken = taken.into_iter().chain(newly).reduce(Taken::and);
            }
            lost_elsewhere.extend(taken.map(|_| local.row.hash.clone()));
            local.write_tombstone(&tombstone, &mut transaction);
            local.write(taken, &mut workset, &mut transaction, host);
            received += 1;
        }
        self.syncer.undo.give_up(&lost_elsewhere.iter().map(String::as_str).collect());
        workset.stage(&mut transaction);
        let revision = transaction.meta.revision;
        for local in &mut locals {
            local.row.revision = revision;
            local.row.save(&mut transaction);
            items.insert(local.row.id(), local.row.items.clone());
        }
        let unsent = Vec::from_iter(locals.iter().filter(|it| it.is_unsent).map(|it| it.row.id()));
        Queue::UNSENT.push(&mut transaction, archive, &unsent);
        self.purge_later(&mut transaction, &lost_here, true);
        self.purge_later(&mut transaction, &stale, false);
        if was_caught_up {
            self.reach(&mut transaction, revision);
        }
        self.commit(transaction).await?;
        self.syncer.counts.update(|it| Synced { received: it.received + received, ..it });
        self.take_vectors(vectors, &items).await
    }

    /// Gives what that state had taken out and this device had not.
    fn take_state(
        &self,
        local: &mut Local,
        mut lineage: Lineage,
        shared: SharedEntry,
        shelves: &Shelves,
    ) -> Option<Taken> {
        let (host, row) = (&*self.archive.host, &mut local.row);
        let (digest, mut ours) = (shared.digest(), row.lineage.clone());
        let theirs = shared.local(shelves, host);
        match row.lineage.rank(&lineage) {
            Some(Ordering::Greater | Ordering::Equal) => None,
            Some(Ordering::Less) => {
                let taken = lineage.taken_since(&ours);
                (row.lineage, row.digest) = (lineage, digest);
                (local.entry, local.is_unsent) = (theirs, false);
                // It differs here if it named a project that is gone, and the others must hear so.
                local.edit_if_changed(shelves, &self.syncer.editor, host);
                taken
            }
            None => {
                let entry = std::mem::take(&mut local.entry);
                local.entry = merge((entry, &mut ours), (theirs, &mut lineage), host);
                let taken = lineage.taken_since(&ours);
                row.digest = local.entry.shared(shelves).digest();
                ours.join(&lineage, row.digest);
                (row.lineage, local.is_unsent) = (ours, true);
                taken
            }
        }
    }

    /// Only those of the very text that is stored here.
    async fn take_vectors(
        &self,
        vectors: Vec<(EntryId, Vectors)>,
        items: &FxHashMap<EntryId, Vec<ItemId>>,
    ) -> Result<()> {
        let embedding = &self.syncer.embedding;
        embedding.load_vectors().await?;
        for (entry, Vectors { model, fingerprint, rows }) in vectors {
            self.archive.give_way().await;
            let lacks_them = |&&id: &&ItemId| {
                let stored =
                    self.archive.catalog.borrow().get_even_trashed(id).map(|it| it.fingerprint);
                stored == Some(fingerprint) && !embedding.is_embedded(id)
            };
            for &id in items.get(&entry).into_iter().flatten().filter(lacks_them) {
                // An item whose vectors cannot be used is embedded like any other.
                let _ =
                    BASE64.decode(&rows).map(|rows| embedding.import_vectors(&model, id, &rows));
            }
        }
        Ok(())
    }
}
