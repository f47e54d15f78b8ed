//! The key of the page that holds a chat's readable text when its layout is not recognised.

const PREFIX: &str = "text:";

pub fn fallback_key(chat_key: &str) -> String {
    format!("{PREFIX}{chat_key}")
}

/// The chat's key for that of its fallback page, and otherwise `key` itself.
pub fn key_behind_fallback(key: &str) -> &str {
    key.strip_prefix(PREFIX).unwrap_or(key)
}
