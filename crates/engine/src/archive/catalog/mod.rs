//! What filters and ranking need to know about every item, in memory at about 40 bytes each.
//!
//! It is derived from the store. A snapshot spares a cold start from reading every item.

mod contents;
mod names;
mod page;
mod scans;
mod selector;
mod snapshot;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::rc::Rc;

use retrace_core::files::{FileResult, Files};
use retrace_protocol::{ItemId, Kind, Result};

use self::contents::{Contents, entries};
pub use self::page::{Entry, Labels};
pub(crate) use self::selector::{Selector, site_matcher};
use self::snapshot::Snapshot;
use crate::archive::{Archive, Stored};

const REPLAY_BATCH: u32 = 2_000;
/// Replaying fewer changes than this costs a cold start less than a save costs.
const CHANGES_PER_SAVE: u64 = 32;
/// While changes keep coming a save waits for this many, and for more if they are scattered, so
/// that bulk work writes an amount in proportion to it.
const BUSY_CHANGES_PER_SAVE: u64 = 8_192;
const BUSY_CHANGES_PER_PAGE: u64 = 64;

pub struct Catalog {
    contents: Contents,
    snapshot: Snapshot,
}

impl Catalog {
    pub fn open(files: Rc<dyn Files>, store_revision: u64) -> Self {
        let (snapshot, contents) = Snapshot::open(files, store_revision);
        Self { contents, snapshot }
    }

    /// `None` for an item that is in the Trash or gone.
    #[inline]
    pub fn get(&self, id: ItemId) -> Option<Entry<'_>> {
        self.get_even_trashed(id).filter(|entry| entry.trashed.is_none())
    }

    #[inline]
    pub fn get_even_trashed(&self, id: ItemId) -> Option<Entry<'_>> {
        self.contents.get(id)
    }

    /// In id order.
    pub fn visible(&self) -> impl Iterator<Item = (ItemId, Entry<'_>)> {
        self.even_trashed().filter(|(_, entry)| entry.trashed.is_none())
    }

    pub fn even_trashed(&self) -> impl Iterator<Item = (ItemId, Entry<'_>)> {
        self.contents.pages().flat_map(entries)
    }

    pub fn count(&self) -> u32 {
        self.contents.counts[0]
    }

    /// The labels of the visible items, each with how many have them. It reads no item.
    pub fn labels(&self) -> impl Iterator<Item = (&Labels, u32)> {
        let labels = self.contents.pages().flat_map(|(_, page)| page.labels());
        labels.filter(|(it, _)| it.trashed.is_none())
    }

    /// How many of the visible items are of this kind.
    pub fn count_of(&self, kind: Kind) -> u32 {
        self.labels().filter(|(it, _)| it.kind == kind).map(|(_, items)| items).sum()
    }

    pub fn trashed(&self) -> u32 {
        self.contents.counts[1] + self.undecided()
    }

    /// The items in the Trash that wait for the person.
    pub fn undecided(&self) -> u32 {
        self.contents.counts[2]
    }

    pub fn site_name(&self, site: u32) -> &str {
        self.contents.sites.name(site)
    }

    /// For each site's number, whether its name passes.
    pub fn sites_where(&self, test: impl Fn(&str) -> bool) -> Vec<bool> {
        self.contents.sites.matching(test)
    }

    pub fn tag_name(&self, tag: u32) -> &str {
        self.contents.tags.name(tag)
    }

    pub fn follow<'a>(
        &mut self,
        puts: impl Iterator<Item = &'a Stored>,
        deleted: &[ItemId],
        revisions: Range<u64>,
    ) {
        let contents = &mut self.contents;
        deleted.iter().for_each(|&id| contents.set(id, None));
        for stored in puts {
            let item = &stored.item;
            let tags = Vec::from_iter(item.tags.iter().map(|tag| contents.tags.number(tag)));
            let mut earlier = stored.sightings();
            earlier.retain(|time| item.seen.binary_search(time).is_err());
            let entry = Entry {
                kind: item.kind,
                trashed: stored.trashed,
                touched_at: stored.touched_at,
                imported: item.imported,
                curated: stored.is_curated(),
                browsed: !stored.spellings.is_empty(),
                visits: item.visits,
                site: contents.sites.number(&item.site),
                revision: stored.revision,
                fingerprint: stored.fingerprint,
                seen: &item.seen,
                earlier: &earlier,
                places: &item.places,
                tags: &tags,
            };
            contents.set(item.id, Some(entry));
        }
        if contents.revision == revisions.start {
            contents.revision = revisions.end;
        }
    }

    /// One step of saving, if a save is due or under way. Says whether one was.
    pub fn save_step(&mut self, in_a_lull: bool) -> FileResult<bool> {
        let scattered = self.contents.unsaved_pages.len() as u64 * BUSY_CHANGES_PER_PAGE;
        let slack = if in_a_lull { CHANGES_PER_SAVE } else { BUSY_CHANGES_PER_SAVE.max(scattered) };
        let unsaved = self.contents.revision - self.snapshot.revision;
        let due = unsaved >= slack || self.snapshot.is_saving();
        if due {
            self.snapshot.save_step(&mut self.contents)?;
        }
        Ok(due)
    }

    /// True while anything that is gone from the catalog remains in its file.
    pub fn purge_step(&mut self) -> FileResult<bool> {
        self.snapshot.purge_step(&mut self.contents)
    }
}

impl Archive {
    pub(crate) async fn replay_into_catalog(&self) -> Result<()> {
        loop {
            let revision = self.catalog.borrow().contents.revision;
            if revision >= self.meta.borrow().revision {
                return Ok(());
            }
            let (changed, reached) = self.changes_after(revision, REPLAY_BATCH).await?;
            let present = self.stored(&changed).await?;
            self.catalog.borrow_mut().follow(present.iter(), &changed, revision..reached);
        }
    }
}
