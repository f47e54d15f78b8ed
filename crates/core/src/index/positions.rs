//! Where terms stand in chosen documents. Only those documents' positions are read.

use std::ops::Range;

use super::pages::Window;
use super::postings::decode_positions;
use super::reader::{Reader, Term};
use crate::files::FileResult;

/// A field and a position in it.
pub type Place = (u32, u32);

/// Follows several terms as if they were one. Ask for documents in rising order: each change of
/// segment decodes the terms' postings there.
pub struct Positions<'a> {
    reader: &'a Reader<'a>,
    terms: Vec<&'a Term>,
    fields: &'a [usize],
    segment: Option<usize>,
    cursors: Vec<Cursor>,
    places: Vec<Place>,
}

struct Cursor {
    field: u32,
    /// Each document, with the bytes that hold its positions.
    postings: Vec<(u32, Range<usize>)>,
    window: Window,
}

impl<'a> Positions<'a> {
    pub fn new(reader: &'a Reader, terms: Vec<&'a Term>, fields: &'a [usize]) -> Self {
        Self { reader, terms, fields, segment: None, cursors: Vec::new(), places: Vec::new() }
    }

    /// In rising order.
    pub fn within(&mut self, document: u32) -> FileResult<&[Place]> {
        let number = self.reader.segment_of(document);
        if self.segment != Some(number) {
            self.enter(number)?;
        }
        let source = &self.reader.segments[number].source;
        let local = document - self.reader.bases[number];
        self.places.clear();
        for Cursor { field, postings, window } in &mut self.cursors {
            if let Ok(nth) = postings.binary_search_by_key(&local, |posting| posting.0) {
                let bytes = source.read(postings[nth].1.clone(), window)?;
                decode_positions(bytes, |position| self.places.push((*field, position)));
            }
        }
        self.places.sort_unstable();
        Ok(&self.places)
    }

    fn enter(&mut self, number: usize) -> FileResult<()> {
        self.segment = None;
        self.cursors.clear();
        for (segment, list) in self.terms.iter().flat_map(|term| &term.lists) {
            if *segment == number && self.fields.contains(&list.field) {
                let (mut postings, mut offset) = (Vec::new(), list.positions.start);
                self.reader.segments[number].postings(list, |posting| {
                    let start = offset;
                    offset = start.saturating_add(posting.position_bytes());
                    postings.push((posting.document, start..offset));
                })?;
                let field = list.field as u32;
                self.cursors.push(Cursor { field, postings, window: Window::default() });
            }
        }
        self.segment = Some(number);
        Ok(())
    }
}
