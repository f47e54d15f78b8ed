//! Reads one file ahead, a batch at a time.

use std::collections::VecDeque;
use std::rc::Rc;

use retrace_core::privacy::mask_secrets;
use retrace_formats::{Import, Record};
use retrace_protocol::transfer::{FileReport, ImportStage, UnreadFiles};
use retrace_protocol::{Notice, Result, Time, text_bytes};

use super::encryption::decrypted;
use super::source::{Blocks, ImportFile};
use super::team::own_account;
use crate::archive::Archive;
use crate::platform::Host;

// A batch ends at the first of these, which keeps its commit short and its progress current.
const BATCH_RECORDS: usize = 500;
const BATCH_BYTES: usize = 512 << 10;
const BATCH_TIME: Time = 200;

pub struct Reading {
    source: Rc<dyn ImportFile>,
    host: Rc<dyn Host>,
    /// Opened when the file's turn comes.
    import: Option<Import>,
    /// Records that an interrupted attempt has already stored.
    to_pass: u64,
    ahead: VecDeque<Record>,
    at_end: bool,
    /// See [`retrace_protocol::transfer::ImportFiles`].
    pub own_chat: Option<String>,
    pub key: Option<String>,
}

impl Reading {
    pub fn new(source: Rc<dyn ImportFile>, to_pass: u64, host: Rc<dyn Host>) -> Self {
        Self {
            source,
            host,
            import: None,
            to_pass,
            ahead: VecDeque::new(),
            at_end: false,
            own_chat: None,
            key: None,
        }
    }

    pub fn source(&self) -> Rc<dyn ImportFile> {
        self.source.clone()
    }

    /// Records that can share a transaction. Empty while the file is checked, and at its end.
    pub async fn next_batch(&mut self, archive: &Archive) -> Result<Vec<Record>> {
        if self.ahead.is_empty() {
            self.read_ahead(archive).await?;
        }
        let company = self.ahead.front().and_then(company_of);
        let alike = |record: &&Record| company.is_some() && company_of(record) == company;
        let count = self.ahead.iter().take_while(alike).count().max(1).min(self.ahead.len());
        Ok(self.ahead.drain(..count).collect())
    }

    /// `report`, with the stage and progress that the batches given out so far have reached.
    pub fn reached(&self, report: &FileReport) -> FileReport {
        let progress = self.import.as_ref().and_then(Import::progress);
        FileReport {
            stage: match progress {
                None => ImportStage::Checking,
                Some(_) if self.at_end && self.ahead.is_empty() => ImportStage::Done,
                Some(_) => ImportStage::Importing,
            },
            progress: progress.unwrap_or(0.0).max(report.progress),
            formats: self.import.as_ref().map(Import::formats).unwrap_or_default(),
            unread: self.unread(),
            others: self.import.as_ref().map_or(0, Import::of_others) as u32,
            ..report.clone()
        }
    }

    pub fn is_unclaimed(&self) -> bool {
        self.import.as_ref().is_some_and(|import| import.unclaimed().is_some())
    }

    pub fn unread(&self) -> Vec<UnreadFiles> {
        let mut groups = Vec::from_iter(self.import.iter().flat_map(Import::unread).cloned());
        for name in groups.iter_mut().flat_map(|group| &mut group.names) {
            *name = mask_secrets(name).into_owned();
        }
        groups
    }

    async fn read_ahead(&mut self, archive: &Archive) -> Result<()> {
        let host = &self.host;
        let import = match &mut self.import {
            Some(import) => import,
            unopened => {
                self.source = decrypted(self.source.clone(), self.key.as_deref(), archive).await?;
                let blocks = Blocks::new(self.source.clone());
                let host = host.clone();
                let utc_offset = Rc::new(move |at| host.utc_offset(at));
                let import = Import::new(&self.source.name(), blocks, utc_offset)?;
                unopened.insert(import.modified_at(self.source.modified()))
            }
        };
        let (started, mut bytes, mut records) = (host.now(), 0, Vec::new());
        while !self.at_end
            && self.ahead.len() < BATCH_RECORDS.min(archive.items_a_commit())
            && bytes < BATCH_BYTES
            && (host.now() - started).abs() < BATCH_TIME
        {
            archive.give_way().await;
            self.at_end = !import.step(&mut records)?;
            if let Some(chats) = import.unclaimed() {
                let account = own_account(chats, self.own_chat.as_deref(), archive).await?;
                import.claim(account);
            }
            for record in records.drain(..) {
                if self.to_pass > 0 && !matches!(record, Record::BackupHeader(_)) {
                    self.to_pass -= 1;
                } else {
                    bytes += bytes_in(&record);
                    self.ahead.push_back(record);
                }
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Company {
    Items,
    BackupItems,
    Tombstones,
    Questions,
}

/// `None` for a record that needs a transaction to itself.
fn company_of(record: &Record) -> Option<Company> {
    match record {
        Record::BackupHeader(_) => None,
        // It shares its address with a chat, and is told apart only when it arrives alone.
        Record::BackupItem(item) if item.notices.contains(&Notice::LayoutNotRecognised) => None,
        Record::BackupItem(_) => Some(Company::BackupItems),
        Record::Tombstone(_) => Some(Company::Tombstones),
        Record::Question(_) => Some(Company::Questions),
        _ => Some(Company::Items),
    }
}

fn bytes_in(record: &Record) -> usize {
    match record {
        Record::Item(item) | Record::Page(item) => text_bytes(&item.text, &item.turns),
        Record::BackupItem(item) => {
            let copies = item.more.copies.iter().flat_map(|copy| copy.parts()).map(str::len);
            let secondary = item.secondary.as_ref().map_or(0, String::len);
            text_bytes(&item.text, &item.turns) + secondary + copies.sum::<usize>()
        }
        Record::Locus(locus) => locus.text.len(),
        _ => 0,
    }
}
