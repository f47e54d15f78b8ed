//! Reads a segment. Opening takes its documents only; the rest is read when a search needs it.

use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Reverse;
use std::ops::Range;

use super::commonest::Commonest;
use super::damaged;
use super::documents::Documents;
use super::pages::{SegmentBytes, Window};
use super::postings::{self, Posting, SLACK_BYTES};
use super::terms::{Gap, List, TermBlock};
use super::writer::Directory;
use crate::files::FileResult;

const FOOTER_BYTES: usize = 8;

/// What a scan of the dictionary does after seeing a term.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Next,
    Skip(Gap),
    Stop,
}

pub struct Segment {
    pub source: SegmentBytes,
    pub documents: Documents,
    dictionary: OnceCell<Dictionary>,
    cached_bytes: Cell<usize>,
    window: RefCell<Window>,
}

struct Dictionary {
    directory: Directory,
    blocks: Vec<OnceCell<Box<TermBlock>>>,
}

impl Segment {
    pub fn new(source: SegmentBytes, mut documents: Documents) -> Self {
        documents.shrink_to_fit();
        let (dictionary, cached_bytes, window) = Default::default();
        Self { source, documents, dictionary, cached_bytes, window }
    }

    pub fn open(source: SegmentBytes, fields: usize) -> FileResult<Self> {
        let window = &mut Window::default();
        let [range, _] = sections(&source, window)?;
        let documents = Documents::decode(source.read(range, window)?, fields)
            .ok_or_else(|| damaged("a table of documents"))?;
        Ok(Self::new(source, documents))
    }

    /// About how long the segment would be without its deleted documents.
    pub fn live_bytes(&self) -> usize {
        let deleted = f64::from(self.documents.deleted_count());
        let live_share = 1.0 - deleted / f64::from(self.documents.count().max(1));
        (self.source.size() as f64 * live_share) as usize
    }

    pub fn cached_bytes(&self) -> usize {
        self.cached_bytes.get()
    }

    pub fn drop_cache(&mut self) {
        self.cached_bytes.set(0);
        if let Some(dictionary) = self.dictionary.get_mut() {
            dictionary.blocks.fill_with(OnceCell::new);
        }
    }

    /// Shows `visit` the terms that start with `prefix`, in order, each as a block and a place in
    /// it, with the number of leading bytes it is known to share with the term shown before.
    pub fn scan(
        &self,
        prefix: &str,
        mut visit: impl FnMut(&TermBlock, usize, usize) -> Step,
    ) -> FileResult<()> {
        let first_terms = &self.dictionary()?.directory.first_terms;
        if first_terms.count() == 0 {
            return Ok(());
        }
        let mut number = first_terms.partition_point(1, |first| first <= prefix) - 1;
        let mut block = self.block(number)?;
        let mut nth = block.terms.partition_point(0, |term| term < prefix);
        let mut shared = 0;
        loop {
            if nth == block.shared.len() {
                number += 1;
                if number == first_terms.count() || !first_terms.get(number).starts_with(prefix) {
                    return Ok(());
                }
                (block, nth, shared) = (self.block(number)?, 0, 0);
            }
            if shared < prefix.len() && !block.terms.get(nth).starts_with(prefix) {
                return Ok(());
            }
            match visit(block, nth, shared) {
                Step::Stop => return Ok(()),
                Step::Next => nth += 1,
                Step::Skip(gap) => match block.after_gap(nth, gap) {
                    Some(later) => nth = later,
                    None => {
                        let start = block.terms.get(nth).get(..gap.prefix).unwrap_or_default();
                        let is_in_gap = |term: &str| term.starts_with(start) && gap.covers(term);
                        let last = first_terms.partition_point_near(number + 1, is_in_gap) - 1;
                        if last == number {
                            nth = block.shared.len();
                        } else {
                            (number, block) = (last, self.block(last)?);
                            nth = block.terms.partition_point(0, is_in_gap);
                        }
                    }
                },
            }
            shared = block.shared.get(nth).map_or(0, |&shared| shared.into());
        }
    }

