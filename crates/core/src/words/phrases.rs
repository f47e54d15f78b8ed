//! The parts of a query that rule items in or out.

use retrace_protocol::Role;

use super::document::{ASSISTANT, USER};
use super::expand::{Expansion, Word};
use super::plan::Plan;
use crate::files::FileResult;
use crate::index::{Bits, Place, Positions, Reader};
use crate::query::{Query, Wording};

/// The documents that pass `from:` and every binding clause; `None` when the query has neither.
pub fn permitted(reader: &Reader, plan: &Plan, query: &Query) -> FileResult<Option<Bits>> {
    let has_words = |wording: &Wording| crate::text::words(&wording.text).next().is_some();
    let binding = query.clauses.iter().filter(|it| it.binds() && it.any_of.iter().any(has_words));
    let mut binding = binding.peekable();
    if binding.peek().is_none() && query.from.is_none() {
        return Ok(None);
    }
    let side = query.from.map(|role| if role == Role::User { USER } else { ASSISTANT });
    let mut permitted = Bits::default();
    match side {
        Some(field) => reader.field_lengths(field, |document, _| permitted.insert(document)),
        None => permitted = reader.live(),
    }
    for clause in binding {
        let mut unmatched = permitted.clone();
        for wording in &clause.any_of {
            let strict = wording.quoted || clause.negated;
            unmatched.take_away(&holding(reader, plan, wording, strict, Some(&unmatched))?);
        }
        if clause.negated { permitted = unmatched } else { permitted.take_away(&unmatched) }
    }
    Ok(Some(permitted))
}

/// The documents, of those `among`, that have the words of `wording` one after another in a field.
pub fn holding(
    reader: &Reader,
    plan: &Plan,
    wording: &Wording,
    strict: bool,
    among: Option<&Bits>,
) -> FileResult<Bits> {
    let fields = plan.fields(wording);
    let mut candidates = among.cloned();
    let mut slots: Vec<(u32, Vec<Expansion>)> = Vec::new();
    for word in Word::all_in(&wording.text, wording.unfinished) {
        let expansions =
            if strict { word.strict(reader)? } else { word.forgiving(reader, plan.language)? };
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
        slots.push((word.offset, expansions));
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
