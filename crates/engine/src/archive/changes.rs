//! What subscribers are told of a change to the archive.

use std::ops::Range;

use retrace_core::exclusion::Span;
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{ItemId, ProjectId, Time};
use rustc_hash::FxHashSet;

use super::{Body, Meta, Stored};
use crate::platform::Batch;

/// What a transaction takes out.
#[derive(Default)]
pub struct Removed {
    /// Deleted, or left with less text.
    pub items: FxHashSet<ItemId>,
    /// What is known of those that are deleted.
    pub departed: Vec<Departed>,
    /// Items have moved to the Trash, from where they may come back.
    pub trashed: bool,
    /// See `Transaction::make_incidental`.
    pub is_incidental: bool,
    /// With the project that takes over what was in it, if any.
    pub project: Option<(ProjectId, Option<ProjectId>)>,
}

pub struct Departed {
    pub key: String,
    /// From its first sighting to its last.
    pub seen: Span,
    pub wanted_at: Time,
    pub was_trashed: Option<TrashReason>,
}

impl Departed {
    pub(super) fn of(stored: &Stored) -> Self {
        Self {
            key: stored.key.clone(),
            seen: Span { from: stored.item.first_seen, until: stored.item.last_seen() },
            wanted_at: stored.wanted_at,
            was_trashed: stored.trashed.map(|trashed| trashed.reason),
        }
    }
}

/// A transaction that was made on this device, and is about to be written.
pub struct Commit<'a> {
    /// What is added here is written with it, and is never undone.
    pub rows: &'a mut Batch,
    pub meta: &'a Meta,
    pub puts: &'a [(Stored, Option<Body>)],
    pub removed: &'a Removed,
}

/// A transaction that is on disk.
pub struct Change<'a> {
    /// Each with its body if its title, address or text changed.
    pub puts: &'a [(Stored, Option<Body>)],
    pub deleted: &'a [ItemId],
    pub removed: &'a Removed,
    pub revisions: Range<u64>,
}
