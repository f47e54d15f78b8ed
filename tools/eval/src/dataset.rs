//! Reads a labelled set in the BEIR layout: `corpus.jsonl`, `queries.jsonl` and `qrels.tsv`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use retrace_protocol::Turn;
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Deserialize)]
pub struct Document {
    #[serde(rename = "_id")]
    pub id: String,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub text: String,
    pub turns: Option<Vec<Turn>>,
}

#[derive(Clone, Deserialize)]
pub struct Question {
    #[serde(rename = "_id")]
    pub id: String,
    pub text: String,
    /// The grade of each relevant document, by its id.
    #[serde(skip)]
    pub relevant: BTreeMap<String, u32>,
}

#[derive(Clone)]
pub struct Dataset {
    pub name: String,
    pub documents: Vec<Document>,
    /// Only those with a relevant document.
    pub questions: Vec<Question>,
}

impl Dataset {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut labels = read_labels(&folder.join("qrels.tsv"))?;
        let mut questions: Vec<Question> = read_lines(&folder.join("queries.jsonl"))?;
        questions.retain_mut(|question| {
            question.relevant = labels.remove(&question.id).unwrap_or_default();
            !question.relevant.is_empty()
        });
        ensure!(!questions.is_empty(), "no query in {} has a relevant document", folder.display());
        Ok(Self {
            name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            documents: read_lines(&folder.join("corpus.jsonl"))?,
            questions,
        })
    }
}

fn parse_lines<T>(path: &Path, parse: impl Fn(usize, &str) -> Result<T>) -> Result<Vec<T>> {
    let text = fs::read_to_string(path).with_context(|| format!("reading {}", path.display()))?;
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    lines
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(n, line)| parse(n, line).with_context(|| format!("{}, line {n}", path.display())))
        .collect()
}

pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    parse_lines(path, |_, line| Ok(serde_json::from_str(line)?))
}

fn read_labels(path: &Path) -> Result<BTreeMap<String, BTreeMap<String, u32>>> {
    let rows = parse_lines(path, |number, line| {
        let cells: Vec<_> = line.split('\t').map(str::trim).collect();
        ensure!(cells.len() == 3, "expected a query, a document and a grade, with tabs between");
        let grade = match cells[2].parse::<i32>() {
            Err(_) if number == 1 => 0,
            grade => grade.context("the grade is not a whole number")?,
        };
        Ok((cells[0].to_owned(), cells[1].to_owned(), grade))
    })?;
    let mut labels = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (query, document, grade) in rows.into_iter().filter(|row| row.2 > 0) {
        labels.entry(query).or_default().insert(document, grade as u32);
    }
    Ok(labels)
}
