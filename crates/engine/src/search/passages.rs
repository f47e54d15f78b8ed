//! Picks the passages of an item that bear on a query, with what a reader needs around them.

use retrace_core::page_text;
use retrace_core::ranking::excerpt::weight;
use retrace_core::words::Marker;
use retrace_protocol::Item;
use retrace_protocol::search::{Block, PassageAt};

use super::{Exchange, Stretch};
use crate::archive::Body;

const MATCHES_AN_ITEM: usize = 5;
/// A further passage must match at least this much of what the item's best one does.
const SHARE_OF_BEST: f32 = 0.6;
const REPLY_PASSAGES: usize = 4;
/// A listing is followed for this many passages on either side of a match.
const LISTING_PASSAGES: usize = 16;

/// The passage that a hit named. If the text has changed since, it is the one now in that place.
pub fn passage_at(body: &Body, place: &PassageAt) -> Option<usize> {
    let is_in_part = |&at: &usize| {
        let part = body.part(body.passages[at].part);
        part.copy == place.copy.as_ref().map(|copy| copy.index as usize)
            && part.turn.map(|turn| turn.0) == place.turn.map(|turn| turn as usize)
    };
    let in_part = Vec::from_iter((0..body.passages.len()).filter(is_in_part));
    let begun = in_part.partition_point(|&at| {
        let passage = body.passages[at];
        let before = body.part(passage.part).text.get(..passage.start).unwrap_or("");
        page_text::plain(before).encode_utf16().count() <= place.span.0 as usize
    });
    in_part.get(begun.saturating_sub(1)).copied()
}

/// `best` and the passages that match, each with the other side of its exchange; then their
/// neighbours, and the rest of any listing among them. Never empty.
pub fn matching(item: &Item, body: &Body, mut best: Vec<usize>, marker: &Marker) -> Vec<usize> {
    let weighed = |at| (weight(&marker.find(&body.passage_text(at))), at);
    let mut marked = Vec::from_iter((0..body.passages.len()).map(weighed).filter(|it| it.0 > 0.0));
    marked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let bar = marked.first().map_or(0.0, |best| best.0 * SHARE_OF_BEST);
    best.extend(marked.iter().filter(|it| it.0 >= bar).map(|it| it.1).take(MATCHES_AN_ITEM));
    best.extend(best.is_empty().then_some(0));

    let (mut wanted, mut later) = (Vec::new(), Vec::new());
    for &at in &best {
        wanted.push(at);
        later
            .extend([at + 1, at.wrapping_sub(1)].into_iter().filter(|&it| is_beside(body, at, it)));
        match Exchange::around(body, at) {
            Some(Exchange { prompt, reply }) if prompt.contains(&at) => {
                wanted.extend(reply.take(REPLY_PASSAGES));
            }
            Some(Exchange { prompt, .. }) => wanted.extend(prompt.take(1)),
            None => {}
        }
    }
    with_whole_listings(item, body, wanted.into_iter().chain(later))
}

/// `passages`, each once, and then those that finish a listing which they cut.
pub fn with_whole_listings(
    item: &Item,
    body: &Body,
    passages: impl Iterator<Item = usize>,
) -> Vec<usize> {
    let mut once = Vec::new();
    let add = |once: &mut Vec<usize>, at| once.extend(Some(at).filter(|at| !once.contains(at)));
    passages.for_each(|at| add(&mut once, at));
    let goes_on = |at: usize| {
        at < body.passages.len()
            && is_beside(body, at, at.wrapping_sub(1))
            && opens_with_code(&Stretch(at..at + 1).blocks(item, body))
    };
    for Stretch(range) in Stretch::all_of(body, once.clone()) {
        let before = (0..range.start).rev().take_while(|&at| goes_on(at + 1));
        let after = (range.end..body.passages.len()).take_while(|&at| goes_on(at));
        let rest = before.take(LISTING_PASSAGES).chain(after.take(LISTING_PASSAGES));
        rest.for_each(|at| add(&mut once, at));
    }
    once
}

fn is_beside(body: &Body, passage: usize, other: usize) -> bool {
    body.passages.get(other).is_some_and(|it| it.part == body.passages[passage].part)
}

fn opens_with_code(blocks: &[Block]) -> bool {
    match blocks.first() {
        Some(Block::Code { .. }) => true,
        Some(Block::Post { blocks, .. }) => opens_with_code(blocks),
        Some(Block::List { entries, .. }) => entries.first().is_some_and(|it| opens_with_code(it)),
        _ => false,
    }
}
