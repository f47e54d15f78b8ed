//! Merging windows and exports of a chat, by example and against a simulated site.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_protocol::{Role, Turn};

use super::{attach, cut_to_fit, fuller, merge_window};

/// Reads `"| q1 a1 | q3#x"`: a bar is a gap, `q` starts a prompt, and `#` gives an id.
fn chat(script: &str) -> Vec<Turn> {
    let mut gap_before = false;
    let mut turns = Vec::new();
    for word in script.split_whitespace() {
        if word != "|" {
            let (text, id) = word.split_once('#').map_or((word, None), |(t, id)| (t, Some(id)));
            let role = if text.starts_with('q') { Role::User } else { Role::Assistant };
            turns.push(Turn { id: id.map(str::to_owned), gap_before, ..Turn::new(role, text) });
        }
        gap_before = word == "|";
    }
    turns
}

/// A window that ends in `$` reaches the end of the chat.
#[track_caller]
fn assert_merges(stored: &str, window: &str, expected: &str) {
    let shown = chat(window.trim_end_matches('$'));
    assert_eq!(merge_window(&chat(stored), &shown, window.ends_with('$')), chat(expected));
}

#[test]
fn overlapping_windows_join_and_others_leave_a_gap() {
    assert_merges("| q3 a3", "| q2 a2 q3", "| q2 a2 q3 a3");
    assert_merges("| q3 a3", "q1 a1", "q1 a1 | q3 a3");
    assert_merges("q1 a1 | q3 a3", "| a1 q2 a2 q3", "q1 a1 q2 a2 q3 a3");
    assert_merges("q1 a1", "| q5 a5 $", "q1 a1 | q5 a5");
}

#[test]
fn a_window_with_a_gap_places_and_reorders_runs() {
    assert_merges("| q2 a2 | q9 a9", "| q5 a5 | q9", "| q2 a2 | q5 a5 | q9 a9");
    assert_merges("| q5 a5 | q2 a2", "| a2 | q5", "| q2 a2 | q5 a5");
    assert_merges("| q3 a3 | q2 a2", "| a2 q3", "| q2 a2 q3 a3");
}

#[test]
fn dated_runs_are_placed_by_time() {
    let dated = |script: &str| -> Vec<Turn> {
        let date = |turn: Turn| Turn { time: turn.text[1..].parse().ok(), ..turn };
        chat(script).into_iter().map(date).collect()
    };
    let merged = merge_window(&dated("| q2 | q4 | q9"), &dated("| q6"), false);
    assert_eq!(merged, dated("| q2 | q4 | q6 | q9"));
}

#[test]
fn edits_and_regenerated_replies_replace_the_old_branch() {
    assert_merges("q1 a1 q2 a2", "q1 a1 q2 again $", "q1 a1 q2 again");
    assert_merges("q1#1 a1#2 q2#3 a2#4", "| q1#1 again#5 $", "q1#1 again#5");
    assert_merges("q1 a1 q2 a2 | q7 a7", "q1 a1 qx ax $", "q1 a1 qx ax");
    assert_merges("q1 a1 q2 a2", "qx ax $", "qx ax");
    assert_merges("qx | q1 a1 q2 a2", "qx ax $", "qx ax");
    assert_merges("q1#1 a1#2 q2#3 a2#4 | qx#5 ax#6", "| a1#2 qx#5", "q1#1 a1#2 qx#5 ax#6");
}

#[test]
fn a_page_that_is_wrong_about_the_ends_loses_nothing() {
    assert_merges("q1 a1 q2 a2", "q1 a1 $", "q1 a1 q2 a2");
    assert_merges("q1 a1 q2 a2", "q2 a2 $", "q1 a1 q2 a2");
    assert_merges("q1 a1", "q5 a5 q6 a6 $", "q1 a1 | q5 a5 q6 a6");
    assert_merges("q1 a1 q2 a2", "q1 q2 a2 $", "q1 a1 q2 a2");
}

#[test]
fn a_repeated_prompt_is_not_mistaken_for_the_earlier_one() {
    assert_merges("q1 a1 qmore a2", "| a6 qmore a7 $", "q1 a1 qmore a2 | a6 qmore a7");
    assert_merges("qgo aok", "qgo aok qgo aok $", "qgo aok qgo aok");
    assert_merges("qgo#1 aok#2", "| aok#2 qgo#3 aok#4 $", "qgo#1 aok#2 qgo#3 aok#4");
}

