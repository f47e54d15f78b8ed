//! Keeping things out of the archive, and taking them out.

mod expiry;
mod forget;
mod frames;
mod patterns;
mod rules;
#[cfg(test)]
mod tests;
mod trash;

use std::rc::Rc;

use retrace_protocol::privacy::{PrivacyRequest, Usage};
use retrace_protocol::{Kind, Result};

use crate::archive::Archive;
use crate::reply::{Reply, answer};
use crate::search::Searcher;
use crate::undo::UndoBuffer;

pub(crate) struct Privacy {
    archive: Rc<Archive>,
    searcher: Rc<Searcher>,
    undo: Rc<UndoBuffer>,
}

impl Privacy {
    pub(crate) fn new(
        archive: &Rc<Archive>,
        searcher: &Rc<Searcher>,
        undo: &Rc<UndoBuffer>,
    ) -> Self {
        Self { archive: archive.clone(), searcher: searcher.clone(), undo: undo.clone() }
    }

    pub(crate) async fn handle(&self, request: PrivacyRequest) -> Result<Reply> {
        use PrivacyRequest::*;
        match request {
            Forget(call) => answer(call, async |call| self.forget_url(&call.url).await).await,
            ForgetItems(call) => answer(call, async |call| self.forget_items(call).await).await,
            SpellingsOf(call) => answer(call, async |call| Ok(forget::spellings_of(call))).await,
            PreviewForget(call) => answer(call, async |call| self.preview_forget(call).await).await,
            CountFraming(call) => {
                answer(call, async |call| self.count_framing(&call.ids).await).await
            }
            EraseEverything(call) => {
                answer(call, async |_| self.archive.erase_everything().await).await
            }
            GetRules(call) => {
                answer(call, async |_| Ok(self.archive.meta.borrow().rules.clone())).await
            }
            SetRule(call) => answer(call, async |call| self.set_rule(call).await).await,
            PatternsFor(call) => answer(call, async |call| self.patterns(&call.ids).await).await,
            RemoveRule(call) => {
                answer(call, async |call| self.remove_rule(&call.pattern).await).await
            }
            ResetRules(call) => answer(call, async |_| self.reset_rules().await).await,
            PurgeRule(call) => answer(call, async |call| self.purge_rule(call).await).await,
            CountTooOld(call) => {
                answer(call, async |call| Ok(self.too_old(call.days).len() as u32)).await
            }
            GetUsage(call) => answer(call, async |_| Ok(self.usage())).await,
        }
    }

    fn usage(&self) -> Usage {
        let catalog = self.archive.catalog.borrow();
        let count = |kind| catalog.count_of(kind);
        let bytes = |prefix: &str| {
            let names =
                self.archive.files.list().into_iter().filter(|name| name.starts_with(prefix));
            names.filter_map(|name| self.archive.files.open(&name)).map(|file| file.size()).sum()
        };
        Usage {
            pages: count(Kind::Page),
            conversations: count(Kind::Conversation),
            loci: count(Kind::Locus),
            visits: count(Kind::Visit),
            index_bytes: bytes("words"),
            vector_bytes: bytes("vectors"),
        }
    }
}
