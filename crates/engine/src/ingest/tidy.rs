//! Masks secrets and applies the size limits before anything else looks at an item's text.

use std::borrow::Cow;

use retrace_core::privacy::mask_secrets;
use retrace_protocol::library::MAX_NAME_CHARS;
use retrace_protocol::{DAY, MAX_TEXT_CHARS, MAX_TITLE_CHARS, Notice, Time, Turn};

use super::Incoming;

/// Says whether there was anything to cut.
fn cut(text: &mut String, chars: usize) -> bool {
    let end = text.char_indices().nth(chars).map(|(end, _)| end);
    end.inspect(|&end| text.truncate(end)).is_some()
}

fn mask(text: &mut String) {
    if let Cow::Owned(masked) = mask_secrets(text) {
        *text = masked;
    }
}

pub fn one_line(text: &str, chars: usize) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut line = words.take(chars).collect::<Vec<_>>().join(" ");
    mask(&mut line);
    cut(&mut line, chars);
    line.trim_end().to_owned()
}

/// A tag, room or project name.
pub fn tidy_name(name: &str) -> String {
    one_line(name, MAX_NAME_CHARS)
}

/// Says whether anything was cut.
pub fn cut_turns(turns: &mut Vec<Turn>) -> bool {
    let mut room = MAX_TEXT_CHARS;
    for index in 0..turns.len() {
        if cut(&mut turns[index].text, room) {
            turns.truncate(index + usize::from(room > 0));
            return true;
        }
        room -= turns[index].text.chars().count();
    }
    false
}

pub fn tidy(mut incoming: Incoming, now: Time) -> Incoming {
    // Wide enough for any real date, and safe for every calendar sum made with one.
    let plausible = |time: &mut Time| *time = (*time).clamp(0, now + 36_500 * DAY);
    let item = &mut incoming.item;
    item.title = one_line(&item.title, MAX_TITLE_CHARS);
    item.time.iter_mut().chain(item.also_seen.iter_mut().flatten()).for_each(plausible);
    item.text.take_if(|text| text.trim().is_empty());
    if let Some(text) = &mut item.text {
        let mut was_cut = cut(text, 2 * MAX_TEXT_CHARS);
        // Masked before the real cut, which could otherwise leave half a key unrecognised.
        mask(text);
        was_cut |= cut(text, MAX_TEXT_CHARS);
        if was_cut {
            item.notices.get_or_insert_default().push(Notice::Cut);
        }
    }
    for turn in item.turns.iter_mut().flatten() {
        mask(&mut turn.text);
        turn.time.iter_mut().for_each(plausible);
    }
    item.turns.take_if(|turns| turns.is_empty());
    for tag in item.tags.iter_mut().flatten() {
        *tag = tidy_name(tag);
    }
    incoming
}
