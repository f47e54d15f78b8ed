//! What the browser's history sends in: its visits, and what was deleted from it.

use crate::{NewItem, Time};

requests! {
    HistoryRequest {
        "recordVisits" => RecordVisits -> (),
        "historyCopy" => GetHistoryCopy -> Option<HistoryCopy>,
        "historyRemoved" => HistoryRemoved -> (),
    }
}

wire! {
    #[ts(optional_fields)]
    pub struct RecordVisits {
        pub visits: Vec<NewItem>,
        /// Present for a batch of the history copy, and stored with it.
        pub copy: Option<HistoryCopy>,
    }

    /// The copy walks back from `startedAt`, so it can resume at `reached`.
    pub struct HistoryCopy {
        pub started_at: Time,
        pub reached: Time,
        /// From 0 to 1; done at 1.
        pub progress: f64,
    }

    pub struct GetHistoryCopy {}

    /// The payload of `chrome.history.onVisitRemoved`.
    pub struct HistoryRemoved { pub all_history: bool, pub urls: Vec<String> }
}
