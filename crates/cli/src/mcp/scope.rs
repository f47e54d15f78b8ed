//! What an assistant may see: the chosen projects, less whatever may go to no provider.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use retrace_core::privacy::mask_secrets;
use retrace_protocol::archive::Get;
use retrace_protocol::library::GetLibrary;
use retrace_protocol::search::{Filter, Hit, MAX_LIMIT, Search};
use retrace_protocol::{FullItem, Item, Kind, ProjectId};

use crate::archive::Archive;

const LOCUS_EXCERPT_CHARS: usize = 240;

pub struct Scope<'a> {
    archive: &'a Archive,
    /// Empty for all.
    projects: Vec<ProjectId>,
}

/// A locus is stored exactly as it was written, secrets and all. Says whether it had any.
fn mask(text: &mut String) -> bool {
    let Cow::Owned(masked) = mask_secrets(text) else { return false };
    std::mem::replace(text, masked) != *text
}

impl<'a> Scope<'a> {
    pub fn new(archive: &'a Archive, names: &[String]) -> Result<Self> {
        let mut projects = Vec::new();
        if !names.is_empty() {
            let all = archive.ask("library", GetLibrary { project: None })?.projects;
            for name in names {
                let is_named = |shown: &str| shown.to_lowercase() == name.trim().to_lowercase();
                let named = all.iter().map(|it| &it.project).filter(|it| is_named(it.shown_name()));
                let known = projects.len();
                projects.extend(named.map(|project| project.id));
                ensure!(projects.len() > known, "The archive has no project named “{name}”.");
            }
        }
        Ok(Self { archive, projects })
    }

    fn admits(&self, item: &Item) -> bool {
        let is_chosen = item.places.iter().any(|place| self.projects.contains(&place.project));
        (is_chosen || self.projects.is_empty()) && self.archive.engine.may_send(item)
    }

    pub fn get(&self, url: &str) -> Result<Option<FullItem>> {
        let mut found = self.archive.ask("get", Get { url: url.into() })?;
        if let Some(full) = found.as_mut().filter(|full| full.item.kind == Kind::Locus) {
            mask(&mut full.item.title);
            full.text.as_mut().map(mask);
        }
        Ok(found.filter(|full| self.admits(&full.item)))
    }

    pub fn search(&self, query: &str, filter: Filter, limit: u32) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        for &project in &self.projects {
            hits.extend(self.admitted(
                query,
                Filter { project: Some(project), ..filter.clone() },
                limit,
            )?);
        }
        if self.projects.is_empty() {
            hits = self.admitted(query, filter, limit)?;
        } else if self.projects.len() > 1 {
            let rank =
                |hit: &Hit| if hit.found_by.is_some() { hit.score } else { hit.seen_at as f64 };
            hits.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
            let mut seen = std::collections::HashSet::new();
            hits.retain(|hit| seen.insert(hit.item.id));
        }
        hits.truncate(limit as usize);
        for hit in hits.iter_mut().filter(|hit| hit.item.kind == Kind::Locus) {
            mask(&mut hit.item.title);
            // An excerpt may hold too little of a secret to show what it is.
            let whole = self.archive.ask("get", Get { url: hit.item.url.clone() })?;
            let mut text = whole.and_then(|full| full.text).unwrap_or_default();
            if mask(&mut text) {
                hit.excerpt = text.chars().take(LOCUS_EXCERPT_CHARS).collect();
            }
        }
        Ok(hits)
    }

    /// The filter is not enough, since `project:` in a query reaches beyond it.
    fn admitted(&self, query: &str, filter: Filter, wanted: u32) -> Result<Vec<Hit>> {
        let mut limit = wanted;
        loop {
            let (query, filter) = (query.into(), Some(filter.clone()));
            let search = Search { query, filter, limit: Some(limit), ..Search::default() };
            let mut hits = self.archive.ask("search", search)?.hits;
            let is_all = hits.len() < limit as usize || limit == MAX_LIMIT;
            hits.retain(|hit| self.admits(&hit.item));
            if is_all || hits.len() >= wanted as usize {
                return Ok(hits);
            }
            limit = (4 * limit).min(MAX_LIMIT);
        }
    }
}
