//! Recognises an HTML export by its content and feeds it to that format's reader. Any other HTML
//! is a saved page.

use std::io::Read;

use retrace_protocol::transfer::ImportFormat;

use super::importers;
use super::record::{HtmlReader, Parsed, Step, UtcOffset};
use super::saved::HtmlPage;
use crate::Problem;
use crate::input::html::{Node, Nodes};
use crate::limits::MAX_RECORD_BYTES;

/// What only looks like an export, as another product's Takeout does, is given up after this.
const MAX_FOREIGN_BYTES: usize = 1 << 20;

pub struct HtmlDocument {
    nodes: Nodes,
    utc_offset: UtcOffset,
    /// Until an export starts, or the document ends.
    page: Option<HtmlPage>,
    reader: Option<(ImportFormat, Box<dyn HtmlReader>)>,
}

impl HtmlDocument {
    pub fn new(input: Box<dyn Read>, utc_offset: UtcOffset) -> Self {
        let nodes = Nodes::new(input, MAX_RECORD_BYTES);
        Self { nodes, utc_offset, page: Some(HtmlPage::default()), reader: None }
    }

    pub fn step(&mut self, path: &str, format: &mut Option<ImportFormat>) -> Result<Step, Problem> {
        let is_page = self.page.as_ref().is_some_and(|page| page.may_be_page(path));
        let is_known = format.is_some() && self.page.is_none();
        let node = match self.nodes.step() {
            Ok(Some(node)) => node,
            Ok(None) if is_page || is_known => return self.conclude(path, format),
            Err(Problem::RecordTooLarge) if is_page => return Err(Problem::FileTooLarge),
            Err(problem) if is_page || is_known || problem == Problem::Encoding => {
                return Err(problem);
            }
            _ => return Err(Problem::Unknown),
        };
        if let Some(page) = &mut self.page {
            // A page may say anything, so only its title can make it an export.
            let may_start = page.is_in_title() || !matches!(node, Node::Text(_));
            self.reader = importers::HTML.iter().filter(|_| may_start).find_map(|importer| {
                Some((importer.format, (importer.start)(&node, &self.utc_offset)?))
            });
            if self.reader.is_none() {
                page.feed(&node);
                return Ok(Step::NothingYet);
            }
            self.page = None;
            self.nodes.allow(MAX_FOREIGN_BYTES);
        }
        let Some((candidate, reader)) = &mut self.reader else { return Ok(Step::NothingYet) };
        let parsed = reader.feed(Some(node));
        if reader.is_recognised() && (parsed.is_some() || self.nodes.limit() < MAX_RECORD_BYTES) {
            *format = Some(*candidate);
            self.nodes.allow(MAX_RECORD_BYTES);
        }
        Ok(parsed.map_or(Step::NothingYet, Step::Record))
    }

    fn conclude(&mut self, path: &str, format: &mut Option<ImportFormat>) -> Result<Step, Problem> {
        // Pages often leave elements open, so theirs say nothing of whether they are whole.
        if let Some(page) = self.page.take() {
            let page = page.item(path)?;
            *format = Some(ImportFormat::SavedPage);
            return Ok(Step::Record(Parsed::File(page)));
        }
        match self.reader.take() {
            Some(_) if self.nodes.is_unfinished() => Err(Problem::CutOff),
            Some((_, mut reader)) => Ok(reader.feed(None).map_or(Step::End, Step::Record)),
            None => Ok(Step::End),
        }
    }
}
