//! Safari's `History.json`: a page's latest visit, with how many there were.

use retrace_protocol::NewItem;
use serde::Deserialize;
use serde_json::Value;

use super::fields::{Moment, Text, is_web_address, parse, text};
use super::record::Parsed;

#[derive(Deserialize)]
struct Visit {
    url: Text,
    title: Option<Text>,
    #[serde(default)]
    time_usec: Moment,
    /// Releases differ in how they spell it.
    visit_count: Option<Value>,
    visits_count: Option<Value>,
    destination_url: Option<Text>,
    latest_visit_was_load_failure: Option<bool>,
}

pub fn visit(json: &str) -> Result<Parsed, String> {
    let visit: Visit = parse(json)?;
    let is_redirect = ![&visit.url.0, ""].contains(&text(&visit.destination_url));
    let count = visit.visit_count.or(visit.visits_count).unwrap_or_default();
    let count = count.as_f64().or_else(|| count.as_str()?.parse().ok());
    let visits = count.map_or(1, |count| count as u32).max(1);
    let never_loaded = visits == 1 && visit.latest_visit_was_load_failure == Some(true);
    if is_redirect || never_loaded || !is_web_address(&visit.url.0) {
        return Ok(Parsed::Ignored);
    }
    Ok(Parsed::Part(NewItem {
        url: visit.url.0,
        title: visit.title.unwrap_or_default().0,
        time: visit.time_usec.0,
        visits: Some(visits),
        ..NewItem::default()
    }))
}
