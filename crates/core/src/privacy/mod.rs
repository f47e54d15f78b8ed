//! What must never be stored.

mod default_rules;
mod rules;
mod secrets;

pub use default_rules::default_rules;
pub use rules::{governing_rule, read_pattern};
pub use secrets::mask_secrets;
