//! Scores a set's queries as people put a memory: inside filler, with a time and a place.
//!
//! The wordings are model-labelled. Those held out were never looked at while tuning.

use std::rc::Rc;

use anyhow::Result;
use chrono::{DateTime, Datelike};
use retrace_protocol::search::Mode;
use retrace_protocol::{DAY, Time};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::archive::Archive;
use crate::dataset::{Dataset, Document, Question};
use crate::metrics::{DEPTH, Scores};
use crate::models::Models;

const SITES: [(&str, &str); 8] = [
    ("en.wikipedia.org", "Wikipedia"),
    ("reddit.com", "reddit"),
    ("medium.com", "Medium"),
    ("theguardian.com", "the Guardian"),
    ("nature.com", "Nature"),
    ("bbc.co.uk", "the BBC"),
    ("stackexchange.com", "Stack Exchange"),
    ("substack.com", "substack"),
];
const CHAT_SITES: [(&str, &str); 3] =
    [("claude.ai", "Claude"), ("chatgpt.com", "ChatGPT"), ("gemini.google.com", "Gemini")];
const OLDEST_DAYS: f64 = 700.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wordings {
    tuning: Half,
    held_out: Half,
}

#[derive(Deserialize)]
struct Half {
    page: Vec<String>,
    chat: Vec<String>,
}

pub struct WrappedReport {
    name: String,
    /// Bare; then with the right time and the wrong, for each half of the wordings.
    ndcg: Vec<f64>,
}

fn draw(id: &str, seed: u64, below: usize) -> usize {
    (xxh3_64_with_seed(id.as_bytes(), seed) % below as u64) as usize
}

fn site_of(document: &Document) -> (&'static str, &'static str) {
    let sites = if document.turns.is_some() { &CHAT_SITES[..] } else { &SITES };
    sites[draw(&document.id, 0, sites.len())]
}

/// In days. As many items are from the last month as from the two years before.
fn age(id: &str, seed: u64) -> i64 {
    OLDEST_DAYS.powf(draw(id, seed, 1_000) as f64 / 1_000.0) as i64
}

/// One of two ways in which a person would say it.
fn time_words(now: Time, age: i64, first_way: bool) -> String {
    let date = |time| DateTime::from_timestamp_millis(time).unwrap_or_default();
    let then = date(now - age * DAY);
    let season = ["winter", "spring", "summer", "autumn"][then.month() as usize % 12 / 3];
    match (age, first_way) {
        (1, _) => "yesterday".into(),
        (..7, true) => format!("on {}", then.format("%A")),
        (..7, false) => "a few days ago".into(),
        (..11, true) => "last week".into(),
        (..15, false) => "recently".into(),
        (..25, _) => "a couple of weeks ago".into(),
        (..330, true) => format!("in {}", then.format("%B")),
        (..46, false) => "about a month ago".into(),
        (..100, false) => "a couple of months ago".into(),
        (..270, false) => format!("last {season}"),
        (_, true) => format!("back in {}", then.format("%B %Y")),
        (..545, false) => "about a year ago".into(),
        (_, false) => "two years ago".into(),
    }
}

impl WrappedReport {
    pub fn measure(set: Dataset, models: Rc<Models>) -> Result<Self> {
        let wordings: Wordings = serde_json::from_str(include_str!("../wordings.json"))?;
        let place = |document: &Document| (site_of(document).0, age(&document.id, 1) * DAY);
        let archive = Archive::fill_placed(set, models, "auto", &place)?;
        let mut ndcg = vec![mean_ndcg(&archive, |question| question.text.clone())?];
        for half in [&wordings.tuning, &wordings.held_out] {
            for is_right in [true, false] {
                ndcg.push(mean_ndcg(&archive, |question| {
                    wrap(&archive, question, half, is_right)
                })?);
            }
        }
        Ok(Self { name: archive.set.name, ndcg })
    }
}

/// The time and the place are those of one of the question's relevant documents.
fn wrap(archive: &Archive, question: &Question, half: &Half, is_right: bool) -> String {
    let mut documents = archive.set.documents.iter();
    let Some(document) = documents.find(|it| question.relevant.contains_key(&it.id)) else {
        return question.text.clone();
    };
    let right = age(&document.id, 1);
    let mut others = (2..).map(|seed| age(&question.id, seed));
    let wrong = others.find(|&other| other > 3 * right || 3 * other < right);
    let age = wrong.filter(|_| !is_right).unwrap_or(right);
    let time = time_words(archive.now, age, draw(&question.id, 0, 2) == 0);
    let wordings = if document.turns.is_some() { &half.chat } else { &half.page };
    wordings[draw(&question.id, 1, wordings.len())]
        .replace("{site}", site_of(document).1)
        .replace("{time}", &time)
        .replace("{query}", question.text.trim_end_matches(['?', '.']))
}

fn mean_ndcg(archive: &Archive, text: impl Fn(&Question) -> String) -> Result<f64> {
    let mut scores = Vec::new();
    for question in &archive.set.questions {
        let found = archive.retrieve(&text(question), Mode::Auto, DEPTH)?.found;
        let ids = Vec::from_iter(found.iter().map(|found| archive.document(&found.item.url)));
        scores.push(Scores::of(&ids, &question.relevant));
    }
    Ok(Scores::mean(&scores).ndcg)
}

pub fn print(reports: &[WrappedReport]) {
    let Some(first) = reports.first() else { return };
    println!("\nnDCG@10 of queries wrapped in filler, a place and a time\n");
    println!("| Set | Bare | Right time | Wrong time | Held out, right | Held out, wrong |");
    println!("|---{}|", "|---".repeat(first.ndcg.len()));
    let row = |name: &str, cell: &dyn Fn(usize) -> f64| {
        let cells = (0..first.ndcg.len()).map(|at| format!("{:.3}", cell(at)));
        println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
    };
    reports.iter().for_each(|report| row(&report.name, &|at| report.ndcg[at]));
    if reports.len() > 1 {
        row("Mean", &|at| reports.iter().map(|it| it.ndcg[at]).sum::<f64>() / reports.len() as f64);
    }
}
