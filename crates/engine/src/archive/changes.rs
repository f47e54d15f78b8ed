//! How the rest of the engine hears of changes to the archive.
//!
//! Whatever keeps text drawn from items subscribes, so no way of removing has to know of it.

use std::ops::Range;

use async_trait::async_trait;
use retrace_protocol::{ItemId, ProjectId, Result};
use rustc_hash::FxHashSet;

use super::{Body, Stored, Transaction};
use crate::Engine;

/// What a transaction takes out.
#[derive(Default)]
pub struct Removed {
    /// Deleted, or left with less text.
    pub items: FxHashSet<ItemId>,
    /// Items have moved to the Trash, from where they may come back.
    pub trashed: bool,
    /// See [`Transaction::make_incidental`].
    pub is_incidental: bool,
    /// With the project that takes over what was in it, if any.
    pub project: Option<(ProjectId, Option<ProjectId>)>,
}

/// A transaction that is on disk.
pub struct Change<'a> {
    /// Each with its body if its title, address or text changed.
    pub puts: &'a [(Stored, Option<Body>)],
    pub deleted: &'a [ItemId],
    pub removed: &'a Removed,
    pub revisions: Range<u64>,
}

#[async_trait(?Send)]
pub trait Subscriber {
    /// Adds to the transaction whatever must go together with `removed`.
    async fn removing(&self, _: &Engine, _: &mut Transaction<'_>, _: &Removed) -> Result<()> {
        Ok(())
    }

    fn changed(&self, _: &Engine, _: &Change) {}

    /// Everything is about to be erased. Work in progress must stop.
    fn erasing(&self, _: &Engine) {}

    /// Every derived file has been removed.
    fn files_removed(&self, _: &Engine) -> Result<()> {
        Ok(())
    }
}
