//! How much of the text around a chosen sentence is quoted with it.

use std::ops::Range;

use retrace_protocol::Role;

use super::sentences::{Said, Sentence, Shape};
use super::wanted::Wording;

/// The answer often follows the sentence that matches, so a quote runs on up to this length.
const QUOTE_BYTES: usize = 320;
/// A reply this short is quoted whole, and a list up to this length.
const WHOLE_BYTES: usize = 700;
/// A sentence that opens so needs the one before it.
const POINTS_BACK: &str =
    "it|its|he|his|she|her|they|their|this|that|these|those|er|sie|es|il|elle";

impl Said {
    /// The sentences to quote for the one at `best`, so that it can be understood and is complete.
    pub fn extent(&self, best: usize, is_blind: bool) -> Range<usize> {
        let all = &self.sentences;
        let bytes = |range: Range<usize>| all[range].iter().map(|it| it.text.len()).sum::<usize>();
        let is_reply = self.speaker == Some(Role::Assistant);
        if is_reply && self.is_whole && bytes(0..all.len()) <= WHOLE_BYTES {
            return 0..all.len();
        }
        let is_entry = |at: usize| matches!(all[at].shape, Shape::Entry(_));
        let mut start = best;
        while start > 0
            && is_entry(start)
            && bytes(start - 1..best + 1) <= WHOLE_BYTES / 2
            && is_entry(start - 1)
        {
            start -= 1;
        }
        let first_word = all[start].text.split(' ').next().unwrap_or("");
        let points_back = !all[start].is_code() && Wording::of(first_word).has(POINTS_BACK);
        let needs = |before: &Sentence| {
            let introduces = before.leads_in() && (all[start].is_code() || is_entry(start));
            introduces
                || (before.asks() && self.speaker.is_none())
                || (points_back && before.text.len() <= QUOTE_BYTES)
        };
        start -= usize::from(start > 0 && needs(&all[start - 1]));

        let goes_on = |&at: &usize| {
            let (last, next, length) = (&all[at - 1], &all[at], bytes(start..at + 1));
            if last.leads_in() || (last.asks() && self.speaker.is_none()) {
                bytes(start..at) <= WHOLE_BYTES
            } else if next.is_code() {
                !last.is_code() && bytes(start..at) <= QUOTE_BYTES
            } else if is_blind || (is_entry(at) && is_entry(at - 1)) {
                length <= WHOLE_BYTES && !next.leads_in()
            } else {
                !next.opens && length <= QUOTE_BYTES
            }
        };
        start..best + 1 + (best + 1..all.len()).take_while(goes_on).count()
    }
}
