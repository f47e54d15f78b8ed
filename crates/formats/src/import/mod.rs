//! Turns a chosen file into records.
//!
//! The file is read twice. The survey recognises each document in it and reads it to its end,
//! giving out nothing, so a wrong or cut-off document never reaches the archive.

mod agents;
mod ai_studio;
mod bookmarks;
mod branch;
mod browser_bookmarks;
mod chat;
mod chatgpt;
mod chatgpt_marks;
mod chrome_history;
mod claude;
mod copilot;
mod deepseek;
mod document;
pub mod fetched;
mod fields;
mod gather;
mod gemini;
mod gemini_html;
mod gemini_workspace;
mod grok;
mod hister;
mod html_document;
mod html_text;
mod importers;
mod instapaper;
mod json_document;
mod link;
mod link_list;
mod mistral;
mod omnivore;
mod open_webui;
mod perplexity;
mod pocket;
mod raindrop;
mod readwise;
mod record;
mod safari_history;
mod saved;
mod stretch;
mod survey;
mod table_document;
mod table_row;
mod takeout_date;
mod unread;
mod whole_document;
mod written_date;

use std::collections::VecDeque;
use std::io::Read;

use retrace_protocol::Time;
use retrace_protocol::transfer::{ImportFormat, SkippedRecord, UnreadFiles};

use self::document::Document;
use self::omnivore::Library;
use self::record::Step;
pub use self::record::{OwnedChat, Record, UtcOffset};
use self::survey::Survey;
use crate::input::{Section, Walk, WalkStep, holds_conversations};
use crate::{Problem, SeekableInput};

pub struct Import {
    name: String,
    file: Section,
    utc_offset: UtcOffset,
    walk: Walk,
    open: Option<(String, Document)>,
    /// One for each document that the walk finds; `None` for those that are not imported.
    surveys: VecDeque<Option<Survey>>,
    surveyed: bool,
    problems: Vec<(String, Problem)>,
    unread: Vec<UnreadFiles>,
    formats: Vec<ImportFormat>,
    records_read: u64,
    records: u64,
    owned: Vec<OwnedChat>,
    /// One document holds the chats of several accounts.
    is_teams: bool,
    account: Option<String>,
    library: Library,
    modified: Option<Time>,
}

impl Import {
    /// `utc_offset` is used for local times whose zone is unknown.
    pub fn new(
        name: &str,
        mut source: impl SeekableInput + 'static,
        utc_offset: UtcOffset,
    ) -> Result<Self, Problem> {
        let size = source.seek(std::io::SeekFrom::End(0))?;
        let file = Section::new(source, size);
        Ok(Self {
            name: name.into(),
            walk: Walk::new(name, file.clone())?,
            file,
            utc_offset,
            open: None,
            surveys: VecDeque::new(),
            surveyed: false,
            problems: Vec::new(),
            unread: Vec::new(),
            formats: Vec::new(),
            records_read: 0,
            records: 0,
            owned: Vec::new(),
            is_teams: false,
            account: None,
            library: Library::default(),
            modified: None,
        })
    }

    /// When the file was last written, which dates a saved page that does not say when it was saved.
    pub fn modified_at(self, time: Time) -> Self {
        Self { modified: Some(time).filter(|&time| time > 0), ..self }
    }

    /// What the survey has recognised so far.
    pub fn formats(&self) -> Vec<ImportFormat> {
        let open = self.open.as_ref().and_then(|(_, document)| document.format());
        let open = open.filter(|format| !self.formats.contains(format));
        self.formats.iter().copied().chain(open).collect()
    }

    /// The files of a zip that the survey has so far found to give nothing. One that was meant to
    /// give something, and is broken, comes as a [`Record::Skipped`] instead.
    pub fn unread(&self) -> &[UnreadFiles] {
        &self.unread
    }

    /// From 0 to 1, once the survey has counted the records.
    pub fn progress(&self) -> Option<f64> {
        self.surveyed.then(|| self.records_read as f64 / self.records.max(1) as f64)
    }

    /// The chats of a team's export, from the end of the survey until [`Self::claim`]. Unless an
    /// account is claimed then, the next step fails.
    pub fn unclaimed(&self) -> Option<&[OwnedChat]> {
        (self.surveyed && self.is_teams && self.account.is_none()).then_some(&self.owned)
    }

    /// Of a team's export, reads only this account's chats.
    pub fn claim(&mut self, account: String) {
        self.account = Some(account);
    }

    /// How many chats are left out for being other accounts'.
    pub fn of_others(&self) -> usize {
        let is_anothers = |chat: &&OwnedChat| self.account.iter().any(|own| *own != chat.account);
        self.owned.iter().filter(is_anothers).count()
    }

