//! The passes over all items that a keystroke or a screen's first request makes.

use std::cmp::Reverse;

use retrace_core::greatest::Greatest;
use retrace_protocol::{ItemId, Time};

use super::contents::entries;
use super::page::{Entry, Labels, Page};
use super::{Catalog, Selector};

impl Catalog {
    /// The `limit` visible items seen last, of those that `accept` takes, newest first.
    pub fn newest(
        &self,
        limit: usize,
        accept: impl Fn(ItemId, &Entry) -> bool,
    ) -> Vec<(Time, ItemId)> {
        let mut newest = Greatest::new(limit);
        for page in self.pages_latest_first() {
            if !newest.might_keep(&(page.1.latest, ItemId::MAX)) {
                break;
            }
            for (id, entry) in entries(page).rev() {
                if entry.trashed.is_none() && accept(id, &entry) {
                    newest.offer((entry.last_seen(), id));
                }
            }
        }
        newest.into_sorted()
    }

    /// Calls `each` for every time at which a selected item was seen, roughly the newest first.
    pub fn for_each_sighting(&self, selector: &Selector, mut each: impl FnMut(Time, ItemId)) {
        let may_hold = |(_, page): &(ItemId, &Page)| page.latest >= selector.period.start;
        for page in self.pages_latest_first().into_iter().take_while(may_hold) {
            for (id, entry) in entries(page).rev() {
                if entry.trashed.is_none() && selector.admits(&entry) {
                    let times = entry.times().filter(|time| selector.period.contains(time));
                    times.for_each(|time| each(time, id));
                }
            }
        }
    }

    /// Calls `each` with every visible item whose site's name passes.
    pub fn for_each_of_sites(
        &self,
        test: impl Fn(&str) -> bool,
        mut each: impl FnMut(ItemId, &Entry),
    ) {
        let wanted = self.sites_where(test);
        if !wanted.contains(&true) {
            return;
        }
        for (first, page) in self.contents.pages().rev() {
            for (slot, &site) in page.sites().iter().enumerate().rev() {
                if wanted.get(site as usize) == Some(&true)
                    && let Some(entry) = page.get(slot).filter(|entry| entry.trashed.is_none())
                {
                    each(first + slot as ItemId, &entry);
                }
            }
        }
    }

    /// For each site's number, how many visible items it has whose labels pass.
    pub fn counts_by_site(&self, test: impl Fn(&Labels) -> bool) -> Vec<u32> {
        let mut counts = Vec::new();
        for (_, page) in self.contents.pages() {
            for site in page.sites_where(|labels| labels.trashed.is_none() && test(labels)) {
                if counts.len() <= site as usize {
                    counts.resize(site as usize + 1, 0);
                }
                counts[site as usize] += 1;
            }
        }
        counts
    }

    fn pages_latest_first(&self) -> Vec<(ItemId, &Page)> {
        let mut pages = Vec::from_iter(self.contents.pages());
        pages.sort_unstable_by_key(|&(first, page)| Reverse((page.latest, first)));
        pages
    }
}
