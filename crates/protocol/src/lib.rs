//! The items, settings, requests, replies and errors that cross between Rust and TypeScript.
//!
//! `build.rs` at the top of the workspace writes all of it out as TypeScript.

#[macro_use]
mod macros;

mod agents;
pub mod archive;
pub mod assist;
pub mod browser;
pub mod capture;
mod chat_sites;
mod error;
mod event;
pub mod history;
mod item;
pub mod library;
pub mod paragraph;
pub mod privacy;
pub mod private_page;
pub mod program;
mod request;
pub mod rotation;
mod route_signs;
mod saved_exchange;
pub mod search;
mod settings;
pub mod sync;
mod terms;
pub mod timeline;
pub mod transfer;
pub mod trash;
pub mod typescript;
pub mod undo;

pub use agents::*;
pub use chat_sites::*;
pub use error::*;
pub use event::*;
pub use item::*;
pub use request::*;
pub use route_signs::*;
pub use settings::*;
pub use terms::*;
