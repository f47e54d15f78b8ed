//! Scores the engine on labelled sets. `evaluate.ts` writes the job that it reads.

mod archive;
mod budget;
mod cache;
mod dataset;
mod gate;
mod languages;
mod metrics;
mod models;
mod quotes;
mod report;
mod tune;
mod wrapped;

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use retrace_core::ranking::is_foreign;
use retrace_protocol::search::Mode;
use serde::Deserialize;

use crate::archive::Archive;
use crate::budget::BudgetReport;
use crate::dataset::{Dataset, Question, read_lines};
use crate::gate::GateReport;
use crate::models::{ModelFiles, Models};
use crate::report::{Rankings, SetReport};
use crate::wrapped::WrappedReport;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Job {
    models: ModelFiles,
    cache: PathBuf,
    /// Where every ranking and score is written, as JSON.
    results: PathBuf,
    tune: bool,
    sets: Vec<SetJob>,
    /// Folders of English queries that no set answers.
    off_topic: Vec<PathBuf>,
    quotes: Vec<quotes::Set>,
}

#[derive(Deserialize)]
struct SetJob {
    folder: PathBuf,
    /// Each other engine's name and rankings.
    peers: Vec<(String, Rankings)>,
}

/// The reports on sets that are averaged together.
#[derive(Default)]
struct Group {
    rankings: Vec<SetReport>,
    gates: Vec<GateReport>,
    budgets: Vec<BudgetReport>,
    cases: Vec<tune::Cases>,
    wrapped: Vec<WrappedReport>,
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("run this through `npm run eval`")?;
    let job: Job = serde_json::from_slice(&fs::read(path)?)?;
    let models = Rc::new(Models::open(&job.models, &job.cache)?);
    let mut off_topic: Vec<Question> = Vec::new();
    for folder in &job.off_topic {
        off_topic.extend(read_lines(&folder.join("queries.jsonl"))?);
    }
    let (mut english, mut languages) = (Group::default(), Group::default());
    let (mut translations, mut by_model, mut multilingual_gates) = (vec![], vec![], vec![]);
    for SetJob { folder, peers } in job.sets {
        let set = Dataset::read(&folder)?;
        eprintln!("  {}: {} items, {} queries", set.name, set.documents.len(), set.questions.len());
        let foreign = set.questions.iter().filter(|question| is_foreign(&question.text)).count();
        // XQuAD is one text in many languages, so its English part belongs with its translations.
        let is_language_set = 2 * foreign > set.questions.len() || set.name.starts_with("xquad");
        let archive = Archive::fill(set, models.clone())?;
        if is_language_set {
            languages.rankings.push(SetReport::measure(&archive, peers)?);
            languages.gates.push(GateReport::measure(&archive, &[])?);
            translations.push(archive.set);
            continue;
        }
        english.rankings.push(SetReport::measure(&archive, peers)?);
        english.gates.push(GateReport::measure(&archive, &off_topic)?);
        english.wrapped.push(WrappedReport::measure(Dataset::read(&folder)?, models.clone())?);
        english.budgets.push(BudgetReport::measure(&archive)?);
        if job.tune {
            english.cases.push(tune::Cases::gather(&archive)?);
        }
        // If its searches have made the engine change its model, this score shows it.
        archive.settle();
        let by_default = languages::ndcg(&archive, Mode::Auto)?;
        let archive = Archive::fill_for(archive.set, models.clone(), "all")?;
        multilingual_gates.push(GateReport::measure(&archive, &off_topic)?);
        let scores = [by_default, languages::ndcg(&archive, Mode::Auto)?];
        by_model.push((archive.set.name, scores));
    }
    report::print(&english.rankings);
    report::print(&languages.rankings);
    languages::print("English with each model", ["By default", "Multilingual"], &by_model);
    if let Some(original) = translations.iter().find(|set| set.name == "xquad-en") {
        let others = translations.iter().filter(|it| it.name.starts_with("xquad-"));
        let others = others.filter(|it| it.name != original.name);
        let rows = others.map(|other| languages::across(original, other, &models));
        let columns = ["English paragraphs", "Deeper", "One in five translated", "Deeper"];
        languages::print("Across languages", columns, &rows.collect::<Result<Vec<_>>>()?);
    }
    gate::print("in English", &english.gates, job.tune);
    gate::print("in English, with the multilingual model", &multilingual_gates, job.tune);
    gate::print("in each language", &languages.gates, false);
    wrapped::print(&english.wrapped);
    budget::print(&english.budgets);
    quotes::print(job.quotes, &models, job.tune)?;
    if job.tune && !english.cases.is_empty() {
        anyhow::ensure!(english.cases.len() > 1, "--tune needs at least two English sets");
        tune::print(&english.cases);
    }
    english.rankings.append(&mut languages.rankings);
    Ok(fs::write(job.results, serde_json::to_vec(&english.rankings)?)?)
}
