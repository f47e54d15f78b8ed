//! Cuts text into passages: the runs that are embedded, shown as excerpts, cited and jumped to.
//!
//! Each passage ends at the best break between [`MIN_BYTES`] and [`MAX_BYTES`] from its start.
//! Equally good breaks are ranked by a hash of the text before them rather than by position, so
//! after an edit the cuts soon fall where they did, and the rest keeps its vectors.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

const MIN_BYTES: usize = 250;
/// About 110 English word pieces, which with a title is what the local model was trained on.
pub const MAX_BYTES: usize = 520;
/// A cut leaves at least this much, so that no passage is a stray word.
const MIN_LAST_BYTES: usize = 80;
const HASHED_BYTES: usize = 16;

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Break {
    Word,
    Clause,
    /// Ranks below a sentence's end because it may follow a heading, which belongs with what is next.
    Line,
    Sentence,
    Paragraph,
}

/// Byte ranges in order, without the white space between them. Linear in the text's length.
pub fn cut(text: &str) -> Vec<Range<usize>> {
    let text = text.trim_end();
    let mut passages = Vec::with_capacity(text.len() / MIN_BYTES + 1);
    let mut start = 0;
    loop {
        start = text.len() - text[start..].trim_start().len();
        if start == text.len() {
            return passages;
        }
        let end = if text.len() - start <= MAX_BYTES { text.len() } else { best_cut(text, start) };
        passages.push(start..start + text[start..end].trim_end().len());
        start = end;
    }
}

/// Where the sentences and lines of `text` start, after the first.
pub fn sentence_starts(text: &str) -> impl Iterator<Item = usize> {
    breaks(text, 0..text.len())
        .filter(|&(kind, _)| kind >= Break::Line)
        .map(|(_, at)| text.len() - text[at..].trim_start().len())
        .filter(|&start| start < text.len() && !ends_with_shortened_word(&text[..start]))
}

/// A passage may end after `Sept.` or `Prof.`, but no sentence does within a line.
fn ends_with_shortened_word(before: &str) -> bool {
    const SHORTENED: &str = "Mrs Prof Gen Gov Rep Sen Rev Sgt Capt Fig vs approx Jan Feb Aug Sept \
        Oct Nov Dec bzw ca Sra Mme";
    let bare = before.trim_end_matches(' ').strip_suffix('.');
    let word = bare.and_then(|it| it.rsplit(|letter: char| !letter.is_alphanumeric()).next());
    SHORTENED.split(' ').any(|known| Some(known) == word)
}

fn best_cut(text: &str, start: usize) -> usize {
    let last = text.floor_char_boundary((start + MAX_BYTES).min(text.len() - MIN_LAST_BYTES));
    let window = text.ceil_char_boundary(start + MIN_BYTES)..last;
    let tie_break = |at: usize| xxh3_64(&text.as_bytes()[at - HASHED_BYTES..at]);
    let best = breaks(text, window.clone()).max_by_key(|&(kind, at)| (kind, tie_break(at)));
    best.map(|(_, at)| at).unwrap_or_else(|| {
        let letters = text[window.clone()].char_indices().map(|(at, _)| window.start + at);
        letters.max_by_key(|&at| tie_break(at)).unwrap_or(last)
    })
}

/// The places in `window` where a passage could end.
fn breaks(text: &str, window: Range<usize>) -> impl Iterator<Item = (Break, usize)> {
    let mut previous = text[..window.start].chars().next_back().unwrap_or(' ');
    text[window.clone()].char_indices().filter_map(move |(offset, next)| {
        let at = window.start + offset;
        let last = std::mem::replace(&mut previous, next);
        let kind = if last.is_whitespace() {
            None
        } else if next.is_whitespace() {
            Some(break_at_space(&text[..at], &text[at..]))
        } else if last.is_ascii() || is_closer(next) {
            None
        } else if is_full_width_stop(last) {
            Some(Break::Sentence)
        } else {
            matches!(last, '，' | '、' | '；' | '：' | '」' | '』').then_some(Break::Clause)
        };
        kind.map(|kind| (kind, at))
    })
}