    /// Reads a little more, at most one record's worth, and says whether any remains.
    pub fn step(&mut self, records: &mut Vec<Record>) -> Result<bool, Problem> {
        if self.unclaimed().is_some() {
            return Err(Problem::SeveralAccounts);
        }
        if self.surveyed {
            return self.read(records);
        }
        if !self.survey()? {
            self.settle_files();
            if self.formats.is_empty() {
                return Err(self.take_cause());
            }
            records.extend(self.problems.drain(..).map(|(name, problem)| {
                Record::Skipped(SkippedRecord { name, reason: problem.to_string() })
            }));
            self.walk = Walk::new(&self.name, self.file.clone())?;
            self.surveyed = true;
        }
        Ok(true)
    }

    fn survey(&mut self) -> Result<bool, Problem> {
        if let Some((path, mut document)) = self.open.take() {
            match document.survey(&mut self.library) {
                Ok(None) => self.open = Some((path, document)),
                Ok(Some(survey)) => self.accept(survey),
                Err(problem) => self.reject(path, problem, document.format().is_some()),
            }
            return Ok(true);
        }
        match self.walk.step()? {
            Some(WalkStep::Document { path, bytes }) => {
                match self.open_document(&path, bytes, Survey::default()) {
                    Ok(document) => self.open = Some((path, document)),
                    Err(problem) => self.reject(path, problem, false),
                }
            }
            Some(WalkStep::Broken { path, problem }) => self.problems.push((path, problem)),
            Some(WalkStep::Closed { path, why }) => unread::add(&mut self.unread, &path, &why),
            Some(WalkStep::NothingYet) => {}
            None => return Ok(false),
        }
        Ok(true)
    }

    fn open_document(
        &self,
        path: &str,
        bytes: Box<dyn Read>,
        survey: Survey,
    ) -> Result<Document, Problem> {
        let path = if path.is_empty() { &self.name } else { path };
        Document::open(path, bytes, survey, &self.utc_offset)
    }

    fn accept(&mut self, mut survey: Survey) {
        self.is_teams |= survey.owned.windows(2).any(|pair| pair[0].account != pair[1].account);
        self.owned.append(&mut survey.owned);
        self.records += survey.records;
        let format = survey.format.filter(|_| survey.file.is_none());
        self.formats.extend(format.filter(|format| !self.formats.contains(format)));
        self.surveys.push_back(Some(survey));
    }

    /// An export's zip may hold its own notes and viewers, which look like saved files.
    fn settle_files(&mut self) {
        let is_export = self.formats.iter().any(|format| *format != ImportFormat::Locus);
        for slot in &mut self.surveys {
            let Some(Survey { file: Some(file), format, .. }) = slot else { continue };
            if self.library.holds(&file.path) {
                continue;
            }
            if is_export && file.names_no_address {
                unread::add(&mut self.unread, &file.path, &Problem::BesideExport);
                self.records -= 1;
                *slot = None;
            } else {
                self.formats.extend(format.filter(|format| !self.formats.contains(format)));
            }
        }
    }

    fn reject(&mut self, path: String, problem: Problem, recognised: bool) {
        self.surveys.push_back(None);
        let is_export = recognised || holds_conversations(&path);
        if path.is_empty() || (is_export && problem != Problem::Unknown) {
            self.problems.push((path, problem));
        } else {
            unread::add(&mut self.unread, &path, &problem);
        }
    }

    /// Why nothing can be imported.
    fn take_cause(&mut self) -> Problem {
        for (path, problem) in self.problems.iter().filter(|(path, _)| !path.is_empty()) {
            unread::add(&mut self.unread, path, problem);
        }
        self.problems.drain(..).next().map_or(Problem::NothingInside, |(_, problem)| problem)
    }

    fn read(&mut self, records: &mut Vec<Record>) -> Result<bool, Problem> {
        if let Some((path, document)) = &mut self.open {
            let is_lone_page = path.is_empty() && document.is_one_page();
            match document.read(path, &self.library, records)? {
                Step::Record(()) => {
                    self.records_read += 1;
                    if let Some(Record::Page(page)) = records.last_mut().filter(|_| is_lone_page) {
                        page.time = page.time.or(self.modified);
                    }
                }
                Step::NothingYet => {}
                Step::End => self.open = None,
            }
            return Ok(true);
        }
        let Some(found) = self.walk.step()? else { return Ok(false) };
        if let WalkStep::Document { path, bytes } = found
            && let Some(mut survey) = self.surveys.pop_front().flatten()
        {
            survey.account.clone_from(&self.account);
            records.extend(survey.backup.take().map(Record::BackupHeader));
            let document = self.open_document(&path, bytes, survey)?;
            self.open = Some((path, document));
        }
        Ok(true)
    }
}
