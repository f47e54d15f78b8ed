//! How often Ask, with no provider, quotes the words that answer a question.

use std::rc::Rc;

use anyhow::Result;
use retrace_engine::testing::send;
use serde::Deserialize;
use serde_json::json;

use crate::archive::Archive;
use crate::dataset::{Dataset, Document};
use crate::models::Models;

#[derive(Deserialize)]
pub struct Set {
    name: String,
    documents: Vec<Document>,
    questions: Vec<Labelled>,
}

#[derive(Deserialize)]
struct Labelled {
    text: String,
    /// Any one will do.
    answers: Vec<String>,
}

#[derive(Default)]
struct Tally {
    asked: u32,
    right: u32,
    refused: u32,
    characters: usize,
}

/// With `show_misses`, also the wrong answers of the half that is for tuning.
pub fn print(sets: Vec<Set>, models: &Rc<Models>, show_misses: bool) -> Result<()> {
    if sets.is_empty() {
        return Ok(());
    }
    println!("\nAsk's quotes\n");
    println!("| Set | Questions | Answer quoted | Refused | Mean characters |");
    println!("|---|---|---|---|---|");
    for Set { name, documents, questions } in sets {
        let set = Dataset { name, documents, questions: Vec::new() };
        let archive = Archive::fill(set, models.clone())?;
        let mut halves = [Tally::default(), Tally::default()];
        for (at, Labelled { text, answers }) in questions.iter().enumerate() {
            let reply = send(&archive.engine, json!({"type": "ask", "question": text}))?;
            // Markdown's escapes are not part of what is read.
            let said = reply["answer"].as_str().unwrap_or("").replace('\\', "");
            let is_right =
                answers.iter().any(|it| said.to_lowercase().contains(&it.to_lowercase()));
            let tally = &mut halves[at % 2];
            tally.asked += 1;
            tally.right += u32::from(is_right);
            tally.refused += u32::from(reply["refused"] == true);
            tally.characters += said.chars().count();
            if show_misses && !is_right && at % 2 == 0 {
                eprintln!("  {text} {answers:?}\n    {said:?}");
            }
        }
        for (half, tally) in ["tuning", "held back"].iter().zip(halves) {
            let Tally { asked, right, refused, characters } = tally;
            let (name, length) = (&archive.set.name, characters / asked.max(1) as usize);
            println!("| {name}, {half} | {asked} | {right} | {refused} | {length} |");
        }
    }
    Ok(())
}