fn break_at_space(before: &str, after: &str) -> Break {
    let following = after.trim_start();
    let ends_line = after[..after.len() - following.len()].contains('\n');
    let before = before.trim_end_matches(is_closer);
    let ends_sentence = match before.chars().next_back() {
        Some('.') if !ends_line => {
            !following.starts_with(char::is_lowercase) && !ends_with_abbreviation(before)
        }
        Some('.' | '!' | '?' | '…' | '؟' | '۔' | '।' | '॥' | '։' | '።' | '။' | '។') => {
            true
        }
        Some(',' | ';' | ':' | '،') if !ends_line => return Break::Clause,
        last => last.is_some_and(is_full_width_stop),
    };
    match (ends_sentence, ends_line) {
        (true, true) => Break::Paragraph,
        (true, false) => Break::Sentence,
        (false, true) => Break::Line,
        (false, false) => Break::Word,
    }
}

/// Initials, titles such as "Dr." and a list's "12." are too short to tell from a sentence's end.
fn ends_with_abbreviation(text: &str) -> bool {
    let word = text.chars().rev().skip(1).take_while(|letter| letter.is_alphanumeric()).take(3);
    let (length, first) = word.fold((0, ' '), |(length, _), letter| (length + 1, letter));
    length == 1 || (length == 2 && !first.is_lowercase())
}

fn is_full_width_stop(letter: char) -> bool {
    matches!(letter, '。' | '！' | '？' | '｡')
}

fn is_closer(letter: char) -> bool {
    matches!(letter, '"' | '\'' | ')' | ']' | '*' | '”' | '’' | '»' | '」' | '』' | '）')
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Sentences of 8 to 31 made-up words, with a paragraph break after about one in five.
    fn prose(seed: u64, bytes: usize) -> String {
        let mut draws = (0u64..).map(|n| xxh3_64(&[seed, n].map(u64::to_le_bytes).concat()));
        let mut below = |bound: u64| draws.next().unwrap() % bound;
        let mut text = String::new();
        while text.len() < bytes {
            text.push_str("The");
            for _ in 0..7 + below(24) {
                text.push(' ');
                (0..2 + below(7)).for_each(|_| text.push((b'a' + below(26) as u8) as char));
            }
            text.push_str(if below(5) == 0 { ".\n\n" } else { ". " });
        }
        text
    }

    fn texts(text: &str) -> Vec<&str> {
        cut(text).into_iter().map(|range| &text[range]).collect()
    }

    fn new_passages(old: &str, new: &str) -> usize {
        let known: HashSet<_> = texts(old).into_iter().collect();
        texts(new).iter().filter(|passage| !known.contains(*passage)).count()
    }

    #[test]
    fn ten_kilobytes_of_prose_make_24_to_30_passages_of_whole_sentences() {
        for seed in 0..20 {
            let text = prose(seed, 10_000);
            let passages = texts(&text);
            assert!((24..=30).contains(&passages.len()), "{} passages", passages.len());
            assert!(passages.iter().all(|text| text.starts_with("The") && text.ends_with('.')));
        }
    }

    #[test]
    fn an_edit_or_an_append_changes_few_passages() {
        let mut changed_by_edits = 0;
        for seed in 0..50 {
            let text = prose(seed, 20_000);
            assert!(new_passages(&text, &format!("{text}The end came later.")) <= 2);
            changed_by_edits += new_passages(&text, &format!("{}{text}", prose(seed + 99, 100)));
        }
        assert!(changed_by_edits <= 50 * 3, "{changed_by_edits} changed");
    }

    #[test]
    fn scripts_without_spaces_are_cut_at_their_own_full_stops() {
        let text = "我们明天去图书馆看书，然后去公园散步。".repeat(40);
        assert!(texts(&text).len() > 3 && texts(&text).iter().all(|text| text.ends_with('。')));
    }

    #[test]
    fn titles_initials_and_list_numbers_do_not_end_a_sentence() {
        let text = "Dr. J. Watt said \"no.\" It held, e.g. Tuesday.\n12. Next\nLast";
        let starts: Vec<_> = sentence_starts(text).map(|start| &text[start..start + 2]).collect();
        assert_eq!(starts, ["It", "12", "La"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]
        #[test]
        fn passages_are_bounded_and_hold_all_the_text(
            pieces in prop::collection::vec(("[a-cé图😀.。,\") \n\u{a0}]{1,4}", 1..200usize), 0..12),
        ) {
            let text: String = pieces.iter().map(|(piece, times)| piece.repeat(*times)).collect();
            let passages = texts(&text);
            for passage in &passages {
                prop_assert!((1..=MAX_BYTES).contains(&passage.len()) && passage.trim() == *passage);
            }
            let visible = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(visible(&passages.concat()), visible(&text));
        }
    }
}
