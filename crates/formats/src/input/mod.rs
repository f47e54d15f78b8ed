//! From the bytes of a chosen file to JSON records and HTML tokens, knowing no export format.

mod entry_names;
pub mod html;
pub mod json;
pub mod lines;
mod section;
pub mod text;
mod unpack;
mod walk;
pub mod zstd;

pub use entry_names::{holds_conversations, why_closed};
pub use section::{Section, SeekableInput, seek_within};
pub use walk::{Walk, WalkStep};
