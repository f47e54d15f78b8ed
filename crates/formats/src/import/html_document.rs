//! Recognises an HTML export by its content and feeds it to that format's reader.

use std::io::Read;

use retrace_protocol::transfer::ImportFormat;

use super::importers;
use super::record::{HtmlReader, Step, UtcOffset};
use crate::Problem;
use crate::input::html::Nodes;
use crate::limits::MAX_RECORD_BYTES;

/// Takeout puts about 150 kB of styles before its first record.
const MAX_FOREIGN_BYTES: usize = 1 << 20;

pub struct HtmlDocument {
    nodes: Nodes,
    utc_offset: UtcOffset,
    reader: Option<(ImportFormat, Box<dyn HtmlReader>)>,
}

impl HtmlDocument {
    pub fn new(input: Box<dyn Read>, utc_offset: UtcOffset) -> Self {
        Self { nodes: Nodes::new(input, MAX_FOREIGN_BYTES), utc_offset, reader: None }
    }

    pub fn step(&mut self, format: &mut Option<ImportFormat>) -> Result<Step, Problem> {
        let node = match self.nodes.step() {
            Ok(Some(node)) => node,
            Ok(None) if format.is_some() => {
                let last = self.reader.take().and_then(|(_, mut reader)| reader.feed(None));
                return Ok(last.map_or(Step::End, Step::Record));
            }
            Err(problem) if format.is_some() || problem == Problem::Encoding => {
                return Err(problem);
            }
            _ => return Err(Problem::Unknown),
        };
        if self.reader.is_none() {
            self.reader = importers::HTML.iter().find_map(|importer| {
                Some((importer.format, (importer.start)(&node, &self.utc_offset)?))
            });
        }
        let Some((candidate, reader)) = &mut self.reader else { return Ok(Step::NothingYet) };
        let parsed = reader.feed(Some(node));
        if reader.is_recognised() && (parsed.is_some() || self.nodes.limit() < MAX_RECORD_BYTES) {
            *format = Some(*candidate);
            self.nodes.allow(MAX_RECORD_BYTES);
        }
        Ok(parsed.map_or(Step::NothingYet, Step::Record))
    }
}
