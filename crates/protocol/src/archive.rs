//! Requests that put items in, read them back and configure the engine.

use serde_json::{Map, Value};

use crate::assist::ProviderKeys;
use crate::{Error, FullItem, ItemId, NewItem, Settings};

requests! {
    ArchiveRequest {
        "adopt" => Adopt -> Settings: Repeatable, LONG, [];
        "configure" => Configure -> Settings: Repeatable, WRITE, [Page];
        "add" => Add -> Added: Once, LONG, [Page];
        "get" => Get -> Option<FullItem>: Reads, STEPWISE, [Page];
        "status" => Status -> ArchiveStatus: Reads, QUICK, [Page];
        "dismissProblem" => DismissProblem -> (): Repeatable, QUICK, [Page];
    }
}

wire! {
    /// The service worker hands over what it keeps in `chrome.storage`. No page may send this.
    pub struct Adopt {
        /// As stored. A value that this version cannot read falls back to its default.
        #[ts(type = "Record<string, unknown>")]
        pub settings: Map<String, Value>,
        pub keys: ProviderKeys,
    }

    pub struct Configure {
        #[ts(type = "Partial<Settings>")]
        pub settings: Map<String, Value>,
    }

    pub struct Add { pub items: Vec<NewItem> }

    #[derive(Default)]
    pub struct Added {
        pub added: u32,
        pub updated: u32,
        /// Left out by a site rule, or because the address is of a kind that is never kept.
        #[serde(default, skip_serializing_if = "is_zero")]
        #[ts(as = "Option<u32>", optional)]
        pub skipped: u32,
    }

    pub struct Get { pub url: String }

    pub struct Status {}

    pub struct ArchiveStatus {
        pub items: u32,
        /// Items not yet indexed and embedded; above 0 while an import or the history copy runs.
        pub pending: u32,
        /// Items that the word index has still to read, as when it is rebuilt.
        pub unindexed: u32,
        pub unembedded: u32,
        /// Items in the Trash.
        pub trashed: u32,
        /// Those of them that wait for the person to restore or erase them.
        pub undecided: u32,
        /// How many items have a damaged record, and the first few of them.
        pub damaged: u32,
        pub damaged_items: Vec<DamagedItem>,
        /// How far the copy of the browser's history is, from 0 to 1, while it runs.
        pub history_copy: Option<f64>,
        /// The latest failure of background work or of a capture, until it is dismissed.
        pub problem: Option<Error>,
    }

    pub struct DamagedItem { pub id: ItemId, pub url: String, pub title: String }

    pub struct DismissProblem {}
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}
