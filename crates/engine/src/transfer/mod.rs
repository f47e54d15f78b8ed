//! Imports and exports.

mod batch;
mod export;
mod loci;
mod queue;
mod reading;
mod restore;
mod source;
#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use futures::lock::Mutex;
use retrace_protocol::Result;
use retrace_protocol::transfer::{ExportId, FileReport, TransferRequest};

pub(crate) use self::queue::REPORT_KEY;
pub use self::source::{MemorySource, Source};
use crate::Engine;
use crate::requests::{Reply, answer};

#[derive(Default)]
pub(crate) struct State {
    /// The files still to import. Held through a step, so that cancelling falls between two.
    queue: Mutex<VecDeque<queue::Job>>,
    /// Requests whose files are not in the report yet.
    arriving: Cell<u32>,
    /// `None` until the stored one has been read.
    report: RefCell<Option<Vec<FileReport>>>,
    /// How often everything has been erased. Work begun before the last time is dropped.
    erasures: Cell<u32>,
    exports: RefCell<BTreeMap<ExportId, export::Export>>,
    last_export: Cell<ExportId>,
}

impl Engine {
    pub(crate) async fn handle_transfer(
        &self,
        request: TransferRequest,
        files: Vec<Rc<dyn Source>>,
    ) -> Result<Reply> {
        use TransferRequest::*;
        match request {
            ImportFiles(call) => {
                self.transfer.arriving.update(|count| count + 1);
                let reply = answer(call, async |_| self.import_files(files).await).await;
                self.transfer.arriving.update(|count| count - 1);
                reply
            }
            GetImportReport(call) => answer(call, async |_| self.import_report().await).await,
            CancelImport(call) => answer(call, async |_| self.cancel_import().await).await,
            TakeRestoredSettings(call) => {
                answer(call, async |_| self.take_restored_settings().await).await
            }
            StartExport(call) => answer(call, async |call| self.start_export(call).await).await,
            ContinueExport(call) => {
                let (progress, bytes) = self.continue_export(call.id).await?;
                Ok(Reply { bytes: Some(bytes), ..answer(call, async |_| Ok(progress)).await? })
            }
            CancelExport(call) => {
                self.transfer.exports.borrow_mut().remove(&call.id);
                answer(call, async |_| Ok(())).await
            }
        }
    }

    /// The number of files that are being imported or wait for it.
    pub(crate) fn transfer_pending(&self) -> u32 {
        let report = self.transfer.report.borrow();
        let active = report.iter().flatten().filter(|file| file.stage.is_active());
        active.count() as u32 + self.transfer.arriving.get()
    }

    /// Everything is about to be erased.
    pub(crate) fn transfer_erase(&self) {
        self.transfer.erasures.set(self.transfer.erasures.get() + 1);
        self.transfer.exports.take();
        self.publish_report(Vec::new());
    }
}
