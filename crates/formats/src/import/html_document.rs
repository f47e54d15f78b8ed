//! Recognises an HTML export by its content and feeds it to that format's parser.

use std::io::Read;

use retrace_protocol::transfer::ImportFormat;

use super::bookmarks::Bookmarks;
use super::gemini_html::ActivityCards;
use super::record::{Parsed, Step};
use crate::Problem;
use crate::input::html::{Node, Nodes};

/// Takeout puts about 150 kB of styles before its first record.
const MAX_FOREIGN_BYTES: usize = 1 << 20;

pub struct HtmlDocument {
    nodes: Nodes,
    bookmarks: Option<Bookmarks>,
    activity: ActivityCards,
}

impl HtmlDocument {
    pub fn new(input: Box<dyn Read>, utc_offset_ms: i64) -> Self {
        Self {
            nodes: Nodes::new(input),
            bookmarks: None,
            activity: ActivityCards::new(utc_offset_ms),
        }
    }

    pub fn step(&mut self, format: &mut Option<ImportFormat>) -> Result<Step, Problem> {
        let node = match self.nodes.step() {
            Ok(Some(node)) => node,
            Ok(None) if format.is_some() => return Ok(Step::End),
            Err(problem) if format.is_some() => return Err(problem),
            _ => return Err(Problem::Unknown),
        };
        if format.is_none() && self.nodes.bytes_since_record() > MAX_FOREIGN_BYTES {
            return Err(Problem::Unknown);
        }
        if matches!(&node, Node::Doctype(name) if name.starts_with("netscape-bookmark-file")) {
            self.bookmarks = Some(Bookmarks::default());
            *format = Some(ImportFormat::Bookmarks);
        }
        let parsed: Option<Parsed> = match &mut self.bookmarks {
            Some(bookmarks) => bookmarks.feed(node),
            None => self.activity.feed(node),
        };
        if self.activity.is_gemini() {
            format.get_or_insert(ImportFormat::Gemini);
        }
        if parsed.is_some() && format.is_some() {
            self.nodes.end_record();
        }
        Ok(parsed.map_or(Step::NothingYet, Step::Record))
    }
}
