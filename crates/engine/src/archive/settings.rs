//! Puts settings in force, and writes in the ledger what they close to capture.

use retrace_protocol::archive::Configure;
use retrace_protocol::{CaptureMode, DEFAULT_PROJECT, ProjectId, Result, Settings};
use serde_json::{Map, Value};

use super::Archive;
use super::require_project;

pub fn settings_from(stored: Map<String, Value>) -> Settings {
    // One at a time, so that a value written by another release spoils only itself.
    let mut settings = Settings::default();
    let onboarded = stored.get("onboarded").and_then(|value| value.as_bool());
    for (name, value) in stored {
        let is_mode = name == "captureMode";
        match settings.with(&Map::from_iter([(name, value)])) {
            Ok(changed) => settings = changed,
            // Whatever that mode is, it was not chosen in order to save more.
            Err(_) if is_mode => settings.capture_mode = CaptureMode::Manual,
            Err(_) => {}
        }
    }
    settings.onboarded = onboarded.unwrap_or(settings.onboarded);
    settings
}

impl Archive {
    pub(crate) async fn adopt(&self, stored: Map<String, Value>) -> Settings {
        let settings = settings_from(stored);
        self.put_in_force(&settings);

        let (now, mut ledger) = (self.now(), self.meta.borrow().ledger.clone());
        ledger.follow(&settings, now, now);
        if ledger != self.meta.borrow().ledger {
            let mut transaction = self.begin().await;
            // Nothing says when this was chosen, but it was after the last thing that was saved.
            let last_saved = self.catalog.borrow().newest(1, |_, _| true).pop();
            let since = last_saved.map_or(now, |(time, _)| now.min(time + 1));
            transaction.meta.ledger.follow(&self.settings.borrow(), since, now);
            transaction.make_urgent();
            transaction.commit().await.unwrap_or_else(|error| self.report(error));
        }
        settings
    }

    pub(crate) async fn configure(
        &self,
        Configure { settings: changes }: Configure,
    ) -> Result<Settings> {
        // The person pressed Pause now, however long another writer makes this wait.
        let asked_at = self.now();
        let mut transaction = self.begin().await;
        let before = self.settings.borrow().clone();
        let settings = before.with(&changes)?;
        if changes.contains_key("activeProject") {
            require_project(&transaction.meta, "settings.activeProject", settings.active_project)?;
        }
        if settings.history && !before.history {
            // The rules or the mode may let in more of the past than they did the last time.
            transaction.meta.history_copy = None;
        }
        transaction.meta.ledger.follow(&settings, asked_at, asked_at);
        transaction.make_urgent();
        transaction.commit().await?;
        self.put_in_force(&settings);
        Ok(settings)
    }

    fn put_in_force(&self, settings: &Settings) {
        self.settings.replace(settings.clone());
        self.subscribers().iter().for_each(|subscriber| subscriber.settings_changed());
    }

    /// The default one stands in when the setting names a project that is gone.
    pub(crate) fn active_project(&self) -> ProjectId {
        let id = self.settings.borrow().active_project;
        require_project(&self.meta.borrow(), "", id).map_or(DEFAULT_PROJECT, |()| id)
    }
}
