//! How often Ask refuses a question that a set answers, and takes up one that is off its topic.
//! Also how often the label "weak" is wrong.

use anyhow::Result;
use futures::executor::block_on;
use retrace_engine::assist::Evidence;
use retrace_protocol::search::Mode;

use crate::archive::Archive;
use crate::dataset::Question;

pub struct GateReport {
    name: String,
    answerable: Vec<Evidence>,
    off_topic: Vec<Evidence>,
    /// Whether each first hit that is right is weak.
    right_first: Vec<bool>,
    /// Whether each off-topic query's first hit is.
    off_topic_first: Vec<bool>,
}

fn percent<T>(all: &[T], counts: impl Fn(&T) -> bool) -> f64 {
    100.0 * all.iter().filter(|it| counts(it)).count() as f64 / all.len() as f64
}

impl GateReport {
    pub fn measure(archive: &Archive, off_topic: &[Question]) -> Result<Self> {
        let weigh = |questions: &[Question]| {
            let each = questions
                .iter()
                .map(|it| block_on(archive.engine.assistant.evidence_for(&it.text)));
            each.collect::<Result<Vec<_>, _>>()
        };
        let first_hits = |questions: &[Question]| {
            let mut are_weak = Vec::new();
            for Question { text, relevant, .. } in questions {
                let first = archive.retrieve(text, Mode::Auto, 1)?.found.pop();
                let is_right = |url| relevant.contains_key(archive.document(url));
                let counted =
                    first.iter().filter(|it| relevant.is_empty() || is_right(&it.item.url));
                are_weak.extend(counted.map(|it| it.weak));
            }
            anyhow::Ok(are_weak)
        };
        Ok(Self {
            right_first: first_hits(&archive.set.questions)?,
            off_topic_first: first_hits(off_topic)?,
            name: archive.set.name.clone(),
            answerable: weigh(&archive.set.questions)?,
            off_topic: weigh(off_topic)?,
        })
    }

    /// The percentages wrongly refused, passed, called weak and called good.
    fn errors(&self, threshold: f32) -> [f64; 4] {
        [
            percent(&self.answerable, |evidence| !evidence.passes_at(threshold)),
            percent(&self.off_topic, |evidence| evidence.passes_at(threshold)),
            percent(&self.right_first, |&is_weak| is_weak),
            percent(&self.off_topic_first, |&is_weak| !is_weak),
        ]
    }
}

fn row(name: &str, reports: &[GateReport], threshold: f32) {
    let mean = |side: usize| {
        reports.iter().map(|it| it.errors(threshold)[side]).sum::<f64>() / reports.len() as f64
    };
    let cell = |side| match mean(side) {
        mean if mean.is_nan() => "not measured".to_owned(),
        mean => format!("{mean:.1}%"),
    };
    println!("| {name} | {} |", [0, 1, 2, 3].map(cell).join(" | "));
}

pub fn print(title: &str, reports: &[GateReport], other_thresholds: bool) {
    if reports.is_empty() {
        return;
    }
    println!("\nAsk's gate and weak hits {title}\n");
    println!(
        "| Set | Answerable, refused | Off topic, passed | Right first hit, weak | Off topic, good |"
    );
    println!("|---|---|---|---|---|");
    for report in reports.chunks(1) {
        row(&report[0].name, report, Evidence::LOCAL_THRESHOLD);
    }
    row("Mean", reports, Evidence::LOCAL_THRESHOLD);
    for threshold in (14..=26u8).step_by(2).filter(|_| other_thresholds) {
        row(&format!("Mean at 0.{threshold}"), reports, f32::from(threshold) / 100.0);
    }
}
