//! Hands each request to its feature.

use std::rc::Rc;

use retrace_core::rotation;
use retrace_protocol::archive::ArchiveRequest;
use retrace_protocol::privacy::PrivacyRequest;
use retrace_protocol::rotation::RotationRequest;
use retrace_protocol::undo::UndoRequest;
use retrace_protocol::{Request, Result};

use crate::Engine;
use crate::reply::{Reply, answer};
use crate::transfer::ImportFile;

impl Engine {
    /// `files` are those that the user chose, for an import.
    pub async fn handle(&self, request: Request, files: Vec<Rc<dyn ImportFile>>) -> Result<Reply> {
        match request {
            Request::Archive(request) => self.handle_archive(request).await,
            Request::Search(request) => self.searcher.handle(request).await,
            Request::Capture(request) => self.ingest.handle(request).await,
            Request::History(request) => self.history.handle(request).await,
            Request::Library(request) => self.organiser.handle(request).await,
            Request::Timeline(request) => self.timeline.handle(request).await,
            Request::Privacy(PrivacyRequest::EraseEverything(call))
                if call.everywhere == Some(true) =>
            {
                answer(call, async |_| self.syncer.erase_everywhere().await).await
            }
            Request::Privacy(request) => self.privacy.handle(request).await,
            Request::Assist(request) => self.assistant.handle(request).await,
            Request::Transfer(request) => self.transfer.handle(request, files).await,
            Request::Rotation(RotationRequest::OutdatedBackups(call)) => {
                answer(call, async |call| Ok(rotation::outdated(&call.backups))).await
            }
            Request::Sync(request) => self.syncer.handle(request).await,
            Request::Trash(request) => self.privacy.handle_trash(request).await,
            Request::Undo(UndoRequest::Undo(call)) => {
                answer(call, async |call| self.undo.undo(call.id).await).await
            }
        }
    }

    async fn handle_archive(&self, request: ArchiveRequest) -> Result<Reply> {
        match request {
            ArchiveRequest::Adopt(call) => {
                answer(call, async |call| {
                    self.assistant.keys.replace(call.keys);
                    Ok(self.archive.adopt(call.settings).await)
                })
                .await
            }
            ArchiveRequest::Configure(call) => {
                answer(call, async |call| self.archive.configure(call).await).await
            }
            ArchiveRequest::Add(call) => {
                answer(call, async |call| self.ingest.add(call.items).await).await
            }
            ArchiveRequest::Get(call) => {
                answer(call, async |call| self.archive.get(&call.url).await).await
            }
            ArchiveRequest::Status(call) => answer(call, async |_| Ok(self.status())).await,
            ArchiveRequest::DismissProblem(call) => {
                answer(call, async |_| self.archive.dismiss_problem().await).await
            }
        }
    }
}
