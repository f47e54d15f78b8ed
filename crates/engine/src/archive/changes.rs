//! What subscribers are told of a change to the archive.

use std::ops::Range;

use retrace_protocol::{ItemId, ProjectId};
use rustc_hash::FxHashSet;

use super::{Body, Stored};

/// What a transaction takes out.
#[derive(Default)]
pub struct Removed {
    /// Deleted, or left with less text.
    pub items: FxHashSet<ItemId>,
    /// Items have moved to the Trash, from where they may come back.
    pub trashed: bool,
    /// See `Transaction::make_incidental`.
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
