//! Omnivore's zip: `metadata_*.json` lists the links, and `content/<slug>.html` and
//! `highlights/<slug>.md` hold their text. The survey joins the three, in whatever order they come.

use std::collections::{HashMap, HashSet};

use retrace_core::page_text;
use retrace_protocol::NewItem;
use retrace_protocol::paragraph::Form;
use serde::Deserialize;
use serde_json::Value;

use super::fields::{Moment, Text, parse, text};
use super::link::Link;
use super::record::{Parsed, Record};
use crate::Problem;
use crate::input::{Companion, companion};
use crate::limits::MAX_GATHERED_BYTES;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    slug: Option<Text>,
    url: Text,
    title: Option<Text>,
    description: Option<Text>,
    state: Option<Text>,
    labels: Option<Vec<Value>>,
    #[serde(default)]
    saved_at: Moment,
}

pub fn entry(json: &str) -> Result<Parsed, String> {
    let entry: Entry = parse(json)?;
    if text(&entry.state).eq_ignore_ascii_case("deleted") {
        return Ok(Parsed::Ignored);
    }
    let labels = entry.labels.iter().flatten();
    let link = Link {
        url: &entry.url.0,
        title: text(&entry.title),
        time: entry.saved_at.0,
        tags: labels.filter_map(|label| label.as_str().or(label["name"].as_str())).collect(),
        notes: vec![text(&entry.description)],
    };
    Ok(Parsed::Listed { slug: text(&entry.slug).into(), link: link.item()? })
}

/// What the survey has found, by slug.
#[derive(Default)]
pub struct Library {
    links: HashMap<String, NewItem>,
    highlights: HashMap<String, String>,
    contents: HashSet<String>,
    bytes: usize,
}

impl Library {
    fn charge(&mut self, bytes: usize) -> Result<(), Problem> {
        self.bytes += bytes;
        if self.bytes > MAX_GATHERED_BYTES { Err(Problem::LibraryTooLarge) } else { Ok(()) }
    }

    pub fn note_link(&mut self, slug: String, mut link: NewItem) -> Result<(), Problem> {
        link.text = None;
        self.charge(size_of::<NewItem>() + slug.len() + link.url.len() + link.title.len())?;
        self.links.entry(slug).or_insert(link);
        Ok(())
    }

    pub fn note_file(&mut self, path: &str, file: &NewItem) -> Result<(), Problem> {
        match (companion(path), &file.text) {
            (Some((Companion::Content, slug)), Some(_)) => drop(self.contents.insert(slug.into())),
            (Some((Companion::Highlights, slug)), Some(text)) => {
                self.charge(text.len())?;
                self.highlights.insert(slug.into(), text.clone());
            }
            _ => {}
        }
        Ok(())
    }

    pub fn holds(&self, path: &str) -> bool {
        companion(path).is_some_and(|(_, slug)| self.links.contains_key(slug))
    }

    /// `None` if the link comes with its content instead.
    pub fn link(&self, slug: &str, link: NewItem) -> Option<Record> {
        let is_first = self.links.get(slug).is_some_and(|first| first.url == link.url);
        if is_first && self.contents.contains(slug) {
            return None;
        }
        let description = page_text::marked(link.text.as_deref().unwrap_or_default(), &[]);
        Some(self.page(if is_first { slug } else { "" }, link, description))
    }

    /// A file that is not the library's stays as it is.
    pub fn file(&self, path: &str, file: NewItem) -> Option<Record> {
        let Some((kind, slug)) = companion(path).filter(|_| self.holds(path)) else {
            return Some(Record::Page(file));
        };
        let text = file.text.filter(|_| kind == Companion::Content)?;
        Some(self.page(slug, self.links.get(slug)?.clone(), text))
    }

    fn page(&self, slug: &str, link: NewItem, mut text: String) -> Record {
        if let Some(highlights) = self.highlights.get(slug) {
            let forms = [Form { secondary: !text.is_empty(), ..Form::default() }];
            text.push_str(if text.is_empty() { "" } else { page_text::BREAK });
            text.push_str(&page_text::marked(&page_text::plain(highlights), &forms));
        }
        Record::Page(NewItem { text: Some(text).filter(|text| !text.is_empty()), ..link })
    }
}
