//! The record of one item, apart from its text.

use retrace_protocol::{Item, Kind, ProjectId, Time};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stored {
    pub item: Item,
    pub key: String,
    /// 0 until it is first written.
    pub revision: u64,
    /// The wrapping sum of its distinct passage hashes.
    pub fingerprint: u64,
    /// Set while a deletion from the browser's history can still be undone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_at: Option<Time>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spellings: Vec<Spelling>,
    /// What captures and imports have already proposed. Each is applied only the first time, so
    /// that they never undo the user's moving or untagging.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offered_projects: Vec<ProjectId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offered_tags: Vec<String>,
}

/// The item's address exactly as the browser's history holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spelling {
    /// Left out when it holds a credential.
    pub url: Option<String>,
    pub hash: u64,
    pub visited: Time,
}

impl Spelling {
    pub fn hash_of(url: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64(url.as_bytes())
    }
}

impl Stored {
    /// Whether clean-ups that the user did not aim at this item must leave it.
    pub fn is_curated(&self) -> bool {
        let item = &self.item;
        item.kind == Kind::Locus
            || !item.tags.is_empty()
            || item.places.iter().any(|place| place.room.is_some())
    }
}
