//! Forgetting: one item or many.

use retrace_core::exclusion::{Span, Tombstone};
use retrace_core::urls::{self, Refusal, fallback_key};
use retrace_protocol::privacy::{
    ForgetCandidate, ForgetItems, ForgetPreview, Forgotten, ForgottenItems, PreviewForget,
    SpellingsOf,
};
use retrace_protocol::search::{Filter, FoundBy, MAX_LIMIT, Search};
use retrace_protocol::{Error, Item, Kind, Result, Time};
use rustc_hash::FxHashSet;

use super::Privacy;
use crate::archive::Removal;
use crate::archive::distinct;
use crate::archive::{Cut, Stored, Transaction};

pub(super) fn spellings_of(SpellingsOf { url, mut candidates }: SpellingsOf) -> Vec<String> {
    let key_of = |url: &str| urls::identify(url).ok().map(|address| address.key);
    let key = key_of(&url);
    candidates.retain(|candidate| key.is_some() && key_of(candidate) == key);
    candidates
}

impl Privacy {
    pub(super) async fn forget_url(&self, url: &str) -> Result<Forgotten> {
        let address = match urls::identify(url) {
            Ok(address) => address,
            Err(Refusal::NeverKept) => return Ok(Forgotten { forgotten: 0 }),
            Err(refusal) => return Err(Error::bad_field("url", refusal)),
        };
        let mut transaction = self.archive.begin().await;
        let mut items = Vec::new();
        for key in address.keys() {
            if items.is_empty() {
                items = self.archive.stored_or_trashed_by_key(&[fallback_key(&key), key]).await?;
            }
        }
        let is_its_own = |key: &str| items.iter().flat_map(Stored::keys).any(|own| own == key);
        let is_named = |key: &str| is_its_own(key) || (items.is_empty() && key == address.key);
        let mut cuts = self.framing(&items, is_named).await?;
        if items.is_empty() && !cuts.is_empty() {
            let mut workset = self.archive.workset(std::slice::from_ref(&address.key)).await?;
            workset.tombstone(&address.key).absorb(Tombstone::whole(self.archive.now()));
            workset.stage(&mut transaction);
        }
        cuts.extend(items.into_iter().map(|stored| (stored, Cut::Whole)));
        let gone = self.archive.take_out(&mut transaction, cuts, Removal::Forget).await?;
        transaction.commit().await?;
        Ok(Forgotten { forgotten: gone.len() as u32 })
    }

    pub(super) async fn forget_items(&self, request: ForgetItems) -> Result<ForgottenItems> {
        let mut transaction = self.undo.begin_in_steps().await;
        let mut items = self.archive.stored(&distinct(&request.ids)).await?;
        let cut = match (request.after, request.before) {
            (None, None) => Cut::Whole,
            (after, before) => {
                let until = before.map_or(Time::MAX, |time| time.saturating_sub(1));
                Cut::Dated(vec![Span { from: after.unwrap_or(0), until }])
            }
        };
        let chats =
            items.iter().filter(|it| it.item.kind == Kind::Conversation && it.trashed.is_none());
        let fallbacks = Vec::from_iter(chats.map(|chat| fallback_key(&chat.key)));
        let named = FxHashSet::from_iter(&request.ids);
        let fallbacks = self.archive.stored_or_trashed_by_key(&fallbacks).await?.into_iter();
        items.extend(fallbacks.filter(|fallback| !named.contains(&fallback.item.id)));
        // A note is never left with a part missing.
        let with_cut = |stored: Stored| match stored.item.kind {
            Kind::Locus => (stored, Cut::Whole),
            _ => (stored, cut.clone()),
        };
        // What a frame showed in a time range is forgotten with its own page's reading of then.
        let mut cuts = self.framing_items(if cut == Cut::Whole { &items } else { &[] }).await?;
        let framing = FxHashSet::from_iter(cuts.iter().map(|(page, _)| page.item.id));
        cuts.extend(items.into_iter().map(with_cut));
        let changed = self.archive.take_out(&mut transaction, cuts, Removal::Forget).await?;
        let forgotten = changed.iter().filter(|it| !framing.contains(&it.0.item.id)).count() as u32;
        Ok(ForgottenItems { forgotten, ..self.conclude_forgetting(transaction, changed).await? })
    }

