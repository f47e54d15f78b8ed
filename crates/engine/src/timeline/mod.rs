//! Everything by day and by sitting, and what belongs beside an item. None of it is stored.

mod layout;
mod links;
mod noise;
mod related;
mod rows;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
use retrace_protocol::search::Filter;
use retrace_protocol::timeline::TimelineRequest;
use retrace_protocol::{Result, Time};

use self::layout::{Grouping, Layout};
use crate::archive::{Archive, Change, Subscriber};
use crate::embedding::Embedding;
use crate::reply::{Reply, answer};
use crate::search::Searcher;
use crate::words::WordIndexer;

pub(crate) struct Timeline {
    archive: Rc<Archive>,
    words: Rc<WordIndexer>,
    embedding: Rc<Embedding>,
    searcher: Rc<Searcher>,
    /// The layout last asked for, so that scrolling does not sort the archive for each page.
    latest: RefCell<Option<(LaidOutFor, Rc<Layout>)>>,
}

/// A filter, and the time zone's offset.
type LaidOutFor = (Filter, Time);

#[async_trait(?Send)]
impl Subscriber for Timeline {
    fn changed(&self, _: &Change) {
        self.latest.take();
    }

    fn files_removed(&self) -> Result<()> {
        self.latest.take();
        Ok(())
    }
}

impl Timeline {
    pub(crate) fn new(
        archive: &Rc<Archive>,
        words: &Rc<WordIndexer>,
        embedding: &Rc<Embedding>,
        searcher: &Rc<Searcher>,
    ) -> Self {
        Self {
            archive: archive.clone(),
            words: words.clone(),
            embedding: embedding.clone(),
            searcher: searcher.clone(),
            latest: RefCell::default(),
        }
    }

    pub(crate) async fn handle(&self, request: TimelineRequest) -> Result<Reply> {
        use TimelineRequest::*;
        match request {
            GetTimeline(call) => answer(call, async |call| self.page(call).await).await,
            Activity(call) => answer(call, async |call| Ok(self.days(call.view))).await,
            GetSittings(call) => answer(call, async |call| self.sittings(call).await).await,
            GetSittingItems(call) => answer(call, async |call| self.items_of(call).await).await,
            FindInTimeline(call) => answer(call, async |call| Ok(self.find(call))).await,
            Related(call) => answer(call, async |call| self.related(call.id).await).await,
            SeenBefore(call) => answer(call, async |call| self.seen_before(call).await).await,
        }
    }

    fn layout(&self, filter: Filter) -> Rc<Layout> {
        let wanted = (filter, self.archive.host.utc_offset(self.archive.now()));
        if let Some((_, layout)) = self.latest.borrow().as_ref().filter(|it| it.0 == wanted) {
            return layout.clone();
        }
        let layout = Rc::new(Layout::new(&self.archive, &wanted.0, Grouping::of(&wanted.0)));
        self.latest.replace(Some((wanted, layout.clone())));
        layout
    }
}
