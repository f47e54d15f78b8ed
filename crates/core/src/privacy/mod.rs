//! What must never be stored.

mod default_rules;
mod pattern;
mod places;
mod rules;

pub use default_rules::default_rules;
pub use pattern::read_pattern;
pub use places::{mask_private_title, private_place};
pub use rules::{governing_rule, rule_may_cover_site};

pub use crate::secrets::mask_secrets;
