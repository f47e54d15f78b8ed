//! Runs the engine: opens it, answers every request by its deadline, drives the background lanes,
//! and ends when there has long been nothing to do.
//!
//! It knows no browser. A program supplies a [`Clock`], the [`Workers`] that run the local models
//! and a way to open the engine, and awaits the future that [`Runtime::start`] gives it.

mod cancel;
mod driver;
mod embedders;
mod encoders;
mod in_flight;
#[cfg(test)]
mod tests;
mod uptime;

use std::rc::Rc;

use async_trait::async_trait;
use futures::channel::{mpsc, oneshot};
use futures::future::LocalBoxFuture;
use retrace_protocol::{Error, Request, Result, Time};

pub use self::cancel::Cancellation;
use self::driver::Driver;
pub use self::encoders::{Encoders, Model, Task, WorkerId, Workers};
use crate::platform::{Clock, ImportFile};
use crate::reply::Reply;

/// The kinds of background work. Each is driven by its own loop, so one never waits for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Upkeep,
    Embedding,
    Transfer,
    Sync,
}

impl Lane {
    pub const ALL: [Self; 4] = [Self::Upkeep, Self::Embedding, Self::Transfer, Self::Sync];
}

/// What the runtime runs: the engine, with whatever its platform does around it.
#[async_trait(?Send)]
pub trait Service {
    async fn handle(&self, request: Request, files: Vec<Rc<dyn ImportFile>>) -> Result<Reply>;

    /// One step of background work. True when there is more to do right now.
    async fn step(&self, lane: Lane) -> bool;
}

/// Called for the first request, and again for the next after a failure such as a full disk.
pub type Open = Box<dyn Fn() -> LocalBoxFuture<'static, Result<Rc<dyn Service>>>>;

/// Why the runtime ended. The program must then end the engine as a crash would, by ending its
/// thread or process; the archive is made to survive that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Idle,
    /// Work that cannot be dropped has stalled for minutes, and may hold the writer's lock.
    Stuck,
}

struct Submission {
    request: Request,
    files: Vec<Rc<dyn ImportFile>>,
    sent_at: Time,
    reply: oneshot::Sender<Result<Reply>>,
}

pub struct Runtime {
    inbox: mpsc::UnboundedSender<Submission>,
}

impl Runtime {
    pub fn start(
        clock: Rc<dyn Clock>,
        encoders: Rc<Encoders>,
        open: Open,
    ) -> (Self, impl Future<Output = Stop>) {
        let (inbox, submissions) = mpsc::unbounded();
        (Self { inbox }, Driver::new(clock, encoders, open).run(submissions))
    }

    /// The deadline counts from `sent_at`, so a request that was held up on its way here does not
    /// run after its sender has given up. Nothing but `adopt` runs until an `adopt` has.
    pub fn submit(
        &self,
        request: Request,
        files: Vec<Rc<dyn ImportFile>>,
        sent_at: Time,
    ) -> impl Future<Output = Result<Reply>> + use<> {
        let (reply, replied) = oneshot::channel();
        // After the end this fails and drops `reply`, which answers.
        let _ = self.inbox.unbounded_send(Submission { request, files, sent_at, reply });
        async { replied.await.unwrap_or_else(|_| Err(Error::stopped())) }
    }
}
