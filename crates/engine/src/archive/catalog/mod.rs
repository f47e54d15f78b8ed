//! What filters and ranking need to know about every item, in memory at about 130 bytes each.
//!
//! It is derived from the store. A snapshot spares a cold start from reading every item.

mod names;
mod selector;

use std::ops::Range;
use std::rc::Rc;

use retrace_core::files::{FileResult, Files, Slots};
use retrace_protocol::trash::{TrashReason, Trashed};
use retrace_protocol::{ItemId, Kind, Place, Result, Time};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::names::Names;
pub(crate) use self::selector::Selector;
use crate::archive::Archive;
use crate::archive::Stored;

/// The number changes with the layout, so that an old snapshot is rebuilt rather than misread.
const SNAPSHOT_NAME: &str = "catalog-2";
const REPLAY_BATCH: u32 = 2_000;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub kind: Kind,
    pub trashed: Option<Trashed>,
    pub imported: bool,
    pub curated: bool,
    /// See [`Stored::touched_at`].
    pub touched_at: Time,
    pub visits: u32,
    pub site: u32,
    pub revision: u64,
    pub fingerprint: u64,
    /// Oldest first, one a day.
    pub seen: SmallVec<[Time; 2]>,
    pub places: SmallVec<[Place; 1]>,
    pub tags: SmallVec<[u32; 4]>,
}

impl Entry {
    pub fn last_seen(&self) -> Time {
        self.seen.last().copied().unwrap_or(0)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    revision: u64,
    /// By id.
    entries: Vec<Option<Entry>>,
    sites: Names,
    tags: Names,
    /// How many are visible, in the Trash by age, and in the Trash for another reason.
    counts: [u32; 3],
}

pub struct Catalog {
    contents: Contents,
    snapshot: Slots,
    saved_revision: u64,
}

impl Catalog {
    pub fn open(files: Rc<dyn Files>, store_revision: u64) -> Self {
        let is_outdated =
            |name: &String| name.starts_with("catalog") && !name.starts_with(SNAPSHOT_NAME);
        for name in files.list().into_iter().filter(is_outdated) {
            let _tried_again_at_the_next_start = files.remove(&name);
        }
        let (snapshot, bytes) = Slots::open(files, SNAPSHOT_NAME);
        let saved = bytes.and_then(|bytes| postcard::from_bytes::<Contents>(&bytes).ok());
        let contents = saved.filter(|saved| saved.revision <= store_revision).unwrap_or_default();
        Self { saved_revision: contents.revision, contents, snapshot }
    }

    /// `None` for an item that is in the Trash or gone.
    pub fn get(&self, id: ItemId) -> Option<&Entry> {
        self.get_even_trashed(id).filter(|entry| entry.trashed.is_none())
    }

    pub fn get_even_trashed(&self, id: ItemId) -> Option<&Entry> {
        self.contents.entries.get(id as usize)?.as_ref()
    }

    /// In id order.
    pub fn visible(&self) -> impl Iterator<Item = (ItemId, &Entry)> {
        self.even_trashed().filter(|(_, entry)| entry.trashed.is_none())
    }

    pub fn even_trashed(&self) -> impl Iterator<Item = (ItemId, &Entry)> {
        (0..).zip(&self.contents.entries).filter_map(|(id, entry)| Some((id, entry.as_ref()?)))
    }

    pub fn count(&self) -> u32 {
        self.contents.counts[0]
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
        for &id in deleted {
            self.set(id, None);
        }
        for stored in puts {
            let (item, names) = (&stored.item, &mut self.contents);
            let entry = Entry {
                kind: item.kind,
                trashed: stored.trashed,
                touched_at: stored.touched_at,
                imported: item.imported,
                curated: stored.is_curated(),
                visits: item.visits,
                site: names.sites.number(&item.site),
                revision: stored.revision,
                fingerprint: stored.fingerprint,
                seen: item.seen.as_slice().into(),
                places: item.places.as_slice().into(),
                tags: item.tags.iter().map(|tag| names.tags.number(tag)).collect(),
            };
            self.set(item.id, Some(entry));
        }
        if self.contents.revision == revisions.start {
            self.contents.revision = revisions.end;
        }
    }

    fn set(&mut self, id: ItemId, entry: Option<Entry>) {
        let Contents { entries, counts, .. } = &mut self.contents;
        if entries.len() <= id as usize {
            entries.resize_with(id as usize + 1, || None);
        }
        let standing = |entry: &Entry| match entry.trashed.map(|trashed| trashed.reason) {
            None => 0,
            Some(TrashReason::AgedOut) => 1,
            Some(_) => 2,
        };
        entry.iter().for_each(|new| counts[standing(new)] += 1);
        let old = std::mem::replace(&mut entries[id as usize], entry);
        old.iter().for_each(|old| counts[standing(old)] -= 1);
    }

    pub fn unsaved_changes(&self) -> u64 {
        self.contents.revision - self.saved_revision
    }

    pub fn save(&mut self) -> FileResult<()> {
        let Contents { entries, sites, tags, .. } = &mut self.contents;
        sites.keep_only(entries.iter().flatten().map(|entry| entry.site));
        tags.keep_only(entries.iter().flatten().flat_map(|entry| entry.tags.iter().copied()));
        self.snapshot
            .save(&postcard::to_allocvec(&self.contents).expect("it holds only plain data"))?;
        self.saved_revision = self.contents.revision;
        Ok(())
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
