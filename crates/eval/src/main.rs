//! Scores the engine's ranking on labelled sets. `scripts/eval.ts` writes the job that it reads.

mod archive;
mod cache;
mod dataset;
mod metrics;
mod models;
mod report;
mod tune;

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use retrace_core::ranking::is_foreign;
use serde::Deserialize;

use crate::archive::Archive;
use crate::dataset::Dataset;
use crate::models::Models;
use crate::report::{Rankings, SetReport};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Job {
    embedder: PathBuf,
    reranker: PathBuf,
    cache: PathBuf,
    /// Where every ranking and score is written, as JSON.
    results: PathBuf,
    tune: bool,
    sets: Vec<SetJob>,
}

#[derive(Deserialize)]
struct SetJob {
    folder: PathBuf,
    /// MiniSearch's.
    peer: Rankings,
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("run this through `npm run eval`")?;
    let job: Job = serde_json::from_slice(&fs::read(path)?)?;
    let models = Rc::new(Models::open(&job.embedder, &job.reranker, &job.cache)?);
    let (mut english, mut others, mut cases) = (Vec::new(), Vec::new(), Vec::new());
    for SetJob { folder, peer } in job.sets {
        let set = Dataset::read(&folder)?;
        eprintln!("  {}: {} items, {} queries", set.name, set.documents.len(), set.questions.len());
        let foreign = set.questions.iter().filter(|question| is_foreign(&question.text)).count();
        // XQuAD is one text in many languages, so its English part belongs with its translations.
        let is_language_set = 2 * foreign > set.questions.len() || set.name.starts_with("xquad");
        let archive = Archive::fill(set, models.clone())?;
        let report = SetReport::measure(&archive, peer)?;
        if is_language_set {
            others.push(report);
            continue;
        }
        english.push(report);
        if job.tune {
            cases.push(tune::Cases::gather(&archive)?);
        }
    }
    report::print(&english);
    report::print(&others);
    if job.tune {
        anyhow::ensure!(cases.len() > 1, "--tune needs at least two English sets");
        tune::print(&cases);
    }
    english.append(&mut others);
    Ok(fs::write(job.results, serde_json::to_vec(&english)?)?)
}
