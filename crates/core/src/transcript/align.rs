//! Finds which turns of a window are already stored.
//!
//! Equal ids settle it. Text is weaker evidence, because people repeat themselves ("continue"),
//! but it is all there is on layouts without ids, and an export's ids may not be the page's.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use retrace_protocol::{Role, Turn};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attachments::is_only_attached;
use super::likeness::{abridges, breaks_off, key, opening_key};
use super::{Run, starts_chat};

/// These three bounds keep the time linear in a chat that repeats one message many times.
const MAX_OCCURRENCES: usize = 32;
const MAX_OVERLAYS: usize = 16;
const MAX_FORMS: usize = 4;
/// A turn this long is not repeated by chance.
pub(super) const TELLING_BYTES: usize = 80;
/// How far a turn may sit from where it is expected, when one side lacks a turn or two.
const SLACK: [isize; 5] = [0, 1, -1, 2, -2];

/// Turn `shown` of the window is turn `at` of stored run `run`.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub shown: usize,
    pub run: usize,
    pub at: usize,
}

/// One way to lay the window over a run: its turn `n` on the run's turn `n + offset`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Overlay {
    run: usize,
    offset: isize,
}

/// In window order. Those of one run are adjacent, and in that run's order too.
pub(super) fn anchors(runs: &[Run], piece: &[Turn]) -> Vec<Anchor> {
    let mut aligner = Aligner::new(runs, piece);
    aligner.match_ids();
    aligner.match_overlays();
    aligner.match_neighbours();
    aligner.found.into_values().collect()
}

/// The window's keys, where a turn that is stored in another form has the key of that form.
fn shown_keys(runs: &[Run], stored_keys: &[Vec<u64>], piece: &[Turn]) -> Vec<u64> {
    let mut keys: Vec<u64> = piece.iter().map(key).collect();
    let shown: FxHashSet<u64> = keys.iter().copied().collect();
    let stored: FxHashSet<u64> = stored_keys.iter().flatten().copied().collect();
    let mut unseen = FxHashMap::<u64, Vec<_>>::default();
    for (run, keys) in runs.iter().zip(stored_keys) {
        for (at, (turn, key)) in run.turns.iter().zip(keys).enumerate() {
            if !shown.contains(key) {
                let ends_run = at + 1 == keys.len();
                unseen.entry(opening_key(turn)).or_default().push((turn, *key, ends_run));
            }
        }
    }
    for (new, key) in piece.iter().zip(&mut keys).filter(|(_, key)| !stored.contains(key)) {
        let mut forms = unseen.get(&opening_key(new)).into_iter().flatten().rev().take(MAX_FORMS);
        let form = forms
            .find(|(old, _, ends_run)| abridges(new, old) || (*ends_run && breaks_off(old, new)));
        *key = form.map_or(*key, |form| form.1);
    }
    keys
}

struct Aligner<'a> {
    runs: &'a [Run],
    piece: &'a [Turn],
    stored_keys: Vec<Vec<u64>>,
    shown_keys: Vec<u64>,
    places: FxHashMap<u64, Vec<(usize, usize)>>,
    shown_counts: FxHashMap<u64, usize>,
    found: BTreeMap<usize, Anchor>,
    anchored_runs: Vec<bool>,
}

impl<'a> Aligner<'a> {
    fn new(runs: &'a [Run], piece: &'a [Turn]) -> Self {
        let stored_keys: Vec<Vec<u64>> =
            runs.iter().map(|run| run.turns.iter().map(key).collect()).collect();
        let mut places = FxHashMap::<u64, Vec<_>>::default();
        for (run, keys) in stored_keys.iter().enumerate() {
            for (at, &key) in keys.iter().enumerate() {
                places.entry(key).or_default().push((run, at));
            }
        }
        let shown_keys = shown_keys(runs, &stored_keys, piece);
        let mut shown_counts = FxHashMap::default();
        for &key in &shown_keys {
            *shown_counts.entry(key).or_default() += 1;
        }
        let (found, anchored_runs) = (BTreeMap::new(), vec![false; runs.len()]);
        Self { runs, piece, stored_keys, shown_keys, places, shown_counts, found, anchored_runs }
    }

    /// Takes an anchor unless it crosses one already taken.
    fn accept(&mut self, anchor: Anchor) -> bool {
        let before = self.found.range(..anchor.shown).next_back().map(|(_, found)| found);
        let after = self.found.range(anchor.shown..).next().map(|(_, found)| found);
        let in_run = |other: &&Anchor| other.run == anchor.run;
        let crosses = after.is_some_and(|other| other.shown == anchor.shown)
            || before.filter(in_run).is_some_and(|other| other.at >= anchor.at)
            || after.filter(in_run).is_some_and(|other| other.at <= anchor.at);
        let keeps_runs_whole = if self.anchored_runs[anchor.run] {
            before.iter().chain(&after).any(in_run)
        } else {
            before.zip(after).is_none_or(|(before, after)| before.run != after.run)
        };
        let fits = !crosses && keeps_runs_whole;
        if fits {
            self.anchored_runs[anchor.run] = true;
            self.found.insert(anchor.shown, anchor);
        }
        fits
    }