#[test]
fn an_id_that_arrives_late_is_adopted() {
    assert_merges("q1#1 a1#2 q2", "q1#1 a1#2 q2#3 a2#4 $", "q1#1 a1#2 q2#3 a2#4");
}

#[test]
fn a_partly_rendered_reply_does_not_replace_the_whole_one() {
    let lines = |count: usize| (0..count).map(|n| format!("step_{n}()\n")).collect::<String>();
    let with_reply = |text: String| vec![chat("q1").remove(0), Turn::new(Role::Assistant, text)];
    let (whole, part) = (with_reply(lines(150)), with_reply(lines(36)));
    assert_eq!(merge_window(&whole, &part, true), whole);
    assert_eq!(merge_window(&part, &whole, true), whole);
}

#[test]
fn a_page_meets_an_imported_chat_whose_ids_and_markdown_differ() {
    assert_merges(
        "q1#e1 a1#e2 q2#e3 a*2*#e4 q3#e5 a3#e6",
        "| q2#p3 a2#p4 q3#p5 a3cited#p6 q4#p7 a4#p8 $",
        "q1#e1 a1#e2 q2#p3 a*2*#p4 q3#p5 a3cited#p6 q4#p7 a4#p8",
    );
}

#[test]
fn an_export_fills_gaps_and_keeps_later_turns() {
    let filled = |stored: &str, whole: &str| fuller(&chat(stored), &chat(whole));
    assert_eq!(filled("| q2 a2 q3 a3", "q1 a1 q2 a*2*"), chat("q1 a1 q2 a*2* q3 a3"));
    assert_eq!(filled("| q8 a8", "q1 a1"), chat("q1 a1 | q8 a8"));
    assert_eq!(filled("q1 a1 q2 a2", "q1 q2 a2"), chat("q1 a1 q2 a2"));
    assert_eq!(filled("q1 a1 qx ax", "q1 a1 q2 a2 q3 a3"), chat("q1 a1 q2 a2 q3 a3"));
    assert_eq!(filled("qx ax", "q1 a1"), chat("q1 a1"));
    assert_eq!(filled("", "q1 a1"), chat("q1 a1"));
    assert_eq!(filled("q1 a1", ""), chat("q1 a1"));
}

#[test]
fn a_later_export_wins_even_on_a_shorter_branch() {
    let at = |time: i64, script: &str| -> Vec<Turn> {
        chat(script).into_iter().map(|turn| Turn { time: Some(time), ..turn }).collect()
    };
    let later = at(2, "q1 a1 qx ax");
    assert_eq!(fuller(&at(1, "q1 a1 q2 a2 q3 a3"), &later), later);
}

/// An exported chat and what its page shows. Each exchange's kind is a number whose bits say:
/// it has an attachment, the attachment is all of the prompt, and the reply holds an artifact.
fn export_and_page(kinds: &[u8], labelled: bool, page_ids: Option<&str>) -> [Vec<Turn>; 2] {
    let prose = |what: &str, n: usize| -> String {
        (0..14).map(|word| format!("{what}{n}x{word}")).collect::<Vec<_>>().join(" ")
    };
    let (mut export, mut page) = (Vec::new(), Vec::new());
    for (n, kind) in kinds.iter().enumerate() {
        let asked =
            if kind & 3 == 3 && labelled { String::new() } else { format!("Look at no. {n}") };
        let mut prompt = asked.clone();
        match (kind & 1 == 1, labelled) {
            (true, true) => attach(&mut prompt, "notes.txt", &prose("file", n)),
            (true, false) => prompt += &format!("\n\n{}", prose("file", n)),
            (false, _) => {}
        }
        let (intro, outro) = (prose("intro", n), prose("outro", n));
        let (artifact, card) = match kind & 4 {
            0 => (String::new(), ""),
            _ => (prose("code", n) + "\n\n", "Script Code\n\n"),
        };
        let reply = format!("**{intro}**\n\n{artifact}{outro}");
        let shown = format!("{intro}\n\n{card}[{outro}](https://a.test/)");
        let shown = if kind & 4 == 0 { reply.replace('*', "") } else { shown };
        for (role, whole, shown) in [(Role::User, prompt, asked), (Role::Assistant, reply, shown)] {
            let id = |prefix: &str| format!("{prefix}{n}{role:?}");
            export.push(Turn { id: Some(id("e")), ..Turn::new(role, &whole) });
            if !shown.is_empty() {
                page.push(Turn { id: page_ids.map(id), ..Turn::new(role, &shown) });
            }
        }
    }
    [export, page]
}

