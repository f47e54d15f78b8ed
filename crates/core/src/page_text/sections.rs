//! Puts a page's paragraphs together again into listings, tables and lists.

use std::iter::Peekable;

use retrace_protocol::paragraph::{Form, ListEntry, Shape};

use super::{BREAK, marks, paragraphs, words};

#[derive(Debug, PartialEq)]
pub struct Section<'a> {
    /// Where it begins in the plain text, in UTF-16 code units.
    pub start: u32,
    pub content: Content<'a>,
}

#[derive(Debug, PartialEq)]
pub enum Content<'a> {
    Paragraph(&'a str),
    Heading(u8, &'a str),
    Quote(&'a str),
    Code(String),
    /// The first row is the header, and has no cells if the table has none.
    Table(Vec<Vec<&'a str>>),
    /// With the number of its first entry, if they are numbered.
    List(Option<u32>, Vec<Vec<Section<'a>>>),
}

struct Paragraph<'a> {
    start: u32,
    form: Form,
    words: &'a str,
}

/// The sections of the main text, and of the secondary text.
pub fn sections(text: &str) -> (Vec<Section<'_>>, Vec<Section<'_>>) {
    let mut next_start = 0;
    let all = paragraphs(text).map(|paragraph| {
        let (start, words) = (next_start, words(paragraph));
        next_start += (words.encode_utf16().count() + BREAK.len()) as u32;
        Paragraph { start, form: marks::read(paragraph), words }
    });
    let (secondary, main): (Vec<_>, Vec<_>) = all.partition(|it| it.form.secondary);
    let [main, secondary] = [main, secondary].map(|it| Joiner(it.into_iter().peekable()).within(0));
    (main, secondary)
}

struct Joiner<'a>(Peekable<std::vec::IntoIter<Paragraph<'a>>>);

impl<'a> Joiner<'a> {
    /// Reads to the end of a list's entry at `depth`, or with 0 to the end of the text.
    fn within(&mut self, depth: u32) -> Vec<Section<'a>> {
        let mut sections = Vec::new();
        while let Some(Paragraph { start, form, .. }) = self.0.peek() {
            let opens_next = depth > 0 && form.entry.is_some() && !sections.is_empty();
            if form.depth < depth || (form.depth == depth && opens_next) {
                break;
            }
            let (start, is_deeper) = (*start, form.depth > depth);
            let content = if is_deeper { Some(self.list(depth + 1)) } else { self.block() };
            sections.extend(content.map(|content| Section { start, content }));
        }
        sections
    }

    fn list(&mut self, depth: u32) -> Content<'a> {
        let number = |it: &Paragraph| it.form.entry.filter(|_| it.form.depth == depth)?.number;
        let first = self.0.peek().and_then(number);
        let mut entries = vec![self.within(depth)];
        loop {
            let number = first.map(|first| first.saturating_add(entries.len() as u32));
            let follows = |it: &Paragraph| {
                it.form.depth == depth && it.form.entry == Some(ListEntry { number })
            };
            if !self.0.peek().is_some_and(follows) {
                return Content::List(first, entries);
            }
            entries.push(self.within(depth));
        }
    }

    fn block(&mut self) -> Option<Content<'a>> {
        let Paragraph { form, words, .. } = self.0.next()?;
        Some(match form.shape {
            None => Content::Paragraph(words),
            Some(Shape::Heading { level }) => Content::Heading(level as u8, words),
            Some(Shape::Quote) => Content::Quote(words),
            Some(Shape::Code { .. }) => {
                let mut code = words.to_owned();
                let continues = Some(Shape::Code { continues: true });
                while let Some(next) = self.0.next_if(|it| it.form.shape == continues) {
                    code.extend([BREAK, next.words]);
                }
                Content::Code(code)
            }
            Some(Shape::Row { header, cells, .. }) => {
                let mut rows = if header { Vec::new() } else { vec![Vec::new()] };
                rows.push(cells_of(words, &cells));
                while let Some(Paragraph { form, words, .. }) = self.0.peek()
                    && let Some(Shape::Row { continues: true, cells, .. }) = &form.shape
                {
                    rows.push(cells_of(words, cells));
                    self.0.next();
                }
                Content::Table(rows)
            }
        })
    }
}

/// Pieces that `counts` does not reach are a cell each, so no text is ever left out.
fn cells_of<'a>(row: &'a str, counts: &[u32]) -> Vec<&'a str> {
    let (mut cells, mut rest) = (Vec::new(), Some(row));
    for &pieces in counts {
        let Some(text) = rest.filter(|_| pieces > 0) else {
            cells.push("");
            continue;
        };
        let end = text.match_indices('|').nth(pieces as usize - 1).map(|(end, _)| end);
        cells.push(text[..end.unwrap_or(text.len())].trim());
        rest = end.map(|end| &text[end + 1..]);
    }
    cells.extend(rest.into_iter().flat_map(|rest| rest.split('|')).map(str::trim));
    cells
}
