//! Rewrites several segments as one, without their deleted documents, a little at a time.

use super::damaged;
use super::documents::Documents;
use super::pages::{Sink, Window};
use super::postings::Posting;
use super::segment::Segment;
use super::terms::{List, TermBlock};
use super::writer::SegmentWriter;
use crate::files::FileResult;

/// Segments within this factor of each other in size are one tier, and this many of them merge.
const TIER_FACTOR: usize = 4;
const SMALLEST_TIER_BYTES: usize = 32 << 10;
const MAX_SOURCES: usize = 12;
/// Forgetting one document rewrites its segment, so segments stop growing here.
const MAX_SEGMENT_BYTES: usize = 128 << 20;
/// Work is counted in bytes copied; a list and a posting cost about this many.
const WORK_PER_LIST: usize = 200;
const WORK_PER_POSTING: usize = 8;
/// For a document that was deleted before the merge began.
const LEFT_OUT: u32 = u32::MAX;

/// Which of `segments` are worth merging next, in their order; none when the index is in shape.
pub fn plan<'a>(segments: impl Iterator<Item = (usize, &'a Segment)>) -> Vec<usize> {
    let tier = |bytes: usize| (bytes / SMALLEST_TIER_BYTES).max(1).ilog(TIER_FACTOR);
    let mut sized: Vec<_> =
        segments.map(|(nth, segment)| (segment.live_bytes(), nth, segment)).collect();
    sized.sort_by_key(|&(bytes, nth, _)| (bytes, nth));
    for peers in sized.chunk_by(|a, b| tier(a.0) == tier(b.0)) {
        let mut total = 0;
        let fitting = peers.iter().take(MAX_SOURCES).take_while(|(bytes, ..)| {
            total += bytes;
            total <= MAX_SEGMENT_BYTES
        });
        let mut chosen: Vec<usize> = fitting.map(|&(_, nth, _)| nth).collect();
        if peers.len() >= TIER_FACTOR && chosen.len() > 1 {
            chosen.sort_unstable();
            return chosen;
        }
    }
    let is_wasteful = |segment: &Segment| segment.live_bytes() < segment.source.size() / 3 * 2;
    sized
        .iter()
        .filter(|(.., segment)| is_wasteful(segment))
        .map(|&(_, nth, _)| nth)
        .take(1)
        .collect()
}

/// Every call takes the same segments, in the same order. They may gain deletions in between.
pub struct Merge {
    cursors: Vec<Cursor>,
    documents: Documents,
    writer: SegmentWriter,
}

#[derive(Default)]
struct Cursor {
    /// Each document's number in the new segment, or [`LEFT_OUT`].
    renumbered: Vec<u32>,
    window: Window,
    /// `None` at the end.
    block: Option<TermBlock>,
    next_block: usize,
    nth: usize,
}

impl Merge {
    pub fn start(sources: &[&Segment], fields: usize, sink: Sink) -> FileResult<Self> {
        let mut documents = Documents::new(fields);
        let mut cursors = Vec::new();
        for source in sources {
            let old = &source.documents;
            let renumber = |(document, &key): (u32, &u32)| {
                if !old.is_live(document) {
                    return LEFT_OUT;
                }
                documents.push(key, &old.lengths_of(document));
                documents.count() - 1
            };
            let renumbered = (0..).zip(&old.keys).map(renumber).collect();
            let mut cursor = Cursor { renumbered, ..Cursor::default() };
            cursor.load_block(source)?;
            cursors.push(cursor);
        }
        Ok(Self { cursors, documents, writer: SegmentWriter::new(sink) })
    }

