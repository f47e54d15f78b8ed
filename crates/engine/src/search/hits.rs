//! What a view is sent for each item that was found.

use std::ops::Range;

use retrace_core::ranking::excerpt;
use retrace_core::words::{Mark, Marker};
use retrace_core::{page_text, urls};
use retrace_protocol::paragraph::Owner;
use retrace_protocol::search::{CopyAt, Hit, PassageAt, Span};
use retrace_protocol::{Kind, Time};

use super::excerpts::Excerpt;
use super::{Found, Retrieval};
use crate::archive::Body;

impl Retrieval {
    pub fn hit(&self, found: &Found) -> Hit {
        let Found { item, body, .. } = found;
        let passage = found.passages.first().copied();
        let place = body.passages[passage.unwrap_or(0)];
        let part = body.part(place.part);
        let before = &*page_text::plain(part.text.get(..place.start).unwrap_or(""));
        let written = &*body.passage_text(passage.unwrap_or(0));
        let text = found.readable(passage.unwrap_or(0));
        let marks = self.words.marker.find(&text);
        let excerpt = found.excerpt(passage.unwrap_or(0), &text, self.marker());
        let own_side =
            excerpt.sides.iter().find(|it| part.turn.is_some_and(|(_, turn)| turn.role == it.0));
        let in_excerpt = own_side.map(|(_, side)| span_in(&excerpt.text, side.clone()));
        let dated =
            |at: usize| CopyAt { index: at as u32, time: Body::time_of(&body.copies[at], item) };
        // The page no longer says what a copy does.
        let can_scroll = passage.is_some()
            && part.copy.is_none()
            && item.kind == Kind::Page
            && item.url.starts_with("http");
        let owner = passage
            .and_then(|_| page_text::owner_at(part.text, place.start, excerpt::onset(&marks)));
        let second = match owner {
            Some(Owner::Moment { second }) => Some(second),
            _ => None,
        };
        let seen_in = |period: &Range<Time>| item.seen.iter().rfind(|time| period.contains(time));
        Hit {
            seen_at: self.periods.iter().find_map(seen_in).copied().unwrap_or(item.last_seen()),
            marks: self.spans_of_excerpt(&excerpt),
            title_marks: self.spans(&item.title),
            excerpt: excerpt.text,
            score: found.score,
            found_by: found.found_by,
            weak: found.weak,
            passage: passage.map(|_| PassageAt {
                copy: part.copy.map(dated),
                turn: part.turn.map(|(index, _)| index as u32),
                turn_id: part.turn.and_then(|(_, turn)| turn.id.clone()),
                speaker: part.turn.map(|(_, turn)| turn.role),
                span: span(before, written),
                in_excerpt,
                second,
            }),
            open_url: match can_scroll {
                true => link_to(&item.url, owner, &text, &marks),
                false => item.url.clone(),
            },
            item: item.clone(),
        }
    }

    pub(crate) fn marker(&self) -> &Marker {
        &self.words.marker
    }

    /// A speaker's name is no match.
    fn spans_of_excerpt(&self, Excerpt { text, sides }: &Excerpt) -> Vec<Span> {
        let is_said = |at| sides.is_empty() || sides.iter().any(|(_, side)| side.contains(&at));
        let marks = self.marker().find(text).into_iter().filter(|mark| is_said(mark.range.start));
        marks.map(|mark| span_in(text, mark.range)).collect()
    }

    fn spans(&self, text: &str) -> Vec<Span> {
        self.marker().find(text).into_iter().map(|mark| span_in(text, mark.range)).collect()
    }
}

/// Leads to a video's second, or else to the passage's words, in its post if that has an address.
fn link_to(url: &str, owner: Option<Owner>, passage: &str, marks: &[Mark]) -> String {
    let scrolled = |url: &str| excerpt::link_to(url, passage, marks);
    let exact = match owner {
        Some(Owner::Moment { second }) => urls::at_second(url, second),
        Some(Owner::NumberedPost { number }) => urls::at_post(url, number).map(|it| scrolled(&it)),
        _ => None,
    };
    exact.unwrap_or_else(|| scrolled(url))
}

fn span_in(text: &str, bytes: Range<usize>) -> Span {
    span(&text[..bytes.start], &text[bytes])
}

fn span(before: &str, inside: &str) -> Span {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let start = units(before);
    Span(start, start + units(inside))
}
