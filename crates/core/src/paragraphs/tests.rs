//! Merging views of a page: what is kept, what is replaced, and what is another version.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Context, Pick, merge};

const REVISIT: Context = Context { same_visit: false, rewritten: &[] };
const SAME_VISIT: Context = Context { same_visit: true, rewritten: &[] };

fn refs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

fn merged(stored: &[String], shown: &[String], context: Context) -> Option<Vec<String>> {
    let text = |pick| match pick {
        Pick::Stored(at) => stored[at].clone(),
        Pick::Shown(at) => shown[at].clone(),
    };
    Some(merge(&refs(stored), &refs(shown), context)?.into_iter().map(text).collect())
}

/// One paragraph for each word. A capital letter stands for a long one with words of its own.
fn page(script: &str) -> Vec<String> {
    let paragraph = |word: &str| match word.as_bytes() {
        [b'A'..=b'Z'] => ('a'..='t').map(|end| format!("{word}word{end} ")).collect(),
        _ => word.replace('_', " "),
    };
    script.split_whitespace().map(paragraph).collect()
}

#[track_caller]
fn assert_merges(context: Context, stored: &str, shown: &str, expected: &str) {
    assert_eq!(merged(&page(stored), &page(shown), context), Some(page(expected)));
}

#[test]
fn a_part_of_the_page_or_a_window_that_extends_it_drops_nothing() {
    assert_merges(REVISIT, "title A B C D", "title A", "title A B C D");
    assert_merges(REVISIT, "title A B C end", "title C D E end", "title A B C D E end");
    assert_merges(REVISIT, "title C D E", "title A B C", "title A B C D E");
    assert_merges(REVISIT, "A B C", "C A B", "A B C");
    assert_merges(REVISIT, "", "A", "A");
    assert_merges(REVISIT, "A", "", "A");
}

#[test]
fn a_wall_or_a_rewriting_is_another_version() {
    for shown in ["Subscribe", "title Subscribe", "title A Subscribe", "title X Y Z", "X Y title"] {
        assert_eq!(merged(&page("title A B C D"), &page(shown), REVISIT), None, "{shown}");
    }
}

#[test]
fn an_edit_replaces_only_its_own_paragraph() {
    assert_merges(REVISIT, "A 3_days_ago B C D", "A 4_days_ago B", "A 4_days_ago B C D");
    assert_merges(REVISIT, "A 9_views B C D", "A 12_views", "A 12_views B C D");
    assert_merges(REVISIT, "A B No_replies", "A B C", "A B C");
}

#[test]
fn a_teaser_never_replaces_the_paragraph_that_it_opens() {
    let (whole, mut teased) = (page("A B C"), page("A B"));
    teased[1].replace_range(60.., "…");
    for context in [REVISIT, SAME_VISIT] {
        assert_eq!(merged(&whole, &teased, context).as_ref(), Some(&whole));
        assert_eq!(merged(&teased, &whole, context).as_ref(), Some(&whole));
    }
}

#[test]
fn within_a_visit_only_what_was_written_over_goes() {
    assert_merges(SAME_VISIT, "title A B end", "title C end", "title A B C end");
    assert_merges(SAME_VISIT, "A B C", "Subscribe", "A B C Subscribe");
    assert_merges(SAME_VISIT, "post_1 post_2", "post_3 post_4", "post_1 post_2 post_3 post_4");
    let ticked = Context { same_visit: true, rewritten: &["12:00"] };
    assert_merges(ticked, "12:00 A B", "12:01 B C", "12:01 A B C");
    assert_merges(ticked, "12:00 A B 12:00", "B 12:01", "12:00 A B 12:01");
}

#[test]
fn a_figure_stays_under_its_own_label() {
    let ticked = Context { same_visit: true, rewritten: &["42", "17"] };
    assert_merges(ticked, "CPU 42 Disk 17", "CPU 17 Disk 9", "CPU 17 Disk 9");
    assert_merges(ticked, "CPU 42 Disk 17", "CPU 17 Disk 42", "CPU 17 Disk 42");
}

