//! Exports, which the caller pulls a chunk at a time so that none is ever held whole.

use retrace_formats::MarkdownZip;
use retrace_formats::backup::{self, Header, Question};
use retrace_protocol::search::{MAX_LIMIT, Search};
use retrace_protocol::transfer::{
    ExportFormat, ExportId, ExportProgress, StartExport, StartedExport,
};
use retrace_protocol::{Error, ErrorCode, ItemId, Kind, Result};
use rustc_hash::FxHashSet;

use super::restore::portable;
use crate::Engine;
use crate::library::distinct;

/// Exports whose page has closed are never finished, so the oldest make way.
const MAX_OPEN_EXPORTS: usize = 4;
/// What one chunk holds: an item with text counts for many bare visits.
const CHUNK_WEIGHT: usize = 512;
const TEXT_WEIGHT: usize = 32;

pub struct Export {
    /// Rising, so that a restored archive ranks ties as this one does.
    ids: Vec<ItemId>,
    written: usize,
    writer: Writer,
    vectors: bool,
    questions: bool,
}

enum Writer {
    Json(backup::Writer),
    Markdown(Box<MarkdownZip>),
}

fn zip_failed(error: std::io::Error) -> Error {
    Error::new(ErrorCode::Internal, format!("The zip could not be written: {error}"))
}

impl Engine {
    pub(super) async fn start_export(&self, request: StartExport) -> Result<StartedExport> {
        let (format, is_backup) = (request.format, request.format == ExportFormat::Backup);
        let vectors = is_backup && request.vectors == Some(true);
        let ids = distinct(&self.ids_to_export(request).await?);
        let header = if is_backup { self.backup_header(vectors) } else { self.export_header(&ids) };
        let vectors = header.vector_model.is_some();
        let day = retrace_formats::day(self.now(), self.host.utc_offset(self.now()));
        let json = || Writer::Json(backup::Writer::new(&header));
        let (name, writer) = match format {
            ExportFormat::Backup => (format!("retrace-backup-{day}.json"), json()),
            ExportFormat::Json => (format!("retrace-export-{day}.json"), json()),
            ExportFormat::Markdown => (
                format!("retrace-export-{day}.zip"),
                Writer::Markdown(Box::new(MarkdownZip::new(header.projects, header.rooms))),
            ),
        };
        let (id, items) = (self.transfer.last_export.get() + 1, ids.len() as u32);
        self.transfer.last_export.set(id);
        let mut exports = self.transfer.exports.borrow_mut();
        exports.insert(id, Export { ids, written: 0, writer, vectors, questions: is_backup });
        if exports.len() > MAX_OPEN_EXPORTS {
            exports.pop_first();
        }
        Ok(StartedExport { id, name, items })
    }

    async fn ids_to_export(&self, request: StartExport) -> Result<Vec<ItemId>> {
        let StartExport { format, ids, query, filter, .. } = request;
        Ok(match (ids, query.filter(|query| !query.trim().is_empty())) {
            _ if format == ExportFormat::Backup => {
                self.catalog.borrow().visible().map(|(id, _)| id).collect()
            }
            (Some(mut ids), _) => {
                ids.retain(|&id| self.catalog.borrow().get(id).is_some());
                ids
            }
            (None, Some(query)) => {
                let search = Search { query, filter, limit: Some(MAX_LIMIT), ..Search::default() };
                self.search(search).await?.hits.iter().map(|hit| hit.item.id).collect()
            }
            (None, None) => self.select(&filter.unwrap_or_default()),
        })
    }

    fn backup_header(&self, vectors: bool) -> Header {
        let meta = self.meta.borrow();
        let model = self.vector_model().filter(|_| vectors);
        Header {
            exported_at: self.now(),
            backup: true,
            projects: meta.projects.clone(),
            rooms: meta.rooms.clone(),
            rules: meta.rules.clone(),
            settings: portable(&self.settings.borrow()),
            vector_model: model.map(|model| backup::VectorModel {
                name: model.name,
                dimensions: model.dimensions,
            }),
        }
    }

    /// Names only the projects and rooms that these items are in, since the file may be shared.
    fn export_header(&self, ids: &[ItemId]) -> Header {
        let (meta, catalog) = (self.meta.borrow(), self.catalog.borrow());
        let places = ids.iter().filter_map(|&id| catalog.get(id)).flat_map(|entry| &entry.places);
        let shelves: FxHashSet<u32> =
            places.flat_map(|place| place.room.into_iter().chain([place.project])).collect();
        Header {
            exported_at: self.now(),
            projects: meta.projects.iter().filter(|p| shelves.contains(&p.id)).cloned().collect(),
            rooms: meta.rooms.iter().filter(|room| shelves.contains(&room.id)).cloned().collect(),
            ..Header::default()
        }
    }

    /// An export that fails is over.
    pub(super) async fn continue_export(&self, id: ExportId) -> Result<(ExportProgress, Vec<u8>)> {
        let over =
            || Error::new(ErrorCode::NotFound, "The export was interrupted. Start it again.");
        let mut export = self.transfer.exports.borrow_mut().remove(&id).ok_or_else(over)?;
        let erasures = self.transfer.erasures.get();
        self.write_chunk(&mut export).await?;
        self.require_no_erasure_since(erasures)?;
        if export.written == export.ids.len() {
            let bytes = self.finish_export(export).await?;
            return Ok((ExportProgress { progress: 1.0, done: true }, bytes));
        }
        let bytes = match &mut export.writer {
            Writer::Json(json) => json.take(),
            Writer::Markdown(zip) => zip.take(),
        };
        let progress = export.written as f64 / export.ids.len() as f64;
        self.transfer.exports.borrow_mut().insert(id, export);
        Ok((ExportProgress { progress, done: false }, bytes))
    }

    async fn write_chunk(&self, export: &mut Export) -> Result<()> {
        let (rest, mut weight) = (&export.ids[export.written..], 0);
        let fits = |id: &&ItemId| {
            let is_visit = self.catalog.borrow().get(**id).is_none_or(|e| e.kind == Kind::Visit);
            weight += if is_visit { 1 } else { TEXT_WEIGHT };
            weight <= CHUNK_WEIGHT
        };
        let count = rest.iter().take_while(fits).count();
        for (item, body) in self.load(&rest[..count]).await? {
            let vectors = if export.vectors { self.export_vectors(item.id)? } else { Vec::new() };
            let utc_offset = self.host.utc_offset(item.first_seen);
            let item = backup::Item::new(body.into_full(item), &vectors);
            match &mut export.writer {
                Writer::Json(json) => json.item(&item),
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
        if export.questions {
            let projects = self.meta.borrow().projects.clone();
            for project in projects.iter().map(|project| project.id) {
                for exchange in self.saved_exchanges(project).await? {
                    json.question(&Question { project, exchange });
                }
            }
        }
        Ok(json.finish())
    }
}
