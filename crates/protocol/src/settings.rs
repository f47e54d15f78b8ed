//! The user's choices. The engine checks them; the service worker keeps them in `chrome.storage`.

use serde_json::{Map, Value};

use crate::assist::AssistSettings;
use crate::transfer::BackupSettings;
use crate::{DEFAULT_PROJECT, Error, ProjectId, Result, Time, read_fields};

/// Consent, whatever can delete or widen capture, and what names this device's data never sync.
pub const DEVICE_ONLY_SETTINGS: &[&str] = &[
    "onboarded",
    "pages",
    "chats",
    "history",
    "openWebUi",
    "captureMode",
    "pausedUntil",
    "followDeletions",
    "maxAgeDays",
    "besideWebSearch",
    "activeProject",
    "assist",
    "backup",
];

/// The value of `pausedUntil` that means "until resumed": the last time a JavaScript date can hold.
pub const UNTIL_RESUMED: Time = 8_640_000_000_000_000;

wire! {
    #[serde(default)]
    pub struct Settings {
        /// The first-run choices have been made. Setting any of the three sources sets this.
        pub onboarded: bool,
        pub pages: bool,
        pub chats: bool,
        pub history: bool,
        /// The origins at which the person runs Open WebUI.
        pub open_web_ui: Vec<String>,
        pub capture_mode: CaptureMode,
        pub paused_until: Option<Time>,
        /// Deleting from the browser's history forgets here too.
        pub follow_deletions: bool,
        /// Pages, visits and chats not seen for this long go to the Trash, unless kept on purpose.
        pub max_age_days: Option<u32>,
        /// Shows the archive's hits beside the results of a web search.
        pub beside_web_search: bool,
        pub embedding_paused: bool,
        pub languages: Languages,
        /// Opens the overlay on the chat sites; `null` turns the key off.
        pub overlay_key: Option<Shortcut>,
        pub active_project: ProjectId,
        pub assist: AssistSettings,
        pub backup: BackupSettings,
    }

    #[derive(Copy, Eq)]
    pub enum CaptureMode {
        Automatic,
        /// Only sites with an `allow` rule.
        AllowList,
        /// Only "Save now".
        Manual,
    }

    /// Which bundled model searches by meaning.
    #[derive(Copy, Eq)]
    pub enum Languages {
        /// English, until the browser, the items or the searches show another language.
        Auto,
        English,
        All,
    }

    pub struct Shortcut {
        /// A `KeyboardEvent.code`, which names the same key on every layout.
        pub code: String,
        /// Cmd on a Mac, Ctrl elsewhere.
        pub primary: bool,
        pub shift: bool,
        pub alt: bool,
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            onboarded: false,
            pages: false,
            chats: false,
            history: false,
            open_web_ui: Vec::new(),
            capture_mode: CaptureMode::Automatic,
            paused_until: None,
            follow_deletions: true,
            max_age_days: None,
            beside_web_search: false,
            embedding_paused: false,
            languages: Languages::Auto,
            overlay_key: Some(Shortcut {
                code: "KeyK".into(),
                primary: true,
                shift: false,
                alt: false,
            }),
            active_project: DEFAULT_PROJECT,
            assist: AssistSettings::default(),
            backup: BackupSettings::default(),
        }
    }
}

fn is_origin(text: &str) -> bool {
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '.' | '-' | '_' | ':' | '[' | ']');
    let host = text.strip_prefix("https://").or(text.strip_prefix("http://"));
    host.is_some_and(|host| !host.is_empty() && host.chars().all(is_plain))
}

impl Settings {
    /// Replaces the top-level fields that `changes` names.
    pub fn with(&self, changes: &Map<String, Value>) -> Result<Self> {
        let mut merged = serde_json::json!(self);
        for (name, value) in changes {
            let unknown = || Error::bad_field(&format!("settings.{name:.60}"), "no such setting");
            *merged.get_mut(name).ok_or_else(unknown)? = value.clone();
        }
        let mut settings: Self = read_fields(merged)
            .map_err(|error| Error::new(error.code, format!("settings.{}", error.message)))?;
        if settings.max_age_days == Some(0) {
            return Err(Error::bad_field("settings.maxAgeDays", "must be at least 1, or null"));
        }
        if !settings.open_web_ui.iter().all(|origin| is_origin(origin)) {
            let expected = "expected origins, such as http://localhost:3000";
            return Err(Error::bad_field("settings.openWebUi", expected));
        }
        if !changes.contains_key("onboarded") {
            settings.onboarded |=
                ["pages", "chats", "history"].iter().any(|s| changes.contains_key(*s));
        }
        Ok(settings)
    }

    pub fn is_paused(&self, now: Time) -> bool {
        self.paused_until.is_some_and(|until| now < until)
    }
}
