//! Pocket's `part_000000.csv`, and the highlights in the `annotations` folder beside it.

use serde::Deserialize;

use super::fields::{Moment, Text, parse, text};
use super::link::Link;
use super::record::{Parsed, Record};
use super::table_row::Row;

pub fn link(row: &Row) -> Result<Parsed, String> {
    Link { tags: row.cell("tags").split('|').collect(), ..row.link() }.item().map(Parsed::Part)
}

#[derive(Deserialize)]
struct Annotated {
    url: Text,
    title: Option<Text>,
    highlights: Vec<Highlight>,
}

#[derive(Deserialize)]
struct Highlight {
    quote: Text,
    #[serde(default)]
    created_at: Moment,
}

pub fn has_highlights(json: &str) -> bool {
    parse::<Annotated>(json).is_ok_and(|page| !page.highlights.is_empty())
}

pub fn highlights(json: &str) -> Result<Parsed, String> {
    let Annotated { url, title, highlights } = parse(json)?;
    let link = Link {
        url: &url.0,
        title: text(&title),
        time: highlights.iter().filter_map(|highlight| highlight.created_at.0).max(),
        notes: highlights.iter().map(|highlight| highlight.quote.0.as_str()).collect(),
        ..Link::default()
    };
    Ok(Parsed::Whole(Record::Item(link.item()?)))
}
