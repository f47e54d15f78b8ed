//! Ask, deep search and summaries.

use std::rc::Rc;

use retrace_protocol::assist::AssistRequest;
use retrace_protocol::{Error, ErrorCode, ProjectId, Result};
use retrace_providers::Http;

use crate::Engine;
use crate::archive::{Stored, Transaction};
use crate::requests::Reply;

pub(crate) struct State {}

impl State {
    pub fn new(_http: Rc<dyn Http>) -> Self {
        Self {}
    }
}

impl Engine {
    pub(crate) async fn handle_assist(&self, _request: AssistRequest) -> Result<Reply> {
        Err(Error::new(ErrorCode::UnknownType, "type: not available yet"))
    }

    /// These items are being forgotten, or stripped to their title.
    pub(crate) async fn assist_forget(
        &self,
        _transaction: &mut Transaction<'_>,
        _items: &[Stored],
    ) -> Result<()> {
        Ok(())
    }

    /// Follows `assist_forget` in the same transaction.
    pub(crate) async fn assist_drop_project(
        &self,
        _transaction: &mut Transaction<'_>,
        _id: ProjectId,
        _move_to: Option<ProjectId>,
    ) -> Result<()> {
        Ok(())
    }

    /// Everything is about to be erased.
    pub(crate) fn assist_erase(&self) {}

    /// The settings or the keys have been replaced.
    pub(crate) fn assist_settings_changed(&self) {}
}
