//! Merges what a tab showed into one version of a page.
//!
//! The main text alone decides whether it is the same version. Secondary text is only added to, so
//! that a sidebar or new comments never hide that the article has changed, and make a copy only
//! when the two together outgrow the limit.

use std::collections::VecDeque;

use retrace_protocol::{MAX_TEXT_CHARS, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Read, Version};
use crate::page_text::{self, BREAK, length, paragraphs, words};
use crate::paragraphs::{Context, Pick, merge};

/// A line this short that holds a number is a count or an age, such as "3 hours ago".
const FIGURE_BYTES: usize = 24;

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
struct Paragraph<'a> {
    marked: &'a str,
    read: Read,
}

fn words_of<'a>(paragraphs: &[Paragraph<'a>]) -> Vec<&'a str> {
    paragraphs.iter().map(|it| words(it.marked)).collect()
}

fn size(paragraph: &Paragraph) -> usize {
    length(paragraph.marked) + BREAK.len()
}

/// Paragraphs are matched by their words, and take the form that the page gives them now.
fn merged<'a>(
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
        Pick::Shown(at) => Paragraph { marked: shown[at], read: Read::at(page.now) },
        Pick::Stored(at) => {
            let mut kept = stored[at];
            if let Some(forms) = in_view.get_mut(old[at]) {
                kept.marked = forms.pop_front().unwrap_or(kept.marked);
                // Once a visit, so that a page which has not changed is not written again.
                if kept.read.1 < page.opened_at {
                    kept.read.1 = page.now;
                }
            }
            kept
        }
    };
    Some(picks.into_iter().map(paragraph).collect())
}

/// What an earlier visit stored and the page now gives with other numbers.
fn outdated<'a>(stored: &[&'a str], shown: &[&str]) -> Vec<&'a str> {
    let shape = |text: &str| match text.contains(char::is_numeric) {
        true if text.len() <= FIGURE_BYTES => Some(String::new()),
        true => Some(text.replace(|c: char| c.is_numeric() || "+-−.,:".contains(c), "")),
        false => None,
    };
    let (old, new) = (FxHashSet::from_iter(stored), FxHashSet::from_iter(shown));
    let mut successors = FxHashMap::<String, usize>::default();
    for shape in shown.iter().filter(|text| !old.contains(text)).filter_map(|text| shape(text)) {
        *successors.entry(shape).or_default() += 1;
    }
    let mut has_successor = |text: &str| {
        let left = successors.get_mut(&shape(text)?)?;
        *left = left.checked_sub(1)?;
        Some(())
    };
    let gone = stored.iter().copied().filter(|text| !new.contains(text));
    gone.filter(|text| has_successor(text).is_some()).collect()
}

impl Version {
    /// This version with `page` merged in, unless that is another version of the page.
    pub(super) fn extended(&self, page: &PageReading) -> Option<Self> {
        let timed = paragraphs(&self.text).zip(&self.read);
        let stored = timed.map(|(marked, &read)| Paragraph { marked, read });
        let stored = Vec::from_iter(stored);
        let main_count = paragraphs(page_text::split(&self.text).0).count();
        let (stored_main, stored_secondary) = stored.split_at(main_count.min(stored.len()));
        let (shown_main, shown_secondary) = page_text::split(page.text);
        let same_visit = self.time() >= page.opened_at;

        let secondary_words = words_of(stored_secondary);
        let is_secondary = FxHashSet::from_iter(&secondary_words);
        let (mut ticked, rewritten): (Vec<&str>, Vec<&str>) =
            page.rewritten.iter().copied().partition(|text| is_secondary.contains(text));
        let context = Context { same_visit, rewritten: &rewritten };
        let mut all = merged(stored_main, &Vec::from_iter(paragraphs(shown_main)), context, page)?;
        let main_size: usize = all.iter().map(size).sum();

        let shown = Vec::from_iter(paragraphs(shown_secondary));
        let shown_words = Vec::from_iter(shown.iter().copied().map(words));
        let earlier = stored_secondary.iter().filter(|it| it.read.1 < page.opened_at);
        let earlier = Vec::from_iter(earlier.map(|it| words(it.marked)));
        // The first reading of a visit only: what comes later is judged by the tab that saw it.
        ticked.extend(outdated(if same_visit { &[] } else { &earlier }, &shown_words));
        let context = Context { same_visit: true, rewritten: &ticked };
        let mut secondary = merged(stored_secondary, &shown, context, page)?;
        if !secondary.is_empty() {
            let in_main = FxHashSet::from_iter(words_of(&all));
            secondary.retain(|it| !in_main.contains(words(it.marked)));
        }
        all.extend(secondary);

        let shows_most = (length(shown_main) + BREAK.len()) * 2 >= main_size;
        let title = if shows_most && !page.title.is_empty() { page.title } else { &self.title };
        let (parts, read): (Vec<&str>, _) = all.iter().map(|it| (it.marked, it.read)).unzip();
        let text = parts.join(BREAK);
        let mut merged = Self { title: title.to_owned(), text, turns: Vec::new(), read };
        merged.fit_times(Read::at(page.now));
        (length(&merged.text) <= MAX_TEXT_CHARS).then_some(merged)
    }
}
