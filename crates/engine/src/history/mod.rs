//! Follows the browser's history: its visits, and what is deleted from it.

mod checks;
mod deletions;
mod visits;

use std::cell::Cell;
use std::rc::Rc;

use retrace_protocol::Result;
use retrace_protocol::history::HistoryRequest;

use crate::archive::{Archive, Change, Subscriber};
use crate::ingest::Ingest;
use crate::reply::{Reply, answer};

pub(crate) struct History {
    archive: Rc<Archive>,
    ingest: Rc<Ingest>,
    /// No change after this revision is to an item that the browser may have visits of.
    browsed_until: Cell<u64>,
}

impl Subscriber for History {
    fn changed(&self, change: &Change) {
        if change.puts.iter().any(|(stored, _)| !stored.spellings.is_empty()) {
            self.browsed_until.set(change.revisions.end);
        }
    }
}

impl History {
    pub(crate) fn new(archive: &Rc<Archive>, ingest: &Rc<Ingest>) -> Self {
        let browsed_until = archive.meta.borrow().revision.into();
        Self { archive: archive.clone(), ingest: ingest.clone(), browsed_until }
    }

    pub(crate) async fn handle(&self, request: HistoryRequest) -> Result<Reply> {
        use HistoryRequest::*;
        let replied = match request {
            RecordVisits(call) => answer(call, async |call| self.record_visits(call).await).await,
            GetHistoryCopy(call) => {
                answer(call, async |_| Ok(self.archive.meta.borrow().history_copy.clone())).await
            }
            GetVisitsToCheck(call) => {
                answer(call, async |call| self.visits_to_check(call).await).await
            }
            ConfirmVisits(call) => answer(call, async |call| self.confirm_visits(call).await).await,
            HistoryRemoved(call) => {
                answer(call, async |call| self.history_removed(call).await).await
            }
        };
        // No screen waits for these replies, so a failure is shown elsewhere.
        replied.inspect_err(|error| self.archive.report(error.clone()))
    }
}

#[cfg(test)]
mod tests;
