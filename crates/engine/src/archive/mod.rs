//! The stored items: their records, and how they are read and written.

mod body;
mod changes;
mod erase;
mod labels;
mod meta;
mod read;
mod record;
mod reserve;
mod spellings;
mod stored;
mod transaction;
mod upgrade;
mod workset;

use retrace_core::files::Files;
use retrace_protocol::{Error, ErrorCode, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::body::Body;
pub(crate) use self::changes::{Change, Removed, Subscriber};
pub use self::meta::FORMAT_VERSION;
pub(crate) use self::meta::Meta;
pub(crate) use self::record::{Cut, Record};
pub(crate) use self::reserve::ReservedStore;
pub(crate) use self::spellings::Spelling;
pub(crate) use self::stored::Stored;
pub(crate) use self::transaction::Transaction;
pub(crate) use self::workset::{Workset, by_address};

/// Sorts after every key.
pub(crate) const LAST_KEY: &str = "\u{7f}";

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

/// Those that are made from the items, which is all but the reserve.
pub(crate) fn remove_derived_files(files: &dyn Files) -> Result<()> {
    let names = files.list().into_iter().filter(|name| name != reserve::FILE_NAME);
    Ok(names.into_iter().try_for_each(|name| files.remove(&name))?)
}
