//! One of the addresses under which the browser's history knows an item.

use retrace_core::history::Reading;
use retrace_protocol::Time;
use retrace_protocol::history::AddressVisits;
use serde::{Deserialize, Serialize};

/// The item's address exactly as the browser's history holds it. It never leaves this device.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spelling {
    /// Left out when it holds a credential.
    pub url: Option<String>,
    pub hash: u64,
    pub visited: Time,
    /// Those that the browser can still hold, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub readings: Vec<Reading>,
    /// The item's `handled_at` when the browser was last asked about this address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checked: Option<Time>,
}

impl Spelling {
    pub fn hash_of(url: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64(url.as_bytes())
    }

    /// Its visits, if it is among the addresses that were looked up.
    pub fn times_in<'a>(&self, found: &'a [AddressVisits]) -> Option<&'a [Time]> {
        found.iter().find(|it| Some(&it.url) == self.url.as_ref()).map(|it| &it.times[..])
    }

    /// Takes in another record of the same address.
    pub fn absorb(&mut self, other: Self) {
        self.visited = self.visited.max(other.visited);
        self.checked = self.checked.min(other.checked);
        self.readings.extend(other.readings);
        self.readings.sort_by_key(|reading| (reading.span.from, -reading.span.until));
        self.readings.dedup_by_key(|reading| reading.span.from);
    }
}
