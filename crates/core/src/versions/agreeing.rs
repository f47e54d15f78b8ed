//! Whether the texts of two addresses are those of one page.

use rustc_hash::FxHashSet;

use super::{PageReading, Version, Versions};
use crate::page_text::{self, paragraphs, words};

fn main_parts(text: &str) -> Vec<&str> {
    paragraphs(page_text::split(text).0).map(words).collect()
}

fn bytes<'a>(parts: impl IntoIterator<Item = &'a &'a str>) -> usize {
    parts.into_iter().map(|part| part.len()).sum()
}

impl Version {
    pub(super) fn holds(&self, other: &Self) -> bool {
        let own = FxHashSet::from_iter(self.parts());
        other.parts().iter().all(|part| own.contains(part))
    }
}

impl Versions {
    /// Whether a reading at another fragment is mostly this page's text, and so not another view.
    pub fn is_shown_by(&self, title: &str, text: &str) -> bool {
        let shown = main_parts(text);
        [&self.main].into_iter().chain(&self.copies).any(|version| {
            let known = FxHashSet::from_iter(version.parts());
            let shared = bytes(shown.iter().filter(|part| known.contains(*part)));
            shared == bytes(&shown) || (version.title == title && shared * 3 >= bytes(&shown) * 2)
        })
    }

    /// Whether `other` can be taken in with nothing lost from either. Unless it `may_add`, it must
    /// have nothing of its own. Otherwise either main text may be the other and a tenth more.
    pub fn is_repeated_by(&self, other: &Self, may_add: bool) -> bool {
        let [ours, theirs] = [self, other].map(|it| main_parts(&it.main.text));
        if ours.is_empty() || self.main.title != other.main.title {
            return false;
        }
        if !may_add {
            return ours == theirs && other.copies.is_empty() && self.main.holds(&other.main);
        }
        let (less, more) =
            if bytes(&ours) < bytes(&theirs) { (ours, theirs) } else { (theirs, ours) };
        let known = FxHashSet::from_iter(&more);
        bytes(&less) * 10 >= bytes(&more) * 9 && less.iter().all(|part| known.contains(part))
    }

    /// Takes in one that [`Self::is_repeated_by`], or another stretch of the same thread.
    pub fn take_repeat(&mut self, Self { main: theirs, copies }: Self) {
        if !self.main.holds(&theirs) {
            // As a part of the latest visit, so that it only adds.
            let (opened_at, now) = (self.main.time(), theirs.time());
            let (title, text) = (&theirs.title, &theirs.text);
            self.take_page(&PageReading { title, text, rewritten: &[], opened_at, now });
        }
        self.main.take_times(&theirs);
        self.copies.extend(copies.into_iter().chain([theirs]));
        self.settle();
    }
}
