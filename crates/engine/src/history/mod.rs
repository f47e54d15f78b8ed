//! Follows the browser's history: its visits, and what is deleted from it.

mod deletions;

use retrace_protocol::Result;
use retrace_protocol::history::{HistoryRequest, RecordVisits};

use crate::Engine;
use crate::ingest::{Incoming, Origin};
use crate::requests::{Reply, answer};

impl Engine {
    pub(crate) async fn handle_history(&self, request: HistoryRequest) -> Result<Reply> {
        use HistoryRequest::*;
        let replied = match request {
            RecordVisits(call) => answer(call, async |call| self.record_visits(call).await).await,
            GetHistoryCopy(call) => {
                answer(call, async |_| Ok(self.meta.borrow().history_copy.clone())).await
            }
            HistoryRemoved(call) => {
                answer(call, async |call| self.history_removed(call).await).await
            }
        };
        // No screen waits for these replies, so a failure is shown elsewhere.
        replied.inspect_err(|error| self.report(error.clone()))
    }

    async fn record_visits(&self, RecordVisits { visits, copy }: RecordVisits) -> Result<()> {
        let mut transaction = self.begin().await;
        self.ingest(
            &mut transaction,
            visits.into_iter().map(Incoming::from).collect(),
            Origin::History,
        )
        .await?;
        // With the source off the batch was dropped, so the copy has not got this far.
        if copy.is_some() && self.settings.borrow().history {
            transaction.meta.history_copy = copy;
        }
        transaction.commit().await
    }
}
