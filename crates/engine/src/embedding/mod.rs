//! Passage vectors, and the queue that makes them.

use std::rc::Rc;

use retrace_core::files::Files;
use retrace_protocol::{ItemId, Result};

use crate::Engine;

pub trait Embedder {}

pub mod testing {
    #[derive(Default)]
    pub struct WordHashEmbedder {}
    impl super::Embedder for WordHashEmbedder {}
}

pub(crate) struct State {}

impl State {
    pub fn new(_files: Rc<dyn Files>, _local: Rc<dyn Embedder>) -> Self {
        Self {}
    }
}

impl Engine {
    /// After each commit: the items whose passages may differ, and those that are gone.
    pub(crate) fn embedding_follow(&self, _rewritten: &[ItemId], _deleted: &[ItemId]) {}

    /// Called every second even when idle, so it must be cheap then. True to be called again at once.
    pub(crate) async fn embedding_step(&self) -> Result<bool> {
        Ok(false)
    }

    /// True while vectors of deleted text remain on disk.
    pub(crate) fn embedding_purge_step(&self) -> Result<bool> {
        Ok(false)
    }

    /// Every file has just been removed.
    pub(crate) fn embedding_erase(&self) {}

    /// Asked four times a second.
    pub(crate) fn unembedded(&self) -> u32 {
        0
    }
}