fn texts(turns: &[Turn]) -> Vec<(&str, bool)> {
    turns.iter().map(|turn| (turn.text.as_str(), turn.gap_before)).collect()
}

#[test]
fn a_reply_so_far_grows_until_the_finished_one_replaces_it() {
    assert_merges("q1", "q1 an", "q1 an");
    assert_merges("q1 an", "q1 answ", "q1 answ");
    assert_merges("q1 answ", "q1 answer $", "q1 answer");
    assert_merges("q1 answ#1", "q1 another#1 $", "q1 another#1");
    assert_merges("q1 answ", "q1 answer q2 a2 $", "q1 answer q2 a2");
    assert_merges("qx an | q1 a1 q2 a2", "qx answer $", "qx answer");
    assert_merges(
        "| answerthatbeginsalone",
        "| answerthatbeginsaloneandends",
        "| answerthatbeginsaloneandends",
    );
    assert_eq!(fuller(&chat("q1 answ"), &chat("q1 answer q2 a2")), chat("q1 answer q2 a2"));
}

#[test]
fn a_reply_so_far_displaces_nothing() {
    assert_merges("q1 answer q2 a2", "q1 answ", "q1 answer q2 a2");
    assert_merges("q1 answer q2 a2", "q1 again", "q1 answer q2 a2");
    assert_merges("q1#1 answer#2", "q1#1 ag#2", "q1#1 answer#2");
}

#[test]
fn a_prompt_edited_in_place_keeps_its_attachment() {
    let (mut stored, mut expected) = (chat("q1#1 a1#2"), chat("qx#1 ax#2"));
    attach(&mut stored[0].text, "", "a file");
    attach(&mut expected[0].text, "", "a file");
    assert_eq!(merge_window(&stored, &chat("qx#1 ax#2"), true), expected);
}

#[test]
fn the_longest_attachment_is_cut_before_any_turn() {
    let mut turns = chat("q1 a1 q2 a2");
    attach(&mut turns[0].text, "big.log", &"é".repeat(5000));
    attach(&mut turns[0].text, "small.txt", "a short file");
    turns[1].text = "long reply ".repeat(70);
    let whole = turns.clone();
    assert!(cut_to_fit(&mut turns, 1000));
    assert_eq!(turns.iter().map(|turn| turn.text.chars().count()).sum::<usize>(), 1000);
    assert_eq!(turns[1..], whole[1..]);
    assert!(turns[0].text.starts_with("q1\n\n[Attached: big.log]\n\néé"));
    assert!(turns[0].text.ends_with("é\n\n[Attached: small.txt]\n\na short file"));
    assert!(!cut_to_fit(&mut turns, 1000));
}

#[test]
fn a_huge_turn_is_cut_and_those_after_it_stay() {
    let mut turns = chat("q1 a1 q2 a2");
    turns[0].text = "q".repeat(5000);
    assert!(cut_to_fit(&mut turns, 10));
    assert_eq!(turns, chat("qqqq a1 q2 a2"));
    assert!(cut_to_fit(&mut turns, 2));
    assert_eq!(turns, chat("q a"));
}

/// A chat site that mounts `MOUNTED` turns at a time.
struct Site {
    turns: Vec<Turn>,
    has_ids: bool,
    written: usize,
}

const MOUNTED: usize = 6;

impl Site {
    fn new(exchanges: usize, has_ids: bool) -> Self {
        let mut site = Self { turns: Vec::new(), has_ids, written: 0 };
        (0..exchanges * 2).for_each(|_| site.write());
        site
    }

    fn write(&mut self) {
        self.written += 1;
        let role = [Role::User, Role::Assistant][self.turns.len() % 2];
        let repeats = self.has_ids && role == Role::User && self.written.is_multiple_of(3);
        let text = if repeats { "continue".into() } else { format!("message {}", self.written) };
        let id = self.has_ids.then(|| self.written.to_string());
        self.turns.push(Turn { id, ..Turn::new(role, text) });
    }

    /// Rewrites the turn at `at`, dropping all after it, and completes the exchange.
    fn branch(&mut self, at: usize) {
        self.turns.truncate(at);
        self.write();
        if self.turns.len() % 2 == 1 {
            self.write();
        }
    }

    fn show(&self, stored: &[Turn], from: usize) -> Vec<Turn> {
        let from = from.min(self.turns.len().saturating_sub(MOUNTED));
        let to = (from + MOUNTED).min(self.turns.len());
        let mut window = self.turns[from..to].to_vec();
        window[0].gap_before = from > 0;
        merge_window(stored, &window, to == self.turns.len())
    }

