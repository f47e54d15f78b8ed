//! One document of any syntax, as the survey and then the import read it.

use std::io::{BufReader, Read};

use retrace_protocol::transfer::{ImportFormat, SkippedRecord};

use super::agents::{self, AgentDocument};
use super::ai_studio;
use super::html_document::HtmlDocument;
use super::json_document::JsonDocument;
use super::omnivore::Library;
use super::record::{Parsed, Record, Step, UtcOffset};
use super::saved::{has_own_address, mhtml, pdf};
use super::survey::{SavedFile, Survey};
use super::table_document::{TableDocument, find_header};
use super::whole_document::{Whole, WholeDocument, is_markdown};
use crate::Problem;
use crate::input::text::{Decoded, decode, look_ahead};
use crate::input::{has_extension, zstd};

const BUFFER_BYTES: usize = 64 << 10;
/// Enough for the headers of an MHTML file.
const HEADER_BYTES: u64 = 32 << 10;

enum Syntax {
    Json(Box<JsonDocument>),
    Agent(Box<AgentDocument>),
    Html(Box<HtmlDocument>),
    Table(Box<TableDocument>),
    Whole(WholeDocument),
}

impl Syntax {
    fn whole(kind: Whole, input: Box<dyn Read>) -> Self {
        Self::Whole(WholeDocument { kind, input: Some(input) })
    }

    fn of(
        path: &str,
        bytes: Box<dyn Read>,
        survey: &mut Survey,
        utc_offset: &UtcOffset,
    ) -> Result<Self, Problem> {
        // Its pictures may not be text.
        let (start, bytes) = look_ahead(zstd::unpacked(bytes)?, HEADER_BYTES);
        if mhtml::is_mhtml(&start) {
            return Ok(Self::whole(Whole::Mhtml, bytes));
        }
        let Decoded { start, text } = decode(bytes)?;
        Ok(match start.trim_ascii_start() {
            [] => return Err(Problem::Empty),
            // Wide characters, with no mark that says how to read them.
            [0, b' '..=b'~', 0, ..]
            | [b' '..=b'~', 0, _, 0, ..]
            | [0, 0, 0, b'[' | b'{' | b'<' | b'-', 0, ..]
            | [0, 0, 0xfe, 0xff, ..] => return Err(Problem::Encoding),
            start if start.starts_with(pdf::SIGNATURE) => Self::whole(Whole::Pdf, text),
            start if is_markdown(path) && !is_surely_data(start) => {
                Self::whole(Whole::Markdown, text)
            }
            [b'[' | b'{', ..] => {
                let (start, text) = look_ahead(text, BUFFER_BYTES as u64);
                let text = Box::new(BufReader::with_capacity(BUFFER_BYTES, text));
                match agents::recognise(start.trim_ascii_start())? {
                    Some(agent) => {
                        let document = AgentDocument::new(agent, path, text);
                        survey.format = Some(document.format());
                        Self::Agent(Box::new(document))
                    }
                    None => Self::Json(Box::new(JsonDocument::new(text, survey))),
                }
            }
            [b'<', ..] => Self::Html(Box::new(HtmlDocument::new(text, utc_offset.clone()))),
            [b'-', b'-', b'-', ..] => Self::whole(Whole::Markdown, text),
            start => {
                // From the first bytes too, which are there even if the text is badly encoded.
                let (more, text) = look_ahead(text, BUFFER_BYTES as u64);
                match find_header(if more.len() < start.len() { start } else { &more })? {
                    Some(header) => Self::Table(Box::new(TableDocument::new(header, text, survey))),
                    None if has_extension(path, "csv tsv") => return Err(Problem::UnknownColumns),
                    None => return Err(Problem::Unknown),
                }
            }
        })
    }
}

/// Markdown may open with a link or a tag, but not as JSON or a whole HTML document does.
fn is_surely_data(start: &[u8]) -> bool {
    match start {
        [b'[' | b'{', rest @ ..] => {
            matches!(rest.trim_ascii_start(), [b'{', ..])
                || (start[0] == b'{' && rest.trim_ascii_start().starts_with(b"\""))
        }
        _ => start.get(..9).is_some_and(|start| start.eq_ignore_ascii_case(b"<!doctype")),
    }
}

