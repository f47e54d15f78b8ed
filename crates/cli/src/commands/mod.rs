//! What each command does and prints.

mod connect;
mod import;
mod read;
mod search;
mod status;

pub use connect::{connect, disconnect, sync};
pub use import::import;
pub use read::{context, read};
pub use search::search;
pub use status::status;
