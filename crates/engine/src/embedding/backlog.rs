//! The order of the work: every item's opening before the rest of any, and the newest first.
//!
//! A copy of the browser's history can queue a million items, so a waiting item costs two bits, and
//! only the head of the queue is kept in order.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use retrace_core::greatest::Greatest;
use retrace_core::index::Bits;
use retrace_protocol::{ItemId, Time};

const HEAD_ITEMS: usize = if cfg!(test) { 4 } else { 4_096 };

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Round {
    /// The first few passages that an item lacks.
    Opening,
    Rest,
}

/// The greatest goes first.
type Priority = (Reverse<Round>, Time, ItemId);

const LOWEST: Priority = (Reverse(Round::Rest), Time::MIN, 0);

#[derive(Default)]
pub struct Backlog {
    /// How much damage the store had found at the last survey. `None` when one is due.
    pub surveyed: Option<u64>,
    /// By round. An item is in one at most.
    waiting: [Bits; 2],
    count: usize,
    /// May also name items that have since left their round.
    head: BTreeSet<Priority>,
    /// Every waiting item from this priority up is in `head`. `None` when it must be made again.
    head_floor: Option<Priority>,
    /// Taken by the batch that is with the model.
    taken: Vec<ItemId>,
    passed_over: Bits,
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.count + self.taken.iter().filter(|&&id| self.round_of(id).is_none()).count()
    }

    fn round_of(&self, id: ItemId) -> Option<Round> {
        [Round::Opening, Round::Rest].into_iter().find(|&it| self.waiting[it as usize].contains(id))
    }

    /// An item that is already queued keeps the earlier of its two rounds.
    pub fn push(&mut self, id: ItemId, round: Round, last_seen: Time) {
        let round = self.round_of(id).map_or(round, |queued| queued.min(round));
        self.remove(id);
        self.waiting[round as usize].insert(id);
        self.count += 1;
        let priority = (Reverse(round), last_seen, id);
        if self.head_floor.is_some_and(|floor| priority >= floor) {
            self.head.insert(priority);
        }
        if self.head.len() > 2 * HEAD_ITEMS {
            (self.head, self.head_floor) = Default::default();
        }
    }

    pub fn remove(&mut self, id: ItemId) {
        self.passed_over.remove(id);
        if let Some(round) = self.round_of(id) {
            self.waiting[round as usize].remove(id);
            self.count -= 1;
        }
    }

    /// An item in the Trash goes to no model, unless it comes back.
    pub fn pass_over(&mut self, id: ItemId) {
        self.remove(id);
        self.passed_over.insert(id);
    }

    pub fn was_passed_over(&self, id: ItemId) -> bool {
        self.passed_over.contains(id)
    }

    /// The next items. They still count as waiting until [`Self::release`].
    pub fn take_next(
        &mut self,
        count: usize,
        last_seen: impl Fn(ItemId) -> Time,
    ) -> Vec<(ItemId, Round)> {
        let mut next = Vec::new();
        while next.len() < count && self.count > 0 {
            match self.head.pop_last() {
                Some((Reverse(round), _, id)) if self.round_of(id) == Some(round) => {
                    self.remove(id);
                    self.taken.push(id);
                    next.push((id, round));
                }
                Some(_) => {}
                None => self.fill_head(&last_seen),
            }
        }
        next
    }

    fn fill_head(&mut self, last_seen: impl Fn(ItemId) -> Time) {
        let mut first = Greatest::new(HEAD_ITEMS);
        for round in [Round::Opening, Round::Rest] {
            let waiting = self.waiting[round as usize].iter();
            waiting.for_each(|id| first.offer((Reverse(round), last_seen(id), id)));
        }
        self.head = BTreeSet::from_iter(first.into_sorted());
        let holds_all = self.head.len() == self.count;
        self.head_floor = if holds_all { Some(LOWEST) } else { self.head.first().copied() };
    }

    pub fn release(&mut self) {
        self.taken.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn items_come_in_the_order_of_a_plain_sort(actions in vec((0..9u8, 0..40u32), 0..200)) {
            let last_seen = |id: ItemId| Time::from(id * 7 % 11);
            let (mut backlog, mut twin) = (Backlog::default(), BTreeMap::new());
            for (action, id) in actions {
                if action == 0 {
                    let mut plain = Vec::from_iter(twin.clone());
                    plain.sort_by_key(|&(id, round)| (round, Reverse((last_seen(id), id))));
                    plain.truncate(id as usize % 6);
                    prop_assert_eq!(&backlog.take_next(id as usize % 6, last_seen), &plain);
                    prop_assert_eq!(backlog.len(), twin.len());
                    backlog.release();
                    plain.iter().for_each(|(id, _)| _ = twin.remove(id));
                } else if action == 1 {
                    backlog.remove(id);
                    twin.remove(&id);
                } else {
                    let round = if action % 2 == 0 { Round::Opening } else { Round::Rest };
                    backlog.push(id, round, last_seen(id));
                    twin.insert(id, twin.get(&id).map_or(round, |&queued: &Round| queued.min(round)));
                }
                prop_assert_eq!(backlog.len(), twin.len());
            }
        }
    }
}
