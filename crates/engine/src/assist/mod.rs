//! Ask, deep search and summaries, with or without a model provider.
//!
//! Each runs as a `Flight`, which announces its progress, keeps its exchange in the chat log, and
//! is the only way for a prompt to leave the device.

mod ask;
mod backup;
mod deep;
mod flight;
mod gate;
mod log;
mod markdown;
mod prompts;
mod providers;
mod question;
mod quotes;
mod replies;
mod sources;
mod summary;
#[cfg(test)]
mod tests;
mod topics;
mod view;

use std::cell::RefCell;
use std::rc::Rc;

use retrace_protocol::assist::{AssistEvent, AssistRequest};
use retrace_protocol::search::MAX_QUERY_CHARS;
use retrace_protocol::{Error, ErrorCode, Event, Result};
use retrace_providers::Http;

pub use self::deep::BudgetTrial;
use self::flight::Flight;
pub use self::gate::Evidence;
pub(crate) use self::log::LogSubscriber;
use crate::Engine;
use crate::requests::{Reply, answer};

pub(crate) struct State {
    http: Rc<dyn Http>,
    flights: RefCell<Vec<Rc<Flight>>>,
}

impl State {
    pub fn new(http: Rc<dyn Http>) -> Self {
        Self { http, flights: RefCell::default() }
    }
}

impl Engine {
    pub(crate) async fn handle_assist(&self, request: AssistRequest) -> Result<Reply> {
        use AssistRequest::*;
        match request {
            Ask(call) => answer(call, async |call| self.ask(call).await).await,
            DeepSearch(call) => answer(call, async |call| self.deep_search(call).await).await,
            Summarise(call) => answer(call, async |call| self.summarise(call).await).await,
            GetSittings(call) => answer(call, async |call| self.sittings(call).await).await,
            CancelExchange(call) => {
                self.flights().filter(|it| it.id == call.id).for_each(|flight| flight.stop());
                answer(call, async |_| Ok(())).await
            }
            GetChatLog(call) => answer(call, async |call| self.chat_log(call.project).await).await,
            ClearChatLog(call) => {
                answer(call, async |call| self.clear_chat_log(call.project).await).await
            }
            PruneChatLog(call) => answer(call, async |_| self.prune_chat_log().await).await,
            GetSent(call) => answer(call, async |call| self.sent(call.id).await).await,
            GetProviders(call) => answer(call, async |_| Ok(self.providers())).await,
            ListModels(call) => answer(call, async |call| self.list_models(call).await).await,
            TestProvider(call) => answer(call, async |call| self.test_provider(call).await).await,
            GetEmbeddingCost(call) => answer(call, async |_| self.embedding_cost().await).await,
        }
    }

    /// The settings or the keys have been replaced.
    pub(crate) fn assist_settings_changed(&self) {
        let chat = self.settings.borrow().assist.chat.clone();
        let outdated = |flight: &Rc<Flight>| flight.choice.is_some() && flight.choice != chat;
        self.flights().filter(outdated).for_each(|flight| flight.stop());
        self.use_embedder(self.provider_embedder());
    }

    fn announce_assist(&self, event: AssistEvent) {
        self.host.announce(Event::Assist { event });
    }
}

/// What the user typed in `field`, without the space around it.
fn typed<'a>(field: &str, text: &'a str) -> Result<&'a str> {
    if text.chars().nth(MAX_QUERY_CHARS).is_some() {
        let message = format!("{field}: at most {MAX_QUERY_CHARS} characters");
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    match text.trim() {
        "" => Err(Error::bad_field(field, "cannot be empty")),
        text => Ok(text),
    }
}

fn only_blocked_sites() -> Error {
    Error::new(ErrorCode::Forbidden, "This is all from blocked sites, so nothing was sent.")
}

/// At most `bytes` of `text`, with an ellipsis where it was cut.
fn clip(text: &str, bytes: usize) -> String {
    match text.len() > bytes {
        true => format!("{}…", text[..text.floor_char_boundary(bytes)].trim_end()),
        false => text.to_owned(),
    }
}
