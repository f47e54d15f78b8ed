//! Each method's rankings for one set, and the table of their scores.

use std::collections::BTreeMap;

use anyhow::Result;
use retrace_protocol::search::Mode;
use serde::Serialize;

use crate::archive::Archive;
use crate::metrics::{DEPTH, Scores};

/// Document ids, best first, by query id.
pub type Rankings = BTreeMap<String, Vec<String>>;

const MODES: [(&str, Mode); 4] = [
    ("words", Mode::Words),
    ("meaning", Mode::Meaning),
    ("auto", Mode::Auto),
    ("thorough", Mode::Thorough),
];

#[derive(Serialize)]
pub struct Run {
    method: String,
    scores: Scores,
    rankings: Rankings,
}

#[derive(Serialize)]
pub struct SetReport {
    name: String,
    runs: Vec<Run>,
}

impl SetReport {
    pub fn measure(archive: &Archive, peers: Vec<(String, Rankings)>) -> Result<Self> {
        let questions = &archive.set.questions;
        let run = |method, rankings: Rankings| {
            let of = |id| rankings.get(id).map_or(&[][..], Vec::as_slice);
            let all: Vec<_> =
                questions.iter().map(|it| Scores::of(of(&it.id), &it.relevant)).collect();
            Run { method, scores: Scores::mean(&all), rankings }
        };
        let mut runs = Vec::from_iter(peers.into_iter().map(|(name, found)| run(name, found)));
        for (method, mode) in MODES {
            let mut rankings = Rankings::new();
            for question in questions {
                let found = archive.retrieve(&question.text, mode, DEPTH)?.found;
                let ids = found.iter().map(|found| archive.document(&found.item.url).to_owned());
                rankings.insert(question.id.clone(), ids.collect());
            }
            runs.push(run(method.to_owned(), rankings));
        }
        Ok(Self { name: archive.set.name.clone(), runs })
    }
}

pub fn print(reports: &[SetReport]) {
    let Some(first) = reports.first() else { return };
    let row = |name: &str, cells: Vec<String>| println!("| {name} | {} |", cells.join(" | "));
    println!("\nnDCG@10 / success@1 / success@5\n");
    row("Set", first.runs.iter().map(|run| run.method.clone()).collect());
    println!("|---{}|", "|---".repeat(first.runs.len()));
    for report in reports {
        row(&report.name, report.runs.iter().map(|run| run.scores.to_string()).collect());
    }
    if reports.len() > 1 {
        let column = |at: usize| reports.iter().map(|it| it.runs[at].scores).collect::<Vec<_>>();
        row(
            "Mean",
            (0..first.runs.len()).map(|at| Scores::mean(&column(at)).to_string()).collect(),
        );
    }
}
