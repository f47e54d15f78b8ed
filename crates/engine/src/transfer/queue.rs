//! The files waiting to be imported, and the report on them.
//!
//! The report is stored with each batch of items, so after a crash it says how far a file had got.

use std::rc::Rc;

use retrace_protocol::transfer::{FileReport, ImportFiles, ImportStage, TransferEvent};
use retrace_protocol::{Error, ErrorCode, Event, Result};

use super::ImportFile;
use super::Transfer;
use super::reading::Reading;
use super::restore::Restore;
use crate::archive::Transaction;
use crate::platform::Table;

/// In [`Table::Meta`].
pub const REPORT_KEY: &str = "import";
const MAX_FILES: usize = 1_000;

pub struct Job {
    /// Its place in the report.
    pub index: usize,
    pub erasures: u32,
    /// As last committed.
    pub report: FileReport,
    pub reading: Reading,
    pub restore: Restore,
}

fn is_resumed_by(file: &FileReport, source: &dyn ImportFile) -> bool {
    file.stage == ImportStage::Interrupted
        && (&file.name, file.size, file.modified)
            == (&source.name(), source.size(), source.modified())
}

fn end_active(report: &mut [FileReport], stage: ImportStage) {
    report.iter_mut().filter(|file| file.stage.is_active()).for_each(|file| file.stage = stage);
}

impl Transfer {
    pub(super) async fn import_report(&self) -> Result<Vec<FileReport>> {
        if self.report.borrow().is_none() {
            let stored =
                self.archive.records(Table::Meta, &[REPORT_KEY.into()]).await?.pop().flatten();
            let mut stored: Vec<FileReport> = stored.unwrap_or_default();
            end_active(&mut stored, ImportStage::Interrupted);
            self.report.borrow_mut().get_or_insert(stored);
        }
        Ok(self.report.borrow().clone().unwrap_or_default())
    }

    pub(super) fn publish_report(&self, report: Vec<FileReport>) {
        self.report.replace(Some(report));
        self.archive.host.announce(Event::Transfer { event: TransferEvent::ImportChanged });
    }

    pub(super) async fn import_files(
        &self,
        files: Vec<Rc<dyn ImportFile>>,
        ImportFiles { own_chat, key }: ImportFiles,
    ) -> Result<()> {
        if files.is_empty() {
            return Err(Error::bad_field("files", "choose at least one, on the import screen"));
        }
        let mut queue = self.queue.lock().await;
        let mut transaction = self.archive.begin().await;
        let erasures = self.archive.erasures();
        let mut report = self.import_report().await?;
        let goes_on = |file: &FileReport| {
            file.stage.is_active() || files.iter().any(|source| is_resumed_by(file, &**source))
        };
        if !report.iter().any(goes_on) {
            report.clear();
            self.left_out.take();
        }
        let mut jobs = Vec::new();
        for source in files {
            let resumed = report.iter().position(|file| is_resumed_by(file, &*source));
            let index = resumed.unwrap_or(report.len());
            if index >= MAX_FILES {
                let message = format!("Choose at most {MAX_FILES} files, or put them in a zip.");
                return Err(Error::new(ErrorCode::TooLarge, message));
            }
            if resumed.is_none() {
                let (name, size, modified) = (source.name(), source.size(), source.modified());
                report.push(FileReport { name, size, modified, ..FileReport::default() });
            }
            let file = &mut report[index];
            (file.stage, file.problem) = (ImportStage::Waiting, None);
            let mut reading = Reading::new(source, file.records, self.archive.host.clone());
            (reading.own_chat, reading.key) = (own_chat.clone(), key.clone());
            let restore = Restore::default();
            jobs.push(Job { index, erasures, report: file.clone(), reading, restore });
        }
        transaction.set(Table::Meta, REPORT_KEY.into(), &report);
        transaction.commit().await?;
        self.archive.require_no_erasure_since(erasures)?;
        queue.extend(jobs);
        self.publish_report(report);
        Ok(())
    }

    pub(super) async fn cancel_import(&self) -> Result<()> {
        let mut queue = self.queue.lock().await;
        let mut transaction = self.archive.begin().await;
        queue.clear();
        let mut report = self.import_report().await?;
        end_active(&mut report, ImportStage::Cancelled);
        transaction.set(Table::Meta, REPORT_KEY.into(), &report);
        self.publish_report(report);
        transaction.commit().await
    }

    /// Called every second even when idle. True to be called again at once.
    pub(crate) async fn step(&self) -> Result<bool> {
        let mut queue = self.queue.lock().await;
        queue.retain(|job| job.erasures == self.archive.erasures());
        let Some(job) = queue.front_mut() else { return Ok(false) };
        let outcome = match self.import_step(job).await {
            Ok(()) if job.report.stage.is_active() => return Ok(true),
            Ok(()) => Ok(()),
            Err(error) => self.end_in_failure(job, error).await,
        };
        queue.pop_front();
        outcome.map(|()| true)
    }

    /// A bad file is the report's concern alone. A failing disk is everyone's.
    async fn end_in_failure(&self, job: &mut Job, error: Error) -> Result<()> {
        use ErrorCode::{BadFile, Cancelled, NewerFormat, TooLarge, WrongKey};
        if error.code == Cancelled {
            return Ok(());
        }
        let is_bad_file = matches!(error.code, BadFile | NewerFormat | TooLarge | WrongKey);
        job.report.stage = if is_bad_file { ImportStage::Failed } else { ImportStage::Interrupted };
        job.report.problem = Some(error.clone());
        job.report.needs_own_chat = job.reading.is_unclaimed();
        self.show(job);
        if !is_bad_file {
            return Err(error);
        }
        let transaction = self.begin_for(job).await?;
        self.commit_for(job, transaction, job.report.clone()).await
    }

    pub(super) async fn begin_for(&self, job: &Job) -> Result<Transaction<'_>> {
        let transaction = self.archive.begin().await;
        self.archive.require_no_erasure_since(job.erasures).map(|()| transaction)
    }

    /// Commits `file` as the job's report, together with the changes that it counts.
    pub(super) async fn commit_for(
        &self,
        job: &mut Job,
        mut transaction: Transaction<'_>,
        file: FileReport,
    ) -> Result<()> {
        transaction.set(Table::Meta, REPORT_KEY.into(), &self.report_with(job, &file)?);
        transaction.commit().await?;
        job.report = file;
        self.show(job);
        Ok(())
    }

    pub(super) fn show(&self, job: &Job) {
        if let Ok(report) = self.report_with(job, &job.report) {
            self.publish_report(report);
        }
    }

    fn report_with(&self, job: &Job, file: &FileReport) -> Result<Vec<FileReport>> {
        self.archive.require_no_erasure_since(job.erasures)?;
        let mut report = self.report.borrow().clone().unwrap_or_default();
        report[job.index] = file.clone();
        Ok(report)
    }
}
