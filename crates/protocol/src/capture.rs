//! What content scripts send in: what they saw, and when.

use crate::paragraph::{Form, FramedText};
use crate::privacy::Rule;
use crate::private_page::{PageSigns, PrivatePlace};
use crate::{Item, Notice, Shortcut, Time, Turn};

/// A longer response is left to the markup. It also bounds all that one capture carries.
pub const MAX_RESPONSE_CHARS: usize = 16_000_000;

requests! {
    CaptureRequest {
        "capturePage" => CapturePage -> PageState: Repeatable, WRITE, [Content];
        "captureChat" => CaptureChat -> PageState: Repeatable, WRITE, [Content];
        "captureResponse" => CaptureResponse -> PageState: Repeatable, WRITE, [Content];
        "pageState" => GetPageState -> PageState: Reads, STEPWISE, [Page];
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
        /// One for each paragraph of `text`, as blank lines part them. Left out, all appeared at
        /// some time since `openedAt`.
        pub arrivals: Option<Vec<Arrival>>,
        /// Paragraphs reported earlier in this visit that the page has since written over, as a
        /// ticking figure is, rather than taken out of view.
        pub rewritten: Option<Vec<String>>,
        pub signs: Option<PageSigns>,
        /// One for each paragraph of `text`, the secondary ones last. Left out, all are plain.
        pub forms: Option<Vec<Form>>,
        /// A rule for a frame's address keeps its paragraphs out.
        pub frames: Option<Vec<FramedText>>,
        /// The address that the page gives as its own.
        pub canonical: Option<String>,
        /// The fragment changed what the page shows, or names no place in it.
        pub may_be_view: Option<bool>,
    }

    /// Something appeared in the page between these two times. They differ where no script was
    /// watching, and for text that came bit by bit, as a streamed reply does.
    #[derive(Copy, Eq)]
    pub struct Arrival(pub Time, pub Time);

    /// The turns that a chat page has mounted at one moment, in order.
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
        /// One for each turn. Left out, all appeared just now.
        pub arrivals: Option<Vec<Arrival>>,
        /// The last of `turns` is a reply that was still being written.
        pub unfinished: Option<bool>,
        /// A new chat that has no address yet. Nothing of it is stored, but what was written in a
        /// pause is remembered by hashes, in case the tab closes before the site names the chat.
        pub unnamed: Option<bool>,
        /// The route or some of the markup is not as the selector table has it.
        pub unrecognised: Option<bool>,
    }

    /// What a chat site answered when its page asked for the conversation. The page could have
    /// made up any of it, as it could its markup.
    #[ts(optional_fields)]
    pub struct CaptureResponse {
        pub url: String,
        pub body: String,
        /// The cursor of a request for older messages, or empty.
        pub before: String,
        /// Responses that came just before it. They only say where it joins on, and its title.
        pub earlier: Vec<String>,
        pub opened_at: Time,
        /// When the chat was first both open and loaded.
        pub arrived_at: Time,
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
        /// It looks like a private place that no rule names, so only its title is kept.
        Private { place: PrivatePlace },
        Paused,
        /// Opened during a pause, or while its source was off. Loading it again saves it.
        OpenedWhileOff,
        SourceOff,
        ManualOnly,
        NotAllowListed,
        Forgotten,
    }

    /// All that a content script may know. The service worker answers this without the engine.
    pub struct SiteSettings {
        /// Whether to send captures without being asked. A pause is the engine's to apply.
        pub capture: bool,
        pub overlay_key: Option<Shortcut>,
    }
}
