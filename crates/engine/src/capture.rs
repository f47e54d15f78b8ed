//! What open tabs send in.

use retrace_core::privacy::governing_rule;
use retrace_core::urls;
use retrace_protocol::capture::*;
use retrace_protocol::privacy::RuleLevel;
use retrace_protocol::{Error, NewItem, Result, Time};

use crate::Engine;
use crate::ingest::{Origin, Outcome, fallback_key, tombstone_key};
use crate::platform::Table;
use crate::requests::{Reply, answer};

impl Engine {
    pub(crate) async fn handle_capture(&self, request: CaptureRequest) -> Result<Reply> {
        match request {
            CaptureRequest::CapturePage(call) => {
                answer(call, async |call| self.capture_page(call).await).await
            }
            CaptureRequest::CaptureChat(call) => {
                answer(call, async |call| self.capture_chat(call).await).await
            }
            CaptureRequest::GetPageState(call) => {
                answer(call, async |call| self.page_state(&call.url).await).await
            }
        }
    }

    async fn capture_page(&self, page: CapturePage) -> Result<PageState> {
        let CapturePage { url, title, text, opened_at, manual, notice, .. } = page;
        let item = NewItem {
            url,
            title,
            text: Some(text),
            notices: Some(Vec::from_iter(notice)),
            ..NewItem::default()
        };
        self.capture(
            item,
            Origin::Page { opened_at: opened_at.min(self.now()), manual: manual == Some(true) },
        )
        .await
    }

    async fn capture_chat(&self, chat: CaptureChat) -> Result<PageState> {
        let CaptureChat { url, title, turns, reaches_end, live, opened_at, manual, .. } = chat;
        if !urls::identify(&url).is_ok_and(|address| address.is_chat) {
            return Ok(PageState { item: None, skipped: Some(Skip::NeverKept) });
        }
        if turns.is_empty() {
            return self.page_state(&url).await;
        }
        let opened_at = opened_at.unwrap_or(Time::MAX).min(self.now());
        let item = NewItem { url, title, turns: Some(turns), ..NewItem::default() };
        self.capture(
            item,
            Origin::Chat { opened_at, manual: manual == Some(true), reaches_end, live },
        )
        .await
    }

    async fn capture(&self, item: NewItem, origin: Origin) -> Result<PageState> {
        let url = item.url.clone();
        let stored = async {
            let mut transaction = self.begin().await;
            let mut outcomes = self.ingest(&mut transaction, vec![item.into()], origin).await?;
            transaction.commit().await?;
            Ok(outcomes.remove(0))
        };
        // Nobody watches a content script's reply, so a failure to save is shown elsewhere.
        let outcome: Outcome =
            stored.await.inspect_err(|error: &Error| self.report(error.clone()))?;
        let mut state = self.page_state(&url).await?;
        match outcome {
            Outcome::Skipped(skip) => state.skipped = Some(skip),
            saved => state.item = self.items(saved.id().as_slice()).await?.pop(),
        }
        Ok(state)
    }

    async fn page_state(&self, url: &str) -> Result<PageState> {
        let Ok(address) = urls::identify(url) else {
            return Ok(PageState { item: None, skipped: Some(Skip::NeverKept) });
        };
        let stored = self.stored_by_key(&[fallback_key(&address.key), address.key.clone()]).await?;
        let forgotten =
            self.records::<Time>(Table::Tombstones, &[tombstone_key(&address.key)]).await?[0]
                .is_some();
        // Of a chat and its fallback page, the one written last tells how the site looks today.
        let item = stored
            .into_iter()
            .filter(|stored| stored.hidden_at.is_none())
            .max_by_key(|stored| stored.revision);
        let meta = self.meta.borrow();
        let rule =
            governing_rule(&meta.rules, &address.url).filter(|rule| rule.level != RuleLevel::Allow);
        let skipped = rule
            .map(|rule| Skip::Rule { rule: rule.clone() })
            .or_else(|| {
                self.held_back(
                    &meta,
                    &address,
                    Origin::Page { opened_at: self.now(), manual: false },
                )
            })
            .or((forgotten && item.is_none()).then_some(Skip::Forgotten));
        Ok(PageState { item: item.map(|stored| stored.item), skipped })
    }
}
