//! The record of what must stay out, and when: pauses, spells with a source off, and forgetting.

mod ledger;
mod tombstone;
mod unnamed;
mod withheld;

use retrace_protocol::Time;
use serde::{Deserialize, Serialize};

pub use self::ledger::{Closed, Ledger, Source};
pub use self::tombstone::{Tombstone, tombstone_key};
pub use self::unnamed::{ChatStart, UNNAMED_CHATS_KEY, UnnamedChats, first_turns};
pub use self::withheld::{Verdict, Withheld, sift_turns};

/// A stretch of time, with both its ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub from: Time,
    pub until: Time,
}

impl Span {
    pub fn at(time: Time) -> Self {
        Self { from: time, until: time }
    }

    pub fn contains(self, time: Time) -> bool {
        (self.from..=self.until).contains(&time)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.from <= other.until && other.from <= self.until
    }
}

/// The same times in as few spans as can hold them, in order.
pub fn joined(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut spans = Vec::from_iter(spans.into_iter().filter(|span| span.from <= span.until));
    spans.sort_unstable();
    spans.dedup_by(|next, last| {
        let touches = next.overlaps(*last);
        if touches {
            last.until = last.until.max(next.until);
        }
        touches
    });
    spans
}