pub struct Document {
    /// Within its zip, or else the chosen file's name.
    path: String,
    syntax: Syntax,
    survey: Survey,
    records_read: u64,
}

impl Document {
    pub fn open(
        path: &str,
        bytes: Box<dyn Read>,
        mut survey: Survey,
        utc_offset: &UtcOffset,
    ) -> Result<Self, Problem> {
        let syntax = Syntax::of(path, bytes, &mut survey, utc_offset)?;
        Ok(Self { path: path.into(), syntax, survey, records_read: 0 })
    }

    pub fn format(&self) -> Option<ImportFormat> {
        self.survey.format
    }

    pub fn is_one_page(&self) -> bool {
        self.survey.file.is_some()
    }

    /// Gives what it has learnt at the document's end.
    pub fn survey(&mut self, library: &mut Library) -> Result<Option<Survey>, Problem> {
        match self.step(true)? {
            Step::Record(parsed) => {
                self.survey.records += 1;
                match parsed {
                    Parsed::Part(part) => self.survey.gatherer.expect(&part),
                    Parsed::Listed { slug, link } => library.note_link(slug, link)?,
                    Parsed::File(page) => {
                        library.note_file(&self.path, &page)?;
                        let (path, names_no_address) = (self.path.clone(), has_own_address(&page));
                        self.survey.file = Some(SavedFile { path, names_no_address });
                    }
                    _ => {}
                }
                Ok(None)
            }
            Step::NothingYet => Ok(None),
            Step::End if self.survey.records == 0 => Err(Problem::NothingInside),
            Step::End => Ok(Some(std::mem::take(&mut self.survey))),
        }
    }

    /// `path` is empty for the chosen file itself.
    pub fn read(
        &mut self,
        path: &str,
        library: &Library,
        records: &mut Vec<Record>,
    ) -> Result<Step<()>, Problem> {
        let parsed = match self.step(false)? {
            Step::Record(parsed) => parsed,
            Step::NothingYet => return Ok(Step::NothingYet),
            Step::End => return Ok(Step::End),
        };
        self.records_read += 1;
        let format = self.survey.format;
        records.extend(match parsed {
            Parsed::Whole(Record::Item(mut chat)) if format == Some(ImportFormat::AiStudio) => {
                ai_studio::take_title(&mut chat, &self.path);
                Some(Record::Item(chat))
            }
            Parsed::Whole(record) => Some(record),
            Parsed::Part(part) => self.survey.gatherer.add(part, format)?.map(Record::Item),
            Parsed::File(page) => library.file(path, page),
            Parsed::Listed { slug, link } => library.link(&slug, link),
            Parsed::Bad { title, reason } => {
                let title = title.map(|title| format!(", “{title:.100}”")).unwrap_or_default();
                let within = if path.is_empty() { String::new() } else { format!(" of {path}") };
                let name = match &self.syntax {
                    Syntax::Table(table) => format!("Row {}{within}{title}", table.row()),
                    _ => format!("Record {}{within}{title}", self.records_read),
                };
                Some(Record::Skipped(SkippedRecord { name, reason: sentence(&reason) }))
            }
            Parsed::Ignored => None,
        });
        Ok(Step::Record(()))
    }

    fn step(&mut self, surveying: bool) -> Result<Step, Problem> {
        match &mut self.syntax {
            Syntax::Json(json) if surveying => json.survey(&mut self.survey),
            Syntax::Json(json) => json.read(&self.survey),
            Syntax::Agent(transcript) => transcript.step(surveying),
            Syntax::Html(html) => html.step(&self.path, &mut self.survey.format),
            Syntax::Table(table) => table.step(&mut self.survey, surveying),
            Syntax::Whole(whole) => whole.step(&self.path, &mut self.survey.format),
        }
    }
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters
        .next()
        .iter()
        .flat_map(|first| first.to_uppercase())
        .chain(letters)
        .chain(['.'])
        .collect()
}
