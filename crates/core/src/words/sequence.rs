//! Finds the documents in which words stand one after another.

use super::expand::{Expansion, Word};
use crate::files::FileResult;
use crate::index::{Bits, Place, Positions, Reader};

/// The documents, of those `among`, that have `words` as far apart as they were typed, in a field.
pub fn in_a_row(
    reader: &Reader,
    words: &[Word],
    fields: &[usize],
    among: Option<&Bits>,
    expand: impl Fn(&Word) -> FileResult<Vec<Expansion>>,
) -> FileResult<Bits> {
    let mut candidates = among.cloned();
    let mut slots: Vec<(u32, Vec<Expansion>)> = Vec::new();
    for word in words {
        let expansions = expand(word)?;
        let mut having = Bits::default();
        for expansion in &expansions {
            for &field in fields {
                reader.postings(&expansion.term, field, |document, _| having.insert(document))?;
            }
        }
        candidates.iter().for_each(|candidates| having.keep_common(candidates));
        if having.count() == 0 {
            return Ok(having);
        }
        candidates = Some(having);
        slots.push((word.offset - words[0].offset, expansions));
    }
    match candidates {
        Some(candidates) if slots.len() == 1 => Ok(candidates),
        Some(candidates) if slots.len() > 1 => in_sequence(reader, slots, fields, &candidates),
        _ => Ok(Bits::default()),
    }
}

fn in_sequence(
    reader: &Reader,
    mut slots: Vec<(u32, Vec<Expansion>)>,
    fields: &[usize],
    candidates: &Bits,
) -> FileResult<Bits> {
    // The rarest words rule most documents out before the common ones' positions are read.
    slots.sort_by_cached_key(|(_, expansions)| {
        expansions.iter().map(|it| u64::from(it.term.posting_count())).sum::<u64>()
    });
    let mut cursors: Vec<(u32, Positions)> = Vec::new();
    for (offset, expansions) in &slots {
        let terms = expansions.iter().map(|expansion| &expansion.term).collect();
        cursors.push((*offset, Positions::new(reader, terms, fields, candidates)));
    }
    let (mut found, mut starts) = (Bits::default(), Vec::<Place>::new());
    for document in candidates.iter() {
        for (nth, (offset, positions)) in cursors.iter_mut().enumerate() {
            let places = positions.within(document)?;
            let possible = places.iter().filter_map(|place| place.checked_sub((*offset).into()));
            if nth == 0 {
                starts.clear();
                starts.extend(possible);
            } else {
                let mut possible = possible.peekable();
                starts.retain(|start| {
                    while possible.next_if(|earlier| earlier < start).is_some() {}
                    possible.peek() == Some(start)
                });
            }
            if starts.is_empty() {
                break;
            }
        }
        if !starts.is_empty() {
            found.insert(document);
        }
    }
    Ok(found)
}
