//! Recognises a JSON export by its content and hands each record to that format's parser.

use std::collections::HashMap;
use std::io::BufRead;

use retrace_protocol::transfer::ImportFormat::Backup;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::claude;
use super::fields::{Text, parse};
use super::importers::{self, JsonImporter, ReadRecord, Sign};
use super::record::{Parsed, Record, Step};
use super::survey::{JsonLayout, Survey};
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
    pub fn new(input: Box<dyn BufRead>, survey: &Survey) -> Self {
        let records = match &survey.layout {
            Some(JsonLayout { list: None, .. }) => Records::whole(input),
            _ => Records::new(input),
        };
        let header = backup::HeaderReader::default();
        Self { records, foreign_records: 0, header, claude_downloads: None }
    }

    pub fn survey(&mut self, survey: &mut Survey) -> Result<Step, Problem> {
        let (member, json) = match self.records.step()? {
            Some(JsonStep::Record { member, json }) => (member, json),
            Some(JsonStep::NothingYet) => return Ok(Step::NothingYet),
            None => return self.conclude(survey),
        };
        let text = json.as_deref().unwrap_or_default();
        self.header.offer(member, text);
        if member == claude::MANIFEST_LIST {
            self.claude_downloads.get_or_insert_default().extend(claude::listed_zip(text));
        }
        // A backup re-saved with sorted keys names its format late.
        if survey.format.is_none() && !backup::LISTS.contains(&member) {
            survey.layout = recognise(member, text);
            let own = backup::is_signature(member, text).then_some(Backup);
            survey.format = own.or(survey.layout.as_ref().map(|layout| layout.importer.format));
            self.foreign_records += 1;
            if self.foreign_records > MAX_FOREIGN_RECORDS && survey.format.is_none() {
                return Err(Problem::Unknown);
            }
        }
        let importer = survey.layout.as_ref().map(|layout| layout.importer);
        survey.owned.extend(importer.and_then(|importer| (importer.owner?)(text)));
        Ok(match importer {
            Some(JsonImporter { has_parts: true, .. }) => parse_record(survey, member, json),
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
        if let Some(JsonLayout { list: None, .. }) = survey.layout {
            survey.records = 1;
        }
        Ok(Step::End)
    }

    pub fn read(&mut self, survey: &Survey) -> Result<Step, Problem> {
        Ok(match self.records.step()? {
            Some(JsonStep::Record { json: Ok(json), .. }) if is_anothers(survey, json) => {
                Step::Record(Parsed::Ignored)
            }
            Some(JsonStep::Record { member, json }) => parse_record(survey, member, json),
            Some(JsonStep::NothingYet) => Step::NothingYet,
            None => Step::End,
        })
    }
}

/// A chat that names no account may be anybody's.
fn is_anothers(survey: &Survey, json: &str) -> bool {
    let owner = survey.layout.as_ref().and_then(|layout| layout.importer.owner);
    (survey.account.as_ref().zip(owner))
        .is_some_and(|(own, owner)| owner(json).is_none_or(|chat| chat.account != *own))
}

fn recognise(member: &str, json: &str) -> Option<JsonLayout> {
    let fields: HashMap<String, Option<IgnoredAny>> = parse(json).unwrap_or_default();
    let has = |name: &&str| fields.get(*name).is_some_and(Option::is_some);
    importers::JSON.iter().find_map(|importer| {
        let is_listed = match importer.sign {
            Sign::Field(name) if name == member && !fields.is_empty() => {
                return Some(JsonLayout { importer, list: None });
            }
            Sign::Member(name, passes) => {
                return (name == member && passes(json))
                    .then_some(JsonLayout { importer, list: None });
            }
            Sign::Field(name) => has(&name),
            Sign::Fields(names) => names.iter().all(has),
            Sign::Within(list, names) => list == member && names.iter().all(has),
            Sign::List(name) => name == member,
            Sign::Test(passes) => member.is_empty() && passes(json),
        };
        is_listed.then(|| JsonLayout { importer, list: Some(member.into()) })
    })
}

/// What a bad record is called in the report.
#[derive(Deserialize)]
struct Names {
    title: Option<Text>,
    name: Option<Text>,
    context_title: Option<Text>,
}

fn parse_record(survey: &Survey, member: &str, json: Result<&str, String>) -> Step {
    let read: ReadRecord = match (&survey.layout, member) {
        (Some(layout), _) if layout.list.as_deref().unwrap_or("") == member => layout.importer.read,
        (None, backup::TOMBSTONES) => |json| Ok(Parsed::Whole(Record::Tombstone(parse(json)?))),
        (None, backup::ITEMS | backup::TRASH) => {
            |json| Ok(Parsed::Whole(Record::BackupItem(parse(json)?)))
        }
        (None, backup::QUESTIONS) => |json| Ok(Parsed::Whole(Record::Question(parse(json)?))),
        _ => return Step::Record(Parsed::Ignored),
    };
    Step::Record(json.clone().and_then(read).unwrap_or_else(|reason| {
        let names = json.and_then(parse::<Names>).ok();
        let title = names
            .and_then(|names| names.title.or(names.name).or(names.context_title))
            .map(|title| title.0);
        Parsed::Bad { title, reason }
    }))
}
