//! How a turn holds the text of attached files: after its own words, each under a label.

use std::ops::Range;

use retrace_protocol::Turn;

const LABEL: &str = "[Attached";

/// Adds a file's text to what was said.
pub fn attach(text: &mut String, name: &str, content: &str) {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let before_label = if text.is_empty() { "" } else { "\n\n" };
    let before_name = if name.is_empty() { "" } else { ": " };
    text.extend([before_label, LABEL, before_name, &name, "]\n\n", content]);
}

/// Each label's line, with the blank line before it.
fn labels(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(LABEL).filter_map(|(at, _)| {
        let start = if at == 0 { 0 } else { text[..at].strip_suffix("\n\n")?.len() };
        let line = text[at..].lines().next()?;
        line.ends_with(']').then_some(start..at + line.len())
    })
}

/// Where the text of each attachment is.
pub(super) fn contents(text: &str) -> Vec<Range<usize>> {
    let labels: Vec<_> = labels(text).collect();
    let ends = labels.iter().skip(1).map(|next| next.start).chain([text.len()]);
    labels.iter().zip(ends).map(|(label, end)| label.end..end).collect()
}

/// What was said, without what was attached to it.
pub(super) fn spoken(text: &str) -> &str {
    labels(text).next().map_or(text, |label| &text[..label.start])
}

/// A page has no text for such a prompt.
pub(super) fn is_only_attached(turn: &Turn) -> bool {
    spoken(&turn.text).is_empty()
}
