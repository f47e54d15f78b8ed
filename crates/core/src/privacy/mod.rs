//! What must never be stored.

mod default_rules;
mod numbers;
mod pattern;
mod places;
mod rules;
mod secrets;

pub use default_rules::default_rules;
pub use pattern::read_pattern;
pub use places::{mask_private_title, private_place};
pub use rules::{governing_rule, rule_may_cover_site};
pub use secrets::{mask_keys, mask_secrets};
