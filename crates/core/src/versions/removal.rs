//! Takes what was read in certain times out of an item's versions.

use retrace_protocol::{Time, Turn};
use rustc_hash::FxHashSet;

use super::{Read, Version, Versions};
use crate::exclusion::{Span, Verdict, Withheld, sift_turns};

impl Versions {
    /// Removes what was read in `spans` and at no other time, and gives the turns among it.
    /// `sightings` are the item's other times. Imported text goes only with `imports_too`.
    pub fn remove(&mut self, spans: &[Span], sightings: &[Time], imports_too: bool) -> Vec<Turn> {
        let is_gone = |time: Time| spans.iter().any(|span| span.contains(time));
        let of_paragraph = |read: Read| {
            if read.is_imported() {
                return (!imports_too || !sightings.is_empty()).then_some(read);
            }
            let between = sightings.iter().copied().filter(|time| (read.0..=read.1).contains(time));
            let left = [read.0, read.1].into_iter().chain(between).filter(|&time| !is_gone(time));
            left.map(Read::at).reduce(Read::or)
        };
        // A turn belongs to when it was written or first read. Reopening a chat does not count.
        let of_turn = |read: Read, turn: &Turn| match (read.is_imported(), turn.time) {
            (true, Some(written)) => (!imports_too || !is_gone(written)).then_some(read),
            (true, None) => of_paragraph(read),
            (false, written) => (!is_gone(read.0) && !written.is_some_and(is_gone)).then_some(read),
        };
        let mut removed = Vec::new();
        for version in self.all_mut() {
            let left = |(at, &read): (usize, &Read)| match version.turns.get(at) {
                Some(turn) => of_turn(read, turn),
                None => of_paragraph(read),
            };
            let left = Vec::from_iter(version.read.iter().enumerate().map(left));
            removed.extend(version.only(|at| left[at].is_none()).turns);
            for (read, left) in version.read.iter_mut().zip(&left) {
                *read = left.unwrap_or(*read);
            }
            *version = version.only(|at| left[at].is_some());
        }
        self.bring_back_the_earlier_text();
        removed
    }

    /// Removes the turns that are `withheld`, with their replies. Says whether there were any.
    pub fn remove_withheld(&mut self, withheld: &Withheld, is_export: bool) -> bool {
        let mut any_went = false;
        for version in self.all_mut().filter(|version| !version.turns.is_empty()) {
            let (before, verdicts) = (version.clone(), vec![Verdict::Admit; version.turns.len()]);
            let turns = &mut version.turns;
            any_went |= sift_turns(turns, &verdicts, &[], &mut withheld.clone(), is_export, "");
            let mut timed = before.turns.iter().zip(&before.read);
            let time_of = |turn: &Turn| Some(*timed.find(|(it, _)| it.text == turn.text)?.1);
            version.read = turns.iter().filter_map(time_of).collect();
        }
        if any_went {
            self.settle();
        }
        any_went
    }

    /// What is left of the main text may be only a part of the copy that came before it.
    pub(super) fn bring_back_the_earlier_text(&mut self) {
        let holds_main = |copy: &Version| {
            let parts = FxHashSet::from_iter(copy.parts());
            !copy.is_empty() && self.main.parts().iter().all(|part| parts.contains(part))
        };
        match self.copies.iter().position(holds_main) {
            Some(at) => {
                let earlier = self.copies.remove(at);
                self.supersede(earlier);
            }
            None => self.settle(),
        }
    }
}
