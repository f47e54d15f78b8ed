//! Deep search's candidates within its budget, beside sending every match.

use anyhow::Result;
use futures::executor::block_on;

use crate::archive::Archive;

#[derive(Default, Clone, Copy)]
struct Means {
    recall: f64,
    prompt_bytes: f64,
}

pub struct BudgetReport {
    name: String,
    /// Within the budget, and with every match.
    trials: [Means; 2],
}

impl BudgetReport {
    pub fn measure(archive: &Archive) -> Result<Self> {
        let mut trials = [Means::default(); 2];
        let share = 1.0 / archive.set.questions.len() as f64;
        for question in &archive.set.questions {
            let tried = block_on(archive.engine.assistant.try_budget(&question.text))?;
            for (means, trial) in trials.iter_mut().zip(tried) {
                let is_relevant =
                    |url: &&String| question.relevant.contains_key(archive.document(url));
                let found = trial.urls.iter().filter(is_relevant).count();
                means.recall += share * found as f64 / question.relevant.len() as f64;
                means.prompt_bytes += share * trial.prompt_bytes as f64;
            }
        }
        Ok(Self { name: archive.set.name.clone(), trials })
    }
}

fn row(name: &str, reports: &[BudgetReport]) {
    let [within, every] = [0, 1].map(|side| {
        let mean = |part: fn(&Means) -> f64| {
            reports.iter().map(|it| part(&it.trials[side])).sum::<f64>() / reports.len() as f64
        };
        (mean(|it| it.recall), mean(|it| it.prompt_bytes) / 1e3)
    });
    println!(
        "| {name} | {:.3} / {:.1} | {:.3} / {:.1} | {:.0}% |",
        within.0,
        within.1,
        every.0,
        every.1,
        100.0 * (1.0 - within.1 / every.1)
    );
}

pub fn print(reports: &[BudgetReport]) {
    if reports.is_empty() {
        return;
    }
    println!("\nDeep search's candidates: recall / prompt in KB\n");
    println!("| Set | Within the budget | Every match | Smaller by |\n|---|---|---|---|");
    for report in reports.chunks(1) {
        row(&report[0].name, report);
    }
    row("Mean", reports);
}
