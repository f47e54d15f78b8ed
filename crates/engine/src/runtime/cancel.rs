//! The one way to stop work: for a replaced search, a read past its deadline and a stopped answer.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Poll, Waker};

use retrace_protocol::{Error, ErrorCode, Result};

/// Its clones share one state.
#[derive(Clone, Default)]
pub struct Cancellation(Rc<State>);

#[derive(Default)]
struct State {
    is_cancelled: Cell<bool>,
    waiting: RefCell<Option<Waker>>,
}

impl Cancellation {
    pub fn cancel(&self) {
        self.0.is_cancelled.set(true);
        self.0.waiting.take().into_iter().for_each(Waker::wake);
    }

    pub fn check(&self) -> Result<()> {
        match self.0.is_cancelled.get() {
            true => Err(Error::new(ErrorCode::Cancelled, "Stopped.")),
            false => Ok(()),
        }
    }

    /// Drops `work` once cancelled, so `work` must not write to the store. One task at a time.
    pub async fn guard<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut work = pin!(work);
        poll_fn(|context| -> Poll<Result<T>> {
            self.check()?;
            self.0.waiting.replace(Some(context.waker().clone()));
            work.as_mut().poll(context).map(Ok)
        })
        .await
    }
}
