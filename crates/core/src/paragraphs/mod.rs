//! Merges a view of a page into its stored text, paragraph by paragraph.
//!
//! A paragraph leaving the page is not a deletion: feeds unmount what has scrolled away, and a
//! thread opens on its first screen. So within a visit a stored paragraph goes only when the page
//! is known to have written over it. Between visits it goes when an edit stands in its place, and
//! a view that contradicts much of the stored text is not merged at all.

mod align;
mod likeness;
#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};

use align::Gap;
use likeness::{is_edit, is_opening_of};

/// How far a repeated line, such as a name or "Reply", may stand from the new text it comes with.
const REPEAT_REACH: usize = 4;
/// This little, such as "Loading…", may go with nothing in its place.
const LABEL_BYTES: usize = 40;

/// A paragraph of the merged text, by its place in one of the two lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Stored(usize),
    Shown(usize),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    /// The stored text was last added to during this visit.
    pub same_visit: bool,
    /// Paragraphs of this visit that the page has written over, rather than taken out of view.
    pub rewritten: &'a [&'a str],
}

/// The merged text in order, naming `Stored` for what both have. `None` if `shown` is another
/// version of the page, which never happens within a visit. Takes O(n log n) time.
pub fn merge(stored: &[&str], shown: &[&str], context: Context) -> Option<Vec<Pick>> {
    let rewritten = believed(context, stored, shown);
    // A figure that was written over may turn up elsewhere by chance, and has not moved there.
    let stale = all_rewritten(stored, rewritten);
    let gaps = align::gaps(stored, shown, &stale);
    let mut merger = Merger::new(stored, shown, &gaps);
    merger.drop_rewritten(rewritten, |text| stale.contains(text));
    merger.find_moved();
    merger.keep_fuller_forms();
    if context.same_visit {
        merger.drop_rewritten(rewritten, |text| !stale.contains(text));
    } else if !merger.drop_edited() {
        return None;
    }
    merger.add_repeats();
    Some(merger.picks())
}

/// What was written over, unless too little stands in its place: then it was taken away.
fn believed<'a>(context: Context<'a>, stored: &[&str], shown: &[&str]) -> &'a [&'a str] {
    let lost = size(context.rewritten, 0..context.rewritten.len());
    let stored: FxHashSet<_> = stored.iter().collect();
    let replaced =
        shown.iter().any(|text| !stored.contains(text)) && lost <= 3 * size(shown, 0..shown.len());
    if context.same_visit && (replaced || lost <= LABEL_BYTES) { context.rewritten } else { &[] }
}

fn counts<'a>(texts: &[&'a str]) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    texts.iter().for_each(|text| *counts.entry(*text).or_default() += 1);
    counts
}

/// The texts of which every stored copy was written over.
fn all_rewritten<'a>(stored: &[&str], rewritten: &[&'a str]) -> FxHashSet<&'a str> {
    let stored = counts(stored);
    let all = |(text, count)| stored.get(text).is_some_and(|&has| has <= count).then_some(text);
    counts(rewritten).into_iter().filter_map(all).collect()
}

/// What becomes of a stored paragraph.
#[derive(Clone, Copy, PartialEq)]
enum Old {
    InView,
    OutOfView,
    Dropped,
}

/// What a shown paragraph is to the stored text.
#[derive(Clone, Copy, PartialEq)]
enum New {
    Known,
    /// Stored in another place: it has moved, or the page says it twice.
    Elsewhere,
    Added,
}

struct Merger<'a> {
    stored: &'a [&'a str],
    shown: &'a [&'a str],
    gaps: &'a [Gap],
    old: Vec<Old>,
    new: Vec<New>,
}

fn size(texts: &[&str], places: impl IntoIterator<Item = usize>) -> usize {
    places.into_iter().map(|at| texts[at].len()).sum()
}

fn places_of<T: PartialEq>(states: &[T], state: T) -> impl Iterator<Item = usize> {
    (0..states.len()).filter(move |&at| states[at] == state)
}

