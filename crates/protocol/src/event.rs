//! What the engine announces to every open view.

use crate::archive::ArchiveStatus;
use crate::assist::AssistEvent;
use crate::transfer::TransferEvent;

wire! {
    #[serde(tag = "type")]
    pub enum Event {
        /// Items, projects, rooms, tags or rules have changed.
        Changed,
        /// Background work has advanced, finished or failed.
        Progress { status: ArchiveStatus },
        /// The archive is being brought to this release's format. Requests wait until it is at 1.
        Upgrading { progress: f64 },
        /// Sent by the worker script. The next request starts the engine again.
        Crashed { error: crate::Error },
        /// `null` once sync is off.
        Sync { status: Option<crate::sync::SyncStatus> },
        Assist { event: AssistEvent },
        Transfer { event: TransferEvent },
    }
}
