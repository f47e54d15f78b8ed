//! Imports and exports.

use std::rc::Rc;

use retrace_protocol::transfer::TransferRequest;
use retrace_protocol::{Error, ErrorCode, Result};

use crate::Engine;
use crate::requests::Reply;

/// A file that the user chose.
pub trait Source {}

#[derive(Default)]
pub(crate) struct State {}

impl Engine {
    pub(crate) async fn handle_transfer(
        &self,
        _request: TransferRequest,
        _files: Vec<Rc<dyn Source>>,
    ) -> Result<Reply> {
        Err(Error::new(ErrorCode::UnknownType, "type: not available yet"))
    }

    /// Called every second even when idle. True to be called again at once.
    pub(crate) async fn transfer_step(&self) -> Result<bool> {
        Ok(false)
    }

    /// Above 0 while an import runs.
    pub(crate) fn transfer_pending(&self) -> u32 {
        0
    }

    /// Everything is about to be erased.
    pub(crate) fn transfer_erase(&self) {}
}
