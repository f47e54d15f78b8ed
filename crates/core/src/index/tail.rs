//! The newest documents, inverted in hash tables until they are sealed into a segment.
//!
//! Each spelling is analysed once: after that, a token costs one table lookup and one append.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Analysis;
use super::documents::Documents;
use super::postings::{Posting, encode_position};
use super::segment::Segment;
use super::writer::SegmentWriter;

const INLINE_TOKEN_BYTES: usize = 16;
/// Roughly what the tables spend on each.
const BYTES_PER_TERM: usize = 128;
const BYTES_PER_TOKEN: usize = 4;

pub struct Tail {
    pub documents: Documents,
    fields: Vec<FieldTail>,
}

#[derive(Default)]
struct FieldTail {
    short_spellings: FxHashMap<InlineToken, Spelling>,
    long_spellings: FxHashMap<Box<str>, Spelling>,
    lists: Lists,
    tokens: usize,
}

/// A token exactly as written.
struct Spelling {
    /// Its terms, within [`Lists::spelled`].
    terms: Range<u32>,
    last_document: u32,
}

#[derive(Default)]
struct Lists {
    by_term: FxHashMap<Box<str>, u32>,
    spelled: Vec<u32>,
    all: Vec<GrowingList>,
}

struct GrowingList {
    /// Kept apart from the others, which spares most tokens a trip to the heap.
    latest: Posting,
    earlier: Vec<Posting>,
    positions: SmallVec<[u8; 8]>,
    last_position: u32,
}

/// A token of up to 16 bytes, padded with 0xFF, which UTF-8 never uses.
/// A pair, because an array would be hashed as bytes, which is slower.
type InlineToken = (u64, u64);

impl Tail {
    pub fn new(fields: usize) -> Self {
        let tails = (0..fields).map(|_| FieldTail::default()).collect();
        Self { documents: Documents::new(fields), fields: tails }
    }

    pub fn heap_bytes(&self) -> usize {
        let bytes = |field: &FieldTail| {
            field.lists.spelled.len() * BYTES_PER_TERM + field.tokens * BYTES_PER_TOKEN
        };
        self.fields.iter().map(bytes).sum()
    }

    /// Returns the length of each field; 0 for one that is absent.
    pub fn add<A: Analysis>(&mut self, key: u32, texts: &[Option<&str>]) -> Vec<u32> {
        let document = self.documents.count();
        let mut lengths = vec![0; self.fields.len()];
        for ((field, text), length) in self.fields.iter_mut().zip(texts).zip(&mut lengths) {
            *length = text.map_or(0, |text| field.add::<A>(document, text));
        }
        self.documents.push(key, &lengths);
        lengths
    }

    pub fn seal(self) -> Segment {
        let mut sorted = Vec::new();
        for (field, FieldTail { lists, .. }) in self.fields.iter().enumerate() {
            for (term, &list) in &lists.by_term {
                // Most comparisons end at the leading bytes, without following the pointer.
                let head = padded(term.as_bytes(), 0).map(u64::from_be_bytes);
                sorted.push((head, &**term, field, &lists.all[list as usize]));
            }
        }
        sorted.sort_unstable_by_key(|&(head, term, field, _)| (head, term, field));
        let (mut writer, mut postings) = (SegmentWriter::default(), Vec::new());
        for (_, term, field, list) in sorted {
            postings.clone_from(&list.earlier);
            postings.push(list.latest);
            writer.add(term, field, &postings, &list.positions);
        }
        Segment::new(writer.finish(&self.documents).into_memory(), self.documents)
    }
}

impl FieldTail {
    fn add<A: Analysis>(&mut self, document: u32, text: &str) -> u32 {
        let (mut position, mut distinct) = (0, 0);
        for token in A::tokens(text) {
            let mut analyse = || self.lists.analyse::<A>(&text[token.clone()], document);
            let spelling = if token.len() <= INLINE_TOKEN_BYTES {
                self.short_spellings.entry(inline_key(text, &token)).or_insert_with(analyse)
            } else if let Some(known) = self.long_spellings.get_mut(&text[token.clone()]) {
                known
            } else {
                self.long_spellings.entry(text[token.clone()].into()).or_insert(analyse())
            };
            distinct += u32::from(spelling.last_document != document);
            spelling.last_document = document;
            for term in spelling.terms.clone() {
                let list = self.lists.spelled[term as usize];
                self.lists.all[list as usize].record::<A>(document, position);
            }
            position += 1;
        }
        self.tokens += position as usize;
        A::length(position, distinct)
    }
}

impl Lists {
    #[cold]
    fn analyse<A: Analysis>(&mut self, token: &str, document: u32) -> Spelling {
        let start = self.spelled.len() as u32;
        A::terms(token, |term| {
            self.spelled.push(*self.by_term.entry(term.into()).or_insert_with(|| {
                self.all.push(GrowingList::new(document));
                self.all.len() as u32 - 1
            }));
        });
        Spelling { terms: start..self.spelled.len() as u32, last_document: u32::MAX }
    }
}

impl GrowingList {
    fn new(document: u32) -> Self {
        let latest = Posting { document, frequency: 0, extra_bytes: 0 };
        Self { latest, earlier: Vec::new(), positions: SmallVec::new(), last_position: 0 }
    }

    #[inline]
    fn record<A: Analysis>(&mut self, document: u32, position: u32) {
        if self.latest.document != document {
            self.earlier.push(self.latest);
            self.latest = Posting { document, frequency: 0, extra_bytes: 0 };
            self.last_position = 0;
        }
        self.latest.frequency += 1;
        if A::POSITIONS {
            let step = position - std::mem::replace(&mut self.last_position, position);
            self.latest.extra_bytes += encode_position(step, &mut self.positions);
        }
    }
}

#[inline]
fn inline_key(text: &str, token: &Range<usize>) -> InlineToken {
    const PADDING: [[u64; 2]; INLINE_TOKEN_BYTES + 1] = {
        let mut padding = [[0; 2]; INLINE_TOKEN_BYTES + 1];
        let mut length = 0;
        while length < INLINE_TOKEN_BYTES {
            let bits = u128::MAX << (8 * length);
            padding[length] = [bits as u64, (bits >> 64) as u64];
            length += 1;
        }
        padding
    };
    // Loading past the token and covering the excess is quicker than copying a varying length.
    let [low, high] = match text.as_bytes()[token.start..].as_chunks().0 {
        &[low, high, ..] => [low, high],
        _ => padded(&text.as_bytes()[token.clone()], u8::MAX),
    };
    let padding = PADDING[token.len()];
    (u64::from_le_bytes(low) | padding[0], u64::from_le_bytes(high) | padding[1])
}

fn padded(bytes: &[u8], padding: u8) -> [[u8; 8]; 2] {
    let mut words = [[padding; 8]; 2];
    let length = bytes.len().min(INLINE_TOKEN_BYTES);
    words.as_flattened_mut()[..length].copy_from_slice(&bytes[..length]);
    words
}
