//! Merges what a tab showed into one version of a page.
//!
//! The main text alone decides whether it is the same version. Secondary text is only added to, so
//! that a sidebar or new comments never hide that the article has changed, and make a copy only
//! when the two together outgrow the limit.

use retrace_protocol::MAX_TEXT_CHARS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shown::{PageReading, Paragraph, merged, words_of};
use super::{Read, Version, owned};
use crate::page_text::{self, BREAK, length, paragraphs, words};
use crate::paragraphs::Context;

/// A line this short that holds a number is a count or an age, such as "3 hours ago".
const FIGURE_BYTES: usize = 24;

fn size(paragraph: &Paragraph) -> usize {
    length(paragraph.marked) + BREAK.len()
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
        let (shown, is_owned) =
            (Vec::from_iter(paragraphs(shown_main)), page_text::has_owners(shown_main));
        // The same page read with and without a site's rule shares its words, but little else.
        if !stored_main.is_empty() && !shown.is_empty() && is_owned != self.has_owners() {
            return None;
        }
        let mut all = match is_owned {
            true => owned::merge(stored_main, &shown, page),
            false => merged(stored_main, &shown, context, page)?,
        };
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

        let shows_most = is_owned || (length(shown_main) + BREAK.len()) * 2 >= main_size;
        let title = if shows_most && !page.title.is_empty() { page.title } else { &self.title };
        let (parts, read): (Vec<&str>, _) = all.iter().map(|it| (it.marked, it.read)).unzip();
        let text = parts.join(BREAK);
        let mut merged = Self { title: title.to_owned(), text, turns: Vec::new(), read };
        merged.fit_times(Read::at(page.now));
        (length(&merged.text) <= MAX_TEXT_CHARS).then_some(merged)
    }
}
