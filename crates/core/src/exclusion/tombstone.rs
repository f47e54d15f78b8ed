//! What is remembered about one address in order to keep it, or a part of it, out.

use retrace_protocol::Time;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Span, Withheld, joined};

/// A tombstone names its item only by this hash. A chat's fallback page shares the chat's.
pub fn tombstone_key(key: &str) -> String {
    format!("{:x}", Sha256::digest(key.strip_prefix("text:").unwrap_or(key)))
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tombstone {
    /// When something was last forgotten here.
    pub at: Time,
    /// What was read in these times is forgotten. One that starts at 0 was the whole item.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
    /// A chat's turns that stay out, however late they are shown again.
    #[serde(skip_serializing_if = "Withheld::is_empty")]
    pub withheld: Withheld,
}

impl Tombstone {
    pub fn whole(at: Time) -> Self {
        Self { at, spans: vec![Span { from: 0, until: at }], ..Self::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.spans.first().is_some_and(|span| span.from == 0)
    }

    pub fn covers(&self, when: Span) -> bool {
        self.spans.iter().any(|span| span.overlaps(when))
    }

    pub fn absorb(&mut self, other: Self) {
        self.at = self.at.max(other.at);
        self.spans = joined(self.spans.iter().copied().chain(other.spans));
        self.withheld.absorb(other.withheld);
    }
}
