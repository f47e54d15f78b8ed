//! Follows the browser's history: its visits, and what is deleted from it.

mod checks;
mod deletions;
pub(crate) mod testing;
mod visits;

use retrace_protocol::Result;
use retrace_protocol::history::HistoryRequest;

use crate::Engine;
use crate::requests::{Reply, answer};

impl Engine {
    pub(crate) async fn handle_history(&self, request: HistoryRequest) -> Result<Reply> {
        use HistoryRequest::*;
        let replied = match request {
            RecordVisits(call) => answer(call, async |call| self.record_visits(call).await).await,
            GetHistoryCopy(call) => {
                answer(call, async |_| Ok(self.meta.borrow().history_copy.clone())).await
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
        replied.inspect_err(|error| self.report(error.clone()))
    }
}

#[cfg(test)]
mod tests;