    /// Does about `work` bytes' worth. True once every term is written.
    pub fn step(&mut self, sources: &[&Segment], mut work: usize) -> FileResult<bool> {
        let (mut term, mut holders, mut lists) = (String::new(), Vec::new(), Vec::new());
        let (mut postings, mut positions) = (Vec::new(), Vec::new());
        while work > 0 {
            let Some(least) = self.cursors.iter().filter_map(Cursor::term).min() else {
                return Ok(true);
            };
            least.clone_into(&mut term);
            holders.clear();
            holders
                .extend((0..sources.len()).filter(|&nth| self.cursors[nth].term() == Some(&term)));
            lists.clear();
            for &holder in &holders {
                lists.extend(self.cursors[holder].lists().map(|list| (holder, list)));
            }
            lists.sort_unstable_by_key(|(holder, list)| (list.field, *holder));
            for same_field in lists.chunk_by(|a, b| a.1.field == b.1.field) {
                postings.clear();
                positions.clear();
                for (holder, list) in same_field {
                    self.cursors[*holder].copy(
                        sources[*holder],
                        list,
                        &mut postings,
                        &mut positions,
                    )?;
                    let cost = list.count as usize * WORK_PER_POSTING + list.positions.len();
                    work = work.saturating_sub(WORK_PER_LIST + cost);
                }
                self.writer.add(&term, same_field[0].1.field, &postings, &positions);
            }
            self.writer.sink.drain()?;
            for &holder in &holders {
                self.cursors[holder].advance(sources[holder])?;
            }
        }
        Ok(false)
    }

    /// The new segment, with the deletions made meanwhile; `None` when it has no documents.
    pub fn finish(mut self, sources: &[&Segment]) -> FileResult<Option<Segment>> {
        for (cursor, source) in self.cursors.iter().zip(sources) {
            let old = &source.documents.deletions;
            let renumber = |document: u32| cursor.renumbered.get(document as usize);
            for &document in old.documents.iter().filter_map(renumber).filter(|&&it| it != LEFT_OUT)
            {
                self.documents.deletions.documents.insert(document);
                self.documents.deletions.holds_removed |= old.holds_removed;
            }
        }
        let source = self.writer.finish(&self.documents).finish()?;
        Ok((self.documents.count() > 0).then(|| Segment::new(source, self.documents)))
    }
}

impl Cursor {
    fn term(&self) -> Option<&str> {
        self.block.as_ref().map(|block| block.terms.get(self.nth))
    }

    fn lists(&self) -> impl Iterator<Item = List> {
        self.block.iter().flat_map(|block| block.lists(self.nth))
    }

    fn advance(&mut self, source: &Segment) -> FileResult<()> {
        self.nth += 1;
        match &self.block {
            Some(block) if self.nth == block.terms.count() => self.load_block(source),
            _ => Ok(()),
        }
    }

    fn load_block(&mut self, source: &Segment) -> FileResult<()> {
        self.block = source.whole_block(self.next_block, &mut self.window)?;
        (self.next_block, self.nth) = (self.next_block + 1, 0);
        Ok(())
    }

    /// Appends what is live of `list`. Positions are copied as they are, in long runs.
    fn copy(
        &mut self,
        source: &Segment,
        list: &List,
        postings: &mut Vec<Posting>,
        positions: &mut Vec<u8>,
    ) -> FileResult<()> {
        let (first, mut offset, mut gaps) = (postings.len(), 0usize, Vec::new());
        source.postings_through(&mut self.window, list, |posting| {
            let end = offset.saturating_add(posting.position_bytes());
            match self.renumbered[posting.document as usize] {
                LEFT_OUT => gaps.push(offset..end),
                document => postings.push(Posting { document, ..posting }),
            }
            offset = end;
        })?;
        let bytes = source.source.read(list.positions.clone(), &mut self.window)?;
        let seam = postings.get(first.saturating_sub(1)..=first).unwrap_or_default();
        let in_order = seam.is_sorted_by(|a, b| a.document < b.document);
        if !in_order || !bytes.is_empty() && bytes.len() != offset {
            return Err(damaged("a list of postings"));
        }
        if !bytes.is_empty() {
            let mut kept_from = 0;
            for gap in gaps {
                positions.extend_from_slice(&bytes[kept_from..gap.start]);
                kept_from = gap.end;
            }
            positions.extend_from_slice(&bytes[kept_from..]);
        }
        Ok(())
    }
}
