//! What a tab showed, and how a run of its paragraphs joins the stored ones with their times.

use std::collections::VecDeque;

use retrace_protocol::Time;
use rustc_hash::FxHashMap;

use super::Read;
use crate::page_text::words;
use crate::paragraphs::{Context, Pick, merge};

/// What a tab showed at one moment.
pub struct PageReading<'a> {
    pub title: &'a str,
    /// Marked, as [`page_text`] says.
    pub text: &'a str,
    /// See [`Context::rewritten`].
    pub rewritten: &'a [&'a str],
    pub opened_at: Time,
    pub now: Time,
}

#[derive(Clone, Copy)]
pub(super) struct Paragraph<'a> {
    pub marked: &'a str,
    pub read: Read,
}

impl<'a> Paragraph<'a> {
    pub fn new(marked: &'a str, page: &PageReading) -> Self {
        Self { marked, read: Read::at(page.now) }
    }

    /// Once a visit, so that a page which has not changed is not written again.
    pub fn note_shown(&mut self, page: &PageReading) {
        if self.read.1 < page.opened_at {
            self.read.1 = page.now;
        }
    }
}

pub(super) fn words_of<'a>(paragraphs: &[Paragraph<'a>]) -> Vec<&'a str> {
    paragraphs.iter().map(|it| words(it.marked)).collect()
}

/// Paragraphs are matched by their words, and take the form that the page gives them now.
pub(super) fn merged<'a>(
    stored: &[Paragraph<'a>],
    shown: &[&'a str],
    context: Context,
    page: &PageReading,
) -> Option<Vec<Paragraph<'a>>> {
    let (old, new) = (words_of(stored), Vec::from_iter(shown.iter().copied().map(words)));
    let picks = merge(&old, &new, context)?;
    let mut in_view = FxHashMap::<&str, VecDeque<&str>>::default();
    new.iter()
        .zip(shown)
        .for_each(|(&it, &marked)| in_view.entry(it).or_default().push_back(marked));
    let paragraph = |pick: Pick| match pick {
        Pick::Shown(at) => Paragraph::new(shown[at], page),
        Pick::Stored(at) => {
            let mut kept = stored[at];
            if let Some(forms) = in_view.get_mut(old[at]) {
                kept.marked = forms.pop_front().unwrap_or(kept.marked);
                kept.note_shown(page);
            }
            kept
        }
    };
    Some(picks.into_iter().map(paragraph).collect())
}
