//! The documents that are one record, and are read into memory to be parsed.

use std::io::Read;

use retrace_protocol::transfer::ImportFormat;

use super::record::{Parsed, Record, Step};
use super::saved::{markdown, mhtml, pdf};
use crate::input::has_extension;
use crate::limits::MAX_RECORD_BYTES;
use crate::markdown_zip::is_page_or_chat;
use crate::{Problem, locus};

#[derive(Clone, Copy, PartialEq)]
pub enum Whole {
    Markdown,
    Mhtml,
    Pdf,
}

pub fn is_markdown(path: &str) -> bool {
    has_extension(path, "markdown md")
}

pub struct WholeDocument {
    pub kind: Whole,
    /// `None` once it has been read.
    pub input: Option<Box<dyn Read>>,
}

impl WholeDocument {
    pub fn step(&mut self, path: &str, format: &mut Option<ImportFormat>) -> Result<Step, Problem> {
        let Some(input) = self.input.take() else { return Ok(Step::End) };
        let mut file = Vec::new();
        let is_large =
            input.take(MAX_RECORD_BYTES as u64).read_to_end(&mut file)? == MAX_RECORD_BYTES;
        Ok(Step::Record(match self.kind {
            Whole::Mhtml => {
                *format = Some(ImportFormat::SavedPage);
                Parsed::File(mhtml::read(path, &file)?)
            }
            _ if is_large => return Err(Problem::FileTooLarge),
            Whole::Pdf => {
                *format = Some(ImportFormat::Pdf);
                Parsed::File(pdf::read(path, &file)?)
            }
            Whole::Markdown => {
                note_or_page(path, str::from_utf8(&file).map_err(|_| Problem::Encoding)?, format)?
            }
        }))
    }
}

fn note_or_page(
    path: &str,
    file: &str,
    format: &mut Option<ImportFormat>,
) -> Result<Parsed, Problem> {
    if is_page_or_chat(file) {
        return Err(Problem::OwnMarkdown);
    }
    let locus = locus::read(file);
    // Other apps' notes have a `createdAt` too.
    let is_ours =
        file.contains("\ncreatedAt:") && (!is_markdown(path) || file.contains("\nid: locus-"));
    if locus.is_ok() || is_ours {
        *format = Some(ImportFormat::Locus);
        return Ok(Parsed::Whole(Record::Locus(locus.map_err(Problem::BadLocus)?)));
    }
    if !is_markdown(path) {
        return Err(Problem::Unknown);
    }
    let page = markdown::read(path, file)?;
    *format = Some(ImportFormat::Markdown);
    Ok(Parsed::File(page))
}
