//! What the reader marks and counts. A phrase is one match, and a quoted phrase's words match only
//! in it.

use std::ops::Range;

use retrace_core::query::{Query, Wording};
use retrace_core::text;
use retrace_core::words::{Mark, Marker};

/// A marked word's term, and how many other words stand between it and the one before.
type Step = (usize, usize);

pub(super) struct Matches<'a> {
    marker: &'a Marker,
    /// The longest first.
    phrases: Vec<Vec<Step>>,
    /// The terms that the query has only between quotes.
    bound: Vec<usize>,
}

fn steps(text: &str, marks: &[Mark]) -> Vec<Step> {
    let ends = [0].into_iter().chain(marks.iter().map(|mark| mark.range.end));
    let step = |(mark, end): (&Mark, usize)| {
        (mark.term, text::words(&text[end..mark.range.start]).count())
    };
    marks.iter().zip(ends).map(step).collect()
}

impl<'a> Matches<'a> {
    pub(super) fn new(query: &Query, marker: &'a Marker) -> Self {
        let steps_of = |text: &str| steps(text, &marker.find(text));
        let sought = query.clauses.iter().filter(|it| !it.negated).flat_map(|it| &it.any_of);
        let (quoted, loose): (Vec<&Wording>, _) = sought.partition(|wording| wording.quoted);
        let loose = steps_of(&Vec::from_iter(loose.iter().map(|it| &*it.text)).join(" "));
        let mut phrases = Vec::from_iter(quoted.iter().map(|wording| steps_of(&wording.text)));
        let terms = phrases.iter().flatten().map(|step| step.0);
        let bound = terms.filter(|&term| loose.iter().all(|step| step.0 != term)).collect();
        phrases.push(loose);
        phrases.retain(|phrase| !phrase.is_empty());
        phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
        Self { marker, phrases, bound }
    }

    /// In bytes and in order.
    pub(super) fn find(&self, text: &str) -> Vec<Range<usize>> {
        let marks = self.marker.find(text);
        let steps = steps(text, &marks);
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some(&(term, _)) = steps.get(at) {
            let starts_here = |phrase: &&Vec<Step>| {
                phrase[0].0 == term && steps[at + 1..].starts_with(&phrase[1..])
            };
            let phrase = self.phrases.iter().find(starts_here);
            let words = phrase.map_or(1, Vec::len);
            if phrase.is_some() || !self.bound.contains(&term) {
                found.push(marks[at].range.start..marks[at + words - 1].range.end);
            }
            at += words;
        }
        found
    }
}
