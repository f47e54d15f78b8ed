//! Fits the two weights on all sets but one and scores them on that one, for each set in turn.

use std::collections::BTreeMap;

use anyhow::Result;
use retrace_core::ranking::{BLEND, Blend, Evidence};
use retrace_protocol::search::Mode;

use crate::archive::Archive;
use crate::metrics::Scores;

/// How many of the shipped ranking's hits are put in a new order.
const CANDIDATES: usize = 50;

struct Case {
    candidates: Vec<(String, Evidence)>,
    relevant: BTreeMap<String, u32>,
}

pub struct Cases {
    name: String,
    cases: Vec<Case>,
}

impl Cases {
    pub fn gather(archive: &Archive) -> Result<Self> {
        let mut cases = Vec::new();
        for question in &archive.set.questions {
            let found = archive.retrieve(&question.text, Mode::Thorough, CANDIDATES)?.found;
            let named = found.iter().map(|it| (archive.document(&it.item.url).into(), it.evidence));
            cases.push(Case { candidates: named.collect(), relevant: question.relevant.clone() });
        }
        Ok(Self { name: archive.set.name.clone(), cases })
    }

    fn ndcg(&self, blend: Blend) -> f64 {
        let score = |case: &Case| {
            let mut order: Vec<_> = case.candidates.iter().collect();
            order.sort_by(|a, b| b.1.score(blend).total_cmp(&a.1.score(blend)));
            Scores::of(&order.iter().map(|(id, _)| id).collect::<Vec<_>>(), &case.relevant)
        };
        Scores::mean(&self.cases.iter().map(score).collect::<Vec<_>>()).ndcg
    }
}

pub fn print(sets: &[Cases]) {
    let steps = || (1..=15u8).map(f32::from);
    let words = steps().map(|step| (step / 10.0, Blend { words: step / 10.0, second_pass: 0.0 }));
    let second = steps().map(|step| (step / 50.0, Blend { second_pass: step / 50.0, ..BLEND }));
    print_held_out("words, in auto", &words.collect::<Vec<_>>(), sets);
    print_held_out("the second pass, in thorough", &second.collect::<Vec<_>>(), sets);
}

fn print_held_out(knob: &str, grid: &[(f32, Blend)], sets: &[Cases]) {
    let row = |&(weight, blend): &(f32, Blend)| {
        (weight, sets.iter().map(|set| set.ndcg(blend)).collect::<Vec<_>>())
    };
    let table: Vec<_> = grid.iter().map(row).collect();
    println!(
        "\nThe weight of {knob}\n\n| Held out | Best on the others | nDCG@10 |\n|---|---|---|"
    );
    let mut total = 0.0;
    for (held, set) in sets.iter().enumerate() {
        let others = |scores: &[f64]| scores.iter().sum::<f64>() - scores[held];
        let best = table.iter().max_by(|a, b| others(&a.1).total_cmp(&others(&b.1)));
        let (weight, scores) = best.expect("the grid is not empty");
        println!("| {} | {weight:.2} | {:.3} |", set.name, scores[held]);
        total += scores[held];
    }
    println!("| Mean | | {:.3} |", total / sets.len() as f64);
}
