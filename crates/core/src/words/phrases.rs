//! The parts of a query that rule items in or out.

use retrace_protocol::Role;

use super::document::{ADDRESS, ASSISTANT, USER};
use super::expand::Word;
use super::plan::Plan;
use super::sequence::in_a_row;
use crate::files::FileResult;
use crate::index::{Bits, Reader};
use crate::query::{Query, Wording};

/// The documents that pass `from:`, `is:pdf` and every binding clause; `None` without any of them.
pub fn permitted(reader: &Reader, plan: &Plan, query: &Query) -> FileResult<Option<Bits>> {
    let has_words = |wording: &Wording| crate::text::words(&wording.text).next().is_some();
    let clauses = query.clauses.iter().zip(&plan.flag_holders);
    let mut binding =
        clauses.filter(|(it, _)| it.binds() && it.any_of.iter().any(has_words)).peekable();
    if binding.peek().is_none() && query.from.is_none() && query.pdf.is_none() {
        return Ok(None);
    }
    let side = query.from.map(|role| if role == Role::User { USER } else { ASSISTANT });
    let mut permitted = Bits::default();
    match side {
        Some(field) => reader.field_lengths(field, |document, _| permitted.insert(document)),
        None => permitted = reader.live(),
    }
    if let Some(wanted) = query.pdf {
        let pdfs =
            in_a_row(reader, &[Word::plain("pdf")], &[ADDRESS], None, |it| it.strict(reader))?;
        if wanted { permitted.keep_common(&pdfs) } else { permitted.take_away(&pdfs) }
    }
    for (clause, flag_holders) in binding {
        let mut unmatched = permitted.clone();
        for wording in &clause.any_of {
            let strict = wording.quoted || clause.negated;
            unmatched.take_away(&holding(reader, plan, wording, strict, Some(&unmatched))?);
        }
        let spared = flag_holders.iter().flat_map(Bits::iter).filter(|&it| permitted.contains(it));
        spared.for_each(|document| unmatched.insert(document));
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
    let (fields, words) = (plan.fields(wording), Word::all_in(&wording.text, wording.unfinished));
    let expand = |word: &Word| match strict {
        true => word.strict(reader),
        false => word.forgiving(reader, plan.language),
    };
    let mut documents = in_a_row(reader, &words, fields, among, expand)?;
    let is_whole = |joined: &&String| !strict && words.iter().all(|it| it.joined.contains(joined));
    if let Some(whole) = words.first().and_then(|first| first.joined.iter().find(is_whole)) {
        let as_one_word = in_a_row(reader, &[Word::plain(whole)], fields, among, expand)?;
        as_one_word.iter().for_each(|document| documents.insert(document));
    }
    Ok(documents)
}
