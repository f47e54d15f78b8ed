//! A page's stored text: its paragraphs, each led by marks that give its [`Form`].
//!
//! The form travels inside the paragraph, so whatever admits, masks, dates or forgets a paragraph
//! does the same to a heading or a comment without knowing of them. Secondary paragraphs come
//! after all of the main text. Text with no marks is plain paragraphs of main text.

mod marks;
mod sections;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use retrace_protocol::paragraph::{Form, Owner};

pub use self::marks::is_mark;
use self::marks::{SECONDARY, may_have_marks};
pub use self::sections::{Content, Section, clock_time, sections};
use crate::passages;

pub const BREAK: &str = "\n\n";

/// An empty text has none.
pub fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    text.split(BREAK).filter(move |_| !text.is_empty())
}

/// Gives each paragraph of a plain text its form. Paragraphs beyond `forms` are plain, and all
/// that follow a secondary one are secondary.
pub fn marked(text: &str, forms: &[Form]) -> String {
    let (mut marked, mut secondary) = (String::with_capacity(text.len()), false);
    for (at, paragraph) in paragraphs(text).enumerate() {
        let form = forms.get(at).cloned().unwrap_or_default();
        secondary |= form.secondary;
        marked.push_str(if at > 0 { BREAK } else { "" });
        marks::write(&Form { secondary, ..form }, &mut marked);
        marked.push_str(&replace_marks(paragraph, "\u{fffd}"));
    }
    marked
}

/// One for each paragraph, or none if all are plain.
pub fn forms(text: &str) -> Vec<Form> {
    match has_marks(text) {
        true => paragraphs(text).map(marks::read).collect(),
        false => Vec::new(),
    }
}

/// That of one paragraph.
pub fn form(paragraph: &str) -> Form {
    marks::read(paragraph)
}

/// Whether it was read as a thread or a video.
pub fn has_owners(text: &str) -> bool {
    may_have_marks(text) && paragraphs(text).any(|paragraph| form(paragraph).owner.is_some())
}

/// That of the paragraph in which the plain text of `text[start..]` reaches the byte `offset`.
pub fn owner_at(text: &str, start: usize, offset: usize) -> Option<Owner> {
    let (before, rest) = text.split_at_checked(start)?;
    let mut left = offset + 1;
    let (at, _) = rest.char_indices().filter(|it| !is_mark(it.1)).find(|(_, letter)| {
        left = left.saturating_sub(letter.len_utf8());
        left == 0
    })?;
    let opening = text[..before.len() + at].rfind(BREAK).map_or(0, |end| end + BREAK.len());
    form(&text[opening..]).owner
}

pub fn has_marks(text: &str) -> bool {
    may_have_marks(text) && text.contains(is_mark)
}

fn replace_marks<'a>(text: &'a str, with: &str) -> Cow<'a, str> {
    if has_marks(text) { text.replace(is_mark, with).into() } else { text.into() }
}

/// Any stretch of stored text as a person reads it.
pub fn plain(text: &str) -> Cow<'_, str> {
    replace_marks(text, "")
}

/// One paragraph without its marks, by which it is known whatever its form.
pub fn words(paragraph: &str) -> &str {
    paragraph.trim_start_matches(is_mark)
}

/// The main text and the secondary text, both still marked.
pub fn split(text: &str) -> (&str, &str) {
    let at = may_have_marks(text).then(|| text.find(SECONDARY)).flatten();
    let Some(at) = at else { return (text, "") };
    (text[..at].strip_suffix(BREAK).unwrap_or(&text[..at]), &text[at..])
}

pub fn plain_main(text: &str) -> Cow<'_, str> {
    plain(split(text).0)
}

/// The characters that count towards a limit, which marks do not.
pub fn length(text: &str) -> usize {
    text.chars().filter(|&letter| !is_mark(letter)).count()
}

/// The passages of the plain text, as ranges of the marked one. Forms do not move the cuts.
pub fn cut(text: &str) -> Vec<Range<usize>> {
    let Cow::Owned(plain) = plain(text) else { return passages::cut(text) };
    let (mut marks, mut skipped) = (text.match_indices(is_mark).peekable(), 0);
    let mut place = |offset: usize| {
        while let Some((_, mark)) = marks.next_if(|&(at, _)| at <= offset + skipped) {
            skipped += mark.len();
        }
        offset + skipped
    };
    passages::cut(&plain).into_iter().map(|range| place(range.start)..place(range.end)).collect()
}
