//! Chrome's history as Google Takeout exports it: one record a visit.

use retrace_protocol::NewItem;
use serde::Deserialize;

use super::fields::{Moment, Text, is_web_address, parse, text};
use super::record::Parsed;

#[derive(Deserialize)]
struct Visit {
    url: Text,
    title: Option<Text>,
    #[serde(default)]
    time_usec: Moment,
    page_transition: Option<Text>,
    page_transition_qualifier: Option<Text>,
}

pub fn visit(json: &str) -> Result<Parsed, String> {
    let visit: Visit = parse(json)?;
    let transitions = [&visit.page_transition, &visit.page_transition_qualifier];
    let in_frame = transitions.iter().any(|transition| text(transition).ends_with("SUBFRAME"));
    if in_frame || !is_web_address(&visit.url.0) {
        return Ok(Parsed::Ignored);
    }
    Ok(Parsed::Part(NewItem {
        url: visit.url.0,
        title: visit.title.unwrap_or_default().0,
        time: visit.time_usec.0,
        visits: Some(1),
        ..NewItem::default()
    }))
}
