//! Hands each request to its handler.

use std::rc::Rc;

use retrace_protocol::archive::{Adopt, ArchiveRequest, Configure};
use retrace_protocol::search::SearchRequest;
use retrace_protocol::{Call, Request, Result, Settings};
use serde_json::Map;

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
        }
    }

    async fn handle_archive(&self, request: ArchiveRequest) -> Result<Reply> {
        match request {
            ArchiveRequest::Adopt(call) => answer(call, async |call| Ok(self.adopt(call))).await,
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
                answer(call, async |call| self.items(&call.ids).await).await
            }
        }
    }

    fn adopt(&self, Adopt { settings, keys }: Adopt) -> Settings {
        // One at a time, so that a value synced from another release spoils only itself.
        let mut adopted = Settings::default();
        let onboarded = settings.get("onboarded").and_then(|value| value.as_bool());
        for change in settings {
            adopted = adopted.with(&Map::from_iter([change])).unwrap_or(adopted);
        }
        adopted.onboarded = onboarded.unwrap_or(adopted.onboarded);
        self.keys.replace(keys);
        self.put_in_force(adopted)
    }

    async fn configure(&self, Configure { settings: changes }: Configure) -> Result<Settings> {
        let settings = self.settings.borrow().with(&changes)?;
        if changes.contains_key("activeProject") {
            crate::library::require_project(
                &self.meta.borrow(),
                "settings.activeProject",
                settings.active_project,
            )?;
        }
        if settings.history && !self.settings.borrow().history {
            // Visits made while it was off are missing, so the copy starts over.
            let mut transaction = self.begin().await;
            transaction.meta.history_copy = None;
            transaction.commit().await?;
        }
        Ok(self.put_in_force(settings))
    }

    fn put_in_force(&self, settings: Settings) -> Settings {
        self.settings.replace(settings.clone());
        self.upkeep.borrow_mut().note_settings_change();
        self.assist_settings_changed();
        settings
    }
}
