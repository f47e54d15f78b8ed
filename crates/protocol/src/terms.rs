//! What each request declares: who may send it, how long it may take, and whether it may be repeated.

use serde::Serialize;
use ts_rs::TS;

use crate::Time;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct Terms {
    pub effect: Effect,
    pub deadline: Deadline,
    /// Besides the service worker, which may send anything.
    #[ts(as = "Vec<Sender>")]
    pub senders: &'static [Sender],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    /// It changes nothing, so it may be repeated, and dropped at any await.
    Reads,
    /// A write that changes nothing more the second time.
    Repeatable,
    /// A write that is never sent again, since its effect or its reply would differ.
    Once,
}

/// How long a request may go unanswered. Time in which the archive is opening, and getting further
/// with it, is not counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct Deadline {
    pub milliseconds: Time,
    /// It counts from the request's latest progress rather than from its start.
    pub renews: bool,
}

impl Deadline {
    pub const QUICK: Self = Self { milliseconds: 10_000, renews: false };
    pub const WRITE: Self = Self { milliseconds: 30_000, renews: false };
    /// Any number of quick steps.
    pub const STEPWISE: Self = Self { milliseconds: 10_000, renews: true };
    /// Work in proportion to the archive.
    pub const LONG: Self = Self { milliseconds: 120_000, renews: true };
    /// Outlasts the time limits on a provider and on fetching a PDF, whose errors say more.
    pub const REMOTE: Self = Self { milliseconds: 270_000, renews: true };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Sender {
    /// The popup, the side panel or the full tab.
    Page,
    Overlay,
    /// The overlay's frame before its handshake: any chat page could have embedded it.
    Stranger,
    /// A content script.
    Content,
}
