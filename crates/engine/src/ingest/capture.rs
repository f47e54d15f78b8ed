//! What open tabs send in.

use std::cell::RefCell;
use std::collections::VecDeque;

use retrace_core::exclusion::tombstone_key;
use retrace_core::page_text;
use retrace_core::urls::{self, Address, fallback_key};
use retrace_formats::FetchedChat;
use retrace_protocol::capture::*;
use retrace_protocol::privacy::RuleLevel;
use retrace_protocol::{Error, Event, NewItem, Notice, Result, Time};

use super::Ingest;
use super::{Gate, Incoming, Origin, Outcome};
use crate::archive::Spelling;
use crate::reply::{Reply, answer};

/// The latest pages that were refused for when they were opened, so that the popup can say why.
/// By hash and in memory alone, since nothing of a pause is stored.
#[derive(Default)]
pub struct OpenedWhileOff(RefCell<VecDeque<u64>>);

impl OpenedWhileOff {
    const REMEMBERED: usize = 256;

    /// Says whether that is news.
    fn set(&self, key: &str, was: bool) -> bool {
        let is_news = self.has(key) != was;
        let (mut hashes, hash) = (self.0.borrow_mut(), Spelling::hash_of(key));
        hashes.retain(|other| *other != hash);
        if was {
            hashes.push_front(hash);
            hashes.truncate(Self::REMEMBERED);
        }
        is_news
    }

    fn has(&self, key: &str) -> bool {
        self.0.borrow().contains(&Spelling::hash_of(key))
    }
}

impl Ingest {
    pub(crate) async fn handle(&self, request: CaptureRequest) -> Result<Reply> {
        match request {
            CaptureRequest::CapturePage(call) => {
                answer(call, async |call| self.capture_page(call).await).await
            }
            CaptureRequest::CaptureChat(call) => {
                answer(call, async |call| self.capture_chat(call).await).await
            }
            CaptureRequest::CaptureResponse(call) => {
                answer(call, async |call| self.capture_response(call).await).await
            }
            CaptureRequest::GetPageState(call) => {
                answer(call, async |call| self.page_state(&call.url).await).await
            }
        }
    }

    async fn capture_page(&self, page: CapturePage) -> Result<PageState> {
        let CapturePage {
            url, title, opened_at, manual, notice, arrivals, rewritten, signs, ..
        } = page;
        let text = page_text::marked(&page.text, &page.forms.unwrap_or_default());
        let notices = Some(Vec::from_iter(notice));
        let new = Incoming {
            item: NewItem { url, title, text: Some(text), notices, ..NewItem::default() },
            arrivals: arrivals.unwrap_or_default(),
            rewritten: rewritten.unwrap_or_default(),
            signs: signs.unwrap_or_default(),
            frames: page.frames.unwrap_or_default(),
            canonical: page.canonical,
            may_be_view: page.may_be_view == Some(true),
            ..Incoming::default()
        };
        let opened_at = opened_at.clamp(0, self.archive.now());
        self.capture(new, Origin::Page { opened_at, manual: manual == Some(true) }).await
    }

    async fn capture_chat(&self, chat: CaptureChat) -> Result<PageState> {
        let CaptureChat { url, title, turns, reaches_end, live, .. } = chat;
        let arrivals = chat.arrivals.unwrap_or_default();
        if !self.identify(&url).is_ok_and(|address| address.is_chat) {
            if chat.unnamed == Some(true) {
                self.note_unnamed(&turns, &arrivals).await?;
            }
            return Ok(PageState { item: None, skipped: Some(Skip::NeverKept) });
        }
        if turns.is_empty() {
            return self.page_state(&url).await;
        }
        let origin = Origin::Chat {
            opened_at: chat.opened_at.unwrap_or(Time::MAX).clamp(0, self.archive.now()),
            manual: chat.manual == Some(true),
            unfinished: chat.unfinished == Some(true),
            reaches_end,
            live,
        };
        let notices = (chat.unrecognised == Some(true)).then(|| vec![Notice::LayoutNotRecognised]);
        let item = NewItem { url, title, turns: Some(turns), notices, ..NewItem::default() };
        self.capture(Incoming { arrivals, ..item.into() }, origin).await
    }