    /// Offers `common` the terms that start with `prefix`. A block with none common enough for it
    /// is not read.
    pub fn offer_terms(&self, prefix: &str, common: &mut Commonest) -> FileResult<()> {
        let Directory { first_terms, peaks, .. } = &self.dictionary()?.directory;
        let after = first_terms.partition_point(0, |first| first <= prefix);
        let end = first_terms.partition_point(after, |first| first.starts_with(prefix));
        let mut numbers: Vec<usize> = (after.saturating_sub(1)..end).collect();
        numbers.sort_unstable_by_key(|&number| Reverse(peaks[number]));
        for number in numbers {
            if peaks[number] <= common.floor() {
                break;
            }
            let block = self.block(number)?;
            let start = block.terms.partition_point(0, |term| term < prefix);
            for nth in start..block.terms.partition_point(start, |term| term.starts_with(prefix)) {
                if block.posting_count(nth) > common.floor() {
                    common.offer(block.terms.get(nth), block.posting_count(nth));
                }
            }
        }
        Ok(())
    }

    /// The blocks that may have `letters` inside a long word. Each is read as it is reached.
    pub fn blocks_with(
        &self,
        letters: &str,
    ) -> FileResult<impl Iterator<Item = FileResult<&TermBlock>>> {
        let numbers = self.dictionary()?.directory.insides.blocks_with(letters);
        Ok(numbers.map(|number| self.block(number)))
    }

    /// Calls `each` with every posting of `list`, deleted documents included.
    #[inline]
    pub fn postings(&self, list: &List, each: impl FnMut(Posting)) -> FileResult<()> {
        self.postings_through(&mut self.window.borrow_mut(), list, each)
    }

    #[inline]
    pub fn postings_through(
        &self,
        window: &mut Window,
        list: &List,
        each: impl FnMut(Posting),
    ) -> FileResult<()> {
        let bytes =
            self.source.read(list.postings.start..list.postings.end + SLACK_BYTES, window)?;
        postings::decode(bytes, list.count, self.documents.count(), each)
    }

    /// Reads a block past the cache, and leaves all its lists in `window`. For going through a
    /// whole segment once.
    pub fn whole_block(&self, number: usize, window: &mut Window) -> FileResult<Option<TermBlock>> {
        let blocks = &self.dictionary()?.directory.blocks;
        let Some(&(_, end)) = blocks.get(number) else { return Ok(None) };
        let lists_start = number.checked_sub(1).map_or(0, |previous| blocks[previous].1);
        self.source.read(lists_start as usize..end as usize, window)?;
        self.read_block(blocks[number], window).map(Some)
    }

    fn read_block(&self, (start, end): (u32, u32), window: &mut Window) -> FileResult<TermBlock> {
        let bytes = self.source.read(start as usize..end as usize, window)?;
        TermBlock::decode(bytes, start as usize, self.documents.fields)
    }

    fn block(&self, number: usize) -> FileResult<&TermBlock> {
        let Dictionary { directory, blocks } = self.dictionary()?;
        let block = get_or_load(&blocks[number], || {
            let block = self.read_block(directory.blocks[number], &mut self.window.borrow_mut())?;
            self.cached_bytes.update(|bytes| bytes + block.heap_bytes());
            Ok(Box::new(block))
        })?;
        Ok(block)
    }

    fn dictionary(&self) -> FileResult<&Dictionary> {
        get_or_load(&self.dictionary, || {
            let window = &mut Window::default();
            let [_, range] = sections(&self.source, window)?;
            let directory = postcard::from_bytes::<Directory>(self.source.read(range, window)?)
                .ok()
                .filter(|directory| directory.first_terms.count() == directory.blocks.len())
                .filter(|directory| directory.peaks.len() == directory.blocks.len())
                .filter(|directory| directory.insides.block_count() == directory.blocks.len())
                .ok_or_else(|| damaged("a directory of terms"))?;
            let blocks = directory.blocks.iter().map(|_| OnceCell::new()).collect();
            Ok(Dictionary { directory, blocks })
        })
    }
}

/// Where the documents and the directory are.
fn sections(source: &SegmentBytes, window: &mut Window) -> FileResult<[Range<usize>; 2]> {
    let footer = source.size().saturating_sub(FOOTER_BYTES);
    match source.read(footer..source.size(), window)?.as_chunks().0 {
        &[documents, directory] => {
            let [documents, directory] = [documents, directory].map(u32::from_le_bytes);
            Ok([documents as usize..directory as usize, directory as usize..footer])
        }
        _ => Err(damaged("the end of a segment")),
    }
}

#[inline]
fn get_or_load<T>(cell: &OnceCell<T>, load: impl FnOnce() -> FileResult<T>) -> FileResult<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => load().map(|value| cell.get_or_init(|| value)),
    }
}
