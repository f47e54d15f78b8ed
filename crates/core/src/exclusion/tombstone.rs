//! What is remembered about one address in order to keep it, or a part of it, out.

use retrace_protocol::Time;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Span, UnnamedChats, Withheld, joined};
use crate::urls::key_behind_fallback;

/// A tombstone names its item only by this hash. A chat's fallback page shares the chat's.
pub fn tombstone_key(key: &str) -> String {
    format!("{:x}", Sha256::digest(key_behind_fallback(key)))
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tombstone {
    /// When something was last forgotten here.
    pub at: Time,
    /// What was read in these times is forgotten. One that starts at 0 was the whole item.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
    /// Times within `spans` that were forgotten once more, since a reading had been dated in them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub again: Vec<Span>,
    /// A chat's turns that stay out, however late they are shown again.
    #[serde(skip_serializing_if = "Withheld::is_empty")]
    pub withheld: Withheld,
    /// Only under [`super::UNNAMED_CHATS_KEY`].
    #[serde(skip_serializing_if = "UnnamedChats::is_empty")]
    pub unnamed: UnnamedChats,
    /// It was filed under one of [`crate::urls::former_keys`], as any that does not say was.
    #[serde(default = "unless_told")]
    pub is_former: bool,
}

fn unless_told() -> bool {
    true
}

fn lies_in(spans: &[Span], span: Span) -> bool {
    spans.iter().any(|it| it.contains(span.from) && it.contains(span.until))
}

impl Tombstone {
    pub fn whole(at: Time) -> Self {
        Self { at, spans: vec![Span { from: 0, until: at }], ..Self::default() }
    }

    /// Takes in the forgetting, at `now`, of a whole item that was last read at `last_seen`.
    pub fn forget_whole(&mut self, now: Time, last_seen: Time) {
        // A fast clock may have dated the item, or an earlier forgetting, later than `now`. This
        // one must reach past both, since other devices follow only what is new to them.
        let earlier = self.spans.first().filter(|_| self.is_whole()).map_or(0, |it| it.until);
        let until = now.max(last_seen).max(earlier.saturating_add(1));
        self.absorb(Self { at: now, ..Self::whole(until) });
    }

    /// Takes in the forgetting, at `now`, of what was read in `spans`.
    pub fn forget_times(&mut self, now: Time, spans: Vec<Span>) {
        let (again, spans) = spans.into_iter().partition(|&span| lies_in(&self.spans, span));
        self.absorb(Self { at: now, spans, again, ..Self::default() });
    }

    pub fn is_whole(&self) -> bool {
        self.spans.first().is_some_and(|span| span.from == 0)
    }

    pub fn covers(&self, when: Span) -> bool {
        self.spans.iter().any(|span| span.overlaps(when))
    }

    pub fn absorb(&mut self, other: Self) {
        self.at = self.at.max(other.at);
        self.is_former |= other.is_former;
        self.spans = joined(self.spans.iter().copied().chain(other.spans));
        self.again = joined(self.again.iter().copied().chain(other.again));
        self.withheld.absorb(other.withheld);
        self.unnamed.absorb(other.unnamed);
    }

    /// Its spans and turns, as far as `known` does not keep them out already.
    pub fn beyond(&self, known: &Self) -> Self {
        let first = self.spans.iter().filter(|&&span| !lies_in(&known.spans, span));
        let again = self.again.iter().filter(|&&span| !lies_in(&known.again, span));
        let mut both = known.withheld.clone();
        both.absorb(self.withheld.clone());
        Self {
            spans: joined(first.chain(again).copied()),
            withheld: if both == known.withheld { Withheld::default() } else { both },
            ..Self::default()
        }
    }

    /// What outlasts erasing everything: the hashes that keep turns out, but no time.
    pub fn after_erasing(self) -> Option<Self> {
        let kept = Self { at: 0, spans: Vec::new(), again: Vec::new(), is_former: false, ..self };
        (kept != Self::default()).then_some(kept)
    }
}
