//! The stored items: their records, and how they are read and written.

mod body;
mod erase;
mod meta;
mod read;
mod stored;
mod transaction;

use retrace_core::files::Files;
use retrace_protocol::{Error, ErrorCode, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::body::Body;
pub use self::meta::FORMAT_VERSION;
pub(crate) use self::meta::Meta;
pub(crate) use self::stored::{Spelling, Stored};
pub(crate) use self::transaction::Transaction;

/// Padded, so that the store's order is the numbers' order.
pub(crate) fn number_key(number: impl Into<u64>) -> String {
    format!("{:012}", number.into())
}

/// Records are JSON, so that a later release can add fields and still read these.
pub(crate) fn encode(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("records have only string keys")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Corrupt, format!("a stored record is damaged: {cause}"))
}

pub(crate) fn remove_every_file(files: &dyn Files) -> Result<()> {
    Ok(files.list().iter().try_for_each(|name| files.remove(name))?)
}
