//! File names made from titles.

use chrono::DateTime;
use retrace_protocol::Time;

/// Leaves room for a date, a counter and a folder within every file system's limits.
const MAX_SLUG_BYTES: usize = 80;

/// Lower-case letters and digits of any script, joined by hyphens. Never empty.
pub fn slug(title: &str) -> String {
    let mut slug = String::new();
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    for letter in words.flat_map(|word| word.chars().flat_map(char::to_lowercase).chain(['-'])) {
        if slug.len() + letter.len_utf8() > MAX_SLUG_BYTES {
            break;
        }
        slug.push(letter);
    }
    match slug.trim_end_matches('-') {
        "" => "untitled".into(),
        slug => slug.into(),
    }
}

/// `YYYY-MM-DD` in local time.
pub fn day(time: Time, utc_offset_ms: i64) -> String {
    let local = DateTime::from_timestamp_millis(time.saturating_add(utc_offset_ms));
    local.unwrap_or_default().date_naive().to_string()
}