    fn match_ids(&mut self) {
        let mut by_id = FxHashMap::default();
        for (run, stored) in self.runs.iter().enumerate() {
            for (at, turn) in stored.turns.iter().enumerate() {
                by_id.extend(turn.id.as_deref().map(|id| ((id, turn.role), (run, at))));
            }
        }
        for (shown, turn) in self.piece.iter().enumerate() {
            if let Some(&(run, at)) = turn.id.as_deref().and_then(|id| by_id.get(&(id, turn.role)))
            {
                self.accept(Anchor { shown, run, at });
            }
        }
    }

    fn is_unique(&self, shown: usize) -> bool {
        let key = self.shown_keys[shown];
        self.shown_counts[&key] == 1 && self.places.get(&key).is_some_and(|at| at.len() == 1)
    }

    fn agrees(&self, anchor: Anchor) -> bool {
        self.stored_keys[anchor.run].get(anchor.at) == Some(&self.shown_keys[anchor.shown])
    }

    /// Anchors each run that no id reached, where the text gives good reason to.
    fn match_overlays(&mut self) {
        let ids_agree = !self.found.is_empty();
        for overlay in self.likely_overlays() {
            if self.anchored_runs[overlay.run] {
                continue;
            }
            for anchor in self.convincing_matches(overlay, ids_agree) {
                self.accept(anchor);
            }
        }
    }

    fn start_on_start(&self) -> Option<Overlay> {
        let both = starts_chat(self.piece) && starts_chat(&self.runs.first()?.turns);
        both.then_some(Overlay { run: 0, offset: 0 })
    }

    /// Each equal pair of turns votes for its overlay; rare text has the larger vote.
    fn likely_overlays(&self) -> Vec<Overlay> {
        let mut votes = BTreeMap::<Overlay, usize>::new();
        for (shown, key) in self.shown_keys.iter().enumerate() {
            let places = self.places.get(key).map_or(&[][..], Vec::as_slice);
            for &(run, at) in places.iter().rev().take(MAX_OCCURRENCES) {
                let overlay = Overlay { run, offset: at as isize - shown as isize };
                *votes.entry(overlay).or_default() += (1024 / places.len()).max(1);
            }
        }
        let mut ranked: Vec<_> = votes.into_iter().collect();
        ranked.sort_by_key(|&(overlay, votes)| Reverse((votes, overlay)));
        let best = ranked.into_iter().take(MAX_OVERLAYS).map(|(overlay, _)| overlay);
        self.start_on_start().into_iter().chain(best).collect()
    }

    /// The equal pairs under an overlay, or none if they could be chance.
    fn convincing_matches(&self, overlay: Overlay, ids_agree: bool) -> Vec<Anchor> {
        let stored = &self.runs[overlay.run].turns;
        let pairs = (0..self.piece.len()).filter_map(|shown| {
            let at = shown.checked_add_signed(overlay.offset).filter(|&at| at < stored.len())?;
            Some(Anchor { shown, run: overlay.run, at })
        });
        let (equal, different): (Vec<_>, Vec<_>) = pairs.partition(|&pair| self.agrees(pair));
        let Some(first) = equal.first() else { return equal };

        let ids_differ = self.piece[first.shown].id.is_some() && stored[first.at].id.is_some();
        // A branch differs only after what it shares; an export differs mostly in its replies.
        let earlier_prompt_differs = (different.iter())
            .any(|pair| pair.shown < first.shown && self.piece[pair.shown].role == Role::User);
        let shown = &self.piece[first.shown];
        let telling = self.is_unique(first.shown) && shown.text.len() >= TELLING_BYTES;
        // A page leaves out a prompt that is only a file, which shifts all beyond it.
        let beside = [first.at.wrapping_sub(1), first.at + 1];
        let beside_file = beside.iter().filter_map(|&at| stored.get(at)).any(is_only_attached);
        let starts = self.start_on_start().is_some() && overlay.run == 0;
        let at_start = match (first.at, first.shown) {
            (0, 0) => starts,
            (1, 0) => starts && is_only_attached(&stored[0]),
            (1, 1) => starts && telling,
            _ => false,
        };
        let convincing = if at_start || (telling && beside_file && !earlier_prompt_differs) {
            true
        } else if ids_differ && (ids_agree || equal.len() == 1) {
            false
        } else {
            let distinctive =
                equal.len() > 1 && equal.iter().any(|pair| self.is_unique(pair.shown));
            different.is_empty() || (distinctive && !earlier_prompt_differs)
        };
        if convincing { equal } else { Vec::new() }
    }

    /// Spreads outwards from each anchor to equal text at or near the expected place.
    fn match_neighbours(&mut self) {
        let count = self.piece.len();
        self.spread(0..count);
        self.spread((0..count).rev());
    }

    fn spread(&mut self, order: impl Iterator<Item = usize>) {
        let mut last: Option<Anchor> = None;
        for shown in order {
            if let Some(from) = last.filter(|_| !self.found.contains_key(&shown)) {
                let expected = from.at as isize + shown as isize - from.shown as isize;
                let slack = if self.is_unique(shown) { &SLACK[..] } else { &SLACK[..1] };
                for at in slack.iter().filter_map(|by| usize::try_from(expected + by).ok()) {
                    let anchor = Anchor { shown, run: from.run, at };
                    if self.agrees(anchor) && self.accept(anchor) {
                        break;
                    }
                }
            }
            last = self.found.get(&shown).copied().or(last);
        }
    }
}
