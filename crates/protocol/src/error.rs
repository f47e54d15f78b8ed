//! The one error type that callers see.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    UnknownType,
    /// A field is missing, has the wrong type or holds a value that cannot be used.
    BadRequest,
    TooLarge,
    NotFound,
    /// The sender may not make this request, or a permission is missing.
    Forbidden,
    Cancelled,
    DiskFull,
    Storage,
    Corrupt,
    /// The archive was written by a later version and has been left untouched.
    NewerFormat,
    /// A file chosen for import is empty, cut off or of no known format.
    BadFile,
    /// The local model failed to load or run.
    Model,
    Provider,
    /// The place for sync cannot be reached or used.
    Sync,
    /// The recovery key does not open that archive or backup.
    WrongKey,
    /// The engine stopped before it answered. The next request starts it again.
    EngineStopped,
    /// The deadline passed. The request changed nothing, and never will.
    TimedOut,
    /// The deadline passed during a write, which may still take effect.
    Unconfirmed,
    Internal,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "CodedError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn bad_field(field: &str, problem: impl std::fmt::Display) -> Self {
        Self::new(ErrorCode::BadRequest, format!("{field}: {problem}"))
    }

    pub fn timed_out() -> Self {
        Self::new(ErrorCode::TimedOut, "Retrace is taking too long to answer. Nothing was changed.")
    }

    pub fn unconfirmed() -> Self {
        let message = "This is taking longer than it should, and may still finish. \
                       Check before you do it again.";
        Self::new(ErrorCode::Unconfirmed, message)
    }

    pub fn not_started() -> Self {
        let message = "Retrace could not start. If this goes on, restart the browser.";
        Self::new(ErrorCode::EngineStopped, message)
    }

    pub fn stopped() -> Self {
        Self::new(ErrorCode::EngineStopped, "Retrace was interrupted. Try again in a moment.")
    }

    pub fn stopped_in_write() -> Self {
        let message = "Retrace was interrupted, and cannot tell whether this was done. \
                       Check before you do it again.";
        Self::new(ErrorCode::EngineStopped, message)
    }
}
