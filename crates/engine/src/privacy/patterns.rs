//! The rules that "Never keep this" offers for some items.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use retrace_core::privacy::read_pattern;
use retrace_protocol::library::NameCount;
use retrace_protocol::privacy::Patterns;
use retrace_protocol::{ItemId, Result};

use super::Privacy;
use crate::archive::distinct;

const MAX_PAGES: usize = 20;
const MAX_SITES: usize = 50;

/// A rule sees no query or fragment, and one for a front page would cover its whole site.
fn pattern_of_page(url: &str) -> Option<String> {
    read_pattern(url).ok().filter(|pattern| pattern.contains('/') && !pattern.contains('*'))
}

impl Privacy {
    pub(super) async fn patterns(&self, ids: &[ItemId]) -> Result<Patterns> {
        let mut counts = BTreeMap::<String, u32>::new();
        let mut on_the_web = distinct(ids);
        on_the_web.retain(|&id| {
            let catalog = self.archive.catalog.borrow();
            let site = catalog.get_even_trashed(id).map_or("", |it| catalog.site_name(it.site));
            if !site.is_empty() {
                *counts.entry(site.to_owned()).or_default() += 1;
            }
            !site.is_empty()
        });
        let counted = |(site, items): (String, u32)| {
            Some(NameCount { name: read_pattern(&site).ok()?, items })
        };
        let mut sites = Vec::from_iter(counts.into_iter().filter_map(counted));
        sites.sort_by_key(|site| Reverse(site.items));
        sites.truncate(MAX_SITES);

        let few = if on_the_web.len() <= MAX_PAGES { &on_the_web[..] } else { &[] };
        let stored = self.archive.stored(few).await?;
        let pages: Option<Vec<_>> = stored.iter().map(|it| pattern_of_page(&it.item.url)).collect();
        Ok(Patterns { pages: pages.unwrap_or_default(), sites })
    }
}
