//! Finds the pages that hold an address's text because they showed it in a frame.

use std::cell::LazyCell;

use retrace_protocol::{ItemId, Result, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Privacy;
use crate::archive::{Cut, Stored};

impl Privacy {
    /// With the cut that takes out the frames whose keys are `unwanted`. Leaves out those `going`.
    pub(super) async fn framing(
        &self,
        going: &[Stored],
        unwanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<(Stored, Cut)>> {
        let mut cuts = FxHashMap::default();
        for (id, mut keys) in self.archive.framing_pages().await? {
            keys.retain(|key| unwanted(key));
            let frames = Vec::from_iter(keys.into_iter().map(|key| (key, Time::MAX)));
            cuts.extend((!frames.is_empty()).then_some((id, Cut::Framed(frames))));
        }
        going.iter().for_each(|stored| drop(cuts.remove(&stored.item.id)));
        let mut ids = Vec::from_iter(cuts.keys().copied());
        ids.sort_unstable();
        let pages = self.archive.stored(&ids).await?.into_iter();
        Ok(pages.filter_map(|page| cuts.remove(&page.item.id).map(|cut| (page, cut))).collect())
    }

    /// The other pages that lose text when `items` are forgotten.
    pub(super) async fn framing_items(&self, items: &[Stored]) -> Result<Vec<(Stored, Cut)>> {
        let keys = LazyCell::new(|| {
            FxHashSet::from_iter(items.iter().flat_map(Stored::keys).map(String::as_str))
        });
        self.framing(items, |key| keys.contains(key)).await
    }

    pub(super) async fn count_framing(&self, ids: &[ItemId]) -> Result<u32> {
        // A frame is of its page's site, which spares reading most of a long list.
        let (pages, mut ids) = (self.archive.framing_pages().await?, ids.to_vec());
        {
            let catalog = self.archive.catalog.borrow();
            let site_of = |id: ItemId| catalog.get_even_trashed(id).map(|entry| entry.site);
            let sites = FxHashSet::from_iter(pages.iter().map(|page| site_of(page.0)));
            ids.retain(|&id| sites.contains(&site_of(id)));
        }
        Ok(self.framing_items(&self.archive.stored(&ids).await?).await?.len() as u32)
    }
}
