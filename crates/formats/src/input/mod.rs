//! From the bytes of a chosen file to JSON records, rows and HTML tokens, knowing no export format.

mod entry_names;
pub mod html;
pub mod json;
pub mod lines;
mod metered;
mod section;
pub mod table;
pub mod text;
mod unpack;
mod walk;
pub mod zstd;

pub use entry_names::{
    Companion, companion, file_name, has_extension, holds_conversations, stem, why_closed,
};
pub use section::{Section, SeekableInput, seek_within};
pub use walk::{Walk, WalkStep};
