//! Which edits a state of an entry grew out of: a version vector that may forget its oldest part.
//!
//! Forgetting can make a state look like a rival of its own ancestor, and the two are then merged.
//! It can never make one look like the descendant of a rival, so nothing is lost by it.

use std::cell::Cell;
use std::cmp::Ordering;

use retrace_core::exclusion::Span;
use retrace_protocol::Time;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::archive::{encode, is_default};
use crate::platform::Host;

const MAX_PAST: usize = 32;
const MAX_REMOVALS: usize = 8;

/// A run of an engine, and a count within it. A run, unlike a device, cannot be cloned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edit(u64, u32);

/// Numbers this engine's edits.
#[derive(Default)]
pub struct Editor(Cell<Option<Edit>>);

impl Editor {
    pub fn next(&self, host: &dyn Host) -> Edit {
        // Few enough bits for a JSON number to be exact in any reader.
        let fresh = || Edit(xxh3_64(host.random_id().as_bytes()) >> 11, 0);
        let Edit(run, count) = self.0.get().unwrap_or_else(fresh);
        self.0.set(Some(Edit(run, count + 1)));
        Edit(run, count + 1)
    }

    /// For when the next edit of an entry may not grow out of this run's last.
    pub fn start_anew(&self) {
        self.0.take();
    }
}

/// What was taken out of an entry, beyond what its tombstone says.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Taken {
    /// The times of the records that went whole, by whichever clocks they were written.
    #[serde(skip_serializing_if = "is_default")]
    pub seen: Option<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub wanted_at: Time,
    /// It was one of many, or nobody confirmed it, so the other devices keep their copy for now.
    #[serde(skip_serializing_if = "is_default")]
    pub to_trash: bool,
}

impl Taken {
    pub fn and(self, other: Self) -> Self {
        let both = |one: Span, other: Span| Span {
            from: one.from.min(other.from),
            until: one.until.max(other.until),
        };
        Self {
            seen: self.seen.into_iter().chain(other.seen).reduce(both),
            wanted_at: self.wanted_at.max(other.wanted_at),
            to_trash: self.to_trash || other.to_trash,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lineage {
    /// The edit that made it, or the several whose states were merged.
    heads: Vec<Edit>,
    /// The last edit of each other run, the latest first.
    #[serde(skip_serializing_if = "is_default")]
    past: Vec<Edit>,
    /// The latest first.
    #[serde(skip_serializing_if = "is_default")]
    removals: Vec<(Edit, Taken)>,
    /// Two devices may merge the same states differently. The greater of these then stands.
    #[serde(skip_serializing_if = "is_default")]
    merge: u32,
}

impl Lineage {
    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    /// Tells this state from the entry's others.
    pub fn tag(&self) -> u32 {
        xxh3_64(&encode(&(&self.heads, self.merge))) as u32
    }

    fn knows(&self, edit: Edit) -> bool {
        self.heads.iter().chain(&self.past).any(|own| own.0 == edit.0 && own.1 >= edit.1)
    }

    fn has_honoured(&self, removal: Edit) -> bool {
        self.knows(removal) || self.removals.iter().any(|own| own.0 == removal)
    }

    /// What this state has taken out that `other` knows nothing of.
    pub fn taken_since(&self, other: &Self) -> Option<Taken> {
        let unheard = self.removals.iter().filter(|(edit, _)| !other.has_honoured(*edit));
        unheard.map(|(_, taken)| *taken).reduce(Taken::and)
    }

    fn covers(&self, other: &Self) -> bool {
        other.heads.iter().all(|&head| self.knows(head)) && other.taken_since(self).is_none()
    }

    /// `None` for rivals, of which each has an edit that the other lacks.
    pub fn rank(&self, other: &Self) -> Option<Ordering> {
        match (self.covers(other), other.covers(self)) {
            (true, true) => Some((self.merge, &self.heads).cmp(&(other.merge, &other.heads))),
            (true, false) => Some(Ordering::Greater),
            (false, true) => Some(Ordering::Less),
            (false, false) => None,
        }
    }

    pub fn edit(&mut self, edit: Edit, taken: Option<Taken>) {
        let earlier = [&self.heads[..], &self.past].concat();
        self.removals.splice(..0, taken.map(|taken| (edit, taken)));
        self.removals.truncate(MAX_REMOVALS);
        self.merge = 0;
        self.set(vec![edit], earlier);
    }

    /// For a device that no longer has all of the state: what it makes next is a rival of that.
    pub fn disown(&mut self) {
        *self = Self { removals: std::mem::take(&mut self.removals), ..Self::default() };
    }

    /// Has the removals that `other` knows nothing of go to the Trash from here on.
    pub fn doubt_removals(&mut self, other: &Self) {
        let unheard = self.removals.iter_mut().filter(|(edit, _)| !other.has_honoured(*edit));
        unheard.for_each(|(_, taken)| taken.to_trash = true);
    }

    /// Makes it that of its merger with `other`, whose content has this digest.
    pub fn join(&mut self, other: &Self, digest: u64) {
        let standing = |own: &Self, rival: &Self| {
            let stands = |head: &&Edit| rival.heads.contains(head) || !rival.knows(**head);
            Vec::from_iter(own.heads.iter().filter(stands).copied())
        };
        let mut heads = [standing(self, other), standing(other, self)].concat();
        heads.sort_unstable();
        heads.dedup();
        let earlier = [&self.heads[..], &other.heads, &self.past, &other.past].concat();
        let unheard = other.removals.iter().filter(|(edit, _)| !self.has_honoured(*edit));
        let unheard = Vec::from_iter(unheard.copied());
        self.removals.splice(..0, unheard);
        self.removals.truncate(MAX_REMOVALS);
        self.merge = digest as u32 | 1;
        self.set(heads, earlier);
    }

    fn set(&mut self, heads: Vec<Edit>, earlier: Vec<Edit>) {
        (self.heads, self.past) = (heads, Vec::new());
        for edit in earlier {
            match self.past.iter().position(|known| known.0 == edit.0) {
                _ if self.knows(edit) => {}
                Some(at) => self.past[at] = edit,
                None => self.past.push(edit),
            }
        }
        self.past.truncate(MAX_PAST);
    }
}
