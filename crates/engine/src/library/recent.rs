//! Keeps the newest items in a record that the popup reads itself, without waiting for the engine.

use std::cell::Cell;
use std::rc::Rc;

use async_trait::async_trait;
use retrace_protocol::Result;
use retrace_protocol::library::RecentItems;
use retrace_protocol::search::{Filter, Mode, Search};

use crate::archive::{Archive, Change, Removed, Subscriber, Transaction, encode};
use crate::platform::{Store, Table};
use crate::search::Searcher;

/// In [`Table::Meta`]. Stored archives hold titles under this name, so it stays.
pub(super) const RECENT_KEY: &str = "glance";
const ITEMS: u32 = 6;

pub struct RecentWriter {
    archive: Rc<Archive>,
    searcher: Rc<Searcher>,
    is_current: Cell<bool>,
}

impl RecentWriter {
    pub fn new(archive: &Rc<Archive>, searcher: &Rc<Searcher>) -> Self {
        Self { archive: archive.clone(), searcher: searcher.clone(), is_current: false.into() }
    }

    /// Says whether the record was out of date.
    pub async fn refresh(&self) -> Result<bool> {
        if self.is_current.replace(true) {
            return Ok(false);
        }
        // Held throughout, so that an item forgotten meanwhile cannot be written back here.
        let mut transaction = self.archive.begin().await;
        let project = self.archive.active_project();
        let filter = Some(Filter { project: Some(project), ..Filter::default() });
        let newest =
            Search { limit: Some(ITEMS), mode: Some(Mode::Words), filter, ..Search::default() };
        let (retrieval, mut hits) = (self.searcher.retrieve(&newest).await?, Vec::new());
        let found = retrieval.found.iter().map(|found| (found.item.id, found));
        self.archive.crash_guard.each(found, |found| {
            hits.push(retrieval.hit(found));
            Ok(())
        })?;
        let recent =
            RecentItems { project, projects: transaction.meta.projects.clone(), recent: hits };
        let stored = self.archive.store.get(Table::Meta, &[RECENT_KEY.into()]).await?;
        if stored[0] != Some(encode(&recent)) {
            transaction.set(Table::Meta, RECENT_KEY.into(), &recent);
        }
        transaction.commit().await.map(|()| true)
    }
}

#[async_trait(?Send)]
impl Subscriber for RecentWriter {
    async fn removing(&self, transaction: &mut Transaction<'_>, _: &Removed) -> Result<()> {
        transaction.unset(Table::Meta, RECENT_KEY.into());
        Ok(())
    }

    fn changed(&self, _: &Change) {
        self.is_current.set(false);
    }

    fn settings_changed(&self) {
        self.is_current.set(false);
    }

    fn files_removed(&self) -> Result<()> {
        self.is_current.set(false);
        Ok(())
    }
}
