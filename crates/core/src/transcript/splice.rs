//! Joins one run of a window to the stored runs that it overlaps.

use retrace_protocol::{Role, Turn};
use rustc_hash::FxHashSet;

use super::align::Anchor;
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
        let mut turns = Vec::new();
        let mut previous: Option<Anchor> = None;
        for &anchor in anchors {
            let stored = &runs[anchor.run].turns;
            // On moving to another run, what is left of the last one was another branch.
            let stored_from = previous.filter(|p| p.run == anchor.run).map_or(0, |p| p.at + 1);
            let shown_from = previous.map_or(0, |p| p.shown + 1);
            turns.extend(
                self.leading_to(&stored[stored_from..anchor.at], &piece[shown_from..anchor.shown]),
            );
            turns.push(self.refreshed(&stored[anchor.at], &piece[anchor.shown]));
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

    /// Whether the window continues differently from the stored chat after their last shared turn.
    /// One differing turn in the middle of a chat may only be rendered differently.
    fn branches(self, stored: &[Turn], shown: &[Turn]) -> bool {
        match (stored, shown) {
            ([], _) | (_, []) => false,
            ([old, ..], [new]) => self.reaches_end && !abridges(new, old),
            _ => true,
        }
    }

    /// Unmatched turns before a shared one cannot be another branch. Pairs them up from the end
    /// as two renderings of one turn, and keeps those that only one side has.
    fn leading_to(self, mut stored: &[Turn], shown: &[Turn]) -> Vec<Turn> {
        let mut turns = Vec::new();
        for new in shown.iter().rev() {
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
        let keeps_text = self.keeps_stored_text || abridges(new, old);
        Turn {
            role: old.role,
            text: if keeps_text { &old.text } else { &new.text }.clone(),
            id: new.id.clone().or_else(|| old.id.clone()),
            time: old.time.or(new.time),
            gap_before: old.gap_before && new.gap_before,
        }
    }
}

/// Whether `new` is a lesser rendering of the reply `old`: a long code block only partly mounted,
/// or a card where the export has the whole document.
fn abridges(new: &Turn, old: &Turn) -> bool {
    const MIN_WORDS: usize = 8;
    fn words(text: &str) -> FxHashSet<&str> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
    }
    let replies = new.role == Role::Assistant && old.role == Role::Assistant;
    if !replies || new.text.len() > old.text.len() / 5 * 4 {
        return false;
    }
    let (shown, stored) = (words(&new.text), words(&old.text));
    shown.len() >= MIN_WORDS && shown.intersection(&stored).count() * 10 >= shown.len() * 9
}
