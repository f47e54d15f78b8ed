//! The program's side of native messaging.

mod assistants;
mod host;
mod manifests;

pub use host::answer_browser;
pub use manifests::{register, unregister};
