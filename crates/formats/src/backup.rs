//! Retrace's own JSON, for backups and for exports of some items. docs/backup-format.md defines it.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use retrace_core::exclusion::{Span, Tombstone};
use retrace_core::page_text;
use retrace_core::stamp::{LabelStamps, ShelfIdentity, Stamp};
use retrace_core::versions::{Framed, Read, Version};
use retrace_protocol::assist::SavedExchange;
use retrace_protocol::library::{Project, Room};
use retrace_protocol::paragraph::Form;
use retrace_protocol::privacy::Rule;
use retrace_protocol::trash::Trashed;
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
/// A list of its own, so that a reader which knows no Trash does not take it for items.
pub(crate) const TRASH: &str = "trash";
pub(crate) const TOMBSTONES: &str = "tombstones";
pub(crate) const LISTS: [&str; 8] =
    [ITEMS, QUESTIONS, TRASH, TOMBSTONES, "projects", "rooms", "rules", "pauses"];

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Everything in the file but its tombstones, items and Ask chats.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub exported_at: Time,
    /// False for an export of some items, which has no rules, settings or Ask chats.
    pub backup: bool,
    pub projects: Vec<Project>,
    pub rooms: Vec<Room>,
    #[serde(skip_serializing_if = "is_default")]
    pub shelves: BTreeMap<u32, ShelfIdentity>,
    pub rules: Vec<Rule>,
    /// When each pattern was last set or removed. The first release did not record that.
    #[serde(skip_serializing_if = "is_default")]
    pub rule_edits: Option<BTreeMap<String, Stamp>>,
    #[serde(skip_serializing_if = "is_default")]
    pub pauses: Vec<Span>,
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
    pub secondary: Option<String>,
    /// One for each paragraph of a page's `text` and then its `secondary`, or none if all are plain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forms: Vec<Form>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<Vec<Turn>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more: More,
    /// Base64.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    vectors: String,
}

/// What a restore needs beyond the item as it is shown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct More {
    #[serde(skip_serializing_if = "is_default")]
    pub copies: Vec<Version>,
    #[serde(skip_serializing_if = "is_default")]
    pub read: Vec<Read>,
    #[serde(skip_serializing_if = "is_default")]
    pub sightings: Vec<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub trashed: Option<Trashed>,
    #[serde(skip_serializing_if = "is_default")]
    pub taken: Vec<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub kept: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub wanted_at: Time,
    #[serde(skip_serializing_if = "is_default")]
    pub touched_at: Time,
    /// The time of its own tombstone, if it has one, which it already honours.
    #[serde(skip_serializing_if = "is_default")]
    pub judged: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub stamps: LabelStamps,
    /// The keys of other addresses that showed the same page.
    #[serde(skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub framed: Framed,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyedTombstone {
    pub hash: String,
    pub tombstone: Tombstone,
}

impl Item {
    pub fn new(full: FullItem, forms: Vec<Form>, more: More, vectors: &[u8]) -> Self {
        let FullItem { item, text, secondary, turns, .. } = full;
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
            secondary,
            forms,
            turns,
            more,
            vectors: BASE64.encode(vectors),
        }
    }

    /// Its text as the archive keeps it. Forms that do not fit the paragraphs are not believed.
    pub fn stored_text(&self) -> Option<String> {
        if self.kind != Kind::Page {
            return self.text.clone();
        }
        let [main, secondary] = [&self.text, &self.secondary]
            .map(|text| Vec::from_iter(page_text::paragraphs(text.as_deref().unwrap_or(""))));
        let count = main.len() + secondary.len();
        let fitting = self.forms.iter().filter(|_| self.forms.len() == count).cloned();
        let forms = (0..count).zip(fitting.chain(std::iter::repeat(Form::default())));
        let forms =
            Vec::from_iter(forms.map(|(at, it)| Form { secondary: at >= main.len(), ..it }));
        let text = [main, secondary].concat().join(page_text::BREAK);
        (count > 0).then(|| page_text::marked(&text, &forms))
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

/// Writes one record a line: the header, then the tombstones, items, Trash and questions.
pub struct Writer {
    bytes: Vec<u8>,
    list: Option<&'static str>,
    separator: &'static str,
    has_items: bool,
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
        let mut writer = Self { bytes: Vec::new(), list: None, separator: "", has_items: false };
        writer.record(&Opening { format: SIGNATURE, version: VERSION, header });
        // The lists are members of the same object.
        writer.bytes.pop();
        writer
    }

    pub fn tombstone(&mut self, tombstone: &KeyedTombstone) {
        self.enter(TOMBSTONES);
        self.record(tombstone);
    }

    pub fn item(&mut self, item: &Item, in_trash: bool) {
        self.enter(if in_trash { TRASH } else { ITEMS });
        self.record(item);
    }

    pub fn question(&mut self, question: &Question) {
        self.enter(QUESTIONS);
        self.record(question);
    }

    /// What has been written since the last call.
    pub fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    pub fn finish(mut self) -> Vec<u8> {
        if !self.has_items {
            self.enter(ITEMS);
        }
        self.bytes.extend(b"\n]}\n");
        self.bytes
    }

    fn enter(&mut self, list: &'static str) {
        match self.list.replace(list) {
            Some(open) if open == list => return,
            Some(_) => self.bytes.extend(b"\n]"),
            None => {}
        }
        self.bytes.extend(format!(",\n\"{list}\":[").bytes());
        self.separator = "\n";
        self.has_items |= list == ITEMS;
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
            "ruleEdits" => budget.parse().map(|edits| header.rule_edits = edits),
            "shelves" => budget.parse().map(|shelves| header.shelves = shelves),
            "pauses" => budget.parse().map(|pause| header.pauses.push(pause)),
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
