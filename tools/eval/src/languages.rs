//! Searches across languages, and what the multilingual model costs in English.

use std::rc::Rc;

use anyhow::Result;
use retrace_protocol::search::Mode;

use crate::archive::Archive;
use crate::dataset::Dataset;
use crate::metrics::{DEPTH, Scores};
use crate::models::Models;

/// After so many searches, the engine gets the time to act on what it has seen.
const FIRST_SEARCHES: usize = 10;
/// In a mixed archive, one paragraph in so many is in the questions' language.
const MIXED_EVERY: usize = 5;

pub type Row<const COLUMNS: usize> = (String, [f64; COLUMNS]);

pub fn ndcg(archive: &Archive, mode: Mode) -> Result<f64> {
    let mut all = Vec::new();
    for question in &archive.set.questions {
        let found = archive.retrieve(&question.text, mode, DEPTH)?.found;
        let ids = Vec::from_iter(found.iter().map(|found| archive.document(&found.item.url)));
        all.push(Scores::of(&ids, &question.relevant));
    }
    Ok(Scores::mean(&all).ndcg)
}

/// A translation's questions against the English paragraphs, then against a mix of the two. The
/// settings are the defaults, so the engine must find out for itself which model is needed.
pub fn across(english: &Dataset, other: &Dataset, models: &Rc<Models>) -> Result<Row<4>> {
    let score = |is_translated: fn(usize) -> bool| {
        let documents = english.documents.iter().enumerate().map(|(number, document)| {
            let translation = other.documents.iter().find(|it| it.id == document.id);
            translation.filter(|_| is_translated(number)).unwrap_or(document).clone()
        });
        let set = Dataset { documents: documents.collect(), ..other.clone() };
        let archive = Archive::fill(set, models.clone())?;
        for question in archive.set.questions.iter().take(FIRST_SEARCHES) {
            archive.retrieve(&question.text, Mode::Auto, DEPTH)?;
        }
        archive.settle();
        anyhow::Ok([ndcg(&archive, Mode::Auto)?, ndcg(&archive, Mode::Thorough)?])
    };
    let (across, mixed) = (score(|_| false)?, score(|number| number % MIXED_EVERY == 0)?);
    Ok((other.name.clone(), [across[0], across[1], mixed[0], mixed[1]]))
}

pub fn print<const COLUMNS: usize>(title: &str, columns: [&str; COLUMNS], rows: &[Row<COLUMNS>]) {
    if rows.is_empty() {
        return;
    }
    let rule = "|---".repeat(COLUMNS);
    println!("\n{title}\n\n| nDCG@10 | {} |\n|---{rule}|", columns.join(" | "));
    let mean = |at| rows.iter().map(|row| row.1[at]).sum::<f64>() / rows.len() as f64;
    for (name, scores) in rows.iter().chain([&("Mean".to_owned(), std::array::from_fn(mean))]) {
        println!("| {name} | {} |", scores.map(|score| format!("{score:.3}")).join(" | "));
    }
}
