//! `search` and `recent`.

use anyhow::Result;
use console::style;
use retrace_protocol::search::{Hit, Search, Span};

use crate::archive::Reader;
use crate::arguments::Listing;
use crate::data_folder::DataFolder;
use crate::output::{Exit, local_time, one_line, print, print_json, visible, warn};

pub fn search(folder: &DataFolder, query: &str, how: Listing) -> Result<Exit> {
    let (limit, mode) = (Some(how.limit), Some(how.mode.into()));
    let reader = Reader::open(folder)?;
    let results =
        reader.ask("search", Search { query: query.into(), limit, mode, ..Search::default() })?;
    let is_complete = reader.freshness.is_complete;
    drop(reader);
    if !is_complete {
        warn("Some items are still arriving or being indexed, and may be missing.");
    }
    results.problem.iter().for_each(|problem| warn(&problem.message));
    for operator in &results.misread {
        warn(&format!("“{operator}” was not understood, and was searched for as text."));
    }
    if how.format.json {
        print_json(&results)?;
    } else if results.hits.is_empty() {
        warn("Nothing found.");
        return Ok(Exit::NothingFound);
    } else {
        print(&Vec::from_iter(results.hits.iter().map(described)).join("\n\n"))?;
    }
    Ok(Exit::Done)
}

fn described(hit: &Hit) -> String {
    let weak = if hit.weak { ", a weak match" } else { "" };
    let when = format!("({}{weak})", local_time(hit.seen_at, "%F"));
    let is_timed = hit.passage.as_ref().is_some_and(|passage| passage.second.is_some());
    let url = if is_timed { &hit.open_url } else { &hit.item.url };
    let mut lines = vec![
        format!("{} {}", style(one_line(&hit.item.title)).bold(), style(when).dim()),
        style(one_line(url)).cyan().to_string(),
    ];
    lines.extend(marked(&hit.excerpt, &hit.marks).lines().map(String::from));
    lines.extend(hit.item.resume_command().map(|it| style(visible(&it)).dim().to_string()));
    lines.join("\n  ")
}

fn marked(text: &str, marks: &[Span]) -> String {
    let units = Vec::from_iter(text.encode_utf16());
    let part = |from: u32, to: u32| {
        let part = units.get(from as usize..to as usize).unwrap_or_default();
        visible(&String::from_utf16_lossy(part))
    };
    let (mut shown, mut reached) = (String::new(), 0);
    for &Span(start, end) in marks {
        let start = start.max(reached);
        shown += &format!("{}{}", part(reached, start), style(part(start, end)).yellow());
        reached = end.max(start);
    }
    shown + &part(reached, units.len() as u32)
}