    fn scroll_through(&self, stored: Vec<Turn>) -> Vec<Turn> {
        (0..self.turns.len()).rev().fold(stored, |stored, from| self.show(&stored, from))
    }

    fn positions(&self, stored: &[Turn]) -> Vec<usize> {
        let position = |turn: &Turn| {
            self.turns.iter().position(|real| (&real.id, &real.text) == (&turn.id, &turn.text))
        };
        stored.iter().map(|turn| position(turn).expect("a turn of this chat")).collect()
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn jumping_about_stores_each_turn_once_and_marks_every_gap(
        exchanges in 1..25usize,
        has_ids: bool,
        jumps in prop::collection::vec(0..50usize, 1..20),
    ) {
        let site = Site::new(exchanges, has_ids);
        let mut stored = Vec::new();
        for from in jumps {
            let merged = site.show(&stored, from);
            prop_assert_eq!(&site.show(&merged, from), &merged);
            let positions = site.positions(&merged);
            prop_assert!(site.positions(&stored).iter().all(|old| positions.contains(old)));
            for (n, turn) in merged.iter().enumerate() {
                prop_assert!(!positions[..n].contains(&positions[n]));
                let next_in_chat = if n == 0 { 0 } else { positions[n - 1] + 1 };
                prop_assert!(turn.gap_before || positions[n] == next_in_chat);
            }
            stored = merged;
        }
        prop_assert_eq!(site.scroll_through(stored), site.turns);
    }

    #[test]
    fn scrolling_up_at_any_speed_keeps_the_order(
        has_ids: bool,
        strides in prop::collection::vec(1..15usize, 1..12),
    ) {
        let site = Site::new(20, has_ids);
        let (mut stored, mut from) = (site.show(&[], 34), 34usize);
        for stride in strides {
            from = from.saturating_sub(stride);
            stored = site.show(&stored, from);
            prop_assert!(site.positions(&stored).is_sorted());
        }
    }

    #[test]
    fn writing_editing_and_regenerating_are_followed(
        has_ids: bool,
        places in prop::collection::vec(0..30usize, 1..15),
    ) {
        let mut site = Site::new(8, has_ids);
        let mut stored = site.scroll_through(Vec::new());
        for place in places {
            site.branch(place.min(site.turns.len()));
            stored = site.show(&stored, usize::MAX);
            prop_assert_eq!(&stored, &site.turns);
        }
    }

    #[test]
    fn an_export_completes_any_partial_capture(
        has_ids: bool,
        jumps in prop::collection::vec(0..40usize, 0..6),
    ) {
        let site = Site::new(20, has_ids);
        let stored = jumps.iter().fold(Vec::new(), |stored, &from| site.show(&stored, from));
        let renamed = |(n, turn): (usize, &Turn)| Turn { id: Some(format!("e{n}")), ..turn.clone() };
        let export: Vec<Turn> = site.turns.iter().enumerate().map(renamed).collect();
        let merged = fuller(&stored, &export);
        prop_assert_eq!(texts(&merged), texts(&export));
        prop_assert_eq!(&fuller(&merged, &export), &merged);
    }

    #[test]
    fn a_page_neither_shrinks_nor_doubles_an_export_in_either_order(
        kinds in prop::collection::vec(0..8u8, 1..6),
        labelled: bool,
        page_ids in prop::sample::select(vec![None, Some("e"), Some("p")]),
        unmounted in 0..8usize,
    ) {
        let [export, page] = export_and_page(&kinds, labelled, page_ids);
        let from = unmounted.min(page.len().saturating_sub(3));
        let mut window = page[from..].to_vec();
        window[0].gap_before = from > 0;
        let opened = merge_window(&export, &window, true);
        let (again, imported) = (merge_window(&opened, &window, true), fuller(&window, &export));
        for merged in [&opened, &again, &imported, &fuller(&opened, &export)] {
            prop_assert_eq!(texts(merged), texts(&export));
        }
    }

    #[test]
    fn any_two_lists_merge_without_inventing_turns(
        stored in "((q|a)[1-3](#[1-4])? |\\| ){0,12}",
        window in "((q|a)[1-3](#[1-4])? |\\| ){0,12}",
        reaches_end: bool,
    ) {
        let (stored, window) = (chat(&stored), chat(&window));
        for merged in [merge_window(&stored, &window, reaches_end), fuller(&stored, &window)] {
            prop_assert!(merged.len() <= stored.len() + window.len());
            prop_assert_eq!(merged.is_empty(), stored.is_empty() && window.is_empty());
        }
    }
}
