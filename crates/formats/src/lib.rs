//! Importers and exporters, one file a format.

mod front_matter;
pub mod locus;
pub mod markdown;
mod names;
