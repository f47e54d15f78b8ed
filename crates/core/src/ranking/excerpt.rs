//! From the passage that matched to what a hit shows, and a link that scrolls to it.

use std::fmt::Write;

use crate::passages::sentence_starts;
use crate::words::Mark;

/// A list shows two lines, so the match must come within this many bytes of the excerpt's start.
const MAX_LEAD_BYTES: usize = 90;
/// The stretch in which marks count as standing together.
const CLUSTER_BYTES: usize = 120;
const CELL_BREAKS: [char; 2] = ['|', '\t'];
const FRAGMENT_WORDS: usize = 8;
/// A shorter line may be a heading, which a table of contents repeats further up the page.
const MIN_FRAGMENT_LINE_BYTES: usize = 40;

/// The weight of the distinct terms among these marks.
pub fn weight<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> f32 {
    let mut best: Vec<f32> = Vec::new();
    for mark in marks {
        best.resize(best.len().max(mark.term + 1), 0.0);
        best[mark.term] = best[mark.term].max(mark.weight);
    }
    best.iter().sum()
}

/// The longest run of the query's terms that stand in its order with no word between.
pub fn longest_run(text: &str, marks: &[Mark]) -> usize {
    let follows = |a: &Mark, b: &Mark| {
        b.term == a.term + 1 && !text[a.range.end..b.range.start].contains(char::is_alphanumeric)
    };
    marks.chunk_by(follows).map(<[Mark]>::len).max().unwrap_or(0)
}

/// Where the weightiest group of marks begins.
fn focus(marks: &[Mark]) -> Option<usize> {
    let group = |first: usize| {
        let end = marks[first].range.start + CLUSTER_BYTES;
        weight(marks[first..].iter().take_while(|mark| mark.range.start < end))
    };
    let best = (0..marks.len()).rev().max_by(|&a, &b| group(a).total_cmp(&group(b)))?;
    Some(marks[best].range.start)
}

/// Where the match itself begins: [`focus`], less the marks that its group only repeats.
pub fn onset(marks: &[Mark]) -> usize {
    let Some(start) = focus(marks) else { return 0 };
    let [first, end] =
        [start, start + CLUSTER_BYTES].map(|at| marks.partition_point(|it| it.range.start < at));
    let group = &marks[first..end];
    let needed = (0..group.len()).rev().find(|&at| weight(&group[at..]) >= weight(group));
    needed.map_or(start, |at| group[at].range.start)
}

/// The passage on one line, from a little before its best marks.
pub fn shown(passage: &str, marks: &[Mark]) -> String {
    let focus = focus(marks).unwrap_or(0);
    let earliest = passage.ceil_char_boundary(focus.saturating_sub(MAX_LEAD_BYTES));
    let mut sentences = [0].into_iter().chain(sentence_starts(passage));
    let (lead, start) = match sentences.find(|start| (earliest..=focus).contains(start)) {
        Some(start) => ("", start),
        None => ("…", earliest + passage[earliest..focus].find(' ').unwrap_or(0)),
    };
    lead.to_owned() + &passage[start..].split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most about `bytes` of a line, to the end of a word where it has words.
pub fn shortened(line: &str, bytes: usize) -> String {
    if line.len() <= bytes {
        return line.to_owned();
    }
    let start = &line[..line.floor_char_boundary(bytes)];
    format!("{}…", &start[..start.rfind(' ').filter(|&at| at > bytes / 2).unwrap_or(start.len())])
}

/// Where the table cells of `text` start, after the first of each row.
fn cell_starts(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(CELL_BREAKS).map(|(at, sign)| at + sign.len())
}

/// Adds a text fragment. It quotes from one line or cell, because a match cannot span two blocks.
pub fn link_to(url: &str, passage: &str, marks: &[Mark]) -> String {
    let start = focus(marks).map_or(0, |focus| {
        let starts = sentence_starts(passage).chain(cell_starts(passage));
        starts.filter(|&start| start <= focus).max().unwrap_or(0)
    });
    let cells = passage[start..].lines().flat_map(|line| line.split(CELL_BREAKS)).map(str::trim);
    let mut cells = cells.filter(|cell| !cell.is_empty());
    let first = cells.clone().next().unwrap_or("");
    let long = cells.find(|cell| cell.len() >= MIN_FRAGMENT_LINE_BYTES);
    let cell = long.filter(|_| marks.is_empty()).unwrap_or(first);
    let sentence = &cell[..sentence_starts(cell).next().unwrap_or(cell.len())];
    let words = sentence.split_whitespace().take(FRAGMENT_WORDS).collect::<Vec<_>>().join(" ");
    let quoted = words.trim_matches(|c: char| !c.is_alphanumeric());
    if quoted.is_empty() || url.contains(":~:") {
        return url.to_owned();
    }
    let mut link = format!("{url}{}:~:text=", if url.contains('#') { "" } else { "#" });
    for byte in quoted.bytes() {
        match byte.is_ascii_alphanumeric() {
            true => link.push(byte.into()),
            false => write!(link, "%{byte:02X}").expect("a string takes any write"),
        }
    }
    link
}
