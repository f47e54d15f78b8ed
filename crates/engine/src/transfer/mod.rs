//! Imports and exports.

mod batch;
mod encryption;
mod exclusions;
mod export;
mod left_out;
mod loci;
mod queue;
mod reading;
mod restore;
mod restoring;
mod source;
mod team;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use async_trait::async_trait;
use futures::lock::Mutex;
use retrace_protocol::Result;
use retrace_protocol::transfer::{ExportId, FileReport, TransferRequest};

pub use self::source::{ImportFile, MemorySource};
use crate::archive::Archive;
use crate::archive::{Removed, Subscriber, Transaction};
use crate::assist::Assistant;
use crate::embedding::Embedding;
use crate::ingest::Ingest;
use crate::platform::Table;
use crate::privacy::Privacy;
use crate::reply::{Reply, answer};
use crate::search::Searcher;

pub(crate) struct Transfer {
    archive: Rc<Archive>,
    ingest: Rc<Ingest>,
    embedding: Rc<Embedding>,
    searcher: Rc<Searcher>,
    privacy: Rc<Privacy>,
    assistant: Rc<Assistant>,
    /// The files still to import. Held through a step, so that cancelling falls between two.
    queue: Mutex<VecDeque<queue::Job>>,
    /// Requests whose files are not in the report yet.
    arriving: Cell<u32>,
    /// `None` until the stored one has been read.
    report: RefCell<Option<Vec<FileReport>>>,
    /// By the backup's place in the report.
    left_out: RefCell<BTreeMap<usize, left_out::Offer>>,
    exports: RefCell<BTreeMap<ExportId, export::Export>>,
    last_export: Cell<ExportId>,
}

impl Transfer {
    pub(crate) fn new(
        archive: &Rc<Archive>,
        ingest: &Rc<Ingest>,
        embedding: &Rc<Embedding>,
        searcher: &Rc<Searcher>,
        privacy: &Rc<Privacy>,
        assistant: &Rc<Assistant>,
    ) -> Self {
        Self {
            archive: archive.clone(),
            ingest: ingest.clone(),
            embedding: embedding.clone(),
            searcher: searcher.clone(),
            privacy: privacy.clone(),
            assistant: assistant.clone(),
            queue: Mutex::default(),
            arriving: Cell::default(),
            report: RefCell::default(),
            left_out: RefCell::default(),
            exports: RefCell::default(),
            last_export: Cell::default(),
        }
    }

    pub(crate) async fn handle(
        &self,
        request: TransferRequest,
        files: Vec<Rc<dyn ImportFile>>,
    ) -> Result<Reply> {
        use TransferRequest::*;
        match request {
            ImportFiles(call) => {
                self.arriving.update(|count| count + 1);
                let reply = answer(call, async |call| self.import_files(files, call).await).await;
                self.arriving.update(|count| count - 1);
                reply
            }
            GetImportReport(call) => answer(call, async |_| self.import_report().await).await,
            CancelImport(call) => answer(call, async |_| self.cancel_import().await).await,
            GetLeftOut(call) => answer(call, async |call| Ok(self.left_out(call.file))).await,
            BringBack(call) => answer(call, async |call| self.bring_back(call).await).await,
            TakeRestoredSettings(call) => {
                answer(call, async |_| self.take_restored_settings().await).await
            }
            StartExport(call) => answer(call, async |call| self.start_export(call).await).await,
            ContinueExport(call) => {
                let (progress, bytes) = self.continue_export(call.id).await?;
                Ok(Reply { bytes: Some(bytes), ..answer(call, async |_| Ok(progress)).await? })
            }
            CancelExport(call) => {
                self.exports.borrow_mut().remove(&call.id);
                answer(call, async |_| Ok(())).await
            }
        }
    }

    /// The number of files that are being imported or wait for it.
    pub(crate) fn pending(&self) -> u32 {
        let report = self.report.borrow();
        let active = report.iter().flatten().filter(|file| file.stage.is_active());
        active.count() as u32 + self.arriving.get()
    }
}

#[async_trait(?Send)]
impl Subscriber for Transfer {
    /// The stored report names files and skipped records, which may be the very thing removed.
    async fn removing(&self, transaction: &mut Transaction<'_>, removed: &Removed) -> Result<()> {
        // An import that is running writes it again at its next step, and needs it to resume.
        if !removed.items.is_empty() && self.pending() == 0 {
            transaction.unset(Table::Meta, queue::REPORT_KEY.into());
        }
        Ok(())
    }

    fn erasing(&self) {
        self.exports.take();
        self.left_out.take();
        self.publish_report(Vec::new());
    }
}
