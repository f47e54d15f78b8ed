//! What the browser's history sends in: its visits, and what was deleted from it.

use crate::{ItemId, NewItem, Time};

requests! {
    HistoryRequest {
        "recordVisits" => RecordVisits -> (): Repeatable, LONG, [];
        "historyCopy" => GetHistoryCopy -> Option<HistoryCopy>: Reads, QUICK, [Page];
        "visitsToCheck" => GetVisitsToCheck -> VisitsToCheck: Reads, LONG, [];
        "confirmVisits" => ConfirmVisits -> (): Repeatable, LONG, [];
        "historyRemoved" => HistoryRemoved -> (): Repeatable, LONG, [];
    }
}

wire! {
    #[ts(optional_fields)]
    pub struct RecordVisits {
        /// With every time at which the browser recorded them, whether it was a load or not.
        pub visits: Vec<NewItem>,
        /// The browser's record of those visits and of others to the same pages.
        pub trail: Option<Vec<HistoryEntry>>,
        /// What tabs did in the last moments, oldest first, where the browser tells.
        pub navigations: Option<Vec<Navigation>>,
        /// Present for a batch of the history copy, and stored with it.
        pub copy: Option<HistoryCopy>,
    }

    pub struct HistoryEntry { pub url: String, pub title: String, pub visits: Vec<BrowserVisit> }

    #[ts(optional_fields)]
    pub struct BrowserVisit {
        pub id: String,
        pub time: Time,
        /// The id of the visit that referred to it.
        pub from: Option<String>,
        /// As the browser names it: `link`, `typed`, `reload` and so on.
        pub transition: String,
        /// The first visit that this one referred to.
        pub onward: Option<Onward>,
    }

    pub struct Onward { pub url: String, pub time: Time, pub transition: String }

    #[ts(optional_fields)]
    pub struct Navigation {
        pub tab: i32,
        pub url: String,
        pub time: Time,
        pub cause: NavigationCause,
        /// What the tab showed before, if that is known.
        pub from: Option<String>,
    }

    #[derive(Copy, Eq)]
    pub enum NavigationCause {
        /// The address changed and the document stayed.
        InPage,
        /// A meta refresh, a script that replaced the page, or one that was seen to leave unasked.
        Redirect,
        /// A link, a form or a script. The browser does not say whether a person did it.
        Page,
        /// The address bar, a bookmark, Back or Reload.
        Browser,
    }

    /// The copy walks back from `startedAt`, so it can resume at `reached`.
    pub struct HistoryCopy {
        pub started_at: Time,
        pub reached: Time,
        /// From 0 to 1; done at 1.
        pub progress: f64,
    }

    pub struct GetHistoryCopy {}

    /// Asks which addresses to look up in the browser's history, a batch at a time.
    pub struct GetVisitsToCheck {
        pub scope: CheckScope,
        /// 0, or the `reached` of an earlier reply in the same scope.
        pub after: u64,
    }

    #[derive(Copy, Eq)]
    pub enum CheckScope {
        /// Items read since the browser was last asked about them.
        Unconfirmed,
        /// The items seen last, in one batch.
        Latest,
        /// Every item with a visit that is too young to have expired.
        All,
    }

    pub struct VisitsToCheck { pub items: Vec<ItemVisits>, pub reached: u64, pub done: bool }

    /// An item's visits: from the engine those that it expects, and to it those that were found.
    pub struct ItemVisits { pub id: ItemId, pub addresses: Vec<AddressVisits> }

    pub struct AddressVisits { pub url: String, pub times: Vec<Time> }

    /// Notes which visits the browser held at `at`. Only such a visit can later count as deleted.
    pub struct ConfirmVisits { pub at: Time, pub found: Vec<ItemVisits> }

    #[ts(optional_fields)]
    pub struct HistoryRemoved {
        /// Oldest first. They count as one.
        pub deletions: Vec<Deletion>,
        /// What the browser still holds of each item that lacks an expected visit.
        pub found: Vec<ItemVisits>,
        /// The browser did it by itself: it expired these visits, or lost them.
        pub by_itself: Option<bool>,
    }

    /// One `chrome.history.onVisitRemoved`.
    #[ts(optional_fields)]
    pub struct Deletion {
        pub at: Time,
        /// Whether Retrace was set to follow deletions then.
        pub followed: bool,
        pub all_history: bool,
        /// The browser held no visit before this.
        pub held_since: Option<Time>,
        /// Addresses with no visit left. They may be lost on the way; the comparison finds them too.
        pub urls: Vec<String>,
        /// The times of deleted visits so recent that they may not have been confirmed yet.
        pub just_visited: Vec<Time>,
    }
}
