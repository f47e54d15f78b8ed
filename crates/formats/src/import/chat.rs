//! What the chat exports have in common.

use retrace_core::privacy::mask_secrets;
use retrace_protocol::{NewItem, Notice, Role, Time, Turn};
use url::form_urlencoded::byte_serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::fields::Text;
use super::record::{Parsed, Record};

const MAX_DERIVED_TITLE_CHARS: usize = 80;

pub fn is_prompt(turn: &Turn) -> bool {
    turn.role == Role::User
}

/// The chat's address on its site. Without an id, one derived from how it starts.
pub fn address(prefix: &str, id: &str, first: &Turn) -> String {
    if !id.is_empty() {
        return [prefix].into_iter().chain(byte_serialize(id.as_bytes())).collect();
    }
    // Whole seconds and single spaces, because Takeout's HTML keeps no more than that.
    let words: Vec<_> = first.text.split_whitespace().collect();
    let start = format!("{prefix} {} {}", first.time.unwrap_or(0) / 1_000, words.join(" "));
    format!("retrace:conversation/{:016x}", xxh3_64(start.as_bytes()))
}

/// The parts of a message that have text, as paragraphs.
pub fn joined(parts: impl IntoIterator<Item = Text>) -> String {
    let parts = parts.into_iter().map(|part| part.0).filter(|part| !part.trim().is_empty());
    parts.reduce(|text, part| text + "\n\n" + &part).unwrap_or_default()
}

/// `text` without each stretch from `open` to `close`. One that is never closed stays.
pub fn without(mut text: &str, open: &str, close: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some((before, rest)) = text.split_once(open)
        && let Some((_, after)) = rest.split_once(close)
    {
        kept.push_str(before);
        text = after;
    }
    kept + text
}

/// Sorts messages that were listed oldest or newest first. A prompt and its reply often share a
/// time, and only the direction of the list says which came first.
pub fn put_in_order(turns: &mut [Turn]) {
    let rank = |turn: &Turn| (turn.time, !is_prompt(turn));
    if turns.first().map(rank) > turns.last().map(rank) {
        turns.reverse();
    }
    if turns.iter().all(|turn| turn.time.is_some()) {
        turns.sort_by_key(|turn| turn.time);
    }
}

#[derive(Default)]
pub struct Transcript {
    pub turns: Vec<Turn>,
    /// Something that the person wrote or was shown is not in the turns.
    pub omits: bool,
    /// Messages are missing before the next one.
    pub gap: bool,
}

impl Transcript {
    /// Adds a message that has text. A reply in several messages is one turn, as on the page.
    pub fn push(&mut self, role: Role, text: &str, id: &str, time: Option<Time>) {
        let text = text.trim_end().trim_start_matches(['\n', '\r']);
        match self.turns.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if role == Role::Assistant && last.role == role && !self.gap => {
                last.text.extend(["\n\n", text]);
            }
            _ => {
                let id = (!id.is_empty()).then(|| id.to_owned());
                let gap_before = std::mem::take(&mut self.gap);
                self.turns.push(Turn { id, time, gap_before, ..Turn::new(role, text) });
            }
        }
    }
}

pub fn item<const N: usize>(
    url: String,
    title: Option<&str>,
    Transcript { turns, omits, gap }: Transcript,
    times: [Option<Time>; N],
) -> NewItem {
    let opening = turns.first().and_then(|turn| turn.text.trim().lines().next()).unwrap_or("");
    let title = match title.map(str::trim) {
        // Masked first, since a secret that has been cut short may not be recognised.
        None | Some("") => mask_secrets(opening).chars().take(MAX_DERIVED_TITLE_CHARS).collect(),
        Some(title) => title.to_owned(),
    };
    let mut seen: Vec<_> = turns.iter().map(|turn| turn.time).chain(times).flatten().collect();
    seen.sort_unstable();
    seen.dedup();
    let time = seen.pop();
    let notices = [(time.is_none(), Notice::Undated), (omits || gap, Notice::PartsOmitted)];
    let notices = Vec::from_iter(notices.iter().filter(|it| it.0).map(|it| it.1));
    let notices = Some(notices).filter(|notices| !notices.is_empty());
    let (turns, also_seen) = (Some(turns), Some(seen));
    NewItem { url, title, time, turns, also_seen, notices, ..NewItem::default() }
}

/// A conversation from an export that holds each one whole.
pub fn whole(
    (prefix, id): (&str, &str),
    title: &str,
    transcript: Transcript,
    times: [Option<Time>; 2],
) -> Result<Parsed, String> {
    let url = address(prefix, id, transcript.turns.first().ok_or("it has no messages with text")?);
    Ok(Parsed::Whole(Record::Item(item(url, Some(title), transcript, times))))
}
