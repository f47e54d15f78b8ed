//! Tells a pasted command from an exclusion.
//!
//! In `tar -xzf backup.tgz`, `-xzf` excludes like any `-word`. But an item that has it with its
//! dash, and beside the same word as the query does, holds the very thing that was typed.

use super::expand::Word;
use super::sequence::in_a_row;
use crate::files::FileResult;
use crate::index::{Bits, Reader};
use crate::query::{Clause, Query};
use crate::text;

/// Beyond so many, a dash only excludes.
const MAX_FLAGS: usize = 32;

/// For each clause, the documents that hold it as a flag of the command. `None` if there are none.
pub fn holders(reader: &Reader, query: &Query, fields: &[usize]) -> FileResult<Vec<Option<Bits>>> {
    let holding = |words: &[Word], among: Option<&Bits>| {
        in_a_row(reader, words, fields, among, |word| word.strict(reader))
    };
    let (mut holders, mut of_command) = (vec![None; query.clauses.len()], Bits::default());
    let flags = query.clauses.iter().enumerate().filter(|(_, clause)| {
        clause.negated && clause.any_of.iter().all(|it| !it.quoted && !it.in_title)
    });
    for (nth, clause) in flags.take(MAX_FLAGS) {
        let flag = clause.any_of[0].text.as_str();
        let own = with_dash("", flag, "");
        let anywhere = holding(&own, None)?;
        if anywhere.count() == 0 {
            continue;
        }
        let before = query.clauses[..nth].iter().rev().find_map(worded);
        let after = query.clauses[nth + 1..].iter().find_map(worded);
        let before = before.map(|text| with_dash(text, flag, ""));
        for words in before.into_iter().chain(after.map(|text| with_dash("", flag, text))) {
            holding(&words, Some(&anywhere))?.iter().for_each(|it| of_command.insert(it));
        }
        holders[nth] = Some(anywhere);
    }
    // One flag in its place is enough, since the others are often given in another order.
    holders.iter_mut().flatten().for_each(|documents| documents.keep_common(&of_command));
    Ok(holders.into_iter().map(|documents| documents.filter(|it| it.count() > 0)).collect())
}

fn worded(clause: &Clause) -> Option<&str> {
    let text = clause.any_of[0].text.as_str();
    text::words(text).next().map(|_| text)
}

/// The words of `flag`, the first with its dash, between the nearest words of its neighbours.
pub fn with_dash(before: &str, flag: &str, after: &str) -> Vec<Word> {
    let (first, count) = (text::words(before).count(), text::words(flag).count());
    let mut words = Word::all_in(&format!("{before} {flag} {after}"), false);
    if let Some(word) = words.get_mut(first) {
        word.term = text::as_flag(word.folded());
    }
    words.truncate(first + count + 1);
    words.split_off(first.saturating_sub(1))
}
