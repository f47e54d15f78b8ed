//! Text analysis, the inverted index, the vector store and other logic that needs no browser.

pub mod budget;
pub mod exclusion;
pub mod files;
pub mod greatest;
pub mod history;
pub mod index;
pub mod page_text;
pub mod paragraphs;
pub mod passages;
pub mod privacy;
pub mod query;
pub mod ranking;
pub mod rotation;
mod secrets;
pub mod stamp;
pub mod text;
pub mod transcript;
pub mod urls;
pub mod vectors;
pub mod versions;
pub mod words;
