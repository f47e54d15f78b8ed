//! An exchange under way. It belongs to the engine, so it outlives the page that began it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use retrace_core::privacy::mask_secrets;
use retrace_protocol::assist::{AssistEvent, Exchange, ExchangeId, ModelChoice, Sent, Stage};
use retrace_protocol::{Error, Item, ItemId, ProjectId, Result};
use retrace_providers::{Client, Failure};

use super::Assistant;
use super::prompts::Briefing;
use super::records::{self, PROMPTS, Saved, SentRecord, key};
use super::view::{Items, view};
use crate::archive::Transaction;
use crate::platform::Table;
use crate::runtime::Cancellation;

/// Laying a reply out again only once it has grown by this fraction keeps the work linear.
const GROWTH_SHOWN: usize = 64;

pub struct Running {
    pub id: ExchangeId,
    pub project: Cell<ProjectId>,
    /// The answer that this one follows up.
    pub follows: Cell<Option<ExchangeId>>,
    pub choice: Option<ModelChoice>,
    pub saved: RefCell<Saved>,
    pub sent: RefCell<Vec<SentRecord>>,
    stage: Cell<Stage>,
    items: RefCell<Items>,
    pub cancellation: Cancellation,
    /// Its place in the log has been deleted.
    discarded: Cell<bool>,
}

impl Running {
    pub fn stop(&self) {
        self.cancellation.cancel();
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

    /// Makes these items available to its links.
    pub fn learn(&self, items: impl IntoIterator<Item = Item>) {
        self.items.borrow_mut().extend(items.into_iter().map(|item| (item.id, item)));
    }

    fn write(&self, transaction: &mut Transaction) {
        records::write(
            transaction,
            self.id,
            self.project.get(),
            self.follows.get(),
            &self.saved.borrow(),
        );
        transaction.set(Table::Records, key(PROMPTS, self.id), &*self.sent.borrow());
    }

    pub fn view(&self) -> Exchange {
        let (saved, items) = (self.saved.borrow(), self.items.borrow());
        view(self.id, self.project.get(), self.stage.get(), &saved, &items)
    }
}

impl Assistant {
    pub(super) fn running(&self) -> impl Iterator<Item = Rc<Running>> {
        self.running.borrow().clone().into_iter()
    }

    /// Logs the exchange, runs `work` on it, and logs what came of it.
    pub(super) async fn run_exchange(
        &self,
        project: Option<ProjectId>,
        saved: Saved,
        work: impl AsyncFnOnce(&Running) -> Result<()>,
    ) -> Result<Exchange> {
        let mut transaction = self.archive.begin().await;
        let project = project.unwrap_or_else(|| self.archive.active_project());
        crate::archive::require_project(&transaction.meta, "project", project)?;
        let running = Rc::new(Running {
            id: self.reserve_exchanges(&mut transaction, 1).await?,
            project: Cell::new(project),
            follows: Cell::default(),
            choice: self.archive.settings.borrow().assist.chat.clone(),
            saved: RefCell::new(Saved { time: self.archive.now(), ..saved }),
            sent: RefCell::default(),
            stage: Cell::new(Stage::Searching),
            items: RefCell::default(),
            cancellation: Cancellation::default(),
            discarded: Cell::default(),
        });
        running.write(&mut transaction);
        self.running.borrow_mut().push(running.clone());
        let logged = async {
            transaction.commit().await?;
            self.advance(&running, Stage::Searching);
            let failure = work(&running).await.err();
            self.conclude(&running, failure).await
        };
        let logged = logged.await;
        self.running.borrow_mut().retain(|other| !Rc::ptr_eq(other, &running));
        logged.map(|()| running.view())
    }

    async fn conclude(&self, running: &Running, failure: Option<Error>) -> Result<()> {
        let finished = running.cancellation.check().is_ok();
        running.saved.borrow_mut().finished = finished;
        let failure = failure.filter(|_| finished);
        if failure.is_some() {
            running.saved.borrow_mut().problem.clone_from(&failure);
        }
        let logged = self.log_running(running).await;
        self.advance(running, if finished { Stage::Done } else { Stage::Cancelled });
        failure.map_or(logged, Err)
    }

    async fn log_running(&self, running: &Running) -> Result<()> {
        let mut transaction = self.archive.begin().await;
        // An item can be forgotten between being found and becoming part of the exchange.
        running.scrub(&|id| self.archive.catalog.borrow().get(id).is_none());
        if !running.discarded.get() {
            running.write(&mut transaction);
        }
        transaction.commit().await
    }

    pub(super) fn advance(&self, running: &Running, stage: Stage) {
        running.stage.set(stage);
        if !running.discarded.get() {
            self.announce(AssistEvent::Advanced { exchange: Box::new(running.view()) });
        }
    }

    /// Records the prompt durably, and only then sends it.
    pub(super) async fn consult(
        &self,
        running: &Running,
        client: &Client,
        Briefing { mut prompt, items }: Briefing,
        on_text: impl FnMut(&str),
    ) -> Result<Result<(), Failure>> {
        running.cancellation.check()?;
        // A locus is stored exactly as it was written, secrets and all.
        for message in &mut prompt.messages {
            message.text = mask_secrets(&message.text).into_owned();
        }
        let model = client.model().to_owned();
        running.saved.borrow_mut().model = Some(model.clone());
        let sent = Sent { url: client.chat_url(), model, messages: prompt.messages.clone() };
        running.sent.borrow_mut().push(SentRecord { sent, items });
        self.log_running(running).await?;
        running.cancellation.guard(client.chat(&prompt, on_text)).await
    }

    /// Streams the model's reply into the exchange's text.
    pub(super) async fn have_written(
        &self,
        running: &Running,
        client: &Client,
        briefing: Briefing,
    ) -> Result<()> {
        self.advance(running, Stage::Writing);
        let mut shown = 0;
        let on_text = |piece: &str| {
            running.saved.borrow_mut().text.push_str(piece);
            let length = running.saved.borrow().text.len();
            if length - shown > shown / GROWTH_SHOWN {
                shown = length;
                self.advance(running, Stage::Writing);
            }
        };
        if let Err(failure) = self.consult(running, client, briefing, on_text).await? {
            running.saved.borrow_mut().problem = Some(failure.into());
        }
        Ok(())
    }

    /// The chosen model, if it can be called. Otherwise the exchange says why not.
    pub(super) fn client_for(&self, running: &Running) -> Option<Client> {
        let client = self.client(running.choice.as_ref()?);
        client.map_err(|problem| running.saved.borrow_mut().problem = Some(problem)).ok()
    }
}
