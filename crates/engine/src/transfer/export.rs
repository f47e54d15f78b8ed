//! Exports, which the caller pulls a chunk at a time so that none is ever held whole.

use retrace_core::exclusion::{Tombstone, tombstone_key};
use retrace_formats::MarkdownZip;
use retrace_formats::backup::{self, Header, KeyedTombstone, More, Question};
use retrace_protocol::search::{MAX_LIMIT, Search};
use retrace_protocol::transfer::{
    ExportFormat, ExportId, ExportProgress, StartExport, StartedExport,
};
use retrace_protocol::{Error, ErrorCode, ItemId, Kind, Result};
use rustc_hash::FxHashSet;

use super::Transfer;
use super::encryption::Sealer;
use super::restore::portable;
use crate::archive::distinct;
use crate::archive::{Body, LAST_KEY, Record, Stored};
use crate::embedding::VectorModel;
use crate::platform::{Store, Table};

/// Exports whose page has closed are never finished, so the oldest make way.
const MAX_OPEN_EXPORTS: usize = 4;
/// What one chunk holds: an item with text counts for many bare visits.
const CHUNK_WEIGHT: usize = 512;
const TEXT_WEIGHT: usize = 32;
const CHUNK_TOMBSTONES: u32 = 2_000;

pub struct Export {
    /// Rising, so that a restored archive ranks ties as this one does.
    ids: Vec<ItemId>,
    /// Where in `ids` the Trash begins, and they rise anew.
    trash_from: usize,
    /// The key that they go on from, while some are still to be written.
    tombstones_from: Option<String>,
    written: usize,
    writer: Writer,
    /// The model in use may change while a backup is written.
    vectors: Option<VectorModel>,
    is_backup: bool,
    sealer: Option<Sealer>,
}

/// What a restore needs to know of an item, beyond what it shows.
fn more_of(stored: &Stored, body: &Body, tombstone: Option<&Tombstone>) -> More {
    let sightings = stored.sightings();
    More {
        copies: body.copies.clone(),
        read: body.read.clone(),
        sightings: if sightings == stored.item.seen { Vec::new() } else { sightings },
        trashed: stored.trashed,
        taken: stored.taken.clone(),
        kept: stored.kept,
        wanted_at: stored.wanted_at,
        touched_at: stored.touched_at,
        judged: tombstone.map(|tombstone| tombstone.at),
        stamps: stored.stamps.clone(),
        aliases: stored.aliases.clone(),
        framed: body.framed.clone(),
    }
}

enum Writer {
    Json(backup::Writer),
    Markdown(Box<MarkdownZip>),
}

fn zip_failed(error: std::io::Error) -> Error {
    Error::new(ErrorCode::Internal, format!("The zip could not be written: {error}"))
}

impl Transfer {
    pub(super) async fn start_export(&self, request: StartExport) -> Result<StartedExport> {
        let (format, is_backup) = (request.format, request.format == ExportFormat::Backup);
        let vectors = is_backup && request.vectors == Some(true);
        let mut ids = distinct(&self.ids_to_export(request).await?);
        let trash_from = ids.len();
        ids.extend(self.archive.ids_where(|entry| is_backup && entry.trashed.is_some()));
        let header = if is_backup { self.backup_header(vectors) } else { self.export_header(&ids) };
        let vectors = header.vector_model.as_ref().and_then(|_| self.embedding.vector_model());
        let day = retrace_formats::day(
            self.archive.now(),
            self.archive.host.utc_offset(self.archive.now()),
        );
        let is_encrypted = is_backup && self.archive.settings.borrow().backup.encrypted;
        let sealer = if is_encrypted { Some(Sealer::new(&self.archive).await?) } else { None };
        let json = || Writer::Json(backup::Writer::new(&header));
        let (name, writer) = match format {
            _ if is_encrypted => (format!("retrace-backup-{day}.json.age"), json()),
            ExportFormat::Backup => (format!("retrace-backup-{day}.json"), json()),
            ExportFormat::Json => (format!("retrace-export-{day}.json"), json()),
            ExportFormat::Markdown => (
                format!("retrace-export-{day}.zip"),
                Writer::Markdown(Box::new(MarkdownZip::new(header.projects, header.rooms))),
            ),
        };
        let (id, items) = (self.last_export.get() + 1, ids.len() as u32);
        self.last_export.set(id);
        let mut exports = self.exports.borrow_mut();
        let tombstones_from = is_backup.then(String::new);
        exports.insert(
            id,
            Export {
                ids,
                trash_from,
                tombstones_from,
                written: 0,
                writer,
                vectors,
                is_backup,
                sealer,
            },
        );
        if exports.len() > MAX_OPEN_EXPORTS {
            exports.pop_first();
        }
        Ok(StartedExport { id, name, items })
    }