impl<'a> Merger<'a> {
    fn new(stored: &'a [&'a str], shown: &'a [&'a str], gaps: &'a [Gap]) -> Self {
        let (mut old, mut new) = (vec![Old::InView; stored.len()], vec![New::Known; shown.len()]);
        for gap in gaps {
            old[gap.stored.clone()].fill(Old::OutOfView);
            new[gap.shown.clone()].fill(New::Added);
        }
        Self { stored, shown, gaps, old, new }
    }

    /// The paragraphs of a gap, stored and shown, that nothing accounts for yet.
    fn open(&self, gap: &Gap) -> (Vec<usize>, Vec<usize>) {
        (
            gap.stored.clone().filter(|&at| self.old[at] == Old::OutOfView).collect(),
            gap.shown.clone().filter(|&at| self.new[at] == New::Added).collect(),
        )
    }

    /// Offers `settle` the open paragraphs of a gap in pairs, from each end until it declines.
    fn pair_up(&mut self, gap: &Gap, mut settle: impl FnMut(&str, &str) -> Option<(Old, New)>) {
        for from_end in [false, true] {
            let (mut old, mut new) = self.open(gap);
            if from_end {
                old.reverse();
                new.reverse();
            }
            for (old, new) in old.into_iter().zip(new) {
                let Some(states) = settle(self.stored[old], self.shown[new]) else { break };
                (self.old[old], self.new[new]) = states;
            }
        }
    }

    fn find_moved(&mut self) {
        let mut spare = FxHashMap::<&str, Vec<usize>>::default();
        for at in places_of(&self.old, Old::OutOfView) {
            spare.entry(self.stored[at]).or_default().push(at);
        }
        for (text, state) in self.shown.iter().zip(&mut self.new) {
            if *state == New::Added
                && let Some(at) = spare.get_mut(text).and_then(Vec::pop)
            {
                (self.old[at], *state) = (Old::InView, New::Elsewhere);
            }
        }
    }

    fn keep_fuller_forms(&mut self) {
        for gap in self.gaps {
            self.pair_up(gap, |old, new| {
                let grew = is_opening_of(old, new).then_some((Old::Dropped, New::Added));
                grew.or(is_opening_of(new, old).then_some((Old::InView, New::Known)))
            });
        }
    }

    fn drop_rewritten(&mut self, rewritten: &[&str], wanted: impl Fn(&str) -> bool) {
        let mut counts = counts(rewritten);
        counts.retain(|text, _| wanted(text));
        // Of two equal paragraphs, the one with something new in its place is meant.
        let (replaced, vacated): (Vec<_>, Vec<_>) =
            self.gaps.iter().partition(|gap| !gap.shown.is_empty());
        for at in replaced.into_iter().chain(vacated).flat_map(|gap| gap.stored.clone()) {
            if self.old[at] == Old::OutOfView
                && let Some(count @ 1..) = counts.get_mut(self.stored[at])
            {
                *count -= 1;
                self.old[at] = Old::Dropped;
            }
        }
    }

    /// Says whether the view is of the stored page still, give or take some edits.
    fn drop_edited(&mut self) -> bool {
        let stored_size = size(self.stored, 0..self.stored.len());
        let shown_size = size(self.shown, 0..self.shown.len());
        let added = size(self.shown, places_of(&self.new, New::Added));
        let missing = size(self.stored, places_of(&self.old, Old::OutOfView));
        if added == 0 || missing == 0 {
            return true;
        }
        let shares_little = (shown_size - added) * 20 < stored_size.min(shown_size);
        if shares_little {
            return false;
        }

        let (mut edited, mut replaced) = (0, 0);
        for gap in self.gaps {
            // Counts an edit's new form as known until the gap's other paragraphs are judged.
            let (_, arrivals) = self.open(gap);
            self.pair_up(gap, |old, new| {
                is_edit(old, new).then(|| {
                    edited += old.len();
                    (Old::Dropped, New::Known)
                })
            });
            let (old, new) = self.open(gap);
            arrivals.into_iter().for_each(|at| self.new[at] = New::Added);
            if new.is_empty() {
                continue;
            }
            let lost = size(self.stored, old.iter().copied());
            let is_wall = lost > 2 * size(self.shown, new);
            if is_wall {
                return false;
            }
            replaced += lost;
            old.into_iter().for_each(|at| self.old[at] = Old::Dropped);
        }
        replaced * 10 <= stored_size && edited * 2 <= stored_size
    }

    /// A page that grows says some things again. One that only changes has moved them.
    fn add_repeats(&mut self) {
        if places_of(&self.new, New::Added).count() <= places_of(&self.old, Old::Dropped).count() {
            return;
        }
        for gap in self.gaps {
            let states = &mut self.new[gap.shown.clone()];
            for added in places_of(states, New::Added).collect::<Vec<_>>() {
                let near = states.iter_mut().take(added + REPEAT_REACH + 1);
                for state in near.skip(added.saturating_sub(REPEAT_REACH)) {
                    if *state == New::Elsewhere {
                        *state = New::Added;
                    }
                }
            }
        }
    }

    /// What is new takes the place of what is dropped, or else follows what is out of view.
    fn picks(&self) -> Vec<Pick> {
        let mut dropped: FxHashMap<&str, usize> =
            places_of(&self.old, Old::Dropped).map(|at| (self.stored[at], at)).collect();
        let mut pick =
            |at: usize| dropped.remove(self.shown[at]).map_or(Pick::Shown(at), Pick::Stored);
        let mut picks = Vec::with_capacity(self.stored.len());
        for gap in self.gaps {
            let mut added = self.open(gap).1.into_iter().map(&mut pick);
            for at in gap.stored.clone() {
                let dropped = self.old[at] == Old::Dropped;
                picks.extend(if dropped { added.next() } else { Some(Pick::Stored(at)) });
            }
            picks.extend(added);
            picks.extend(
                (gap.stored.end < self.stored.len()).then_some(Pick::Stored(gap.stored.end)),
            );
        }
        picks
    }
}
