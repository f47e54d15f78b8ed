//! How long a search waits for a model before it answers without.

use std::pin::pin;

use futures::future::{Either, select};
use retrace_protocol::Time;

use crate::platform::{Clock, Embedder};

/// Waiting in parts lets the model's answer overtake the timer after the thread has been busy.
const PART: Time = 200;
/// With a cold start and the rest of a search, this stays within two seconds.
const SILENCE: Time = 1_200;
const LONGEST_LOADING: Time = 8_000;

#[derive(Debug)]
pub struct Late;

#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// A search, whose sender can show what there is and ask again.
    AsksAgain,
    /// An answer, say, which also waits for a cold model that is seen to be loading.
    AsksOnce,
}

impl Patience {
    pub async fn wait<T>(
        self,
        clock: &dyn Clock,
        model: &dyn Embedder,
        answer: impl Future<Output = T>,
    ) -> Result<T, Late> {
        let (mut answer, mut silence) = (pin!(answer), 0);
        for _ in 0..LONGEST_LOADING / PART {
            let reports = model.loading_reports();
            if let Either::Left((answer, _)) = select(answer.as_mut(), clock.sleep(PART)).await {
                return Ok(answer);
            }
            let is_loading = self == Self::AsksOnce && model.loading_reports() != reports;
            silence = if is_loading { PART } else { silence + PART };
            if silence >= SILENCE {
                break;
            }
        }
        Err(Late)
    }
}
