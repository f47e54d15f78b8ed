//! A hybrid logical clock: stamps that order a person's edits, on any device and with any clock.

use std::collections::BTreeMap;

use retrace_protocol::{ProjectId, Time};
use serde::{Deserialize, Serialize};

/// The time, a count within it, and the device. The default is earlier than any edit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp(pub Time, pub u32, pub u32);

impl Stamp {
    /// A stamp later than this one, even if the clock has been set back.
    pub fn next(self, now: Time, device: u32) -> Self {
        match now > self.0 {
            true => Self(now, 0, device),
            false => Self(self.0, self.1.saturating_add(1), device),
        }
    }

    pub fn time(self) -> Time {
        self.0
    }
}

/// When the person last set or removed each of an item's labels. Of two records, the later decides.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LabelStamps {
    /// By lower-case name.
    pub tags: BTreeMap<String, Stamp>,
    /// Its membership of a project, and its room there.
    pub places: BTreeMap<ProjectId, Stamp>,
}

impl LabelStamps {
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.places.is_empty()
    }

    pub fn latest(&self) -> Stamp {
        self.tags.values().chain(self.places.values()).copied().max().unwrap_or_default()
    }
}

/// What names a project or room on every device, where its number and even its name may differ.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShelfIdentity {
    pub uid: String,
    pub named: Stamp,
}
