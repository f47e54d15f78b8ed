//! One JSON, HTML or Markdown document, as the survey and then the import read it.

use std::io::{BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytes;
use retrace_protocol::transfer::{ImportFormat, SkippedRecord};

use super::html_document::HtmlDocument;
use super::json_document::JsonDocument;
use super::record::{Parsed, Record, Step};
use super::survey::Survey;
use crate::limits::MAX_RECORD_BYTES;
use crate::{Problem, locus};

const SNIFFED_BYTES: u64 = 1_024;
const BUFFER_BYTES: usize = 64 << 10;

enum Syntax {
    Json(Box<JsonDocument>),
    Html(Box<HtmlDocument>),
    Markdown(Option<String>),
}

pub struct Document {
    syntax: Syntax,
    survey: Survey,
    records_read: u64,
}

impl Document {
    pub fn open(bytes: Box<dyn Read>, survey: Survey, utc_offset_ms: i64) -> Result<Self, Problem> {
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
        Ok(Self { syntax, survey, records_read: 0 })
    }

    pub fn format(&self) -> Option<ImportFormat> {
        self.survey.format
    }

    /// Gives what it has learnt at the document's end.
    pub fn survey(&mut self) -> Result<Option<Survey>, Problem> {
        match self.step(true)? {
            Step::Record(parsed) => {
                self.survey.records += 1;
                if let Parsed::Part(part) = parsed {
                    self.survey.gatherer.expect(&part);
                }
                Ok(None)
            }
            Step::NothingYet => Ok(None),
            Step::End if self.survey.records == 0 => Err(Problem::NothingInside),
            Step::End => Ok(Some(std::mem::take(&mut self.survey))),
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
            Parsed::Part(part) => self.survey.gatherer.add(part)?.map(Record::Item),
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
            Syntax::Json(json) if surveying => json.survey(&mut self.survey),
            Syntax::Json(json) => json.read(self.survey.format),
            Syntax::Html(html) => html.step(&mut self.survey.format),
            Syntax::Markdown(file) => {
                let Some(file) = file.take() else { return Ok(Step::End) };
                if file.contains("\ncreatedAt:") {
                    self.survey.format = Some(ImportFormat::Locus);
                }
                let locus = locus::read(&file).map_err(Problem::BadLocus)?;
                self.survey.format = Some(ImportFormat::Locus);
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
