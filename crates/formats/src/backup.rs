//! Retrace's own JSON, for backups and for exports of some items. docs/import-export.md defines it.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use retrace_protocol::assist::SavedExchange;
use retrace_protocol::library::{Project, Room};
use retrace_protocol::privacy::Rule;
use retrace_protocol::{FullItem, Kind, Link, Notice, Place, ProjectId, Time, Turn};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Problem;
use crate::limits::MAX_HEADER_BYTES;

/// Raise this when an earlier release would misread what is written. New fields need no new version.
const VERSION: u32 = 1;
const SIGNATURE: &str = "retrace";

pub(crate) const ITEMS: &str = "items";
pub(crate) const QUESTIONS: &str = "questions";
pub(crate) const LISTS: [&str; 5] = [ITEMS, QUESTIONS, "projects", "rooms", "rules"];

/// Everything in the file but its items and Ask chats.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub exported_at: Time,
    /// False for an export of some items, which has no rules, settings or Ask chats.
    pub backup: bool,
    pub projects: Vec<Project>,
    pub rooms: Vec<Room>,
    pub rules: Vec<Rule>,
    pub settings: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vector_model: Option<VectorModel>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VectorModel {
    pub name: String,
    pub dimensions: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub kind: Kind,
    pub url: String,
    pub title: String,
    pub first_seen: Time,
    pub seen: Vec<Time>,
    pub visits: u32,
    pub places: Vec<Place>,
    pub tags: Vec<String>,
    pub notices: Vec<Notice>,
    pub imported: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<Vec<Turn>>,
    /// Base64.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    vectors: String,
}

impl Item {
    pub fn new(FullItem { item, text, turns }: FullItem, vectors: &[u8]) -> Self {
        Self {
            kind: item.kind,
            url: item.url,
            title: item.title,
            first_seen: item.first_seen,
            seen: item.seen,
            visits: item.visits,
            places: item.places,
            tags: item.tags,
            notices: item.notices,
            imported: item.imported,
            source: item.source,
            text: text.filter(|text| !text.is_empty()),
            turns,
            vectors: BASE64.encode(vectors),
        }
    }

    /// Empty where they are damaged, since they can be made again.
    pub fn vectors(&self) -> Vec<u8> {
        BASE64.decode(&self.vectors).unwrap_or_default()
    }
}

/// One exchange of an Ask chat.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub project: ProjectId,
    pub exchange: SavedExchange,
}

/// Writes one record a line: the header, then every item, then every question.
pub struct Writer {
    bytes: Vec<u8>,
    list: &'static str,
    separator: &'static str,
}

impl Writer {
    pub fn new(header: &Header) -> Self {
        #[derive(Serialize)]
        struct Opening<'a> {
            format: &'a str,
            version: u32,
            #[serde(flatten)]
            header: &'a Header,
        }
        let mut writer = Self { bytes: Vec::new(), list: ITEMS, separator: "" };
        writer.record(&Opening { format: SIGNATURE, version: VERSION, header });
        // The lists are members of the same object.
        writer.bytes.pop();
        writer.open_list(ITEMS);
        writer
    }

    pub fn item(&mut self, item: &Item) {
        self.record(item);
    }

    pub fn question(&mut self, question: &Question) {
        if self.list != QUESTIONS {
            self.bytes.extend(b"\n]");
            self.open_list(QUESTIONS);
        }
        self.record(question);
    }

    /// What has been written since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(b"\n]}\n");
        self.bytes
    }

    fn open_list(&mut self, list: &'static str) {
        self.bytes.extend(format!(",\n\"{list}\":[").bytes());
        (self.list, self.separator) = (list, "\n");
    }

    fn record(&mut self, record: &impl Serialize) {
        self.bytes.extend(std::mem::replace(&mut self.separator, ",\n").bytes());
        serde_json::to_writer(&mut self.bytes, record).expect("records have only string keys");
    }
}

pub(crate) fn is_signature(member: &str, json: &str) -> bool {
    member == "format" && serde_json::from_str::<String>(json).is_ok_and(|name| name == SIGNATURE)
}

/// Collects the header from wherever in the file its members are.
#[derive(Default)]
pub(crate) struct HeaderReader {
    header: Header,
    version: Option<u32>,
    bytes: usize,
    problem: Option<Problem>,
}

impl HeaderReader {
    pub fn offer(&mut self, member: &str, json: &str) {
        let header = &mut self.header;
        let mut budget = Budget { bytes: &mut self.bytes, member, json };
        let read = match member {
            "version" => budget.parse().map(|version| self.version = version),
            "exportedAt" => budget.parse().map(|time| header.exported_at = time),
            "backup" => budget.parse().map(|backup| header.backup = backup),
            "projects" => budget.parse().map(|project| header.projects.push(project)),
            "rooms" => budget.parse().map(|room| header.rooms.push(room)),
            "rules" => budget.parse().map(|rule| header.rules.push(rule)),
            "settings" => budget.parse().map(|settings| header.settings = settings),
            "vectorModel" => budget.parse().map(|model| header.vector_model = model),
            _ => Ok(()),
        };
        self.problem = self.problem.take().or(read.err());
    }

    /// A damaged header refuses the file: without its rules, a restore could let in too much.
    pub fn finish(self) -> Result<Header, Problem> {
        match (self.version, self.problem) {
            (Some(version), _) if version > VERSION => Err(Problem::NewerBackup(version)),
            (_, Some(problem)) => Err(problem),
            (None, _) => Err(Problem::Damaged("it has no “version”".into())),
            _ => Ok(self.header),
        }
    }
}

struct Budget<'a> {
    bytes: &'a mut usize,
    member: &'a str,
    json: &'a str,
}

impl Budget<'_> {
    fn parse<T: DeserializeOwned>(&mut self) -> Result<T, Problem> {
        *self.bytes = self.bytes.saturating_add(self.json.len());
        if *self.bytes > MAX_HEADER_BYTES {
            return Err(Problem::HeaderTooLarge);
        }
        serde_json::from_str(self.json)
            .map_err(|_| Problem::Damaged(format!("its “{}” cannot be read", self.member)))
    }
}
