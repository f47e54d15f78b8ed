//! Ask, deep search and summaries, with or without a model provider.
//!
//! Each runs as a `Running`, which announces its progress, keeps its exchange in the chat log, and
//! is the only way for a prompt to leave the device.

mod ask;
mod backup;
mod context;
mod deep;
mod embedder;
mod extent;
mod follow_up;
mod gate;
mod log;
mod markdown;
mod overview;
mod prompts;
mod providers;
mod question;
mod quotes;
mod records;
mod replies;
mod running;
mod sentences;
mod sources;
mod summary;
#[cfg(test)]
mod tests;
pub(crate) mod topics;
mod view;
mod wanted;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
use retrace_protocol::assist::{AssistEvent, AssistRequest, ProviderKeys};
use retrace_protocol::search::MAX_QUERY_CHARS;
use retrace_protocol::{Error, ErrorCode, Event, Result};
use retrace_providers::Http;

pub use self::deep::BudgetTrial;
pub use self::gate::Evidence;
use self::running::Running;
use crate::archive::{Archive, Removed, Subscriber, Transaction};
use crate::embedding::Embedding;
use crate::reply::{Reply, answer};
use crate::search::Searcher;
use crate::words::WordIndexer;

pub struct Assistant {
    archive: Rc<Archive>,
    words: Rc<WordIndexer>,
    embedding: Rc<Embedding>,
    searcher: Rc<Searcher>,
    http: Rc<dyn Http>,
    pub(crate) keys: RefCell<ProviderKeys>,
    running: RefCell<Vec<Rc<Running>>>,
}

impl Assistant {
    pub(crate) fn new(
        archive: &Rc<Archive>,
        words: &Rc<WordIndexer>,
        embedding: &Rc<Embedding>,
        searcher: &Rc<Searcher>,
        http: Rc<dyn Http>,
    ) -> Self {
        Self {
            archive: archive.clone(),
            words: words.clone(),
            embedding: embedding.clone(),
            searcher: searcher.clone(),
            http,
            keys: RefCell::default(),
            running: RefCell::default(),
        }
    }

    pub(crate) async fn handle(&self, request: AssistRequest) -> Result<Reply> {
        use AssistRequest::*;
        match request {
            Ask(call) => answer(call, async |call| self.ask(call).await).await,
            GetContext(call) => answer(call, async |call| self.context(call).await).await,
            GetHitContext(call) => answer(call, async |call| self.hit_context(call).await).await,
            DeepSearch(call) => answer(call, async |call| self.deep_search(call).await).await,
            Summarise(call) => answer(call, async |call| self.summarise(call).await).await,
            CancelExchange(call) => {
                self.running().filter(|it| it.id == call.id).for_each(|running| running.stop());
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

    fn announce(&self, event: AssistEvent) {
        self.archive.host.announce(Event::Assist { event });
    }
}

#[async_trait(?Send)]
impl Subscriber for Assistant {
    async fn removing(&self, transaction: &mut Transaction<'_>, removed: &Removed) -> Result<()> {
        if !removed.items.is_empty() {
            self.scrub_log(transaction, &removed.items).await?;
        }
        let Some((project, successor)) = removed.project else { return Ok(()) };
        self.drop_project_log(transaction, project, successor).await
    }

    fn settings_changed(&self) {
        let chat = self.archive.settings.borrow().assist.chat.clone();
        let outdated = |running: &Rc<Running>| running.choice.is_some() && running.choice != chat;
        self.running().filter(outdated).for_each(|running| running.stop());
        self.embedding.use_embedder(self.provider_embedder());
    }

    fn erasing(&self) {
        self.running.take().iter().for_each(|running| running.discard());
        self.announce(AssistEvent::LogChanged);
    }
}

fn within_limit<'a>(field: &str, text: &'a str) -> Result<&'a str> {
    if text.chars().nth(MAX_QUERY_CHARS).is_some() {
        let message = format!("{field}: at most {MAX_QUERY_CHARS} characters");
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    Ok(text)
}

/// What the user typed in `field`, without the space around it.
fn typed<'a>(field: &str, text: &'a str) -> Result<&'a str> {
    match within_limit(field, text)?.trim() {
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