#[test]
fn text_taken_away_stays_even_if_it_is_said_to_be_rewritten() {
    let article = page("A B C");
    let context = Context { same_visit: true, rewritten: &refs(&article) };
    assert_merges(context, "A B C", "Subscribe", "A B C Subscribe");
    assert_merges(context, "A B C D", "D", "A B C D");
}

#[test]
fn long_pages_merge_whatever_they_repeat() {
    let numbered = |from: usize| (from..from + 100_000).map(|n| n.to_string()).collect::<Vec<_>>();
    let backwards: Vec<_> = numbered(0).into_iter().rev().collect();
    let same = vec!["again".to_owned(); 100_000];
    let length = |stored, shown| merged(stored, shown, SAME_VISIT).map(|text| text.len());
    let (first, second) = (numbered(0), numbered(100_000));
    assert_eq!(length(&first, &second), Some(200_000));
    assert_eq!(length(&first, &backwards), Some(100_000));
    assert_eq!(length(&same, &same), Some(100_000));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_feed_scrolled_either_way_is_kept_whole_and_in_order(
        authors in prop::collection::vec(0..3usize, 60),
        start in 0..50usize,
        strides in prop::collection::vec(-8..=8isize, 1..30),
        same_visit: bool,
    ) {
        let view = |from: usize, to: usize| -> Vec<String> {
            let post = |n: usize| [format!("user {}", authors[n]), format!("post {n}"), "Reply".into()];
            page("Feed").into_iter().chain((from..to).flat_map(post)).chain(page("More")).collect()
        };
        let (mut at, mut first, mut last) = (start, start, start);
        let mut stored = view(at, at + 10);
        for stride in strides {
            at = at.saturating_add_signed(stride).min(50);
            (first, last) = (first.min(at), last.max(at));
            stored = merged(&stored, &view(at, at + 10), Context { same_visit, rewritten: &[] }).unwrap();
            prop_assert_eq!(&stored, &view(first, last + 10));
        }
    }

    #[test]
    fn a_dashboard_that_ticks_and_sorts_itself_does_not_grow(
        ticks in prop::collection::vec(prop::collection::vec((0..20usize, 0..50u32), 0..25), 1..20),
    ) {
        let view = |loads: &[u32]| -> Vec<String> {
            let mut rows: Vec<_> = loads.iter().zip(0..).collect();
            rows.sort();
            rows.into_iter().flat_map(|(load, host)| [format!("host {host} | {load}"), "up".into()]).collect()
        };
        let mut loads = [0; 20];
        let mut stored = view(&loads);
        for changes in ticks {
            let before = view(&loads);
            changes.into_iter().for_each(|(host, load)| loads[host] = load);
            let mut shown = view(&loads);
            let mut rewritten = refs(&before);
            rewritten.retain(|row| !shown.iter().any(|kept| kept == row));
            stored = merged(&stored, &shown, Context { same_visit: true, rewritten: &rewritten }).unwrap();
            let mut sorted = stored.clone();
            sorted.sort();
            shown.sort();
            prop_assert_eq!(sorted, shown);
        }
    }

    #[test]
    fn any_merge_holds_the_view_and_is_done_the_first_time(
        stored in "([A-F] |[a-c] ){0,14}",
        shown in "([A-H] |[a-d] ){0,14}",
        same_visit: bool,
    ) {
        let (stored, shown) = (page(&stored), page(&shown));
        let context = Context { same_visit, rewritten: &[] };
        let Some(once) = merged(&stored, &shown, context) else {
            prop_assert!(!same_visit);
            return Ok(());
        };
        prop_assert!(shown.iter().all(|text| once.contains(text)));
        let mut rest = once.iter();
        prop_assert!(!same_visit || stored.iter().all(|text| rest.any(|kept| kept == text)));
        prop_assert_eq!(merged(&once, &shown, context), Some(once));
    }
}
