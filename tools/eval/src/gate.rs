//! How often Ask refuses a question that a set answers, and takes up one that is off its topic.

use anyhow::Result;
use futures::executor::block_on;
use retrace_engine::assist::Evidence;

use crate::archive::Archive;
use crate::dataset::Question;

pub struct GateReport {
    name: String,
    answerable: Vec<Evidence>,
    off_topic: Vec<Evidence>,
}

fn percent(all: &[Evidence], counts: impl Fn(&Evidence) -> bool) -> f64 {
    100.0 * all.iter().filter(|evidence| counts(evidence)).count() as f64 / all.len() as f64
}

impl GateReport {
    pub fn measure(archive: &Archive, off_topic: &[Question]) -> Result<Self> {
        let weigh = |questions: &[Question]| {
            let each = questions
                .iter()
                .map(|it| block_on(archive.engine.assistant.evidence_for(&it.text)));
            each.collect::<Result<Vec<_>, _>>()
        };
        Ok(Self {
            name: archive.set.name.clone(),
            answerable: weigh(&archive.set.questions)?,
            off_topic: weigh(off_topic)?,
        })
    }

    /// The percentages wrongly refused and wrongly passed.
    fn errors(&self, threshold: f32) -> [f64; 2] {
        [
            percent(&self.answerable, |evidence| !evidence.passes_at(threshold)),
            percent(&self.off_topic, |evidence| evidence.passes_at(threshold)),
        ]
    }
}

fn row(name: &str, reports: &[GateReport], threshold: f32) {
    let mean = |side: usize| {
        reports.iter().map(|it| it.errors(threshold)[side]).sum::<f64>() / reports.len() as f64
    };
    let passed = match reports.iter().all(|report| report.off_topic.is_empty()) {
        true => "not measured".to_owned(),
        false => format!("{:.1}%", mean(1)),
    };
    println!("| {name} | {:.1}% | {passed} |", mean(0));
}

pub fn print(reports: &[GateReport], other_thresholds: bool) {
    if reports.is_empty() {
        return;
    }
    println!("\nAsk's gate\n\n| Set | Answerable, refused | Off topic, passed |\n|---|---|---|");
    for report in reports.chunks(1) {
        row(&report[0].name, report, Evidence::LOCAL_THRESHOLD);
    }
    row("Mean", reports, Evidence::LOCAL_THRESHOLD);
    for threshold in (46..=60u8).step_by(2).filter(|_| other_thresholds) {
        row(&format!("Mean at 0.{threshold}"), reports, f32::from(threshold) / 100.0);
    }
}
