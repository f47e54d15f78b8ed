//! The order of the work: every item's opening before the rest of any, and the newest first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use retrace_protocol::{ItemId, Time};
use rustc_hash::FxHashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Round {
    /// The first few passages that an item lacks.
    Opening,
    Rest,
}

type Place = (Round, Reverse<(Time, ItemId)>);

#[derive(Default)]
pub struct Backlog {
    /// How much damage the store had found at the last survey. `None` when one is due.
    pub surveyed: Option<u64>,
    order: BTreeSet<Place>,
    places: FxHashMap<ItemId, Place>,
    /// Taken by the batch that is with the model.
    taken: Vec<ItemId>,
    passed_over: bool,
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.places.len() + self.taken.iter().filter(|id| !self.places.contains_key(id)).count()
    }

    /// An item that is already queued keeps the earlier of its two rounds.
    pub fn push(&mut self, id: ItemId, round: Round, last_seen: Time) {
        let round = self.places.get(&id).map_or(round, |place| place.0.min(round));
        self.remove(id);
        let place = (round, Reverse((last_seen, id)));
        self.order.insert(place);
        self.places.insert(id, place);
    }

    pub fn remove(&mut self, id: ItemId) {
        if let Some(place) = self.places.remove(&id) {
            self.order.remove(&place);
        }
    }

    /// An item in the Trash goes to no model, but any later commit may be the one that brings it back.
    pub fn pass_over(&mut self, id: ItemId) {
        self.remove(id);
        self.passed_over = true;
    }

    pub fn note_commit(&mut self) {
        if std::mem::take(&mut self.passed_over) {
            self.surveyed = None;
        }
    }

    /// The next items. They still count as waiting until [`Self::release`].
    pub fn take_next(&mut self, count: usize) -> Vec<(ItemId, Round)> {
        let first = std::iter::from_fn(|| self.order.pop_first()).take(count);
        let next: Vec<_> = first.map(|(round, Reverse((_, id)))| (id, round)).collect();
        for (id, _) in &next {
            self.places.remove(id);
            self.taken.push(*id);
        }
        next
    }

    pub fn release(&mut self) {
        self.taken.clear();
    }
}
