//! Keeps an index in files: one for each segment, and a manifest that lists them.
//!
//! A segment is flushed before a manifest names it, and deleted only after one no longer does, so a
//! crash at any point leaves a whole index. A merge saves the manifest too, under the revision last
//! committed, so the files may already show some later changes: replaying them must be harmless.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::documents::Deletions;
use super::merge::{self, Merge};
use super::pages::{PagedFile, SegmentBytes, Sink, Window, file_bytes};
use super::segment::Segment;
use super::writer::serialise;
use super::{Index, damaged, is_in_memory};
use crate::files::{FileResult, Files, Slots};

/// Raise it with any change to the layout or to the product's analysis. An index of another format
/// opens empty, and is rebuilt from the items. A further field that no indexed item has needs none.
const FORMAT: u32 = 2;
const MANIFEST: &str = "words-manifest";
const SEGMENT_PREFIX: &str = "words-segment.";
/// About 10 ms of merging.
const WORK_PER_STEP: usize = 3 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    revision: u64,
    segments: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    number: u32,
    size: u32,
    deletions: Deletions,
}

pub struct StoredIndex {
    pub index: Index,
    files: Rc<dyn Files>,
    manifest: Slots,
    revision: u64,
    last_number: u32,
    merging: Option<Merging>,
    /// The manifest is behind, or there are files that it does not name.
    untidy: bool,
    pub(super) work_per_step: usize,
}

struct Merging {
    merge: Merge,
    sources: Vec<u32>,
    target: u32,
}

impl StoredIndex {
    /// Empty, at revision 0, when the files are missing or damaged.
    pub fn open(files: Rc<dyn Files>, fields: usize) -> Self {
        let (manifest, record) = Slots::open(files.clone(), MANIFEST);
        let loaded = record.and_then(|record| load(&*files, &record, fields).ok());
        let (revision, segments) = loaded.unwrap_or_default();
        let numbers = segment_numbers(&*files);
        Self {
            untidy: numbers.len() != segments.len(),
            last_number: numbers.into_iter().max().unwrap_or(0),
            index: Index { segments, ..Index::new(fields) },
            files,
            manifest,
            revision,
            merging: None,
            work_per_step: WORK_PER_STEP,
        }
    }

