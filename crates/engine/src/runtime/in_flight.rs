//! The requests that have arrived and not finished, and what becomes of each at its deadline.
//!
//! One that has not begun is taken out, and a read is dropped. A write goes on to its end, because
//! a transaction must not be dropped midway, and its sender is told that it may.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;
use retrace_protocol::archive::ArchiveRequest;
use retrace_protocol::search::SearchRequest;
use retrace_protocol::{Effect, Error, ErrorCode, Request, Result, Terms, Time};

use super::uptime::{Progress, TICK, Uptime};
use super::{Cancellation, Service, Submission};
use crate::platform::ImportFile;
use crate::reply::Reply;

/// Rises in the order of arrival.
pub type RequestId = u64;

struct Entry {
    terms: Terms,
    is_adopt: bool,
    search_box: Option<String>,
    /// The deadline counts from here.
    since: Time,
    /// `None` once it has been answered.
    reply: Option<oneshot::Sender<Result<Reply>>>,
    /// `None` once it has begun.
    waiting: Option<(Request, Vec<Rc<dyn ImportFile>>)>,
    /// `None` until then.
    progress: Option<Progress>,
    cancellation: Cancellation,
}

impl Entry {
    fn answer(&mut self, outcome: Result<Reply>) {
        if let Some(reply) = self.reply.take() {
            let _sender_may_have_left = reply.send(outcome);
        }
    }

    fn is_writing(&self) -> bool {
        self.progress.is_some() && self.terms.effect != Effect::Reads
    }

    /// Up to a tick early, so that it is never late.
    fn is_due(&self, now: Time) -> bool {
        let renewed = self.progress.as_ref().filter(|_| self.terms.deadline.renews);
        renewed.map_or(self.since, Progress::at) + self.terms.deadline.milliseconds < now + TICK
    }
}

pub struct InFlight {
    uptime: Rc<Uptime>,
    entries: BTreeMap<RequestId, Entry>,
    issued: RequestId,
}

impl InFlight {
    pub fn new(uptime: Rc<Uptime>) -> Self {
        Self { uptime, entries: BTreeMap::new(), issued: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn holds_adopt(&self) -> bool {
        self.entries.values().any(|entry| entry.is_adopt)
    }

    /// `age` is how long it took to get here.
    pub fn admit(&mut self, Submission { request, files, reply, .. }: Submission, age: Time) {
        let now = self.uptime.now();
        let mut entry = Entry {
            terms: request.terms(),
            is_adopt: matches!(request, Request::Archive(ArchiveRequest::Adopt(_))),
            search_box: match &request {
                Request::Search(SearchRequest::Search(search)) => search.search_box.clone(),
                Request::Search(SearchRequest::GetMoreHits(more)) => more.search_box.clone(),
                _ => None,
            },
            since: now - age,
            reply: Some(reply),
            waiting: Some((request, files)),
            progress: None,
            cancellation: Cancellation::default(),
        };
        if entry.is_due(now) {
            return entry.answer(Err(Error::timed_out()));
        }
        if entry.search_box.is_some() {
            let replaced = Error::new(ErrorCode::Cancelled, "a newer search has replaced this one");
            self.fail(|older| older.search_box == entry.search_box, &replaced);
        }
        self.issued += 1;
        self.entries.insert(self.issued, entry);
    }

    /// The work of the requests that were waiting, in their order.
    pub fn begin(
        &mut self,
        service: &Rc<dyn Service>,
        only_adopt: bool,
    ) -> Vec<LocalBoxFuture<'static, (RequestId, Result<Reply>)>> {
        let ready = self.entries.iter_mut().filter(|(_, entry)| entry.is_adopt || !only_adopt);
        let begun = ready.filter_map(|(&id, entry)| {
            let (request, files) = entry.waiting.take()?;
            let (service, cancellation) = (service.clone(), entry.cancellation.clone());
            let (progress, work) = Progress::watch(&self.uptime, async move {
                (id, cancellation.guard(service.handle(request, files)).await.and_then(|it| it))
            });
            entry.progress = Some(progress);
            Some(work.boxed_local())
        });
        begun.collect()
    }

    /// True if it was an `adopt` that succeeded.
    pub fn finish(&mut self, id: RequestId, outcome: Result<Reply>) -> bool {
        let Some(mut entry) = self.entries.remove(&id) else { return false };
        let has_adopted = entry.is_adopt && outcome.is_ok();
        entry.answer(outcome);
        has_adopted
    }

    /// Has the deadlines of those that are waiting count from `time`.
    pub fn postpone(&mut self, time: Time) {
        let waiting = self.entries.values_mut().filter(|entry| entry.waiting.is_some());
        waiting.for_each(|entry| entry.since = entry.since.max(time));
    }

    pub fn expire(&mut self) {
        let now = self.uptime.now();
        self.fail(|entry| entry.is_due(now) && !entry.is_writing(), &Error::timed_out());
        let overdue = self.entries.values_mut().filter(|entry| entry.is_due(now));
        overdue.for_each(|entry| entry.answer(Err(Error::unconfirmed())));
    }

    pub fn fail_waiting(&mut self, error: &Error) {
        self.fail(|entry| entry.waiting.is_some(), error);
    }

    /// Answers everything, as the runtime ends.
    pub fn close(&mut self) {
        self.fail(|entry| !entry.is_writing(), &Error::stopped());
        self.entries.values_mut().for_each(|entry| entry.answer(Err(Error::stopped_in_write())));
    }

    /// Only for requests that are not writing.
    fn fail(&mut self, is_chosen: impl Fn(&Entry) -> bool, error: &Error) {
        for (_, mut entry) in self.entries.extract_if(.., |_, entry| is_chosen(entry)) {
            entry.cancellation.cancel();
            entry.answer(Err(error.clone()));
        }
    }

    pub fn writes(&self) -> impl Iterator<Item = &Progress> {
        self.entries.values().filter(|entry| entry.is_writing()).flat_map(|entry| &entry.progress)
    }

    /// Whether a long write is getting further, for which other work may rightly be waiting.
    pub fn has_advancing_write(&self) -> bool {
        self.entries.values().any(|entry| {
            let has_advanced =
                entry.progress.as_ref().is_some_and(|it| it.at() > entry.since + TICK);
            entry.is_writing() && entry.reply.is_some() && has_advanced
        })
    }
}
