//! One JSON, JSON Lines, HTML or Markdown document, as the survey and then the import read it.

use std::io::{BufReader, Read};

use retrace_protocol::transfer::{ImportFormat, SkippedRecord};

use super::agents::{self, AgentDocument};
use super::html_document::HtmlDocument;
use super::json_document::JsonDocument;
use super::record::{Parsed, Record, Step, UtcOffset};
use super::survey::Survey;
use crate::input::text::{Decoded, decode, look_ahead};
use crate::input::zstd;
use crate::limits::MAX_RECORD_BYTES;
use crate::{Problem, locus};

const BUFFER_BYTES: usize = 64 << 10;

enum Syntax {
    Json(Box<JsonDocument>),
    Agent(Box<AgentDocument>),
    Html(Box<HtmlDocument>),
    Markdown(Option<String>),
}

pub struct Document {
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
        let Decoded { start, text } = decode(zstd::unpacked(bytes)?)?;
        let syntax = match start.trim_ascii_start() {
            [] => return Err(Problem::Empty),
            // Wide characters, with no mark that says how to read them.
            [0, b'[' | b'{' | b'<' | b'-', 0, ..]
            | [b'[' | b'{' | b'<' | b'-', 0, ..]
            | [0, 0, 0, b'[' | b'{' | b'<' | b'-', 0, ..]
            | [0, 0, 0xfe, 0xff, ..] => return Err(Problem::Encoding),
            [b'[' | b'{', ..] => {
                let (start, text) = look_ahead(text, BUFFER_BYTES as u64);
                let text = Box::new(BufReader::with_capacity(BUFFER_BYTES, text));
                match agents::recognise(start.trim_ascii_start())? {
                    Some(agent) => {
                        let document = AgentDocument::new(agent, path, text);
                        survey.format = Some(document.format());
                        Syntax::Agent(Box::new(document))
                    }
                    None => Syntax::Json(Box::new(JsonDocument::new(text, &survey))),
                }
            }
            [b'<', ..] => Syntax::Html(Box::new(HtmlDocument::new(text, utc_offset.clone()))),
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
            Syntax::Json(json) => json.read(&self.survey),
            Syntax::Agent(transcript) => transcript.step(surveying),
            Syntax::Html(html) => html.step(&mut self.survey.format),
            Syntax::Markdown(file) => {
                let Some(file) = file.take() else { return Ok(Step::End) };
                if crate::markdown_zip::is_page_or_chat(&file) {
                    return Err(Problem::OwnMarkdown);
                }
                let locus = locus::read(&file);
                if locus.is_err() && !file.contains("\ncreatedAt:") {
                    return Err(Problem::Unknown);
                }
                self.survey.format = Some(ImportFormat::Locus);
                let locus = locus.map_err(Problem::BadLocus)?;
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
