//! Importers and exporters, one file a format.
//!
//! [`Import`] turns a chosen file into records; [`backup::Writer`] and [`MarkdownZip`] turn items
//! into bytes. All work in short steps, and hold no more than a few records in memory.

pub mod backup;
mod front_matter;
mod import;
mod input;
pub mod limits;
pub mod locus;
pub mod markdown;
mod markdown_zip;
mod names;
mod outlet;
pub mod page_markdown;
mod problem;

pub use import::fetched::FetchedChat;
pub use import::{Import, OwnedChat, Record, UtcOffset};
pub use input::{SeekableInput, companion, seek_within, why_closed};
pub use markdown_zip::MarkdownZip;
pub use names::day;
pub use outlet::Outlet;
pub use problem::Problem;
