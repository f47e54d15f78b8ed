//! Turns a saved exchange into what a page shows.

use retrace_protocol::assist::{
    Citation, Exchange, ExchangeId, ExchangeKind, Findings, Outcome, Reference, Stage, Written,
};
use retrace_protocol::search::{Block, Hit, Run};
use retrace_protocol::{Item, ItemId, ProjectId};
use rustc_hash::FxHashMap;

use super::markdown;
use super::records::Saved;

pub type Items = FxHashMap<ItemId, Item>;

pub fn cite(hit: &Hit) -> Citation<ItemId> {
    Citation {
        item: hit.item.id,
        open_url: hit.open_url.clone(),
        passage: hit.passage.clone(),
        excerpt: hit.excerpt.clone(),
        ..Citation::default()
    }
}

/// A link to the item as a whole.
pub fn cite_item(item: ItemId) -> Citation<ItemId> {
    Citation { item, ..Citation::default() }
}

pub fn view(
    id: ExchangeId,
    project: ProjectId,
    stage: Stage,
    saved: &Saved,
    items: &Items,
) -> Exchange {
    let sources = references(&saved.sources, items);
    let outcome = match saved.kind {
        ExchangeKind::Refusal => Outcome::Refusal { nearest: sources },
        ExchangeKind::Answer => Outcome::Answer(answer(saved, stage, sources)),
        ExchangeKind::Summary => Outcome::Summary(summary(&saved.text, sources)),
        ExchangeKind::Deep => Outcome::Deep(Findings {
            keywords: saved.keywords.clone(),
            own_keywords: saved.own_keywords,
            picks: sources,
            unranked: saved.unranked,
            local: references(&saved.local_hits, items),
            candidates: saved.candidates.clone(),
        }),
    };
    Exchange {
        id,
        project,
        time: saved.time,
        question: saved.question.clone(),
        stage,
        outcome,
        problem: saved.problem.clone(),
        model: saved.model.clone(),
        scrubbed: saved.scrubbed,
    }
}

fn references(citations: &[Citation<ItemId>], items: &Items) -> Vec<Reference> {
    let reference = |citation: &Citation<ItemId>| {
        let item = items.get(&citation.item)?.clone();
        // A restored file could name any address here.
        let is_own = citation.open_url.split('#').next() == item.url.split('#').next();
        Some(Reference {
            open_url: if is_own { citation.open_url.clone() } else { item.url.clone() },
            passage: citation.passage.clone(),
            excerpt: citation.excerpt.clone(),
            reason: citation.reason.clone(),
            item,
        })
    };
    citations.iter().filter_map(reference).collect()
}

fn answer(saved: &Saved, stage: Stage, sources: Vec<Reference>) -> Written {
    let blocks = markdown::with_citations(&saved.text, &sources);
    let mut text = Vec::from_iter((!blocks.is_empty()).then(|| saved.text.trim().to_owned()));
    let mut quotes = Vec::new();
    let is_over = matches!(stage, Stage::Done | Stage::Cancelled);
    if is_over && (blocks.is_empty() || saved.problem.is_some()) {
        for (number, (citation, source)) in (1..).zip(saved.sources.iter().zip(&sources)) {
            for quote in &citation.quotes {
                let words = Run { text: format!("{quote} "), ..Run::default() };
                let runs = vec![words, markdown::citation(number, source)];
                quotes.push(Block::Quote { blocks: vec![Block::Paragraph { start: 0, runs }] });
                text.push(format!("“{quote}” [{number}]"));
            }
        }
    }
    Written { text: text.join("\n\n"), blocks, quotes, sources }
}

/// A summary made on the device has no sources, and links only where its own text says.
fn summary(text: &str, sources: Vec<Reference>) -> Written {
    if sources.is_empty() || text.is_empty() {
        let blocks = markdown::lay_out(text);
        return Written { text: markdown::write(&blocks), blocks, ..Written::default() };
    }
    let mut blocks = markdown::with_citations(text, &sources);
    let entry = |source: &Reference| {
        vec![Block::Paragraph { start: 0, runs: vec![markdown::title_link(&source.item)] }]
    };
    let list = Block::List { first: Some(1), entries: sources.iter().map(entry).collect() };
    blocks.extend([Block::Rule, list]);
    Written { text: markdown::write(&blocks), blocks, quotes: Vec::new(), sources }
}
