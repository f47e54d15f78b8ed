//! The index configured to give the results of a vacuumed MiniSearch 7, and to share its JSON.
//!
//! Documents go by MiniSearch's short ids here. Their own ids and stored fields can be any
//! JavaScript value, so the JavaScript class keeps those.

mod analysis;
mod evaluate;
mod hits;
mod json;
mod options;
#[cfg(test)]
mod tests;

use analysis::DefaultAnalysis;
pub use hits::{Hit, Hits, Suggestion};
pub use json::Loaded;
pub use options::{Config, Options, Query};

use super::Index;
use crate::files::FileError;

/// Every document has a length for every field, so their number is bounded.
const MAX_FIELDS: usize = 256;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("not a saved index: {0}")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Index(#[from] FileError),
}

pub struct MiniSearch {
    config: Config,
    index: Index,
    /// By field id. A loaded index may have more fields than `config`, or have them reordered.
    field_names: Vec<String>,
    /// By MiniSearch's recurrence, which is not the true mean when some documents lack the field.
    average_lengths: Vec<f64>,
    document_count: u32,
    next_id: u32,
    /// Documents with a lower id came from JSON.
    first_added_id: u32,
}

impl MiniSearch {
    pub fn new(config: Config) -> Result<Self, Error> {
        Self::with_fields(config, Vec::new())
    }

    fn with_fields(config: Config, mut field_names: Vec<String>) -> Result<Self, Error> {
        for name in config.fields.iter().take(MAX_FIELDS + 1) {
            if !field_names.contains(name) {
                field_names.push(name.clone());
            }
        }
        if field_names.len().max(config.fields.len()) > MAX_FIELDS {
            return Err(Error::Invalid(format!("an index has at most {MAX_FIELDS} fields")));
        }
        Ok(Self {
            config,
            index: Index::new(field_names.len()),
            average_lengths: vec![0.0; field_names.len()],
            field_names,
            document_count: 0,
            next_id: 0,
            first_added_id: 0,
        })
    }

    /// Takes a text for each configured field, and returns the document's short id.
    pub fn add(&mut self, texts: &[Option<&str>]) -> Result<u32, Error> {
        let id = self.next_id;
        self.next_id = id.checked_add(1).ok_or(Error::Invalid("no short id is left".into()))?;
        let mut by_id = vec![None; self.field_names.len()];
        for (name, &text) in self.config.fields.iter().zip(texts) {
            if let Some(field) = self.field_id(name) {
                by_id[field] = text;
            }
        }
        let lengths = self.index.put::<DefaultAnalysis>(id, &by_id);
        let count = f64::from(self.document_count);
        for (average, length) in self.average_lengths.iter_mut().zip(lengths) {
            if length > 0 {
                *average = (*average * count + f64::from(length)) / (count + 1.0);
            }
        }
        self.document_count += 1;
        Ok(id)
    }

    pub fn discard(&mut self, id: u32) {
        let Some(lengths) = self.index.lengths(id) else { return };
        let count = f64::from(self.document_count);
        for (average, &length) in self.average_lengths.iter_mut().zip(up_to_last_present(&lengths))
        {
            // JSON turns a gap among the lengths into `null`, which MiniSearch then takes as 0.
            if length > 0 || id < self.first_added_id {
                let total = *average * count - f64::from(length);
                *average = if count > 1.0 { total / (count - 1.0) } else { 0.0 };
            }
        }
        self.document_count -= 1;
        self.index.remove(id);
    }

    /// Frees what discarded documents hold. Scores do not depend on it.
    pub fn vacuum(&mut self) -> Result<(), Error> {
        Ok(self.index.compact()?)
    }

    fn field_id(&self, name: &str) -> Option<usize> {
        self.field_names.iter().position(|known| known == name)
    }
}

/// A field that is present has a length of at least 1.
fn up_to_last_present(lengths: &[u32]) -> &[u32] {
    &lengths[..lengths.iter().rposition(|&length| length > 0).map_or(0, |last| last + 1)]
}
