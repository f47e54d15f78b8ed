//! Requests that show items by when they were seen, and what belongs beside an item.

use crate::search::Filter;
use crate::{Item, ItemId, Time};

requests! {
    TimelineRequest {
        "timeline" => GetTimeline -> TimelinePage: Reads, QUICK, [Page];
        "activity" => Activity -> Vec<DayCount>: Reads, QUICK, [Page];
        "sittings" => GetSittings -> Vec<Sitting>: Reads, STEPWISE, [Page];
        "sittingItems" => GetSittingItems -> Vec<Item>: Reads, STEPWISE, [Page];
        "findInTimeline" => FindInTimeline -> Option<TimelinePlace>: Reads, QUICK, [Page];
        "related" => Related -> RelatedItems: Reads, STEPWISE, [Page];
        "seenBefore" => SeenBefore -> PageHistory: Reads, STEPWISE, [Page];
    }
}

wire! {
    /// Which timeline is meant. An item has a row in each sitting in which it was seen. A filter
    /// by kind, site, tag or room makes a plain list, with a row for each day and no folds.
    #[ts(optional_fields)]
    pub struct TimelineView {
        pub filter: Filter,
        /// A time within each sitting whose fold is open.
        pub unfolded: Option<Vec<Time>>,
    }

    /// A slice of the rows, newest first.
    pub struct GetTimeline {
        #[serde(flatten)]
        pub view: TimelineView,
        pub offset: u32,
        pub limit: u32,
    }

    pub struct TimelinePage { pub entries: Vec<TimelineEntry>, pub total: u32 }

    pub struct TimelineEntry {
        pub time: Time,
        pub item: Item,
        /// Set on a row that stands for several visits, of which `item` is the newest.
        pub fold: Option<Fold>,
        /// Left out for an item that was seen on its own, and in a plain list.
        pub sitting: Option<Sitting>,
    }

    /// A sitting's title-only noise. While it is open, its visits have the rows after it.
    pub struct Fold {
        pub visits: u32,
        /// The commonest few.
        pub sites: Vec<String>,
        pub open: bool,
    }

    /// What was seen on one day with no pause of over half an hour.
    pub struct Sitting {
        pub start: Time,
        pub end: Time,
        pub items: u32,
        /// The largest first. A sitting that is all noise has none.
        pub topics: Vec<String>,
    }

    /// The timeline's days, newest first. Their rows add up to its offsets.
    pub struct Activity {
        #[serde(flatten)]
        pub view: TimelineView,
    }

    pub struct DayCount {
        /// `YYYY-MM-DD`, in local time.
        pub day: String,
        /// Those in folds are included.
        pub entries: u32,
        pub rows: u32,
        /// The rows, counted within the day, that a sitting's heading stands above.
        pub headings: Vec<u32>,
    }

    /// Newest first.
    pub struct GetSittings { pub filter: Filter, pub limit: u32 }

    /// What the sitting at `time` lists, oldest first: its newest 1,000 at most.
    pub struct GetSittingItems {
        #[serde(flatten)]
        pub view: TimelineView,
        pub time: Time,
    }

    /// Finds an item's row nearest to `time`, or else its latest.
    #[ts(optional_fields)]
    pub struct FindInTimeline {
        #[serde(flatten)]
        pub view: TimelineView,
        pub id: ItemId,
        pub time: Option<Time>,
    }

    pub struct TimelinePlace {
        pub offset: u32,
        /// The row is there once this has been added to `unfolded`.
        pub unfold: Option<Time>,
    }

    pub struct Related { pub id: ItemId }

    pub struct RelatedItems {
        pub similar: Vec<Item>,
        /// Seen around the time at which it was last seen, newest first.
        pub nearby: Vec<Sighting>,
        /// The archived items that a chat links to, in its order.
        pub linked: Vec<Item>,
        /// The chats that link to it, newest first.
        pub mentioned_in: Vec<Item>,
    }

    pub struct Sighting { pub time: Time, pub item: Item }

    /// What the archive knows of the page in a tab, which it need not hold.
    pub struct SeenBefore { pub url: String, pub title: String }

    #[derive(Default)]
    pub struct PageHistory {
        pub id: Option<ItemId>,
        /// Once for each sitting but the one under way, newest first.
        pub times: Vec<Time>,
        pub mentioned_in: Vec<Item>,
        pub similar: Vec<Item>,
    }
}
