//! Merges a video's chapters and transcript, by the second at which each line begins.
//!
//! A page may show no transcript, a stretch of it, the same speech cut into other lines, or another
//! language. Only the last takes the place of what is stored.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::shown::{PageReading, Paragraph, words_of};
use crate::page_text::{form, words};

/// Stored lines that are no further apart than this leave nothing unsaid between them.
const LINE_SECONDS: u32 = 30;

type Lines<'a> = BTreeMap<u32, Vec<Paragraph<'a>>>;

/// The chapters, and the transcript.
fn parted(moments: Vec<(u32, Paragraph<'_>)>) -> [Lines<'_>; 2] {
    let mut both = [Lines::new(), Lines::new()];
    for (second, line) in moments {
        both[usize::from(form(line.marked).shape.is_none())].entry(second).or_default().push(line);
    }
    both
}

fn covers(lines: &Lines, second: u32) -> bool {
    let (before, after) = (lines.range(..=second).next_back(), lines.range(second..).next());
    before.zip(after).is_some_and(|((from, _), (to, _))| to - from <= LINE_SECONDS)
}

fn place_of(line: &Paragraph, among: &[Paragraph]) -> Option<usize> {
    among.iter().position(|it| words(it.marked) == words(line.marked))
}

/// Whether most of the words of `shown` are among those that are stored for about their time.
fn says_the_same(stored: &Lines, shown: &[(u32, &Paragraph)]) -> bool {
    let (mut known, mut all) = (0, 0);
    for &(second, line) in shown {
        let near = second.saturating_sub(LINE_SECONDS)..=second.saturating_add(LINE_SECONDS);
        let said = stored.range(near).flat_map(|(_, lines)| words_of(lines));
        let said = FxHashSet::from_iter(said.flat_map(str::unicode_words));
        for word in words(line.marked).unicode_words() {
            (known, all) = (known + usize::from(said.contains(word)), all + 1);
        }
    }
    known * 10 >= all * 7
}

fn take_transcript<'a>(stored: &mut Lines<'a>, mut shown: Lines<'a>, page: &PageReading) {
    let covered = shown.iter().filter(|(second, _)| covers(stored, **second));
    let covered = covered.flat_map(|(second, lines)| lines.iter().map(|line| (*second, line)));
    let covered = Vec::from_iter(covered);
    let is_stored = |(second, line): &&(u32, &Paragraph)| {
        stored.get(second).is_some_and(|lines| place_of(line, lines).is_some())
    };
    if covered.iter().filter(is_stored).count() * 2 < covered.len() {
        if says_the_same(stored, &covered) {
            shown.retain(|second, _| !covers(stored, *second));
            stored.values_mut().flatten().for_each(|line| line.note_shown(page));
        } else {
            stored.clear();
        }
    }
    for (second, lines) in shown {
        let own = stored.entry(second).or_default();
        for line in lines {
            match place_of(&line, own) {
                Some(at) => own[at].note_shown(page),
                None => own.push(line),
            }
        }
    }
}

/// In the order of time, a chapter's title before its first line.
pub(super) fn merge<'a>(
    stored: Vec<(u32, Paragraph<'a>)>,
    shown: Vec<(u32, Paragraph<'a>)>,
    page: &PageReading,
) -> impl Iterator<Item = Paragraph<'a>> + use<'a> {
    let ([mut all, mut transcript], [chapters, lines]) = (parted(stored), parted(shown));
    for (second, titles) in chapters {
        match all.get_mut(&second).filter(|own| words_of(own) == words_of(&titles)) {
            Some(own) => own.iter_mut().for_each(|title| title.note_shown(page)),
            None => drop(all.insert(second, titles)),
        }
    }
    take_transcript(&mut transcript, lines, page);
    for (second, lines) in transcript {
        all.entry(second).or_default().extend(lines);
    }
    all.into_values().flatten()
}