    async fn ids_to_export(&self, request: StartExport) -> Result<Vec<ItemId>> {
        let StartExport { format, ids, query, filter, .. } = request;
        Ok(match (ids, query.filter(|query| !query.trim().is_empty())) {
            _ if format == ExportFormat::Backup => {
                self.archive.catalog.borrow().visible().map(|(id, _)| id).collect()
            }
            (Some(mut ids), _) => {
                ids.retain(|&id| self.archive.catalog.borrow().get(id).is_some());
                ids
            }
            (None, Some(query)) => {
                let search = Search { query, filter, limit: Some(MAX_LIMIT), ..Search::default() };
                let results = self.searcher.search_until_final(search).await?;
                results.hits.iter().map(|hit| hit.item.id).collect()
            }
            (None, None) => self.archive.select(&filter.unwrap_or_default()),
        })
    }

    fn backup_header(&self, vectors: bool) -> Header {
        let meta = self.archive.meta.borrow();
        let model = self.embedding.vector_model().filter(|_| vectors);
        Header {
            exported_at: self.archive.now(),
            backup: true,
            projects: meta.projects.clone(),
            rooms: meta.rooms.clone(),
            shelves: meta.shelves.clone(),
            rules: meta.rules.clone(),
            rule_edits: Some(meta.rule_edits.clone()),
            pauses: meta.ledger.pauses_before(self.archive.now()),
            settings: portable(&self.archive.settings.borrow()),
            vector_model: model.map(|model| backup::VectorModel {
                name: model.name,
                dimensions: model.dimensions,
            }),
        }
    }

    /// Names only the projects and rooms that these items are in, since the file may be shared.
    fn export_header(&self, ids: &[ItemId]) -> Header {
        let (meta, catalog) = (self.archive.meta.borrow(), self.archive.catalog.borrow());
        let places = ids.iter().filter_map(|&id| catalog.get(id)).flat_map(|entry| entry.places);
        let shelves: FxHashSet<u32> =
            places.flat_map(|place| place.room.into_iter().chain([place.project])).collect();
        Header {
            exported_at: self.archive.now(),
            projects: meta.projects.iter().filter(|p| shelves.contains(&p.id)).cloned().collect(),
            rooms: meta.rooms.iter().filter(|room| shelves.contains(&room.id)).cloned().collect(),
            ..Header::default()
        }
    }

    /// An export that fails is over.
    pub(super) async fn continue_export(&self, id: ExportId) -> Result<(ExportProgress, Vec<u8>)> {
        let over =
            || Error::new(ErrorCode::NotFound, "The export was interrupted. Start it again.");
        let mut export = self.exports.borrow_mut().remove(&id).ok_or_else(over)?;
        let erasures = self.archive.erasures();
        self.write_tombstones(&mut export).await?;
        if export.tombstones_from.is_none() {
            self.write_chunk(&mut export).await?;
        }
        self.archive.require_no_erasure_since(erasures)?;
        if export.written == export.ids.len() && export.tombstones_from.is_none() {
            let sealer = export.sealer.take();
            let mut bytes = self.finish_export(export).await?;
            if let Some(sealer) = sealer {
                bytes = sealer.finish(&bytes);
            }
            return Ok((ExportProgress { progress: 1.0, done: true }, bytes));
        }
        let bytes = match &mut export.writer {
            Writer::Json(json) => json.take(),
            Writer::Markdown(zip) => zip.take(),
        };
        let bytes = export.sealer.as_mut().map(|sealer| sealer.seal(&bytes)).unwrap_or(bytes);
        let progress = export.written as f64 / export.ids.len().max(1) as f64;
        self.exports.borrow_mut().insert(id, export);
        Ok((ExportProgress { progress, done: false }, bytes))
    }

