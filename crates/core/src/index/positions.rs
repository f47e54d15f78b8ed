//! Where terms stand in chosen documents. Only those documents' positions are read.

use std::ops::Range;

use super::bits::Bits;
use super::pages::Window;
use super::postings::decode_positions;
use super::reader::{Reader, Term};
use crate::files::FileResult;

/// A field in the high half, and a position in it in the low. So places sort as a reader meets
/// them, and no phrase reaches from one field into the next.
pub type Place = u64;

pub fn field_of(place: Place) -> usize {
    (place >> 32) as usize
}

/// Follows several terms as if they were one, through documents in rising order.
pub struct Positions<'a> {
    reader: &'a Reader<'a>,
    terms: Vec<&'a Term>,
    fields: &'a [usize],
    among: &'a Bits,
    /// The segment that `cursors` are for, and the first document after it.
    segment: (usize, u32),
    cursors: Vec<Cursor>,
    places: Vec<Place>,
}

struct Cursor {
    field_start: Place,
    /// The documents still to come, last first, each with the bytes that hold its positions.
    postings: Vec<(u32, Range<usize>)>,
    window: Window,
}

impl<'a> Positions<'a> {
    /// Only documents `among` these may be asked for.
    pub fn new(
        reader: &'a Reader,
        terms: Vec<&'a Term>,
        fields: &'a [usize],
        among: &'a Bits,
    ) -> Self {
        let (segment, cursors, places) = Default::default();
        Self { reader, terms, fields, among, segment, cursors, places }
    }

    /// In rising order.
    pub fn within(&mut self, document: u32) -> FileResult<&[Place]> {
        if document >= self.segment.1 {
            self.enter(self.reader.segment_of(document))?;
        }
        let source = &self.reader.segments[self.segment.0].source;
        let mut runs = 0;
        self.places.clear();
        for Cursor { field_start, postings, window } in &mut self.cursors {
            while let Some((passed, range)) = postings.pop_if(|next| next.0 <= document) {
                if passed == document {
                    let bytes = source.read(range, window)?;
                    decode_positions(bytes, |at| self.places.push(*field_start | Place::from(at)));
                    runs += 1;
                }
            }
        }
        if runs > 1 {
            self.places.sort();
        }
        Ok(&self.places)
    }

    fn enter(&mut self, number: usize) -> FileResult<()> {
        let base = self.reader.bases[number];
        self.cursors.clear();
        for (segment, list) in self.terms.iter().flat_map(|term| &term.lists) {
            if *segment == number && self.fields.contains(&list.field) {
                let (mut postings, mut offset) = (Vec::new(), list.positions.start);
                self.reader.segments[number].postings(list, |posting| {
                    let start = offset;
                    offset = start.saturating_add(posting.position_bytes());
                    if self.among.contains(base + posting.document) {
                        postings.push((base + posting.document, start..offset));
                    }
                })?;
                postings.reverse();
                let field_start = (list.field as Place) << 32;
                self.cursors.push(Cursor { field_start, postings, window: Window::default() });
            }
        }
        self.segment = (number, self.reader.bases[number + 1]);
        Ok(())
    }
}
