//! Reads a query as a memory, with the archive's sites under the names that people call them.

use retrace_core::query::Recollection;
use retrace_core::ranking;
use retrace_protocol::Result;

use super::Searcher;
use super::hints::any_phrase;

const MAX_NAMES: usize = 12;
const TITLES_READ: usize = 30;
const MAX_HOSTS_OF_A_NAME: usize = 3;
/// As in `bbc.co.uk`.
const SECOND_LEVELS: [&str; 7] = ["ac", "co", "com", "edu", "gov", "net", "org"];

/// A name, and what `site:` takes for it.
type Named = (String, String);

impl Searcher {
    pub async fn recollect(&self, text: &str) -> Result<Recollection> {
        let calendar = self.archive.calendar();
        let (read, mut names) = Recollection::without_sites(text, &calendar);
        names.truncate(MAX_NAMES);
        let mut named = self.named_by_host(&names);
        names.retain(|name| named.iter().all(|(known, _)| known != name));
        named.extend(self.named_by_titles(&names).await?);
        if named.is_empty() {
            return Ok(read);
        }
        named.sort_unstable();
        named.dedup();
        Ok(Recollection::read(text, &calendar, &|name| {
            let hosts = named.iter().filter(|(known, _)| known == name);
            hosts.map(|(_, host)| host.clone()).take(MAX_HOSTS_OF_A_NAME).collect()
        }))
    }

    /// `stack overflow` for stackoverflow.com, and `guardian` for theguardian.com.
    fn named_by_host(&self, names: &[String]) -> Vec<Named> {
        if names.is_empty() {
            return Vec::new();
        }
        let spellings = Vec::from_iter(names.iter().map(|name| {
            let joined = name.trim_start_matches("www.").replace(' ', "");
            [name.replace(' ', "-"), format!("the{joined}"), joined]
        }));
        let naming = |site: &str| {
            let label = main_label(site);
            names.iter().zip(&spellings).find_map(|(name, spellings)| {
                let host = spellings.iter().find(|&it| it == label || it == site)?;
                Some((name.clone(), host.clone()))
            })
        };
        let (catalog, mut sites) = (self.archive.catalog.borrow(), Vec::new());
        catalog.for_each_of_sites(
            |site| naming(site).is_some(),
            |_, entry| sites.extend((!sites.contains(&entry.site)).then_some(entry.site)),
        );
        sites.into_iter().filter_map(|site| naming(catalog.site_name(site))).collect()
    }

    /// Sites sign their titles, as in `Ask HN | Hacker News`.
    async fn named_by_titles(&self, names: &[String]) -> Result<Vec<Named>> {
        let hits = self.words.search(&any_phrase(names, true), &|_| true, TITLES_READ).await?.hits;
        let ids = Vec::from_iter(hits.iter().map(|hit| hit.id));
        let items = if ids.is_empty() { Vec::new() } else { self.archive.items(&ids).await? };
        let named = items.into_iter().filter(|item| !item.site.is_empty()).filter_map(|item| {
            let name = names.iter().find(|name| ranking::title_signed(&item.title, name))?;
            Some((name.clone(), item.site))
        });
        Ok(named.collect())
    }
}

fn main_label(site: &str) -> &str {
    let mut labels = site.rsplit('.').skip(1);
    match labels.next() {
        Some(label) if SECOND_LEVELS.contains(&label) => labels.next().unwrap_or(label),
        label => label.unwrap_or(site),
    }
}
