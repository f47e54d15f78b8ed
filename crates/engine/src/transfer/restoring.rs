//! Stores a backup's header, settings and Ask chats.

use std::collections::BTreeMap;

use retrace_formats::Record;
use retrace_formats::backup::{self, Header};
use retrace_protocol::transfer::{FileReport, RestoredSettings};
use retrace_protocol::{DEFAULT_PROJECT, Result, Settings};
use serde_json::{Map, Value};

use super::Transfer;
use super::queue::Job;
use super::restore::{Restore, portable};
use crate::platform::Table;

/// In [`Table::Meta`], until the service worker has collected them.
const SETTINGS_KEY: &str = "restoredSettings";

impl Transfer {
    pub(super) async fn restore_header(
        &self,
        job: &mut Job,
        header: Header,
        mut report: FileReport,
    ) -> Result<()> {
        let mut transaction = self.begin_for(job).await?;
        job.restore = Restore::of(&header, std::mem::take(&mut job.restore));
        job.restore.merge_shelves(&mut transaction.meta, &header);
        if header.backup && job.restore.is_of_everything() {
            report.trashed += self.restore_rules_and_pauses(&mut transaction, &header).await?;
            let settings = self.settings_to_restore(header.settings);
            if !settings.is_empty() {
                transaction.set(Table::Meta, SETTINGS_KEY.into(), &settings);
            }
        }
        self.commit_for(job, transaction, report).await
    }

    /// Those that the user has not changed here.
    fn settings_to_restore(&self, mut theirs: Map<String, Value>) -> Map<String, Value> {
        let settings = self.archive.settings.borrow();
        let (ours, defaults) = (portable(&settings), portable(&Settings::default()));
        theirs.retain(|name, value| {
            ours.get(name).is_some_and(|own| own == &defaults[name] && own != value)
                && settings.with(&Map::from_iter([(name.clone(), value.clone())])).is_ok()
        });
        theirs
    }

    pub(super) async fn take_restored_settings(&self) -> Result<RestoredSettings> {
        let mut transaction = self.archive.begin().await;
        let importing = self.pending() > 0;
        let stored =
            self.archive.records(Table::Meta, &[SETTINGS_KEY.into()]).await?.pop().flatten();
        if stored.is_some() {
            transaction.unset(Table::Meta, SETTINGS_KEY.into());
        }
        transaction.commit().await?;
        Ok(RestoredSettings { settings: stored.unwrap_or_default(), importing })
    }

    pub(super) async fn restore_questions(
        &self,
        job: &mut Job,
        records: Vec<Record>,
        mut report: FileReport,
    ) -> Result<()> {
        let mut chats = BTreeMap::<_, Vec<_>>::new();
        for record in records {
            if let Record::Question(backup::Question { project, exchange }) = record {
                let ours = job.restore.projects.get(&project).unwrap_or(&DEFAULT_PROJECT);
                chats.entry(*ours).or_default().push(exchange);
            }
        }
        for (project, exchanges) in chats {
            self.archive.require_no_erasure_since(job.erasures)?;
            report.questions += self.assistant.merge_exchanges(project, exchanges).await?;
        }
        let transaction = self.begin_for(job).await?;
        self.commit_for(job, transaction, report).await
    }
}
