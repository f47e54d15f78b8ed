//! Cuts a stream of tags and text into paragraphs, noting which of them each element holds.

use std::ops::Range;

use retrace_core::page_text::{self, BREAK};
use retrace_protocol::MAX_TEXT_CHARS;
use retrace_protocol::paragraph::{Form, ListEntry, Shape};

use super::furniture::{Hint, hint, is_in, is_unshown};
use crate::import::html_text::single_spaced;
use crate::input::html::{Node, Tag};

/// Elements that lie deeper are read as a part of their parent, which bounds each search of them.
const MAX_DEPTH: usize = 256;
/// Well beyond what an item keeps, so that it is marked as cut.
const MAX_BYTES: usize = 8 * MAX_TEXT_CHARS;
const MAX_BLOCKS: usize = 250_000;
const VOID_TAGS: &str = "area base br col embed hr img input link meta param source track wbr";
const BLOCK_TAGS: &str = "address article aside blockquote body caption center dd details dialog \
    div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main menu nav \
    ol p pre search section summary table tr ul";

pub struct Block {
    pub text: String,
    pub link_bytes: usize,
    pub form: Form,
}

pub struct Region {
    pub hint: Hint,
    pub blocks: Range<usize>,
}

struct Element {
    name: String,
    hint: Hint,
    first_block: usize,
    within: Within,
    /// In a numbered list, that of its next entry.
    number: Option<u32>,
}

/// What the text in an element takes from it and those around it.
#[derive(Clone, Copy, Default)]
struct Within {
    is_unshown: bool,
    is_link: bool,
    is_code: bool,
    is_quote: bool,
    heading: Option<u32>,
    depth: u32,
}

#[derive(Default)]
pub struct Outline {
    pub blocks: Vec<Block>,
    /// Each comes after those inside it.
    pub regions: Vec<Region>,
    open: Vec<Element>,
    text: String,
    link_bytes: usize,
    bytes: usize,
    entry: Option<ListEntry>,
    /// Where each cell starts in `text`, while a table's row has held nothing but a line.
    cells: Option<Vec<usize>>,
    is_header_row: bool,
    table_has_rows: bool,
    /// The last thing read was a line break.
    is_after_break: bool,
}

/// The blocks as one text, each with its form. A listing with blank lines is several paragraphs.
pub fn marked<'a>(blocks: impl IntoIterator<Item = (&'a Block, bool)>) -> String {
    let (mut paragraphs, mut forms) = (Vec::new(), Vec::new());
    for (block, secondary) in blocks {
        let parts = block.text.split(BREAK).map(|part| part.trim_matches('\n'));
        for (at, part) in parts.filter(|part| !part.trim().is_empty()).enumerate() {
            let mut form = Form { secondary, ..block.form.clone() };
            if at > 0 {
                (form.entry, form.shape) = (None, Some(Shape::Code { continues: true }));
            }
            paragraphs.push(part);
            forms.push(form);
        }
    }
    page_text::marked(&paragraphs.join(BREAK), &forms)
}

impl Outline {
    pub fn feed(&mut self, node: &Node) {
        match node {
            Node::Open(tag) => self.open(tag),
            Node::Close(name) if !is_in("body html", name) => self.close(name, ""),
            Node::Text(text) => self.write(text),
            _ => {}
        }
    }

    pub fn finish(&mut self) {
        self.close_to(0);
        self.end_block();
    }

    pub fn is_in_unshown(&self) -> bool {
        self.within().is_unshown
    }

    fn within(&self) -> Within {
        self.open.last().map(|element| element.within).unwrap_or_default()
    }

    fn write(&mut self, text: &str) {
        let within = self.within();
        if within.is_unshown || self.bytes > MAX_BYTES || self.blocks.len() > MAX_BLOCKS {
            return;
        }
        let words = text.trim().len();
        self.is_after_break &= words == 0;
        self.link_bytes += if within.is_link { words } else { 0 };
        self.bytes += words;
        self.text.push_str(text);
    }

    fn open(&mut self, tag: &Tag) {
        let (name, is_block) = (&*tag.name, is_in(BLOCK_TAGS, &tag.name));
        // The end tags that HTML lets a page leave out.
        match name {
            "li" => self.close("li", "ol ul menu"),
            "dd" | "dt" => self.close("dd dt", "dl"),
            "td" | "th" => self.close("td th", "tr table"),
            "tr" => self.close("tr", "table"),
            "a" => self.close("a", "td th"),
            _ => {}
        }
        if is_block {
            self.close("p", "button object td template th");
        }
        let mut within = self.within();
        if !within.is_unshown {
            self.start(name, is_block);
        }
        let is_empty = tag.is_self_closing && (within.is_unshown || is_in("svg math", name));
        let hides = !within.is_unshown && is_unshown(tag);
        if is_empty || is_in(VOID_TAGS, name) || (self.open.len() >= MAX_DEPTH && !hides) {
            return;
        }
        within.is_unshown |= hides;
        within.is_link |= name == "a" && tag.attribute("href").is_some();
        within.is_code |= name == "pre";
        within.is_quote |= name == "blockquote";
        within.depth += u32::from(name == "li");
        let level = name.strip_prefix('h').and_then(|level| level.parse().ok());
        within.heading = level.filter(|level| (1..=6).contains(level)).or(within.heading);
        let start = || tag.attribute("start").and_then(|it| it.parse().ok()).unwrap_or(1);
        self.open.push(Element {
            name: name.into(),
            hint: if is_block || name == "td" { hint(tag) } else { Hint::None },
            first_block: self.blocks.len(),
            within,
            number: (name == "ol").then(start),
        });
    }

