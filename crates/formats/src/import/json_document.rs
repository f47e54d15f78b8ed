//! Recognises a JSON export by its content and hands each record to that format's parser.

use std::io::BufRead;

use retrace_protocol::transfer::ImportFormat::{self, *};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::fields::{Text, parse};
use super::record::{Parsed, Record, Step};
use super::survey::Survey;
use super::{chatgpt, chrome_history, claude, gemini};
use crate::input::json::{JsonStep, Records};
use crate::{Problem, backup};

/// A document is given up after this many records of no known format.
const MAX_FOREIGN_RECORDS: u64 = 1_000;

pub struct JsonDocument {
    records: Records,
    foreign_records: u64,
    header: backup::HeaderReader,
    claude_downloads: Option<Vec<String>>,
}

impl JsonDocument {
    pub fn new(input: Box<dyn BufRead>) -> Self {
        let header = backup::HeaderReader::default();
        Self { records: Records::new(input), foreign_records: 0, header, claude_downloads: None }
    }

    pub fn survey(&mut self, survey: &mut Survey) -> Result<Step, Problem> {
        let (member, json) = match self.records.step()? {
            Some(JsonStep::Record { member, json }) => (member, json),
            Some(JsonStep::NothingYet) => return Ok(Step::NothingYet),
            None => return self.conclude(survey),
        };
        match &json {
            Ok(json) if member == claude::MANIFEST_LIST => {
                self.claude_downloads.get_or_insert_default().extend(claude::listed_zip(json));
            }
            Ok(json) => {
                self.header.offer(member, json);
                survey.format = survey.format.or_else(|| recognise(member, json));
            }
            Err(_) => self.header.offer(member, ""),
        }
        // A backup re-saved with sorted keys names its format late.
        if survey.format.is_none() && !backup::LISTS.contains(&member) {
            self.foreign_records += 1;
            if self.foreign_records > MAX_FOREIGN_RECORDS {
                return Err(Problem::Unknown);
            }
        }
        Ok(match survey.format {
            Some(Gemini | ChromeHistory) => parse_record(survey.format, member, json),
            _ => Step::Record(Parsed::Ignored),
        })
    }

    fn conclude(&mut self, survey: &mut Survey) -> Result<Step, Problem> {
        match (survey.format, &self.claude_downloads) {
            (Some(Backup), _) => {
                survey.backup = Some(Box::new(std::mem::take(&mut self.header).finish()?));
            }
            (None, Some(zips)) => return Err(claude::manifest_problem(zips)),
            (None, None) if survey.records > 0 => return Err(Problem::Unknown),
            _ => {}
        }
        Ok(Step::End)
    }

    pub fn read(&mut self, format: Option<ImportFormat>) -> Result<Step, Problem> {
        Ok(match self.records.step()? {
            Some(JsonStep::Record { member, json }) => parse_record(format, member, json),
            Some(JsonStep::NothingYet) => Step::NothingYet,
            None => Step::End,
        })
    }
}

/// The fields that tell chat exports apart, and name a bad record.
#[derive(Deserialize)]
struct Signs {
    mapping: Option<IgnoredAny>,
    chat_messages: Option<IgnoredAny>,
    title: Option<Text>,
    name: Option<Text>,
}

fn recognise(member: &str, json: &str) -> Option<ImportFormat> {
    match member {
        chrome_history::LIST => Some(ChromeHistory),
        "" => match parse(json).ok()? {
            Signs { mapping: Some(_), .. } => Some(Chatgpt),
            Signs { chat_messages: Some(_), .. } => Some(Claude),
            _ => gemini::is_activity(json).then_some(Gemini),
        },
        _ => backup::is_signature(member, json).then_some(Backup),
    }
}

fn parse_record(format: Option<ImportFormat>, member: &str, json: Result<&str, String>) -> Step {
    let parser: fn(&str) -> Result<Parsed, String> = match (format, member) {
        (Some(Chatgpt), "") => chatgpt::conversation,
        (Some(Claude), "") => claude::conversation,
        (Some(Gemini), "") => gemini::activity,
        (Some(ChromeHistory), chrome_history::LIST) => chrome_history::visit,
        (Some(Backup), backup::TOMBSTONES) => {
            |json| Ok(Parsed::Whole(Record::Tombstone(parse(json)?)))
        }
        (Some(Backup), backup::ITEMS | backup::TRASH) => {
            |json| Ok(Parsed::Whole(Record::BackupItem(parse(json)?)))
        }
        (Some(Backup), backup::QUESTIONS) => {
            |json| Ok(Parsed::Whole(Record::Question(parse(json)?)))
        }
        _ => return Step::Record(Parsed::Ignored),
    };
    Step::Record(json.clone().and_then(parser).unwrap_or_else(|reason| {
        let signs = json.and_then(parse::<Signs>).ok();
        let title = signs.and_then(|signs| signs.title.or(signs.name)).map(|title| title.0);
        Parsed::Bad { title, reason }
    }))
}
