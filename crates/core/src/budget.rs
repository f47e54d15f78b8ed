//! Shares deep search's candidate slots among its keywords.

use std::hash::Hash;

use rustc_hash::FxHashSet;

pub const MAX_CANDIDATES: usize = 100;

/// Keywords come most relevant first, so the early ones get more room.
fn slots(keyword: usize) -> usize {
    match keyword {
        0..10 => 10,
        10..30 => 5,
        _ => 2,
    }
}

/// Picks at most `limit` candidates from each keyword's matches, which are best first.
///
/// Each keyword takes up to its slots, then a second pass fills what is free with the leftovers in
/// keyword order. `identity` is a match's normalised URL, or `None` for one such as a search page
/// that is never a candidate; neither that nor a duplicate uses up a slot.
pub fn allocate<T, K: Hash + Eq>(
    matches: &[Vec<T>],
    limit: usize,
    identity: impl Fn(&T) -> Option<K>,
) -> Vec<&T> {
    let mut unread = Vec::from_iter(matches.iter().map(|list| list.iter()));
    let (mut seen, mut kept) = (FxHashSet::default(), Vec::new());
    for first_pass in [true, false] {
        for (keyword, list) in unread.iter_mut().enumerate() {
            let free = limit - kept.len();
            let room = if first_pass { free.min(slots(keyword)) } else { free };
            let fresh = list.filter(|found| identity(found).is_some_and(|key| seen.insert(key)));
            kept.extend(fresh.take(room));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Every seventh number stands for a search page, and 1,000 more is another spelling.
    fn identity(found: &u32) -> Option<u32> {
        Some(found % 1_000).filter(|key| key % 7 != 0)
    }

    fn keys(matches: &[Vec<u32>], limit: usize) -> Vec<u32> {
        allocate(matches, limit, identity).into_iter().map(|found| found % 1_000).collect()
    }

    fn any_matches() -> impl Strategy<Value = Vec<Vec<u32>>> {
        vec(vec((0..200u32, 0..2u32).prop_map(|(key, alias)| key + alias * 1_000), 0..16), 0..45)
    }

    #[test]
    fn tiers_get_ten_five_and_two_before_any_leftover() {
        let mut matches = vec![Vec::new(); 40];
        for keyword in [9, 10, 29, 30] {
            matches[keyword] = Vec::from_iter((0..12).map(|rank| (keyword, rank)));
        }
        let kept = allocate(&matches, 25, |&found| Some(found));
        let runs = kept.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.len()));
        assert_eq!(Vec::from_iter(runs), [(9, 10), (10, 5), (29, 5), (30, 2), (9, 2), (10, 1)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn every_slot_holds_a_distinct_usable_match(matches in any_matches(), limit in 0..=100usize) {
            let usable = FxHashSet::from_iter(matches.iter().flatten().filter_map(identity));
            let kept = keys(&matches, limit);
            prop_assert_eq!(kept.len(), usable.len().min(limit));
            prop_assert_eq!(FxHashSet::from_iter(&kept).len(), kept.len());
            prop_assert!(kept.iter().all(|key| usable.contains(key)));
        }

        #[test]
        fn duplicates_and_search_pages_change_nothing(matches in any_matches()) {
            let padded = matches.iter().map(|list| {
                list.iter().flat_map(|&found| [7, found, found + 1_000]).collect()
            });
            prop_assert_eq!(keys(&Vec::from_iter(padded), 100), keys(&matches, 100));
        }

        #[test]
        fn a_smaller_limit_keeps_a_prefix(matches in any_matches(), limit in 0..100usize) {
            prop_assert!(keys(&matches, MAX_CANDIDATES).starts_with(&keys(&matches, limit)));
        }

        #[test]
        fn the_first_ten_keywords_always_keep_their_best_match(matches in any_matches()) {
            let kept = keys(&matches, MAX_CANDIDATES);
            let mut best = matches.iter().take(10).filter_map(|list| list.iter().find_map(identity));
            prop_assert!(best.all(|key| kept.contains(&key)));
        }
    }
}
