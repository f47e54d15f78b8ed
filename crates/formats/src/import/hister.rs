//! Hister's export: the pages and local files that it indexed, with their text.

use retrace_core::page_text;
use retrace_protocol::NewItem;
use serde::Deserialize;

use super::fields::{Moment, Text, is_web_address, parse, text};
use super::record::{Parsed, Record};
use super::saved;

#[derive(Deserialize)]
struct Indexed {
    url: Text,
    title: Option<Text>,
    text: Option<Text>,
    html: Option<Text>,
    label: Option<Text>,
    #[serde(default)]
    added: Moment,
    #[serde(default)]
    updated: Moment,
}

pub fn page(json: &str) -> Result<Parsed, String> {
    let page: Indexed = parse(json)?;
    let (url, title) = (page.url.0, page.title.unwrap_or_default().0);
    // Its own text is what it could find, and the HTML may be only a shell.
    let lines = text(&page.text).lines().map(str::trim).filter(|line| !line.is_empty());
    let body = match Vec::from_iter(lines).join(page_text::BREAK) {
        plain if plain.is_empty() => saved::text_of_html(text(&page.html)),
        plain => page_text::marked(&plain, &[]),
    };
    let url = match is_web_address(&url) {
        true => url,
        false if body.is_empty() => return Err("it has neither a web address nor text".into()),
        false => saved::address(&[&url]),
    };
    Ok(Parsed::Whole(Record::Page(NewItem {
        url,
        title,
        time: page.updated.0.max(page.added.0),
        also_seen: Some(Vec::from_iter(page.added.0)),
        text: Some(body).filter(|body| !body.is_empty()),
        tags: Some(
            page.label.map(|label| label.0).into_iter().filter(|it| !it.is_empty()).collect(),
        ),
        ..NewItem::default()
    })))
}
