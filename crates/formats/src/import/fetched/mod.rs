//! The conversation that a chat site sends to its own page: the whole, or a stretch at a time.

mod gemini;
#[cfg(test)]
mod tests;

use retrace_protocol::Turn;
use retrace_protocol::capture::CaptureResponse;

use super::chat::Transcript;
use super::{chatgpt, claude};

/// A response, as a window on its chat.
#[derive(Debug, PartialEq)]
pub struct FetchedChat {
    /// Empty if the site did not give it.
    pub title: String,
    pub turns: Vec<Turn>,
    /// The page shows something that is not in the turns.
    pub omits: bool,
    pub reaches_end: bool,
}

impl FetchedChat {
    /// `None` unless it holds turns of the chat `id` on `site`, and that chat is not temporary.
    pub fn read(site: &str, id: &str, response: &CaptureResponse) -> Option<Self> {
        let read = |body: &str, before: &str| {
            let stretch = match site {
                "chatgpt" => chatgpt::fetched(body.trim_start(), before),
                "claude" => claude::fetched(body.trim_start()),
                "gemini" => gemini::exchanges(body),
                _ => None,
            };
            stretch.filter(|it| it.id.is_empty() || it.id.eq_ignore_ascii_case(id))
        };
        let own = read(&response.body, &response.before)?;
        if own.is_temporary || own.transcript.turns.is_empty() {
            return None;
        }
        // Only a site that sends stretches needs the others read.
        let earlier = response.earlier.iter().filter(|_| !own.end.is_empty());
        let others = Vec::from_iter(earlier.clone().filter_map(|body| read(body, "")));
        if others.iter().any(|other| other.is_temporary) {
            return None;
        }
        let next = others.iter().rfind(|other| other.start == own.end);
        let is_newest = others.iter().all(|other| other.time() <= own.time());
        let reaches_end = !own.has_newer && next.is_none() && is_newest;
        let listed = earlier.rev().find_map(|body| gemini::listed_title(body, id));
        let Transcript { mut turns, omits, .. } = own.transcript;
        // One turn joins the two. More could bring back a branch that the person has since left.
        let joint = next.and_then(|next| next.transcript.turns.first());
        turns.extend(joint.map(|turn| Turn { gap_before: false, ..turn.clone() }));
        Some(Self { title: listed.unwrap_or(own.title), turns, omits, reaches_end })
    }
}
