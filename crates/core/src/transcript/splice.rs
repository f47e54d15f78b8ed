//! Joins one run of a window to the stored runs that it overlaps.

use retrace_protocol::{Role, Turn};
use rustc_hash::FxHashSet;

use super::align::Anchor;
use super::attachments::is_only_attached;
use super::likeness::{breaks_off, fuller_text, is_same_turn};
use super::{Run, starts_chat};

#[derive(Clone, Copy)]
pub(super) struct Splice {
    pub reaches_end: bool,
    /// The stored side is an export, whose text is the original.
    pub keeps_stored_text: bool,
}

impl Splice {
    /// Replaces the runs that `anchors` name by one run, marked as holding piece `number`.
    pub fn apply(self, runs: &mut Vec<Run>, piece: &[Turn], anchors: &[Anchor], number: usize) {
        let further =
            anchors.last().map(|&last| self.carried_on(&runs[last.run].turns, piece, last));
        let mut turns = Vec::new();
        let mut previous: Option<Anchor> = None;
        for &anchor in anchors.iter().chain(further.iter().flatten()) {
            let stored = &runs[anchor.run].turns;
            // On moving to another run, what is left of the last one was another branch.
            let stored_from = previous.filter(|p| p.run == anchor.run).map_or(0, |p| p.at + 1);
            let shown_from = previous.map_or(0, |p| p.shown + 1);
            turns.extend(
                self.leading_to(&stored[stored_from..anchor.at], &piece[shown_from..anchor.shown]),
            );
            let (old, new) = (&stored[anchor.at], &piece[anchor.shown]);
            let falls_short =
                self.may_be_unfinished(piece, anchor.shown) && new.text.len() < old.text.len();
            let keeps_stored_text = self.keeps_stored_text || falls_short;
            turns.push(Self { keeps_stored_text, ..self }.refreshed(old, new));
            previous = Some(anchor);
        }
        let Some(last) = previous else { return };
        let (stored_rest, shown_rest) =
            (&runs[last.run].turns[last.at + 1..], &piece[last.shown + 1..]);
        let branches = self.branches(stored_rest, shown_rest);
        turns.extend_from_slice(if branches || stored_rest.is_empty() {
            shown_rest
        } else {
            stored_rest
        });
        for turn in &mut turns[1..] {
            turn.gap_before = false;
        }

        // Runs that were guessed to lie between the joined ones end up on the side that has room.
        let joined: FxHashSet<usize> = anchors.iter().map(|anchor| anchor.run).collect();
        let opens = starts_chat(&turns);
        let slot = if opens { 0 } else { joined.iter().copied().max().unwrap_or(last.run) };
        let mut run = Some(Run { turns, piece: Some(number) });
        for (index, other) in std::mem::take(runs).into_iter().enumerate() {
            runs.extend(run.take_if(|_| index == slot));
            let on_old_branch = branches && self.reaches_end && index > last.run;
            if !joined.contains(&index) && !on_old_branch {
                runs.push(other);
            }
        }
    }

    /// A reply that is still being written comes last, in a window that does not reach the end.
    fn may_be_unfinished(self, piece: &[Turn], shown: usize) -> bool {
        !self.reaches_end && shown + 1 == piece.len() && piece[shown].role == Role::Assistant
    }

    /// The turns after the last anchor that are stored there in another form.
    fn carried_on(self, stored: &[Turn], piece: &[Turn], last: Anchor) -> Vec<Anchor> {
        let next = |from: &Anchor| {
            let (shown, new) = (from.shown + 1, piece.get(from.shown + 1)?);
            let unshown = |old: &Turn| old.role != new.role && is_only_attached(old);
            let at = (from.at + 1..stored.len()).find(|&at| !unshown(&stored[at]))?;
            let old = &stored[at];
            let same = is_same_turn(new, old)
                || (at + 1 == stored.len() && (breaks_off(old, new) || is_same_turn(old, new)))
                || (self.may_be_unfinished(piece, shown) && breaks_off(new, old));
            same.then_some(Anchor { shown, run: from.run, at })
        };
        std::iter::successors(next(&last), next).collect()
    }

    /// Whether the window continues differently from the stored chat after their last shared turn.
    /// One differing turn in the middle of a chat may only be rendered differently.
    fn branches(self, stored: &[Turn], shown: &[Turn]) -> bool {
        match (stored, shown) {
            ([], _) | (_, []) => false,
            (_, [_]) => self.reaches_end,
            _ => true,
        }
    }

    /// Unmatched turns before a shared one cannot be another branch. Pairs them up from the end
    /// as two renderings of one turn, and keeps those that only one side has.
    fn leading_to(self, mut stored: &[Turn], shown: &[Turn]) -> Vec<Turn> {
        let mut turns = Vec::new();
        for new in shown.iter().rev() {
            if let Some((old, earlier)) = stored.split_last()
                && old.role != new.role
                && is_only_attached(old)
            {
                turns.push(old.clone());
                stored = earlier;
            }
            match stored.split_last() {
                Some((old, earlier)) if old.role == new.role => {
                    turns.push(self.refreshed(old, new));
                    stored = earlier;
                }
                _ => turns.push(new.clone()),
            }
        }
        turns.extend(stored.iter().rev().cloned());
        turns.reverse();
        turns
    }

    fn refreshed(self, old: &Turn, new: &Turn) -> Turn {
        Turn {
            role: old.role,
            text: if self.keeps_stored_text { old.text.clone() } else { fuller_text(old, new) },
            id: new.id.clone().or_else(|| old.id.clone()),
            time: old.time.or(new.time),
            gap_before: old.gap_before && new.gap_before,
        }
    }
}
