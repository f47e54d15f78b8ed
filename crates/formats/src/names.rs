//! File names made from titles.

use chrono::DateTime;
use retrace_protocol::Time;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

/// Leaves room for a date, a counter and a folder within every file system's limits.
const MAX_SLUG_BYTES: usize = 80;

/// Lower-case letters and digits of any script, with their marks, joined by hyphens. Never empty.
pub fn slug(title: &str) -> String {
    let mut slug = String::new();
    for cluster in title.graphemes(true) {
        let piece = if cluster.starts_with(char::is_alphanumeric) {
            let kept = cluster.chars().filter(|&c| c.is_alphanumeric() || is_combining_mark(c));
            kept.flat_map(char::to_lowercase).collect()
        } else if slug.is_empty() || slug.ends_with('-') {
            continue;
        } else {
            String::from("-")
        };
        if slug.len() + piece.len() > MAX_SLUG_BYTES {
            break;
        }
        slug += &piece;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_keeps_its_marks_and_is_never_cut_inside_a_letter() {
        for word in ["हिन्दी", "ज़्यादा", "தமிழ்", "น้ำแข็ง", "cafe\u{301}"]
        {
            assert_eq!(slug(&format!("../{word}: ❤\u{fe0f} A")), format!("{word}-a"));
        }
        assert_eq!(slug(&"क्षि".repeat(20)), "क्षि".repeat(6));
        assert_eq!(slug("\u{d4e}/a"), "\u{d4e}a");
    }
}
