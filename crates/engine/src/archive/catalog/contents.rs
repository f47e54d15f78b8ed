//! The catalog as it is in memory: pages of entries, and the names that their numbers stand for.

use std::collections::BTreeSet;

use retrace_protocol::ItemId;
use retrace_protocol::trash::{TrashReason, Trashed};

use super::names::Names;
use super::page::{Entry, PAGE_ITEMS, Page};

#[derive(Default)]
pub struct Contents {
    /// Every change up to this one is in.
    pub revision: u64,
    /// By number. A range of ids with no item has none.
    pages: Vec<Option<Page>>,
    pub unsaved_pages: BTreeSet<u32>,
    pub sites: Names,
    pub tags: Names,
    /// How many are visible, in the Trash by age, and in the Trash for another reason.
    pub counts: [u32; 3],
}

fn standing(trashed: Option<Trashed>) -> usize {
    match trashed.map(|trashed| trashed.reason) {
        None => 0,
        Some(TrashReason::AgedOut) => 1,
        Some(_) => 2,
    }
}

/// `first` is the id of the page's first slot.
#[inline]
pub fn entries(
    (first, page): (ItemId, &Page),
) -> impl DoubleEndedIterator<Item = (ItemId, Entry<'_>)> {
    (0..PAGE_ITEMS).filter_map(move |slot| Some((first + slot as ItemId, page.get(slot)?)))
}

impl Contents {
    pub fn page(&self, number: u32) -> Option<&Page> {
        self.pages.get(number as usize)?.as_ref()
    }

    /// Each with the id of its first slot.
    pub fn pages(&self) -> impl DoubleEndedIterator<Item = (ItemId, &Page)> {
        let pages = self.pages.iter().enumerate();
        pages.filter_map(|(number, page)| Some(((number * PAGE_ITEMS) as ItemId, page.as_ref()?)))
    }

    #[inline(always)]
    pub fn get(&self, id: ItemId) -> Option<Entry<'_>> {
        self.page(id / PAGE_ITEMS as u32)?.get(id as usize % PAGE_ITEMS)
    }

    pub fn set(&mut self, id: ItemId, entry: Option<Entry>) {
        match self.get(id).map(|old| old.trashed) {
            Some(trashed) => self.counts[standing(trashed)] -= 1,
            None if entry.is_none() => return,
            None => {}
        }
        entry.iter().for_each(|new| self.counts[standing(new.trashed)] += 1);
        let number = id / PAGE_ITEMS as u32;
        let page = self.place_of(number);
        page.get_or_insert_with(Page::new).set(id as usize % PAGE_ITEMS, entry);
        page.take_if(|page| page.is_empty());
        self.unsaved_pages.insert(number);
    }

    /// For a page that is not here yet.
    pub fn load_page(&mut self, number: u32, page: Page) {
        page.labels().for_each(|(labels, items)| self.counts[standing(labels.trashed)] += items);
        *self.place_of(number) = Some(page);
    }

    fn place_of(&mut self, number: u32) -> &mut Option<Page> {
        if self.pages.len() <= number as usize {
            self.pages.resize_with(number as usize + 1, || None);
        }
        &mut self.pages[number as usize]
    }

    pub fn blank_unused_names(&mut self) {
        let pages = || self.pages.iter().flatten();
        self.sites.keep_only(pages().flat_map(|page| entries((0, page))).map(|(_, it)| it.site));
        let labels = pages().flat_map(Page::labels);
        self.tags.keep_only(labels.flat_map(|(labels, _)| labels.tags.iter().copied()));
    }
}
