//! What a transcript's records add up to.

use std::collections::HashMap;

use retrace_protocol::{Agent, Link, Role, Time};
use xxhash_rust::xxh3::xxh3_64;

use crate::import::chat::{self, Transcript};
use crate::import::fields::Text;
use crate::import::record::Record;

const MAX_FOLDER_BYTES: usize = 4_096;

pub struct Message {
    pub role: Role,
    /// Empty if the agent gives none.
    pub id: String,
    pub time: Option<Time>,
    pub text: String,
    /// A command with no words of the person's, which counts only if it is answered.
    pub is_bare_command: bool,
}

impl Message {
    pub fn new(role: Role, id: String, time: Option<Time>, parts: Vec<String>) -> Self {
        let text = chat::joined(parts.into_iter().map(Text));
        Self { role, id, time, text, is_bare_command: false }
    }
}

#[derive(Default)]
pub struct Session {
    /// The file's name, without its folders and endings.
    pub file_stem: String,
    pub id: String,
    /// Where the agent was started.
    pub folder: String,
    pub given_title: String,
    pub made_title: String,
    pub is_subagent: bool,
    messages: Vec<Message>,
    places: HashMap<String, usize>,
    bytes: usize,
}

impl Session {
    pub fn new(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        Self { file_stem: name.split('.').next().unwrap_or(name).into(), ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn last(&self) -> Option<&Message> {
        self.messages.last()
    }

    /// A message with the id of an earlier one takes its place.
    pub fn put(&mut self, message: Message) {
        self.bytes += size_of::<Message>() + message.text.len();
        if let Some(&at) = self.places.get(&message.id) {
            let replaced = std::mem::replace(&mut self.messages[at], message);
            self.bytes -= size_of::<Message>() + replaced.text.len();
            return;
        }
        if !message.id.is_empty() {
            self.places.insert(message.id.clone(), self.messages.len());
        }
        self.messages.push(message);
    }

    /// Drops that message and all after it.
    pub fn rewind_to(&mut self, id: &str) {
        if let Some(&at) = self.places.get(id) {
            self.keep_first(at);
        }
    }

    pub fn keep_first(&mut self, count: usize) {
        for dropped in self.messages.drain(count..) {
            self.places.remove(&dropped.id);
            self.bytes -= size_of::<Message>() + dropped.text.len();
        }
    }

    /// `None` when nothing was said, or not to a person.
    pub fn finish(mut self, agent: Agent) -> Option<Record> {
        self.messages.retain(|message| !message.text.is_empty());
        let mut transcript = Transcript::default();
        for (at, message) in self.messages.iter().enumerate() {
            let is_answered = self.messages.get(at + 1).is_some_and(|it| it.role != Role::User);
            if is_answered || !message.is_bare_command {
                transcript.push(message.role, &message.text, &message.id, message.time);
            }
        }
        let first = transcript.turns.first().filter(|_| !self.is_subagent)?;
        let url = if Agent::is_session_id(&self.id) {
            [agent.prefix(), &self.id].concat()
        } else {
            // Many sessions start with the same words. The mark says that this resumes nothing.
            let start = format!("{} {:?} {}", self.file_stem, first.time, first.text);
            format!("{}~{:016x}", agent.prefix(), xxh3_64(start.as_bytes()))
        };
        let title = if self.given_title.is_empty() { self.made_title } else { self.given_title };
        let ended = self.messages.last().and_then(|message| message.time);
        let mut item = chat::item(url, Some(&title), transcript, [ended]);
        let project = self.folder.rsplit(['/', '\\']).find(|name| !name.is_empty());
        item.tags = Some([agent.name()].into_iter().chain(project).map(String::from).collect());
        item.source = (!self.folder.is_empty() && self.folder.len() <= MAX_FOLDER_BYTES)
            .then(|| Link { url: item.url.clone(), title: self.folder });
        Some(Record::Item(item))
    }
}
