//! Gemini's `batchexecute` answers: lines of JSON, whose payloads are arrays with no names.

use retrace_protocol::{Role, Time};
use serde_json::Value;

use crate::import::chat::Transcript;
use crate::import::stretch::Stretch;

const CHAT: &str = "hNvQHb";
const LIST: &str = "MaZiqc";
/// A line of a reply that starts so stands where the page draws a canvas, a picture or a card.
const PLACEHOLDER: &str = "http://googleusercontent.com/";

fn payload(body: &str, call: &str) -> Option<Value> {
    let lines = body.lines().filter(|line| line.contains(call));
    let mut entries =
        lines.filter_map(|line| serde_json::from_str::<Vec<Value>>(line).ok()).flatten();
    let answer = entries.find(|entry| entry[0] == "wrb.fr" && entry[1] == call)?;
    serde_json::from_str(answer[2].as_str()?).ok()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Addresses and the markup have an id without its `c_` or `r_`.
fn bare(id: &Value) -> &str {
    let id = id.as_str().unwrap_or("");
    id.split_once('_').map_or(id, |(_, bare)| bare)
}

fn time(stamp: &Value) -> Option<Time> {
    let milliseconds = stamp[1].as_i64().unwrap_or(0) / 1_000_000;
    stamp[0].as_i64()?.checked_mul(1_000)?.checked_add(milliseconds)
}

pub fn listed_title(body: &str, id: &str) -> Option<String> {
    let chats = payload(body, LIST)?;
    let chat = list(&chats[2]).iter().find(|chat| bare(&chat[0]).eq_ignore_ascii_case(id))?;
    chat[1].as_str().map(str::to_owned)
}

pub fn exchanges(body: &str) -> Option<Stretch> {
    let page = payload(body, CHAT)?;
    let exchanges = list(&page[0]);
    let (newest, oldest) = (exchanges.first()?, exchanges.last()?);
    let start = bare(&oldest[1][1]).to_owned();
    let mut transcript = Transcript { gap: page[1].is_string(), ..Transcript::default() };
    for exchange in exchanges.iter().rev() {
        let (id, time, prompt) = (bare(&exchange[0][1]), time(&exchange[4]), &exchange[2][0]);
        transcript.omits |= list(&prompt[4]).iter().flat_map(list).any(|it| !list(it).is_empty());
        transcript.push(Role::User, prompt[0].as_str().unwrap_or(""), &format!("{id}:user"), time);
        let drafts = list(&exchange[3][0]);
        let chosen = drafts.iter().find(|draft| draft[0] == exchange[3][3]).or(drafts.first());
        let reply = chosen.map(|draft| reply(draft, &mut transcript.omits)).unwrap_or_default();
        transcript.push(Role::Assistant, &reply, &format!("{id}:assistant"), time);
    }
    let (id, end) = (bare(&newest[0][0]).to_owned(), bare(&newest[0][1]).to_owned());
    Some(Stretch { id, transcript, start, end, ..Stretch::default() })
}

/// The Markdown, with each canvas in the place of its chip.
fn reply(draft: &Value, omits: &mut bool) -> String {
    let mut canvases = list(&draft[30]).iter().filter_map(|canvas| canvas[4].as_str());
    let lines = draft[1][0].as_str().unwrap_or("").lines().filter_map(|line| {
        let Some(kind) = line.trim_start().strip_prefix(PLACEHOLDER) else { return Some(line) };
        let canvas = kind.starts_with("immersive_entry_chip").then(|| canvases.next()).flatten();
        *omits |= canvas.is_none();
        canvas
    });
    let mut reply = Vec::from_iter(lines).join("\n");
    reply.extend(canvases.flat_map(|canvas| ["\n\n", canvas]));
    without_citations(&reply)
}

/// The page draws `[cite_start]` and `[cite: 3, 4]` as footnotes.
fn without_citations(reply: &str) -> String {
    let reply = reply.replace("[cite_start]", "");
    let mut pieces = reply.split("[cite: ");
    let mut clean = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_number = |c: char| c.is_ascii_digit() || ", -".contains(c);
        match piece.trim_start_matches(is_number).strip_prefix(']') {
            Some(rest) => {
                clean.truncate(clean.trim_end_matches(' ').len());
                clean.push_str(rest);
            }
            None => clean.extend(["[cite: ", piece]),
        }
    }
    clean
}