    /// The last revision known to be wholly in the files.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn disk_bytes(&self) -> u64 {
        self.stored().map(|(_, segment)| file_bytes(segment.source.size())).sum()
    }

    pub fn clear(&mut self) -> FileResult<()> {
        self.index = Index { version: self.index.version + 1, ..Index::new(self.index.fields) };
        (self.merging, self.revision) = (None, 0);
        self.save(0)
    }

    /// Writes what is only in memory as one new segment. On failure it is all still in memory.
    pub fn commit(&mut self, revision: u64) -> FileResult<()> {
        self.index.compact()?;
        if let Some(nth) = self.index.segments.iter().position(is_in_memory) {
            let mut sink = Sink::to_file(self.create()?);
            let source = &mut self.index.segments[nth].source;
            sink.pending = source.read(0..source.size(), &mut Window::default())?.to_vec();
            *source = sink.finish()?;
        }
        self.save(revision)
    }

    /// One step of merging; true while more remains. With `purge` it also rewrites every segment
    /// that holds any version of a removed document.
    pub fn maintain(&mut self, purge: bool) -> FileResult<bool> {
        match self.merging.take() {
            // A merge that fails is dropped, and its file is swept away by the next step.
            Some(merging) => self.continue_merge(merging).inspect_err(|_| self.untidy = true)?,
            None if self.untidy => self.save(self.revision)?,
            None => self.start_merge(&self.next_merge(purge))?,
        }
        Ok(self.merging.is_some() || !self.next_merge(purge).is_empty())
    }

    fn next_merge(&self, purge: bool) -> Vec<usize> {
        let tainted = self.stored().find(|(_, segment)| segment.documents.deletions.holds_removed);
        match tainted {
            Some((nth, _)) if purge => vec![nth],
            _ => merge::plan(self.stored()),
        }
    }

    fn start_merge(&mut self, chosen: &[usize]) -> FileResult<()> {
        if chosen.is_empty() {
            return Ok(());
        }
        let file = self.create()?;
        let (target, segments) = (file.number, self.index.pick(chosen));
        let sources = segments.iter().filter_map(|segment| segment.source.file_number()).collect();
        let merge = Merge::start(&segments, self.index.fields, Sink::to_file(file))?;
        self.merging = Some(Merging { merge, sources, target });
        Ok(())
    }

    fn continue_merge(&mut self, mut merging: Merging) -> FileResult<()> {
        let is_source = |segment: &Segment| {
            segment.source.file_number().is_some_and(|number| merging.sources.contains(&number))
        };
        let chosen: Vec<usize> =
            self.stored().filter(|(_, segment)| is_source(segment)).map(|(nth, _)| nth).collect();
        let sources = self.index.pick(&chosen);
        if !merging.merge.step(&sources, self.work_per_step)? {
            self.merging = Some(merging);
            return Ok(());
        }
        let merged = merging.merge.finish(&sources)?;
        self.index.replace(&chosen, merged);
        self.save(self.revision)
    }

    fn stored(&self) -> impl Iterator<Item = (usize, &Segment)> {
        self.index.segments_where(|segment| !is_in_memory(segment))
    }

    fn create(&mut self) -> FileResult<PagedFile> {
        self.last_number = self.last_number.wrapping_add(1);
        self.untidy = true;
        let number = self.last_number;
        Ok(PagedFile { file: self.files.create(&segment_name(number))?, number })
    }

    fn save(&mut self, revision: u64) -> FileResult<()> {
        self.untidy = true;
        let entry = |segment: &Segment| {
            let (number, size) = (segment.source.file_number()?, segment.source.size() as u32);
            Some(Entry { number, size, deletions: segment.documents.deletions.clone() })
        };
        let segments = self.index.segments.iter().filter_map(entry).collect();
        let manifest = Manifest { format: FORMAT, revision, segments };
        self.manifest.save(&serialise(&manifest, Vec::new()))?;
        self.revision = revision;
        let target = self.merging.as_ref().map(|merging| merging.target);
        for number in segment_numbers(&*self.files) {
            if Some(number) != target && manifest.segments.iter().all(|kept| kept.number != number)
            {
                self.files.remove(&segment_name(number))?;
            }
        }
        self.untidy = false;
        Ok(())
    }
}

fn load(files: &dyn Files, record: &[u8], fields: usize) -> FileResult<(u64, Vec<Segment>)> {
    let manifest = postcard::from_bytes::<Manifest>(record)
        .ok()
        .filter(|manifest| manifest.format == FORMAT)
        .ok_or_else(|| damaged("the manifest"))?;
    let open = |Entry { number, size, deletions }| {
        let file = files.open(&segment_name(number)).ok_or_else(|| damaged("a missing segment"))?;
        let source = SegmentBytes::open(PagedFile { file, number }, size as usize)?;
        let mut segment = Segment::open(source, fields)?;
        segment.documents.deletions = deletions;
        Ok(segment)
    };
    let segments = manifest.segments.into_iter().map(open).collect::<FileResult<_>>()?;
    Ok((manifest.revision, segments))
}

fn segment_name(number: u32) -> String {
    format!("{SEGMENT_PREFIX}{number}")
}

fn segment_numbers(files: &dyn Files) -> Vec<u32> {
    files.list().iter().filter_map(|name| name.strip_prefix(SEGMENT_PREFIX)?.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::MemoryFiles;

    #[test]
    fn an_index_of_an_earlier_format_opens_at_revision_zero() {
        for (format, revision) in [(FORMAT - 1, 0), (FORMAT, 7)] {
            let files = Rc::new(MemoryFiles::default());
            let manifest = serialise(&Manifest { format, revision: 7, segments: vec![] }, vec![]);
            Slots::open(files.clone(), MANIFEST).0.save(&manifest).unwrap();
            assert_eq!(StoredIndex::open(files, 1).revision(), revision);
        }
    }
}
