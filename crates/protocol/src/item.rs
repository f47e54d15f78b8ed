//! What the archive holds.

use serde::{Deserialize, Deserializer};

/// Never reused, so a stale id can only find nothing.
pub type ItemId = u32;
pub type ProjectId = u32;
pub type RoomId = u32;
/// Milliseconds since 1970.
pub type Time = i64;

pub const DAY: Time = 86_400_000;
pub const DEFAULT_PROJECT: ProjectId = 0;
/// Text beyond this many characters an item is cut, and the item is marked.
pub const MAX_TEXT_CHARS: usize = 2_000_000;
pub const MAX_TITLE_CHARS: usize = 500;
pub const MAX_URL_BYTES: usize = 16_384;

wire! {
    #[derive(Copy, Eq, Hash)]
    pub enum Kind { Page, Conversation, Locus, Visit }

    #[derive(Copy, Eq, Hash)]
    pub enum Role { User, Assistant }

    #[ts(optional_fields)]
    pub struct Turn {
        pub role: Role,
        /// Markdown.
        pub text: String,
        /// The site's message id.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<String>,
        /// Present only when the site or the export gives one.
        #[serde(default, deserialize_with = "whole_time", skip_serializing_if = "Option::is_none")]
        pub time: Option<Time>,
        /// Turns may be missing between this one and the one before it, or the chat's start.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        pub gap_before: bool,
    }

    /// An item's membership of one project.
    #[derive(Copy, Eq)]
    pub struct Place {
        pub project: ProjectId,
        pub room: Option<RoomId>,
    }

    /// Something the user should know about an item's stored copy.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Notice {
        /// Cut at `MAX_TEXT_CHARS`.
        Cut,
        /// A chat that still has gaps.
        Partial,
        /// A chat whose markup or route has changed. It is kept as a page if no message was found.
        LayoutNotRecognised,
        /// A PDF kept as title only.
        UnreadablePdf,
        /// The site or the file gave no date, so `firstSeen` is only when Retrace first saw it.
        Undated,
        /// A chat that lacks turns first seen during a pause, or forgotten. "Save now" keeps them.
        Withheld,
        /// A part of its record could not be read. Saving it again mends it.
        Damaged,
        /// An imported chat that showed more than text: pictures, files, or code that was run.
        PartsOmitted,
    }

    #[derive(Eq)]
    pub struct Link {
        pub url: String,
        pub title: String,
    }

    /// Everything about an item but its text.
    pub struct Item {
        pub id: ItemId,
        pub kind: Kind,
        /// The address to open; `retrace:…` for an item with no web address.
        pub url: String,
        pub title: String,
        /// The host without `www.`; empty with no web address.
        pub site: String,
        pub first_seen: Time,
        /// The latest time on each day it was seen, oldest first. Never empty.
        pub seen: Vec<Time>,
        pub visits: u32,
        /// Never empty.
        pub places: Vec<Place>,
        pub tags: Vec<String>,
        pub notices: Vec<Notice>,
        /// Came from a file, so deleting browser history leaves it alone.
        pub imported: bool,
        /// What a locus was crystallised from. For a coding agent's session, `title` is its folder.
        pub source: Option<Link>,
    }

    /// An item with its `turns` if it is a conversation, otherwise its `text` (empty for a visit).
    #[ts(optional_fields)]
    pub struct FullItem {
        #[serde(flatten)]
        pub item: Item,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub text: Option<String>,
        /// What else a page showed, such as comments and captions.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub secondary: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub turns: Option<Vec<Turn>>,
        /// Newest first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<DatedCopy>>", optional)]
        pub copies: Vec<DatedCopy>,
    }

    /// What a page said on another visit, or the turns of a branch that a chat has left.
    pub struct DatedCopy {
        /// When it was last read.
        pub time: Time,
        pub title: String,
        pub text: String,
        pub turns: Vec<Turn>,
    }

    /// An item on its way in. With neither `text` nor `turns` it is a visit.
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct NewItem {
        pub url: String,
        pub title: String,
        /// When it was seen. Now, if left out.
        #[serde(default, deserialize_with = "whole_time")]
        pub time: Option<Time>,
        pub text: Option<String>,
        pub turns: Option<Vec<Turn>>,
        pub tags: Option<Vec<String>>,
        /// Other times it was seen.
        pub also_seen: Option<Vec<Time>>,
        /// The total so far, where the source counts visits.
        pub visits: Option<u32>,
        pub notices: Option<Vec<Notice>>,
        pub source: Option<Link>,
    }
}

pub fn text_bytes(text: &Option<String>, turns: &Option<Vec<Turn>>) -> usize {
    let turns = turns.iter().flatten().map(|turn| &turn.text);
    text.iter().chain(turns).map(String::len).sum()
}

impl Turn {
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, text: text.into(), id: None, time: None, gap_before: false }
    }
}

impl Item {
    pub fn last_seen(&self) -> Time {
        self.seen.last().copied().unwrap_or(self.first_seen)
    }
}

/// Browsers give times with fractions of a millisecond.
pub(crate) fn whole_time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Time>, D::Error> {
    Ok(Option::<f64>::deserialize(from)?.map(|time| time as Time))
}