    fn start(&mut self, name: &str, is_block: bool) {
        let is_code = self.within().is_code;
        match (name, &mut self.cells) {
            ("br", _) if is_code => self.text.push('\n'),
            (_, _) if is_code => {}
            // Old pages part their paragraphs with two.
            ("br", _) if self.is_after_break => self.end_block(),
            ("br", _) => {
                self.text.push(' ');
                self.is_after_break = true;
            }
            ("td" | "th", Some(cells)) => {
                cells.push(self.text.len());
                self.text.push(' ');
                self.is_header_row &= name == "th";
            }
            // Cells often wrap their one line.
            ("p", Some(cells))
                if cells.last().is_some_and(|&at| self.text[at..].trim().is_empty()) => {}
            ("td" | "th", None) => self.end_block(),
            _ if is_block => self.end_block(),
            _ => {}
        }
        match name {
            "table" => self.table_has_rows = false,
            "tr" if !is_code => (self.cells, self.is_header_row) = (Some(Vec::new()), true),
            "li" => {
                let next = self.open.last_mut().and_then(|list| list.number.as_mut());
                let number = next.map(|next| std::mem::replace(next, next.saturating_add(1)));
                self.entry = Some(ListEntry { number });
            }
            _ => {}
        }
    }

    /// Closes the innermost of `names`, unless one of `bounds` lies inside it.
    fn close(&mut self, names: &str, bounds: &str) {
        let is_met = |it: &Element| is_in(names, &it.name) || is_in(bounds, &it.name);
        let found = self.open.iter().rposition(is_met);
        if let Some(at) = found.filter(|&at| is_in(names, &self.open[at].name)) {
            self.close_to(at);
        }
    }

    fn close_to(&mut self, depth: usize) {
        while let Some(Element { name, within, .. }) = self.open.get(depth..).and_then(<[_]>::last)
        {
            let is_cell = is_in("td th", name);
            match &**name {
                _ if within.is_unshown => {}
                "div" | "p" if within.is_code && !self.text.ends_with('\n') => self.text.push('\n'),
                _ if within.is_code && name != "pre" => {}
                "tr" => self.end_row(),
                _ if self.cells.is_some() && (is_cell || name == "p") => {}
                _ if is_cell || is_in(BLOCK_TAGS, name) => self.end_block(),
                _ => {}
            }
            let Some(Element { name, hint, first_block, .. }) = self.open.pop() else { return };
            if name == "li" {
                self.entry = None;
            }
            if hint != Hint::None && first_block < self.blocks.len() {
                self.regions.push(Region { hint, blocks: first_block..self.blocks.len() });
            }
        }
    }

    fn end_row(&mut self) {
        let Some(starts) = self.cells.take().filter(|starts| starts.len() > 1) else {
            return self.end_block();
        };
        let ends = starts.iter().copied().skip(1).chain([self.text.len()]);
        let texts =
            starts.iter().zip(ends).map(|(&start, end)| single_spaced(&self.text[start..end]));
        let texts = Vec::from_iter(texts);
        if texts.iter().all(String::is_empty) {
            return self.end_block();
        }
        let cells = texts.iter().map(|text| text.split('|').count() as u32).collect();
        let continues = std::mem::replace(&mut self.table_has_rows, true);
        let shape = Shape::Row { continues, header: self.is_header_row, cells };
        self.add(single_spaced(&texts.join(" | ")), Some(shape));
    }

    fn end_block(&mut self) {
        let Within { is_code, is_quote, heading, .. } = self.within();
        self.cells = None;
        match heading {
            _ if is_code => {
                let code = self.text.trim_end().into();
                self.add(code, Some(Shape::Code { continues: false }));
            }
            Some(level) => self.add(single_spaced(&self.text), Some(Shape::Heading { level })),
            None => self.add(single_spaced(&self.text), is_quote.then_some(Shape::Quote)),
        }
    }

    fn add(&mut self, text: String, shape: Option<Shape>) {
        self.text.clear();
        self.is_after_break = false;
        let link_bytes = std::mem::take(&mut self.link_bytes).min(text.len());
        if !text.is_empty() {
            let (depth, entry) = (self.within().depth, self.entry.take());
            let form = Form { depth, entry, shape, ..Form::default() };
            self.blocks.push(Block { text, link_bytes, form });
        }
    }
}