    async fn write_tombstones(&self, export: &mut Export) -> Result<()> {
        let (Some(from), Writer::Json(json)) = (export.tombstones_from.take(), &mut export.writer)
        else {
            return Ok(());
        };
        let rows =
            self.archive.store.scan(Table::Tombstones, &from, LAST_KEY, CHUNK_TOMBSTONES).await?;
        export.tombstones_from =
            rows.get(CHUNK_TOMBSTONES as usize - 1).map(|(key, _)| format!("{key}+"));
        for (hash, bytes) in rows {
            json.tombstone(&KeyedTombstone {
                hash,
                tombstone: self.archive.read_tombstone(&bytes),
            });
        }
        Ok(())
    }

    async fn write_chunk(&self, export: &mut Export) -> Result<()> {
        let (rest, mut weight) = (&export.ids[export.written..], 0);
        let fits = |id: &&ItemId| {
            let is_visit = self
                .archive
                .catalog
                .borrow()
                .get_even_trashed(**id)
                .is_none_or(|e| e.kind == Kind::Visit);
            weight += if is_visit { 1 } else { TEXT_WEIGHT };
            weight <= CHUNK_WEIGHT
        };
        let in_trash = export.written >= export.trash_from;
        let rest = if in_trash { rest } else { &rest[..export.trash_from - export.written] };
        let count = rest.iter().take_while(fits).count();
        // An item's head, body and tombstone must be of one moment.
        let _no_writes = self.archive.writer.lock().await;
        let mut heads = self.archive.stored(&rest[..count]).await?;
        heads.retain(|stored| export.is_backup || stored.trashed.is_none());
        let hashes = Vec::from_iter(heads.iter().map(|stored| tombstone_key(&stored.key)));
        let tombstones = self.archive.tombstones(&hashes).await?;
        let records = self.archive.with_bodies(heads).await?;
        for (Record { stored, body }, tombstone) in records.into_iter().zip(tombstones) {
            self.archive.give_way().await;
            let more = match export.is_backup {
                true => more_of(&stored, &body, tombstone.as_ref()),
                false => More { copies: body.copies.clone(), ..More::default() },
            };
            let item = stored.item;
            let vectors = match &export.vectors {
                Some(model) => self.embedding.export_vectors(model, item.id)?,
                None => Vec::new(),
            };
            let utc_offset = self.archive.host.utc_offset(item.first_seen);
            let forms = body.forms(&item);
            let item = backup::Item::new(body.into_full(item), forms, more, &vectors);
            match &mut export.writer {
                Writer::Json(json) => json.item(&item, in_trash),
                Writer::Markdown(zip) => zip.item(item, utc_offset).map_err(zip_failed)?,
            }
        }
        export.written += count;
        Ok(())
    }

    async fn finish_export(&self, export: Export) -> Result<Vec<u8>> {
        let mut json = match export.writer {
            Writer::Markdown(zip) => return zip.finish().map_err(zip_failed),
            Writer::Json(json) => json,
        };
        if export.is_backup {
            let projects = self.archive.meta.borrow().projects.clone();
            for project in projects.iter().map(|project| project.id) {
                for exchange in self.assistant.saved_exchanges(project).await? {
                    json.question(&Question { project, exchange });
                }
            }
        }
        Ok(json.finish())
    }
}
