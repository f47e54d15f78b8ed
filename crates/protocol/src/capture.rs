//! What content scripts and the browser's history send in.

use crate::privacy::Rule;
use crate::{Item, NewItem, Notice, Shortcut, Time, Turn};

requests! {
    CaptureRequest {
        "capturePage" => CapturePage -> PageState,
        "captureChat" => CaptureChat -> PageState,
        "pageState" => GetPageState -> PageState,
        "recordVisits" => RecordVisits -> (),
        "historyCopy" => GetHistoryCopy -> Option<HistoryCopy>,
    }
}

wire! {
    #[ts(optional_fields)]
    pub struct CapturePage {
        pub url: String,
        pub title: String,
        /// Empty keeps the title only.
        pub text: String,
        /// When the user arrived at this address. A page forgotten since then stays forgotten,
        /// and further captures with the same value count as one visit.
        pub opened_at: Time,
        /// "Save now": overrides pause, the capture mode and an earlier forgetting.
        pub manual: Option<bool>,
        pub notice: Option<Notice>,
    }

    /// The turns that a chat page has mounted at one moment, finished ones only, in order.
    #[ts(optional_fields)]
    pub struct CaptureChat {
        pub url: String,
        pub title: String,
        /// `gapBefore` is set where turns may be missing; on the first, unless it starts the chat.
        pub turns: Vec<Turn>,
        /// The last of `turns` is known to be the chat's last.
        pub reaches_end: bool,
        /// The user was writing in this chat just now, rather than rereading it.
        pub live: bool,
        /// When the user arrived at this chat. Erasing everything shuts out chats already open.
        pub opened_at: Option<Time>,
        pub manual: Option<bool>,
    }

    pub struct GetPageState { pub url: String }

    pub struct PageState {
        /// What is stored for this address.
        pub item: Option<Item>,
        /// Why its text is not being captured.
        pub skipped: Option<Skip>,
    }

    #[serde(tag = "reason")]
    pub enum Skip {
        /// A search-result, redirect, browser or local page, or a temporary chat.
        NeverKept,
        Rule { rule: Rule },
        Paused,
        SourceOff,
        ManualOnly,
        NotAllowListed,
        Forgotten,
    }

    #[ts(optional_fields)]
    pub struct RecordVisits {
        pub visits: Vec<NewItem>,
        /// Present for a batch of the history copy, and stored with it.
        pub copy: Option<HistoryCopy>,
    }

    /// The copy walks back from `startedAt`, so it can resume at `reached`.
    pub struct HistoryCopy {
        pub started_at: Time,
        pub reached: Time,
        /// From 0 to 1; done at 1.
        pub progress: f64,
    }

    pub struct GetHistoryCopy {}

    /// All that a content script may know. The service worker answers this without the engine.
    pub struct SiteSettings {
        /// Whether to send captures without being asked.
        pub capture: bool,
        pub overlay_key: Option<Shortcut>,
    }
}
