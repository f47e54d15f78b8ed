//! One JSON, HTML or Markdown document, as the survey and then the import read it.

use std::io::{BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytes;
use retrace_protocol::NewItem;
use retrace_protocol::transfer::{ImportFormat, SkippedRecord};

use super::Record;
use super::gather::Gatherer;
use super::html_document::HtmlDocument;
use super::json_document::JsonDocument;
use crate::limits::MAX_RECORD_BYTES;
use crate::{Problem, backup, locus};

const SNIFFED_BYTES: u64 = 1_024;
const BUFFER_BYTES: usize = 64 << 10;

/// What the survey learns about a document.
#[derive(Default)]
pub struct Plan {
    pub format: Option<ImportFormat>,
    pub records: u64,
    pub backup: Option<Box<backup::Header>>,
    gatherer: Gatherer,
}

pub enum Step<T = Parsed> {
    Record(T),
    NothingYet,
    End,
}

pub enum Parsed {
    Whole(Record),
    /// One of perhaps several records with the same address.
    Part(NewItem),
    Bad {
        title: Option<String>,
        reason: String,
    },
    /// Sound, with nothing to keep.
    Ignored,
}

enum Syntax {
    Json(Box<JsonDocument>),
    Html(Box<HtmlDocument>),
    Markdown(Option<String>),
}

pub struct Document {
    syntax: Syntax,
    plan: Plan,
    records_read: u64,
}

impl Document {
    pub fn open(bytes: Box<dyn Read>, plan: Plan, utc_offset_ms: i64) -> Result<Self, Problem> {
        let mut text = DecodeReaderBytes::new(bytes);
        let mut start = Vec::new();
        (&mut text).take(SNIFFED_BYTES).read_to_end(&mut start)?;
        let text = Cursor::new(start.clone()).chain(text);
        let syntax = match start.trim_ascii_start() {
            [] => return Err(Problem::Empty),
            [b'[' | b'{', ..] => {
                let text = Box::new(BufReader::with_capacity(BUFFER_BYTES, text));
                Syntax::Json(Box::new(JsonDocument::new(text)))
            }
            [b'<', ..] => Syntax::Html(Box::new(HtmlDocument::new(Box::new(text), utc_offset_ms))),
            [b'-', b'-', b'-', ..] => {
                let mut file = String::new();
                if text.take(MAX_RECORD_BYTES as u64).read_to_string(&mut file)? == MAX_RECORD_BYTES
                {
                    return Err(Problem::RecordTooLarge);
                }
                Syntax::Markdown(Some(file))
            }
            _ => return Err(Problem::Unknown),
        };
        Ok(Self { syntax, plan, records_read: 0 })
    }

    pub fn format(&self) -> Option<ImportFormat> {
        self.plan.format
    }

    /// Gives the plan at the document's end.
    pub fn survey(&mut self) -> Result<Option<Plan>, Problem> {
        match self.step(true)? {
            Step::Record(parsed) => {
                self.plan.records += 1;
                if let Parsed::Part(part) = parsed {
                    self.plan.gatherer.expect(&part);
                }
                Ok(None)
            }
            Step::NothingYet => Ok(None),
            Step::End if self.plan.records == 0 => Err(Problem::NothingInside),
            Step::End => Ok(Some(std::mem::take(&mut self.plan))),
        }
    }

    pub fn read(&mut self, path: &str, records: &mut Vec<Record>) -> Result<Step<()>, Problem> {
        let parsed = match self.step(false)? {
            Step::Record(parsed) => parsed,
            Step::NothingYet => return Ok(Step::NothingYet),
            Step::End => return Ok(Step::End),
        };
        self.records_read += 1;
        records.extend(match parsed {
            Parsed::Whole(record) => Some(record),
            Parsed::Part(part) => self.plan.gatherer.add(part)?.map(Record::Item),
            Parsed::Bad { title, reason } => {
                let title = title.map(|title| format!(", “{title:.100}”")).unwrap_or_default();
                let within = if path.is_empty() { String::new() } else { format!(" of {path}") };
                let name = format!("Record {}{within}{title}", self.records_read);
                Some(Record::Skipped(SkippedRecord { name, reason: sentence(&reason) }))
            }
            Parsed::Ignored => None,
        });
        Ok(Step::Record(()))
    }

    fn step(&mut self, surveying: bool) -> Result<Step, Problem> {
        match &mut self.syntax {
            Syntax::Json(json) if surveying => json.survey(&mut self.plan),
            Syntax::Json(json) => json.read(self.plan.format),
            Syntax::Html(html) => html.step(&mut self.plan.format),
            Syntax::Markdown(file) => {
                let Some(file) = file.take() else { return Ok(Step::End) };
                if file.contains("\ncreatedAt:") {
                    self.plan.format = Some(ImportFormat::Locus);
                }
                let locus = locus::read(&file).map_err(Problem::BadLocus)?;
                self.plan.format = Some(ImportFormat::Locus);
                Ok(Step::Record(Parsed::Whole(Record::Locus(locus))))
            }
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
