//! Finds which paragraphs of a view stand where the stored text has them.
//!
//! A general diff would pair up the "Reply" under every post and so lay a scrolled feed on the
//! wrong posts. Here only text that occurs once on each side places the view.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

/// What each side has between two paragraphs that they share.
pub(super) struct Gap {
    pub stored: Range<usize>,
    pub shown: Range<usize>,
}

/// In order, and some may be empty. One shared paragraph lies between each gap and the next.
/// Texts in `stale` are never used as anchors.
pub(super) fn gaps(stored: &[&str], shown: &[&str], stale: &FxHashSet<&str>) -> Vec<Gap> {
    let mut pairs = unique_pairs(stored, shown);
    pairs.retain(|&(at, _)| !stale.contains(stored[at]));
    let anchors = longest_rising(&pairs);
    let mut gaps = Vec::new();
    let mut from = (0, 0);
    for to in anchors.into_iter().chain([(stored.len(), shown.len())]) {
        let (old, new) = (&stored[from.0..to.0], &shown[from.1..to.1]);
        let room = old.len().min(new.len());
        let mut head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let mut tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        // Repeated text belongs with the anchor beside it, and the first gap has none before it.
        if gaps.is_empty() && to.0 < stored.len() {
            head = head.min(room - tail);
        } else {
            tail = tail.min(room - head);
        }
        let empty = |(a, b): (usize, usize)| Gap { stored: a..a, shown: b..b };
        gaps.extend((0..head).map(|n| empty((from.0 + n, from.1 + n))));
        gaps.push(Gap { stored: from.0 + head..to.0 - tail, shown: from.1 + head..to.1 - tail });
        gaps.extend((0..tail).rev().map(|n| empty((to.0 - n, to.1 - n))));
        from = (to.0 + 1, to.1 + 1);
    }
    gaps
}

/// The places, stored and shown, of each text that both have exactly once. In shown order.
fn unique_pairs(stored: &[&str], shown: &[&str]) -> Vec<(usize, usize)> {
    fn only_places<'a>(texts: &[&'a str]) -> FxHashMap<&'a str, Option<usize>> {
        let mut places = FxHashMap::default();
        for (at, text) in texts.iter().enumerate() {
            places.entry(*text).and_modify(|place| *place = None).or_insert(Some(at));
        }
        places
    }
    let (old, new) = (only_places(stored), only_places(shown));
    shown.iter().filter_map(|text| old.get(text).copied()?.zip(new[text])).collect()
}

/// The most pairs that are in stored order too, by patience sorting.
fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut tops: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let pile = tops.partition_point(|&top| pairs[top].0 < pair.0);
        before.push(pile.checked_sub(1).map(|pile| tops[pile]));
        match tops.get_mut(pile) {
            Some(top) => *top = index,
            None => tops.push(index),
        }
    }
    let chain = std::iter::successors(tops.last().copied(), |&index| before[index]);
    let mut rising: Vec<_> = chain.map(|index| pairs[index]).collect();
    rising.reverse();
    rising
}
