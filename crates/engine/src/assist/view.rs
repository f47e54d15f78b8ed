//! Turns a saved exchange into what a page shows.

use retrace_core::urls;
use retrace_protocol::assist::{
    Citation, Exchange, ExchangeId, ExchangeKind, Findings, Outcome, Reference, Stage, Written,
};
use retrace_protocol::search::{Block, Hit, Run};
use retrace_protocol::{Item, ItemId, ProjectId};
use rustc_hash::FxHashMap;

use super::records::Saved;
use super::{markdown, sentences};
use crate::search::speaker_name;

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
        ExchangeKind::Summary => Outcome::Summary(summary(saved, sources)),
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
    let key = |url: &str| urls::identify(url).ok().map(|address| address.key);
    let reference = |citation: &Citation<ItemId>| {
        let item = items.get(&citation.item)?.clone();
        // A restored file could name any address here.
        let is_own = citation.open_url.split('#').next() == item.url.split('#').next()
            || key(&citation.open_url).is_some_and(|it| Some(it) == key(&item.url));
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
                let (block, written) = quotation(quote, number, source);
                quotes.push(block);
                text.push(written);
            }
        }
    }
    // A model's answer is given as it wrote it.
    text.extend(saved.note.clone().filter(|_| saved.model.is_none()));
    let (note, lists_sources) = (saved.note.clone(), saved.is_overview && saved.model.is_none());
    let lists_sources = lists_sources && !blocks.is_empty();
    Written { text: text.join("\n\n"), blocks, quotes, sources, note, lists_sources }
}

/// For the screen, and as text. Its speaker comes first, and its citation last.
fn quotation(quote: &str, number: usize, source: &Reference) -> (Block, String) {
    let speaker = source.passage.as_ref().and_then(|passage| passage.speaker);
    let name = speaker.map(|role| format!("{}: ", speaker_name(&source.item, role)));
    let mut blocks = sentences::lay_out(quote);
    let is_code = |block: &Block| matches!(block, Block::Code { .. });
    let parts = blocks.chunk_by(|a, b| !is_code(a) && !is_code(b)).map(|part| {
        let line = |block: &Block| match block {
            Block::Paragraph { runs, .. } => markdown::text_of(runs),
            _ => String::new(),
        };
        match is_code(&part[0]) {
            true => format!("\n\n{}\n\n", markdown::write(part)),
            false => format!("“{}” ", Vec::from_iter(part.iter().map(line)).join("\n")),
        }
    });
    let written =
        format!("{}{}[{number}]", name.as_deref().unwrap_or(""), String::from_iter(parts));

    let cited = markdown::citation(number, source);
    match blocks.last_mut() {
        Some(Block::Paragraph { runs, .. }) => {
            match runs.last_mut().filter(|run| !run.code && run.link.is_none()) {
                Some(last) => last.text.push(' '),
                None => runs.push(Run { text: " ".into(), ..Run::default() }),
            }
            runs.push(cited);
        }
        _ => blocks.push(Block::Paragraph { start: 0, runs: vec![cited] }),
    }
    match (name.map(|text| Run { text, strong: true, ..Run::default() }), &mut blocks[0]) {
        (Some(name), Block::Paragraph { runs, .. }) => runs.insert(0, name),
        (Some(name), _) => blocks.insert(0, Block::Paragraph { start: 0, runs: vec![name] }),
        (None, _) => {}
    }
    (Block::Quote { blocks }, written.replace("” \n\n`", "”\n\n`").trim_start().to_owned())
}

/// A summary made on the device has no sources, and links only where its own text says.
fn summary(Saved { text, note, .. }: &Saved, sources: Vec<Reference>) -> Written {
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
    let text =
        Vec::from_iter([markdown::write(&blocks)].into_iter().chain(note.clone())).join("\n\n");
    Written { text, blocks, sources, note: note.clone(), ..Written::default() }
}