    /// A response that cannot be read changes nothing, and the markup is then the only witness.
    async fn capture_response(&self, response: CaptureResponse) -> Result<PageState> {
        let bodies = response.earlier.iter().chain([&response.body]);
        if bodies.map(|body| body.chars().count()).sum::<usize>() > MAX_RESPONSE_CHARS {
            let limit = format!("with `earlier`, is over {MAX_RESPONSE_CHARS} characters");
            return Err(Error::bad_field("body", &limit));
        }
        let address = self.identify(&response.url).ok().filter(|address| address.is_chat);
        let chat = address.as_ref().and_then(Address::chat_id);
        let Some(FetchedChat { title, turns, omits, reaches_end }) =
            chat.and_then(|(site, id)| FetchedChat::read(site, id, &response))
        else {
            return self.page_state(&response.url).await;
        };
        let CaptureResponse { url, opened_at, arrived_at, manual, .. } = response;
        let origin = Origin::Chat {
            opened_at: opened_at.clamp(0, self.archive.now()),
            manual: manual == Some(true),
            reaches_end,
            live: false,
            unfinished: false,
        };
        let arrivals = vec![Arrival(arrived_at, arrived_at); turns.len()];
        let notices = omits.then(|| vec![Notice::PartsOmitted]);
        let item = NewItem { url, title, turns: Some(turns), notices, ..NewItem::default() };
        self.capture(Incoming { arrivals, is_fetched: true, ..item.into() }, origin).await
    }

    async fn capture(&self, new: Incoming, origin: Origin) -> Result<PageState> {
        let url = new.item.url.clone();
        let stored = async {
            let mut transaction = self.archive.begin().await;
            let mut outcomes = self.stage(&mut transaction, vec![new], origin).await?;
            transaction.commit().await?;
            Ok(outcomes.remove(0))
        };
        // Nobody watches a content script's reply, so a failure to save is shown elsewhere.
        let outcome: Outcome =
            stored.await.inspect_err(|error: &Error| self.archive.report(error.clone()))?;
        // "Save now" saves it once, and the tab goes on being refused.
        let is_refused = outcome == Outcome::Skipped(Skip::OpenedWhileOff);
        if let Some(address) = urls::identify(&url).ok().filter(|_| !origin.is_save_now())
            && self.opened_while_off.set(&address.key, is_refused)
        {
            // Nothing was written, but an open popup has something new to say.
            self.archive.host.announce(Event::Changed);
        }
        let mut state = self.page_state(&url).await?;
        match outcome {
            Outcome::Skipped(skip) => state.skipped = Some(skip),
            saved => state.item = self.archive.items(saved.id().as_slice()).await?.pop(),
        }
        Ok(state)
    }

    async fn page_state(&self, url: &str) -> Result<PageState> {
        let Ok(address) = self.identify(url) else {
            return Ok(PageState { item: None, skipped: Some(Skip::NeverKept) });
        };
        let key = &address.key;
        let stored = if address.is_chat {
            // Of a chat and its fallback page, the one written last tells how the site looks today.
            let both = self.archive.stored_by_key(&[fallback_key(key), key.clone()]).await?;
            both.into_iter().max_by_key(|stored| stored.revision)
        } else {
            self.archive.stored_by_url(url).await?
        };
        let tombstone = self.archive.tombstones(&[tombstone_key(key)]).await?;
        let is_forgotten = stored.is_none() && tombstone.iter().flatten().any(|it| it.at > 0);
        let (meta, settings) = (self.archive.meta.borrow(), self.archive.settings.borrow());
        let origin = Origin::Page { opened_at: self.archive.now(), manual: false };
        let gate = Gate::new(&meta, &settings, &*self.archive.host, &address, origin);
        let private = stored.as_ref().and_then(|it| it.private).filter(|_| gate.rule.is_none());
        let skipped = (gate.rule.filter(|rule| rule.level != RuleLevel::Allow))
            .map(|rule| Skip::Rule { rule: rule.clone() })
            .or_else(|| gate.held_back())
            .or(gate.is_paused().then_some(Skip::Paused))
            .or(self.opened_while_off.has(key).then_some(Skip::OpenedWhileOff))
            .or(private.map(|place| Skip::Private { place }))
            .or(is_forgotten.then_some(Skip::Forgotten));
        Ok(PageState { item: stored.map(|stored| stored.item), skipped })
    }
}
