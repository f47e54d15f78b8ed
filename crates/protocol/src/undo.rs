//! Taking back the latest action.

use crate::Time;

pub type UndoId = u32;

/// How long the engine holds what it needs to undo an action, in memory alone.
pub const UNDO_TIME: Time = 15_000;

requests! {
    UndoRequest {
        "undo" => Undo -> (): Once, LONG, [Page];
    }
}

wire! {
    pub struct Done {
        /// How many items it really changed.
        pub items: u32,
        /// `null` when nothing changed, or too much to hold.
        pub undo: Option<UndoId>,
    }

    /// Fails with `not_found` once its time is up, or something else has been done or removed.
    pub struct Undo { pub id: UndoId }
}
