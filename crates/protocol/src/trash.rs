//! The Trash: what was removed without the person confirming that very list.

use crate::undo::Done;
use crate::{DAY, ItemId, Time};

/// How long what the age limit removed stays in the Trash. Anything else waits for the person.
pub const AGED_OUT_STAYS: Time = 30 * DAY;

requests! {
    TrashRequest {
        "trash" => GetTrash -> Vec<TrashGroup>: Reads, STEPWISE, [Page];
        "restoreFromTrash" => RestoreFromTrash -> Done: Once, LONG, [Page];
        "emptyTrash" => EmptyTrash -> Done: Once, LONG, [Page];
    }
}

wire! {
    /// In rising order of how long it keeps an item.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum TrashReason {
        AgedOut,
        /// A restored backup's rules, pauses or forgetting exclude it.
        ExcludedByBackup,
        ProjectDeleted,
        HistoryDeleted,
        /// Another device removed it. This copy stays on this one, unless it is restored.
        RemovedElsewhere,
    }

    #[derive(Copy, Eq)]
    pub struct Trashed { pub at: Time, pub reason: TrashReason }

    /// Newest first. `items` with `trashed` gives the items themselves.
    pub struct GetTrash {}

    /// What went to the Trash on one day for one reason.
    pub struct TrashGroup {
        pub reason: TrashReason,
        /// The latest of them.
        pub at: Time,
        /// When the first of them is erased by itself.
        pub expires_at: Option<Time>,
        /// Last seen first.
        pub ids: Vec<ItemId>,
    }

    /// Each joins the item of its address, where that was read again meanwhile.
    pub struct RestoreFromTrash { pub ids: Vec<ItemId> }

    /// Forgets these. What was read at the same addresses at other times stays.
    pub struct EmptyTrash { pub ids: Vec<ItemId> }
}
