//! The tags in which agents wrap what they add to a prompt.

use std::ops::Range;

/// The first whole element of this name, and its content. A tag that is never closed is only text.
fn element(text: &str, name: &str) -> Option<(Range<usize>, Range<usize>)> {
    let (opening, closing) = (format!("<{name}"), format!("</{name}>"));
    let is_whole_name = |at: &usize| text[at + opening.len()..].starts_with(['>', ' ']);
    let start = text.match_indices(&opening).map(|found| found.0).find(is_whole_name)?;
    let content = start + text[start..].find('>')? + 1;
    let end = content + text[content..].find(&closing)?;
    Some((start..end + closing.len(), content..end))
}

pub fn inside<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    element(text, name).map(|(_, content)| text[content].trim())
}

pub fn without(text: &str, names: &[&str]) -> String {
    let strip = |text: String, name: &&str| {
        let (mut kept, mut rest) = (String::new(), text.as_str());
        while let Some((whole, _)) = element(rest, name) {
            kept.push_str(&rest[..whole.start]);
            rest = &rest[whole.end..];
        }
        kept + rest
    };
    names.iter().fold(text.to_owned(), strip).trim().to_owned()
}
