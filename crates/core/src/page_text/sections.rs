//! Puts a page's paragraphs together again into listings, tables, lists, posts and speech.

use std::iter::Peekable;

use retrace_protocol::paragraph::{Form, ListEntry, Owner, Shape};
use rustc_hash::FxHashMap;

use super::{BREAK, marks, paragraphs, words};

/// Deeper replies are shown at this level. Their bylines still say whom they answer.
const MAX_LEVEL: u32 = 8;
/// A transcript's lines are joined until a sentence ends after the first, or until the second.
const SPEECH_SECONDS: [u32; 2] = [15, 30];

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
    /// With how many replies deep it is.
    Post(u32, Vec<Section<'a>>),
    Byline(&'a str),
    /// These two have the second of the video at which they begin.
    Chapter(u32, &'a str),
    Speech(u32, String),
}

/// A second of a video as its player shows it.
pub fn clock_time(second: u32) -> String {
    match (second / 3600, second / 60 % 60, second % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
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
    (by_owner(main), by_owner(secondary))
}

fn by_owner(paragraphs: Vec<Paragraph<'_>>) -> Vec<Section<'_>> {
    let (mut sections, mut levels) = (Vec::new(), FxHashMap::default());
    let mut rest = paragraphs.into_iter().peekable();
    while let Some(first) = rest.next() {
        let (start, owner) = (first.start, first.form.owner);
        if let Some(Owner::Moment { second }) = owner {
            add_moment(&mut sections, second, &first);
            continue;
        }
        let above = match first.form.shape {
            Some(Shape::Byline { parent: Some(id) }) => levels.get(&Owner::Post { id }).copied(),
            _ => None,
        };
        let mut own = vec![first];
        own.extend(std::iter::from_fn(|| rest.next_if(|it| it.form.owner == owner)));
        let inner = Joiner(own.into_iter().peekable()).within(0);
        match owner {
            None => sections.extend(inner),
            Some(owner) => {
                let level = above.map_or(0, |level: u32| MAX_LEVEL.min(level + 1));
                levels.insert(owner, level);
                sections.push(Section { start, content: Content::Post(level, inner) });
            }
        }
    }
    sections
}

fn add_moment<'a>(sections: &mut Vec<Section<'a>>, second: u32, line: &Paragraph<'a>) {
    let goes_on = |began: u32, said: &str| {
        let is_open = !said.ends_with(['.', '!', '?', '。', '！', '？']);
        second.saturating_sub(began) < SPEECH_SECONDS[usize::from(is_open)]
    };
    let content = match sections.last_mut().map(|last| &mut last.content) {
        _ if line.form.shape.is_some() => Content::Chapter(second, line.words),
        Some(Content::Speech(began, said)) if goes_on(*began, said) => {
            return said.extend([" ", line.words]);
        }
        _ => Content::Speech(second, line.words.to_owned()),
    };
    sections.push(Section { start: line.start, content });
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
            Some(Shape::Byline { .. }) => Content::Byline(words),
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
