//! Hands each request to its handler.

use std::rc::Rc;

use retrace_core::rotation;
use retrace_protocol::archive::ArchiveRequest;
use retrace_protocol::rotation::RotationRequest;
use retrace_protocol::search::SearchRequest;
use retrace_protocol::undo::UndoRequest;
use retrace_protocol::{Call, Request, Result};

use crate::Engine;
use crate::transfer::Source;

pub struct Reply {
    pub json: String,
    /// Travels beside the JSON, for replies that carry a file's contents.
    pub bytes: Option<Vec<u8>>,
}

/// Runs a handler, whose result the compiler checks against the request's declared reply.
pub(crate) async fn answer<C: Call>(
    call: C,
    handler: impl AsyncFnOnce(C) -> Result<C::Reply>,
) -> Result<Reply> {
    let json = serde_json::to_string(&handler(call).await?).expect("replies have only string keys");
    Ok(Reply { json, bytes: None })
}

impl Engine {
    /// `files` are those that the user chose, for an import.
    pub async fn handle(&self, request: Request, files: Vec<Rc<dyn Source>>) -> Result<Reply> {
        match request {
            Request::Archive(request) => self.handle_archive(request).await,
            Request::Search(request) => self.handle_search(request).await,
            Request::Capture(request) => self.handle_capture(request).await,
            Request::History(request) => self.handle_history(request).await,
            Request::Library(request) => self.handle_library(request).await,
            Request::Privacy(request) => self.handle_privacy(request).await,
            Request::Assist(request) => self.handle_assist(request).await,
            Request::Transfer(request) => self.handle_transfer(request, files).await,
            Request::Rotation(RotationRequest::OutdatedBackups(call)) => {
                answer(call, async |call| Ok(rotation::outdated(&call.backups))).await
            }
            Request::Trash(request) => self.handle_trash(request).await,
            Request::Undo(UndoRequest::Undo(call)) => {
                answer(call, async |call| self.undo(call.id).await).await
            }
        }
    }

    async fn handle_archive(&self, request: ArchiveRequest) -> Result<Reply> {
        match request {
            ArchiveRequest::Adopt(call) => {
                answer(call, async |call| Ok(self.adopt(call).await)).await
            }
            ArchiveRequest::Configure(call) => {
                answer(call, async |call| self.configure(call).await).await
            }
            ArchiveRequest::Add(call) => {
                answer(call, async |call| self.add(call.items).await).await
            }
            ArchiveRequest::Get(call) => answer(call, async |call| self.get(&call.url).await).await,
            ArchiveRequest::Status(call) => answer(call, async |_| Ok(self.status())).await,
            ArchiveRequest::DismissProblem(call) => {
                self.problem.take();
                answer(call, async |_| Ok(())).await
            }
        }
    }

    async fn handle_search(&self, request: SearchRequest) -> Result<Reply> {
        match request {
            SearchRequest::Search(call) => answer(call, async |call| self.search(call).await).await,
            SearchRequest::Read(call) => answer(call, async |call| self.read(call).await).await,
            SearchRequest::Related(call) => {
                answer(call, async |call| self.related(call.id).await).await
            }
            SearchRequest::GetItems(call) => {
                answer(call, async |call| match call.trashed {
                    Some(true) => {
                        Ok(self.stored(&call.ids).await?.into_iter().map(|it| it.item).collect())
                    }
                    _ => self.items(&call.ids).await,
                })
                .await
            }
        }
    }
}
