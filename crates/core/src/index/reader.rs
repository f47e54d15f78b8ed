//! All segments as one index. Documents are numbered through them, deleted ones included.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::bits::Bits;
use super::commonest::Commonest;
use super::documents::Documents;
use super::postings::Posting;
use super::segment::{Segment, Step};
use super::terms::{Gap, List};
use crate::files::FileResult;

pub struct Reader<'a> {
    pub(super) segments: &'a [Segment],
    /// The number of each segment's first document, and then the number of documents.
    pub(super) bases: Vec<u32>,
    /// What is worked out from the documents holds for as long as this stays the same.
    pub version: u64,
}

/// A term found in the dictionary. It is valid only with the reader that found it.
#[derive(Debug, Clone)]
pub struct Term {
    pub text: String,
    /// As given in [`Verdict::Take`].
    pub distance: u32,
    /// With the segment that each is in, in the order of segment and then field.
    pub(super) lists: SmallVec<[(usize, List); 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Take {
        distance: u32,
    },
    Pass,
    /// Passes this term, and more.
    Skip(Gap),
    /// No later term is wanted.
    Stop,
}

impl Verdict {
    pub const TAKE: Self = Self::Take { distance: 0 };
}

impl Term {
    /// Over all fields and segments, deleted documents included.
    pub fn posting_count(&self) -> u32 {
        self.lists.iter().fold(0, |sum, (_, list)| list.count.saturating_add(sum))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(segments: &'a [Segment], version: u64) -> Self {
        let mut bases = vec![0];
        for segment in segments {
            bases.push(bases[bases.len() - 1] + segment.documents.count());
        }
        Self { segments, bases, version }
    }

    /// Every document's number is below this.
    pub fn size(&self) -> usize {
        self.bases[self.segments.len()] as usize
    }

    pub fn key(&self, document: u32) -> u32 {
        let segment = self.segment_of(document);
        self.segments[segment].documents.keys[(document - self.bases[segment]) as usize]
    }

    /// Calls `each` with every live document's number, key and field lengths.
    pub fn documents(&self, mut each: impl FnMut(u32, u32, &[u32])) {
        for (Segment { documents, .. }, base) in self.segments.iter().zip(&self.bases) {
            for (document, &key) in (0..).zip(&documents.keys) {
                if documents.is_live(document) {
                    each(base + document, key, &documents.lengths_of(document));
                }
            }
        }
    }

    /// Calls `each` with the number and the length of every live document that has `field`.
    pub fn field_lengths(&self, field: usize, mut each: impl FnMut(u32, u32)) {
        for (Segment { documents, .. }, base) in self.segments.iter().zip(&self.bases) {
            for (document, length) in documents.lengths[field].present() {
                if documents.is_live(document) {
                    each(base + document, length);
                }
            }
        }
    }

    /// The documents that are not deleted.
    pub fn live(&self) -> Bits {
        let mut live = Bits::below(self.size() as u32);
        for (Segment { documents, .. }, base) in self.segments.iter().zip(&self.bases) {
            documents
                .deletions
                .documents
                .iter()
                .for_each(|it| live.remove(base.saturating_add(it)));
        }
        live
    }

    /// The terms that start with `prefix` and that `judge` takes, in order. Each segment's
    /// dictionary is shown to `judge` in turn: a term, and how many leading bytes it is known to
    /// share with the one shown before.
    pub fn find(
        &self,
        prefix: &str,
        mut judge: impl FnMut(&str, usize) -> Verdict,
    ) -> FileResult<Vec<Term>> {
        let mut found: Vec<Term> = Vec::new();
        for (number, segment) in self.segments.iter().enumerate() {
            segment.scan(prefix, |block, nth, shared| {
                let text = block.terms.get(nth);
                match judge(text, shared) {
                    Verdict::Take { distance } => {
                        let lists = block.lists(nth).map(|list| (number, list)).collect();
                        found.push(Term { text: text.to_owned(), distance, lists });
                        Step::Next
                    }
                    Verdict::Pass => Step::Next,
                    Verdict::Skip(gap) => Step::Skip(gap),
                    Verdict::Stop => Step::Stop,
                }
            })?;
        }
        Ok(self.united(found))
    }

    /// The long words with `letters` inside that `accept` takes, from at most so many blocks of the
    /// dictionary. The first letters of a word are not inside it.
    pub fn with_inside(
        &self,
        letters: &str,
        mut blocks: usize,
        accept: impl Fn(&str) -> bool,
    ) -> FileResult<Vec<Term>> {
        let mut found = Vec::new();
        for (number, segment) in self.segments.iter().enumerate() {
            // Each segment has a share, and passes on what it does not use.
            let share = blocks.div_ceil(self.segments.len() - number);
            for block in segment.blocks_with(letters)?.take(share) {
                let block = block?;
                blocks -= 1;
                for nth in 0..block.terms.count() {
                    let text = block.terms.get(nth);
                    if text.len() > letters.len() && text.contains(letters) && accept(text) {
                        let lists = block.lists(nth).map(|list| (number, list)).collect();
                        found.push(Term { text: text.to_owned(), distance: 0, lists });
                    }
                }
            }
        }
        Ok(self.united(found))
    }

    /// Makes one term of each that several segments have.
    fn united(&self, mut found: Vec<Term>) -> Vec<Term> {
        if self.segments.len() > 1 {
            found.sort_by(|a, b| a.text.cmp(&b.text));
            found.dedup_by(|later, first| {
                let same = later.text == first.text;
                if same {
                    first.lists.append(&mut later.lists);
                }
                same
            });
        }
        found
    }

    pub fn exact(&self, text: &str) -> FileResult<Option<Term>> {
        let judge = |term: &str, _| if term == text { Verdict::TAKE } else { Verdict::Stop };
        Ok(self.find(text, judge)?.pop())
    }

    /// Of the terms that start with `prefix`, the `count` with the most postings in one segment.
    pub fn commonest(&self, prefix: &str, count: usize) -> FileResult<Vec<Term>> {
        let mut segments: Vec<&Segment> = self.segments.iter().collect();
        segments.sort_by_key(|segment| Reverse(segment.documents.count()));
        let mut common = Commonest::new(count);
        segments.iter().try_for_each(|segment| segment.offer_terms(prefix, &mut common))?;
        common.texts().filter_map(|text| self.exact(text).transpose()).collect()
    }

    /// Calls `each` with the number and the term's frequency, for every live document that has
    /// `term` in `field`, in rising order.
    #[inline]
    pub fn postings(
        &self,
        term: &Term,
        field: usize,
        mut each: impl FnMut(u32, u32),
    ) -> FileResult<()> {
        self.live_postings(term, field, |base, _, at| each(base + at.document, at.frequency))
    }

    /// The same, with the field's length as well.
    #[inline]
    pub fn postings_with_lengths(
        &self,
        term: &Term,
        field: usize,
        mut each: impl FnMut(u32, u32, u32),
    ) -> FileResult<()> {
        self.live_postings(term, field, |base, documents, at| {
            each(base + at.document, at.frequency, documents.lengths[field].get(at.document));
        })
    }

    #[inline]
    fn live_postings(
        &self,
        term: &Term,
        field: usize,
        mut each: impl FnMut(u32, &Documents, Posting),
    ) -> FileResult<()> {
        for (number, list) in term.lists.iter().filter(|(_, list)| list.field == field) {
            let (segment, base) = (&self.segments[*number], self.bases[*number]);
            segment.postings(list, |posting| {
                if segment.documents.is_live(posting.document) {
                    each(base, &segment.documents, posting);
                }
            })?;
        }
        Ok(())
    }

    /// How many live documents have `term` in `field`. Only segments with deletions are read.
    pub fn live_count(&self, term: &Term, field: usize) -> FileResult<u32> {
        let mut count = 0u32;
        for (number, list) in term.lists.iter().filter(|(_, list)| list.field == field) {
            let segment = &self.segments[*number];
            if segment.documents.deletions.documents.iter().next().is_none() {
                count = count.saturating_add(list.count);
            } else {
                let documents = &segment.documents;
                segment.postings(list, |at| count += u32::from(documents.is_live(at.document)))?;
            }
        }
        Ok(count)
    }

    pub(super) fn segment_of(&self, document: u32) -> usize {
        self.bases.partition_point(|&base| base <= document) - 1
    }
}
