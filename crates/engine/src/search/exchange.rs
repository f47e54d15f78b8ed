//! Finds the other side of a chat's passage: the prompt that it answers, or the reply to it.

use std::ops::Range;

use retrace_protocol::{ChatSite, Item, Role};

use crate::archive::Body;

/// The passages of a prompt, and of the turns that reply to it. Either may be empty.
pub struct Exchange {
    pub prompt: Range<usize>,
    pub reply: Range<usize>,
}

impl Exchange {
    /// `None` unless the passage is from a turn.
    pub fn around(body: &Body, passage: usize) -> Option<Self> {
        let (role, place) = (body.speaker(passage)?, body.passages[passage].part);
        let copy = body.part(place).copy;
        let has_gap = |at: usize| {
            let (part, before) = (body.passages[at].part, body.passages[at - 1].part);
            let is_apart = body.part(part).turn.is_some_and(|(_, turn)| turn.gap_before);
            part > before + 1 || (part > before && is_apart)
        };
        let is_by = |at: usize, role: Role| {
            body.speaker(at) == Some(role) && body.part(body.passages[at].part).copy == copy
        };
        let back = |from: usize, role: Role| {
            let joins = |&at: &usize| is_by(at, role) && !has_gap(at + 1);
            (0..from).rev().take_while(joins).last().unwrap_or(from)
        };
        let on = |from: usize, role: Role| {
            (from..).find(|&at| !is_by(at, role) || has_gap(at)).unwrap_or(from)
        };
        let own = back(passage, role)..on(passage + 1, role);
        Some(match role {
            Role::User => Self { reply: own.end..on(own.end, Role::Assistant), prompt: own },
            Role::Assistant => Self { prompt: back(own.start, Role::User)..own.start, reply: own },
        })
    }
}

/// What the person calls whoever spoke.
pub fn speaker_name(item: &Item, role: Role) -> &'static str {
    match role {
        Role::User => "You",
        Role::Assistant => ChatSite::at(&item.site).map_or("Assistant", |site| site.assistant),
    }
}
