//! Everything that is printed passes through here, so stored text cannot command a terminal.

use std::fmt::Write as _;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::tz::TimeZone;
use retrace_protocol::{FullItem, Role, Time};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Done,
    NothingFound,
    BadUsage,
    BadFile,
    Failed,
}

/// Controls, and what can reorder text or hide words from a person while a model reads them. The
/// joiners stay, since Persian and emoji need them.
fn is_unsafe(c: char) -> bool {
    let is_hidden = matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
        | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e0fff}');
    is_hidden || (c.is_control() && c != '\n' && c != '\t')
}

pub fn visible(text: &str) -> String {
    text.replace(is_unsafe, "")
}

pub fn one_line(text: &str) -> String {
    Vec::from_iter(visible(text).split_whitespace()).join(" ")
}

/// For text whose stored parts are already [`visible`]. A reader that has left is no failure.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Loses nothing: what is unsafe is written as an escape.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut json = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if is_unsafe(c) {
            c.encode_utf16(&mut [0; 2])
                .iter()
                .try_for_each(|unit| write!(json, "\\u{unit:04x}"))?;
        } else {
            json.push(c);
        }
    }
    print(&json)
}

pub fn warn(message: &str) {
    let _may_be_closed = writeln!(io::stderr(), "retrace: {}", one_line(message));
}

/// Drawn only on a terminal.
pub fn progress(doing: &'static str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:10} {bar:30} {percent}%, {eta} left");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is fixed"));
    bar.with_message(doing).with_finish(ProgressFinish::AndClear)
}

/// On the person's calendar.
pub fn local_time(time: Time, format: &str) -> String {
    let moment = jiff::Timestamp::from_millisecond(time).unwrap_or_default();
    moment.to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
}

/// An item's text, with each turn of a conversation under its speaker.
pub fn text_of(item: &FullItem) -> String {
    let turns = item.turns.iter().flatten().map(|turn| {
        let speaker = if turn.role == Role::User { "You" } else { "Assistant" };
        let gap = if turn.gap_before { "[Some turns are missing.]\n\n" } else { "" };
        format!("{gap}## {speaker}\n\n{}", turn.text)
    });
    let parts = item.text.iter().chain(&item.secondary).cloned().chain(turns);
    Vec::from_iter(parts).join("\n\n")
}
