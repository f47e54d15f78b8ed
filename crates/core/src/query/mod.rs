//! The search box's language.
