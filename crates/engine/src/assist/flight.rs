//! An exchange under way. It belongs to the engine, so it outlives the page that began it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::future::{AbortHandle, abortable};
use retrace_core::privacy::mask_secrets;
use retrace_protocol::assist::{AssistEvent, Exchange, ExchangeId, ModelChoice, Sent, Stage};
use retrace_protocol::{Error, ErrorCode, Item, ItemId, ProjectId, Result};
use retrace_providers::{Client, Failure};

use super::log::{Saved, SentRecord};
use super::prompts::Briefing;
use super::view::{Items, view};
use crate::Engine;

/// Laying a reply out again only once it has grown by this fraction keeps the work linear.
const GROWTH_SHOWN: usize = 64;

pub struct Flight {
    pub id: ExchangeId,
    pub project: Cell<ProjectId>,
    /// The answer that this one follows up.
    pub follows: Cell<Option<ExchangeId>>,
    pub choice: Option<ModelChoice>,
    pub saved: RefCell<Saved>,
    pub sent: RefCell<Vec<SentRecord>>,
    stage: Cell<Stage>,
    items: RefCell<Items>,
    step: RefCell<Option<AbortHandle>>,
    stopped: Cell<bool>,
    /// Its place in the log has been deleted.
    discarded: Cell<bool>,
}

fn stopped() -> Error {
    Error::new(ErrorCode::Cancelled, "Stopped.")
}

impl Flight {
    pub fn stop(&self) {
        self.stopped.set(true);
        self.step.borrow().iter().for_each(AbortHandle::abort);
    }

    pub fn discard(&self) {
        self.discarded.set(true);
        self.stop();
    }

    /// Stops it and takes their text out, if it draws on any such item.
    pub fn scrub(&self, is_gone: &dyn Fn(ItemId) -> bool) {
        if self.saved.borrow().items().any(|&id| is_gone(id)) {
            self.stop();
            self.saved.replace(self.saved.take().rename(|&id| (!is_gone(id)).then_some(id)));
            self.sent.borrow_mut().iter_mut().for_each(|record| record.scrub(is_gone));
        }
    }

    /// Drops `work` when the flight is stopped, so `work` must not write to the store.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        if self.stopped.get() {
            return Err(stopped());
        }
        let (work, handle) = abortable(work);
        self.step.replace(Some(handle));
        work.await.map_err(|_| stopped())
    }

    /// Makes these items available to its links.
    pub fn learn(&self, items: impl IntoIterator<Item = Item>) {
        self.items.borrow_mut().extend(items.into_iter().map(|item| (item.id, item)));
    }

    pub fn view(&self) -> Exchange {
        let (saved, items) = (self.saved.borrow(), self.items.borrow());
        view(self.id, self.project.get(), self.stage.get(), &saved, &items)
    }
}

impl Engine {
    pub(super) fn flights(&self) -> impl Iterator<Item = Rc<Flight>> {
        self.assist.flights.borrow().clone().into_iter()
    }

    /// Logs the exchange, runs `work` on it, and logs what came of it.
    pub(super) async fn fly(
        &self,
        project: Option<ProjectId>,
        saved: Saved,
        work: impl AsyncFnOnce(&Flight) -> Result<()>,
    ) -> Result<Exchange> {
        let mut transaction = self.begin().await;
        let project = project.unwrap_or_else(|| self.active_project());
        crate::library::require_project(&transaction.meta, "project", project)?;
        let flight = Rc::new(Flight {
            id: self.reserve_exchanges(&mut transaction, 1).await?,
            project: Cell::new(project),
            follows: Cell::default(),
            choice: self.settings.borrow().assist.chat.clone(),
            saved: RefCell::new(Saved { time: self.now(), ..saved }),
            sent: RefCell::default(),
            stage: Cell::new(Stage::Searching),
            items: RefCell::default(),
            step: RefCell::default(),
            stopped: Cell::default(),
            discarded: Cell::default(),
        });
        flight.write(&mut transaction);
        self.assist.flights.borrow_mut().push(flight.clone());
        let logged = async {
            transaction.commit().await?;
            self.advance(&flight, Stage::Searching);
            let failure = work(&flight).await.err();
            self.land(&flight, failure).await
        };
        let logged = logged.await;
        self.assist.flights.borrow_mut().retain(|other| !Rc::ptr_eq(other, &flight));
        logged.map(|()| flight.view())
    }

    async fn land(&self, flight: &Flight, failure: Option<Error>) -> Result<()> {
        let finished = !flight.stopped.get();
        flight.saved.borrow_mut().finished = finished;
        let failure = failure.filter(|_| finished);
        if failure.is_some() {
            flight.saved.borrow_mut().problem.clone_from(&failure);
        }
        let logged = self.log_flight(flight).await;
        self.advance(flight, if finished { Stage::Done } else { Stage::Cancelled });
        failure.map_or(logged, Err)
    }

    async fn log_flight(&self, flight: &Flight) -> Result<()> {
        let mut transaction = self.begin().await;
        // An item can be forgotten between being found and becoming part of the exchange.
        flight.scrub(&|id| self.catalog.borrow().get(id).is_none());
        if !flight.discarded.get() {
            flight.write(&mut transaction);
        }
        transaction.commit().await
    }

    pub(super) fn advance(&self, flight: &Flight, stage: Stage) {
        flight.stage.set(stage);
        if !flight.discarded.get() {
            self.announce_assist(AssistEvent::Advanced { exchange: Box::new(flight.view()) });
        }
    }

    /// Records the prompt durably, and only then sends it.
    pub(super) async fn consult(
        &self,
        flight: &Flight,
        client: &Client,
        Briefing { mut prompt, items }: Briefing,
        on_text: impl FnMut(&str),
    ) -> Result<Result<(), Failure>> {
        if flight.stopped.get() {
            return Err(stopped());
        }
        // A locus is stored exactly as it was written, secrets and all.
        for message in &mut prompt.messages {
            message.text = mask_secrets(&message.text).into_owned();
        }
        let model = client.model().to_owned();
        flight.saved.borrow_mut().model = Some(model.clone());
        let sent = Sent { url: client.chat_url(), model, messages: prompt.messages.clone() };
        flight.sent.borrow_mut().push(SentRecord { sent, items });
        self.log_flight(flight).await?;
        flight.unless_stopped(client.chat(&prompt, on_text)).await
    }

    /// Streams the model's reply into the exchange's text.
    pub(super) async fn have_written(
        &self,
        flight: &Flight,
        client: &Client,
        briefing: Briefing,
    ) -> Result<()> {
        self.advance(flight, Stage::Writing);
        let mut shown = 0;
        let on_text = |piece: &str| {
            flight.saved.borrow_mut().text.push_str(piece);
            let length = flight.saved.borrow().text.len();
            if length - shown > shown / GROWTH_SHOWN {
                shown = length;
                self.advance(flight, Stage::Writing);
            }
        };
        if let Err(failure) = self.consult(flight, client, briefing, on_text).await? {
            flight.saved.borrow_mut().problem = Some(failure.into());
        }
        Ok(())
    }

    /// The chosen model, if it can be called. Otherwise the exchange says why not.
    pub(super) fn client_for(&self, flight: &Flight) -> Option<Client> {
        let client = self.client(flight.choice.as_ref()?);
        client.map_err(|problem| flight.saved.borrow_mut().problem = Some(problem)).ok()
    }
}
