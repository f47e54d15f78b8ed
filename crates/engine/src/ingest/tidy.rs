//! Masks secrets and applies the size limits before anything else looks at an item's text.

use std::borrow::Cow;

use retrace_core::page_text::is_mark;
use retrace_core::privacy::mask_secrets;
use retrace_core::transcript::cut_to_fit;
use retrace_core::urls::Address;
use retrace_core::versions::MAX_COPIES;
use retrace_protocol::library::MAX_NAME_CHARS;
use retrace_protocol::{DAY, MAX_TEXT_CHARS, MAX_TITLE_CHARS, Notice, Time, Turn};

use super::Incoming;

/// Says whether there was anything to cut. A page's marks do not count.
fn cut(text: &mut String, chars: usize) -> bool {
    let end = text.char_indices().filter(|it| !is_mark(it.1)).nth(chars).map(|(end, _)| end);
    end.inspect(|&end| text.truncate(end)).is_some()
}

pub fn mask(text: &mut String) {
    if let Cow::Owned(masked) = mask_secrets(text) {
        *text = masked;
    }
}

fn line_of(text: &str, chars: usize, masked: bool) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut line = words.take(chars).collect::<Vec<_>>().join(" ");
    if masked {
        mask(&mut line);
    }
    cut(&mut line, chars);
    line.trim_end().to_owned()
}

pub fn one_line(text: &str, chars: usize) -> String {
    line_of(text, chars, true)
}

/// A tag, room or project name.
pub fn tidy_name(name: &str) -> String {
    one_line(name, MAX_NAME_CHARS)
}

/// Says whether anything was cut.
fn tidy_text(text: &mut String, masked: bool) -> bool {
    let was_cut = cut(text, 2 * MAX_TEXT_CHARS);
    if masked {
        // Before the real cut, which could otherwise leave half a key unrecognised.
        mask(text);
    }
    cut(text, MAX_TEXT_CHARS) || was_cut
}

/// Says whether anything was cut.
fn tidy_turns(turns: &mut Vec<Turn>, plausible: impl Fn(&mut Time)) -> bool {
    for turn in turns.iter_mut() {
        mask(&mut turn.text);
        turn.time.iter_mut().for_each(&plausible);
    }
    cut_to_fit(turns, MAX_TEXT_CHARS)
}

pub fn tidy(mut incoming: Incoming, address: &Address, now: Time) -> Incoming {
    // A locus is the person's own writing. Its secrets are masked only on the way to a provider.
    let masked = !address.is_locus();
    // Wide enough for any real date, and safe for every calendar sum made with one.
    let plausible = |time: &mut Time| *time = (*time).clamp(0, now + 36_500 * DAY);
    let item = &mut incoming.item;
    item.title = line_of(&item.title, MAX_TITLE_CHARS, masked);
    item.time.iter_mut().chain(item.also_seen.iter_mut().flatten()).for_each(plausible);
    item.text.take_if(|text| text.trim().is_empty());
    item.turns.take_if(|turns| turns.is_empty());
    let text_was_cut = item.text.as_mut().is_some_and(|text| tidy_text(text, masked));
    if text_was_cut | item.turns.as_mut().is_some_and(|turns| tidy_turns(turns, plausible)) {
        item.notices.get_or_insert_default().push(Notice::Cut);
    }
    for tag in item.tags.iter_mut().flatten() {
        *tag = tidy_name(tag);
    }
    incoming.rewritten.iter_mut().for_each(mask);
    if let Some(from) = &mut incoming.from_backup {
        let more = &mut from.more;
        more.copies.truncate(MAX_COPIES);
        for copy in &mut more.copies {
            copy.title = line_of(&copy.title, MAX_TITLE_CHARS, masked);
            tidy_text(&mut copy.text, masked);
            tidy_turns(&mut copy.turns, plausible);
            copy.turns.retain(|_| copy.text.is_empty());
        }
        let reads = more.copies.iter_mut().flat_map(|copy| &mut copy.read).chain(&mut more.read);
        reads.flat_map(|read| [&mut read.0, &mut read.1]).for_each(plausible);
        let trashed_at = more.trashed.iter_mut().map(|trashed| &mut trashed.at);
        trashed_at.chain([&mut more.touched_at]).for_each(plausible);
    }
    incoming
}