    pub(super) async fn conclude_forgetting(
        &self,
        transaction: Transaction<'_>,
        changed: Vec<(Stored, bool)>,
    ) -> Result<ForgottenItems> {
        let whole =
            changed.iter().filter(|(it, went_whole)| *went_whole && !it.item.site.is_empty());
        let disguised =
            whole.clone().filter(|(it, _)| it.spellings.iter().any(|it| it.url.is_none()));
        let disguised = disguised.map(|(stored, _)| stored.item.url.clone()).collect();
        let mut urls = Vec::from_iter(whole.flat_map(|(stored, _)| {
            let spellings = stored.spellings.iter().filter_map(|spelling| spelling.url.clone());
            spellings.chain([stored.item.url.clone()])
        }));
        urls.sort_unstable();
        urls.dedup();
        let items = Vec::from_iter(changed.into_iter().map(|(stored, _)| stored));
        // Before the commit, after which nothing may fail.
        let mut loci = self.loci_made_from(&items).await?;
        loci.retain(|locus| items.iter().all(|stored| stored.item.id != locus.id));
        let done = self.undo.commit(transaction, items.len() as u32).await?;
        Ok(ForgottenItems { forgotten: done.items, loci, urls, disguised, undo: done.undo })
    }

    async fn loci_made_from(&self, sources: &[Stored]) -> Result<Vec<Item>> {
        let keys: FxHashSet<&str> =
            sources.iter().flat_map(Stored::keys).map(String::as_str).collect();
        let mut loci =
            self.archive.items(&self.archive.ids_where(|entry| entry.kind == Kind::Locus)).await?;
        let source_of = |locus: &Item| urls::identify(&locus.source.as_ref()?.url).ok();
        loci.retain(|locus| {
            source_of(locus).is_some_and(|source| source.keys().any(|key| keys.contains(&*key)))
        });
        Ok(loci)
    }

    pub(super) async fn preview_forget(
        &self,
        PreviewForget { query, filter, all_reading }: PreviewForget,
    ) -> Result<ForgetPreview> {
        let all_reading = all_reading == Some(true);
        let mut preview = match query.filter(|query| !query.trim().is_empty()) {
            Some(query) => self.hits_to_forget(query, filter).await?,
            None => {
                let (selector, catalog) =
                    (self.archive.selector(&filter, &[]), self.archive.catalog.borrow());
                let trashed = catalog.even_trashed().filter(|(_, entry)| {
                    all_reading && entry.trashed.is_some() && selector.admits(entry)
                });
                let ids = self.archive.select(&filter).into_iter().map(|id| (id, false));
                let ids = ids.chain(trashed.map(|(id, _)| (id, true)));
                let ticked = |(id, in_trash)| ForgetCandidate { id, ticked: true, in_trash };
                ForgetPreview { candidates: ids.map(ticked).collect(), more: false }
            }
        };
        let catalog = self.archive.catalog.borrow();
        let is_locus = |id| catalog.get_even_trashed(id).is_some_and(|it| it.kind == Kind::Locus);
        preview.candidates.retain(|candidate| !all_reading || !is_locus(candidate.id));
        Ok(preview)
    }

    async fn hits_to_forget(&self, query: String, filter: Filter) -> Result<ForgetPreview> {
        let search =
            Search { query, filter: Some(filter), limit: Some(MAX_LIMIT), ..Search::default() };
        if let Some(ids) = self.searcher.whole_listing(&search).await? {
            let ticked = |id| ForgetCandidate { id, ticked: true, in_trash: false };
            let candidates = ids.into_iter().map(ticked).collect();
            return Ok(ForgetPreview { candidates, more: false });
        }
        let hits = self.searcher.search(search).await?.hits.into_iter();
        let candidates: Vec<ForgetCandidate> = hits
            .map(|hit| ForgetCandidate {
                id: hit.item.id,
                ticked: hit.found_by != Some(FoundBy::Meaning),
                in_trash: false,
            })
            .collect();
        // Meaning can fill any list, so a full one matters only while words still match near its end.
        let tail = candidates.get(MAX_LIMIT as usize * 9 / 10..).unwrap_or_default();
        let more = candidates.len() == MAX_LIMIT as usize && tail.iter().any(|hit| hit.ticked);
        Ok(ForgetPreview { candidates, more })
    }
}
