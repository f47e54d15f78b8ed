//! Keeps the catalog in a file, so that a start need not read every item.
//!
//! A save writes only the pages and names that changed, a few at each step. It is recorded under the
//! revision at which it began, so some pages may show later changes: replaying those is harmless.

use std::collections::BTreeSet;
use std::rc::Rc;

use retrace_core::files::{FileResult, Files, RecordFile};
use retrace_protocol::ItemId;
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::page::{PAGE_ITEMS, Page};

const FILE_PREFIX: &str = "catalog";
/// The number changes with the layout, so that an old snapshot is rebuilt rather than misread.
const FILE_NAME: &str = "catalog-5";
/// A page's record has the page's number. Those of the groups of names follow.
const FIRST_SITES_RECORD: u32 = ItemId::MAX / PAGE_ITEMS as u32 + 1;
const FIRST_TAGS_RECORD: u32 = 1 << 31;
/// About 2.5 MB.
const PAGES_PER_STEP: usize = if cfg!(test) { 2 } else { 64 };

#[derive(Serialize, Deserialize)]
struct Revisions {
    /// Every change up to this one is saved.
    whole: u64,
    /// None after this one is.
    latest: u64,
}

/// A save that is under way.
struct Saving {
    revision: u64,
    pages_left: BTreeSet<u32>,
}

pub struct Snapshot {
    records: RecordFile,
    pub revision: u64,
    saving: Option<Saving>,
}

impl Snapshot {
    /// The contents are empty when the file is missing, damaged or ahead of the store.
    pub fn open(files: Rc<dyn Files>, store_revision: u64) -> (Self, Contents) {
        let (mut records, note) = RecordFile::open(files.clone(), FILE_NAME);
        let revisions = note.and_then(|note| postcard::from_bytes::<Revisions>(&note).ok());
        let revisions = revisions.filter(|revisions| revisions.latest <= store_revision);
        let loaded = revisions.and_then(|revisions| load(&records, revisions.whole));
        for name in files.list().into_iter().filter(|name| name.starts_with(FILE_PREFIX)) {
            if loaded.is_none() || !name.starts_with(FILE_NAME) {
                let _tried_again_at_the_next_start = files.remove(&name);
            }
        }
        if loaded.is_none() {
            records = RecordFile::open(files, FILE_NAME).0;
            Vec::from_iter(records.numbers()).into_iter().for_each(|number| records.remove(number));
        }
        let contents = loaded.unwrap_or_default();
        (Self { records, revision: contents.revision, saving: None }, contents)
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    /// Begins a save, or goes on with one. A step that fails can be repeated.
    pub fn save_step(&mut self, contents: &mut Contents) -> FileResult<()> {
        let saving = self.saving.get_or_insert_with(|| {
            contents.blank_unused_names();
            Saving { revision: contents.revision, pages_left: contents.unsaved_pages.clone() }
        });
        for number in Vec::from_iter(saving.pages_left.iter().copied().take(PAGES_PER_STEP)) {
            match contents.page(number) {
                Some(page) => self.records.write(number, &page.encode())?,
                None => self.records.remove(number),
            }
            saving.pages_left.remove(&number);
            contents.unsaved_pages.remove(&number);
        }
        if !saving.pages_left.is_empty() {
            return Ok(());
        }
        let Contents { sites, tags, .. } = contents;
        for (names, first) in [(sites, FIRST_SITES_RECORD), (tags, FIRST_TAGS_RECORD)] {
            while let Some(&group) = names.unsaved_groups.first() {
                self.records.write(first + group, &names.encode_group(group))?;
                names.unsaved_groups.remove(&group);
            }
        }
        let revisions = Revisions { whole: saving.revision, latest: contents.revision };
        self.records.commit(&postcard::to_allocvec(&revisions).expect("integers serialise"))?;
        (self.revision, self.saving) = (revisions.whole, None);
        Ok(())
    }

    /// Saves, and then overwrites what earlier saves left. True while more remains.
    pub fn purge_step(&mut self, contents: &mut Contents) -> FileResult<bool> {
        let is_behind = self.revision != contents.revision || !contents.unsaved_pages.is_empty();
        if is_behind || self.is_saving() {
            return self.save_step(contents).map(|()| true);
        }
        self.records.wipe_step()
    }
}

fn load(records: &RecordFile, revision: u64) -> Option<Contents> {
    let (mut contents, mut bytes) = (Contents::default(), Vec::new());
    contents.revision = revision;
    for number in records.numbers() {
        records.read(number, &mut bytes).ok()?;
        match number {
            FIRST_TAGS_RECORD.. => contents.tags.load_group(number - FIRST_TAGS_RECORD, &bytes)?,
            FIRST_SITES_RECORD.. => {
                contents.sites.load_group(number - FIRST_SITES_RECORD, &bytes)?
            }
            _ => contents.load_page(number, Page::decode(&bytes)?),
        }
    }
    Some(contents)
}
