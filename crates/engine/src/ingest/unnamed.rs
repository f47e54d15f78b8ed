//! New chats that have no address yet: notes those written in a pause, and knows them when they
//! come again under one.

use retrace_core::exclusion::{ChatStart, Span, UNNAMED_CHATS_KEY, first_turns};
use retrace_core::urls::Address;
use retrace_protocol::capture::Arrival;
use retrace_protocol::{Kind, Result, Turn};

use super::gate::span_of;
use super::{Incoming, Ingest, Origin};
use crate::archive::{Meta, Workset};

impl Origin {
    /// Whether it may bring a chat that was left unnamed, without the person asking for its turns.
    pub(super) fn may_name_a_chat(self) -> bool {
        matches!(self, Self::Chat { manual: false, .. } | Self::Import)
    }
}

impl Ingest {
    pub(super) async fn note_unnamed(&self, turns: &[Turn], arrivals: &[Arrival]) -> Result<()> {
        let (turns, now) = (first_turns(turns), self.archive.now());
        let arrival = |at: usize| arrivals.get(at).copied().map_or(Span::at(now), span_of);
        let was_paused = |&at: &usize| self.archive.meta.borrow().ledger.was_paused(arrival(at));
        let paused = Vec::from_iter((0..turns.len()).filter(was_paused));
        let (Some(&first), Some(&last)) = (paused.first(), paused.last()) else { return Ok(()) };

        let mut transaction = self.archive.begin().await;
        let mut workset = self.archive.workset(&[UNNAMED_CHATS_KEY.to_owned()]).await?;
        let (chats, salt) =
            (&mut workset.tombstone(UNNAMED_CHATS_KEY).unnamed, self.archive.host.random_id());
        chats.remember(turns, first..last + 1, arrival(0).from, &salt);
        workset.stage(&mut transaction);
        transaction.make_urgent();
        transaction.commit().await
    }
}

/// Sets [`Incoming::paused_turns`] if `new` is a chat that was left unnamed. `workset` must have
/// been read with [`UNNAMED_CHATS_KEY`].
pub(super) fn recognise(
    meta: &Meta,
    workset: &mut Workset,
    new: &mut Incoming,
    address: &Address,
    origin: Origin,
) {
    let turns = first_turns(new.item.turns.as_deref().unwrap_or_default());
    let record = workset.get(&address.key);
    let has_its_start =
        record.and_then(|it| it.body.turns.first()).is_some_and(|it| !it.gap_before);
    let known_since = record.map(|it| it.stored.item.first_seen);
    let is_bare_visit =
        record.is_some_and(|it| it.stored.item.kind == Kind::Visit && !it.stored.is_curated());
    if turns.is_empty() || has_its_start {
        return;
    }
    let chats = &mut workset.tombstone(UNNAMED_CHATS_KEY).unnamed;
    let is_live = matches!(origin, Origin::Chat { live: true, .. });
    if let (Origin::Chat { opened_at, .. }, Some(&first)) = (origin, new.arrivals.first())
        && is_live
        && first.0 < opened_at
    {
        // Its tab saw it written and named, and so knows the time of each turn.
        if meta.ledger.was_paused(span_of(first)) {
            chats.release(turns, first.0);
        }
        return;
    }
    let Some(paused) = chats.paused_turns(&ChatStart { turns, is_live, known_since }) else {
        return;
    };
    if paused.start == 0 && is_bare_visit {
        // The history was quicker than the tab, and brought a title made from those turns.
        workset.take(&address.key);
    }
    new.paused_turns = paused;
}
