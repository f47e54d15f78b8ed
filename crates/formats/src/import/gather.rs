//! Joins records that share an address: a chat's messages, a page's visits, or a bookmark
//! kept in several folders. The survey counts them, so each item leaves with its last part.

use std::collections::HashMap;

use retrace_protocol::transfer::ImportFormat;
use retrace_protocol::{NewItem, Time, Turn};
use xxhash_rust::xxh3::xxh3_64;

use super::chat::{self, Transcript};
use super::{copilot, mistral};
use crate::Problem;
use crate::limits::MAX_GATHERED_BYTES;

#[derive(Default)]
pub struct Gatherer {
    parts_to_come: HashMap<u64, u32>,
    /// Each with its share of `waiting_bytes`.
    waiting: HashMap<u64, (Box<NewItem>, usize)>,
    waiting_bytes: usize,
}

impl Gatherer {
    pub fn expect(&mut self, part: &NewItem) {
        *self.parts_to_come.entry(xxh3_64(part.url.as_bytes())).or_default() += 1;
    }

    pub fn add(
        &mut self,
        part: NewItem,
        format: Option<ImportFormat>,
    ) -> Result<Option<NewItem>, Problem> {
        let key = xxh3_64(part.url.as_bytes());
        let turns = part.turns.iter().flatten();
        let mut bytes = size_of::<Time>()
            + part.text.as_ref().map_or(0, String::len)
            + turns.map(|turn| size_of::<Turn>() + turn.text.len()).sum::<usize>();
        let item = match self.waiting.remove(&key) {
            Some((mut item, charged)) => {
                self.waiting_bytes -= charged;
                bytes += charged;
                join(&mut item, part);
                item
            }
            None => {
                bytes += size_of::<NewItem>() + part.url.len() + part.title.len();
                Box::new(part)
            }
        };
        let to_come = self.parts_to_come.entry(key).or_default();
        *to_come = to_come.saturating_sub(1);
        // Visits need not wait when memory is short: the archive joins them too, less exactly.
        let is_full = self.waiting_bytes + bytes > MAX_GATHERED_BYTES;
        if *to_come == 0 || (is_full && item.turns.is_none()) {
            return Ok(Some(finish(*item, format)));
        }
        self.waiting.insert(key, (item, bytes));
        self.waiting_bytes += bytes;
        if is_full { Err(Problem::TooScattered) } else { Ok(None) }
    }
}

fn join(item: &mut NewItem, part: NewItem) {
    if item.title.is_empty() || (part.time > item.time && !part.title.is_empty()) {
        item.title = part.title;
    }
    item.also_seen.get_or_insert_default().extend(item.time.min(part.time));
    item.time = item.time.max(part.time);
    item.visits = item.visits.map(|visits| visits.saturating_add(part.visits.unwrap_or(1)));
    item.notices = item.notices.take().or(part.notices);
    match (&mut item.text, part.text) {
        (Some(text), Some(more)) if !text.contains(&more) => text.extend(["\n\n", &more]),
        (text @ None, more) => *text = more,
        _ => {}
    }
    if let Some(tags) = part.tags {
        item.tags.get_or_insert_default().extend(tags);
    }
    if let (Some(turns), Some(more)) = (&mut item.turns, part.turns) {
        turns.extend(more);
    }
}

fn finish(mut item: NewItem, format: Option<ImportFormat>) -> NewItem {
    if let Some(tags) = &mut item.tags {
        tags.sort();
        tags.dedup();
    }
    let Some(turns) = item.turns.take() else { return item };
    match format {
        Some(ImportFormat::Copilot) => copilot::chat(item, turns),
        Some(ImportFormat::Mistral) => mistral::chat(item, turns),
        _ => takeout_chat(item, turns),
    }
}

fn takeout_chat(item: NewItem, turns: Vec<Turn>) -> NewItem {
    // Takeout lists the newest exchange first, which decides between equal times.
    let is_reply = |turn: &Turn, next: &Turn| !chat::is_prompt(next) && next.time == turn.time;
    let mut exchanges: Vec<_> = turns.chunk_by(is_reply).rev().collect();
    exchanges.sort_by_key(|exchange| exchange[0].time);
    let omits = item.notices.is_some();
    chat::item(item.url, None, Transcript { turns: exchanges.concat(), omits, gap: false }, [])
}
