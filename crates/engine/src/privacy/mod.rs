//! Keeping things out of the archive, and taking them out.

mod expiry;
mod forget;
mod removal;
mod rules;
#[cfg(test)]
mod tests;

use retrace_protocol::privacy::{PrivacyRequest, Usage};
use retrace_protocol::{Kind, Result};

pub(crate) use self::removal::Removal;
use crate::Engine;
use crate::requests::{Reply, answer};

impl Engine {
    pub(crate) async fn handle_privacy(&self, request: PrivacyRequest) -> Result<Reply> {
        use PrivacyRequest::*;
        match request {
            Forget(call) => answer(call, async |call| self.forget_url(&call.url).await).await,
            ForgetItems(call) => answer(call, async |call| self.forget_items(call).await).await,
            SpellingsOf(call) => answer(call, async |call| Ok(forget::spellings_of(call))).await,
            PreviewForget(call) => answer(call, async |call| self.preview_forget(call).await).await,
            EraseEverything(call) => answer(call, async |_| self.erase_everything().await).await,
            GetRules(call) => answer(call, async |_| Ok(self.meta.borrow().rules.clone())).await,
            SetRule(call) => answer(call, async |call| self.set_rule(call).await).await,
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
        let catalog = self.catalog.borrow();
        let count = |kind| catalog.visible().filter(|(_, entry)| entry.kind == kind).count() as u32;
        let bytes = |prefix: &str| {
            let names = self.files.list().into_iter().filter(|name| name.starts_with(prefix));
            names.filter_map(|name| self.files.open(&name)).map(|file| file.size()).sum()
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
