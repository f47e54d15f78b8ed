//! Chooses the sentences that answer a question when no model does.

use std::borrow::Cow;

use retrace_core::passages::sentence_starts;
use retrace_core::ranking::excerpt::weight;
use retrace_core::words::Marker;
use retrace_protocol::{Kind, Role};

use super::markdown;
use crate::search::Found;

const MAX_QUOTES: usize = 3;
/// The answer often follows the sentence that matches, so a quote runs on up to this length.
const QUOTE_BYTES: usize = 320;
/// A further quote must match at least this much of what the first does.
const SHARE_OF_FIRST: f32 = 0.6;

/// The passages that matched, best first; the opening, if only the title did.
pub fn passages(found: &Found) -> Vec<Cow<'_, str>> {
    let Found { body, passages, .. } = found;
    let role = |index: usize| body.speaker(index);
    let mut indexes = if passages.is_empty() { vec![0] } else { passages.clone() };
    // What the user asked matches best, but the answer is in the reply.
    let next = indexes[0] + 1;
    if indexes.iter().all(|&it| role(it) == Some(Role::User)) && role(next) == Some(Role::Assistant)
    {
        indexes = vec![indexes[0], next];
    }
    let texts = indexes.iter().map(|&index| found.body.passage_text(index));
    texts.filter(|text| !text.is_empty()).collect()
}

/// The quotes for each source. The first source always has one.
pub fn choose(sources: &[Found], markers: &[Marker]) -> Vec<Vec<String>> {
    let mut chosen = vec![Vec::new(); sources.len()];
    let (mut bar, mut quoted) = (None, Vec::new());
    for (quotes, source) in chosen.iter_mut().zip(sources) {
        for (score, quote) in candidates(source, markers) {
            let is_good = bar.is_none_or(|bar| score > 0.0 && score >= bar);
            if is_good && quoted.len() < MAX_QUOTES && !quoted.contains(&quote) {
                bar.get_or_insert(score * SHARE_OF_FIRST);
                quoted.push(quote.clone());
                quotes.push(quote);
            }
        }
    }
    chosen
}

/// The first sentences of an item, or its title if it has no text.
pub fn opening(kind: Kind, title: &str, passage: &str, bytes: usize) -> String {
    match passage.is_empty() {
        true => title.to_owned(),
        false => readable(kind, run_on(&sentences(passage), bytes)),
    }
}

/// Best first.
fn candidates(source: &Found, markers: &[Marker]) -> Vec<(f32, String)> {
    let score = |text: &str| markers.iter().map(|marker| weight(&marker.find(text))).sum::<f32>();
    let best_of = |passage: &str| {
        let sentences = sentences(passage);
        let scored = sentences.iter().map(|sentence| score(sentence)).enumerate().rev();
        let quote = match scored.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((best, score)) if score > 0.0 => run_on(&sentences[best..], QUOTE_BYTES),
            // It was found by its meaning, which no one sentence need carry.
            _ => passage.to_owned(),
        };
        (score(&quote), readable(source.item.kind, quote))
    };
    let mut found = Vec::from_iter(passages(source).iter().map(|passage| best_of(passage)));
    if found.is_empty() {
        found.push((score(&source.item.title), source.item.title.clone()));
    }
    if found.len() > 1 && found[0].1.ends_with(['?', '？']) {
        let (asked, _) = found.remove(0);
        found[0].0 = found[0].0.max(asked);
    }
    // The ranking's best passage stays first unless the other is clearly better by its words.
    if found.len() > 1 && found[0].0 < found[1].0 * SHARE_OF_FIRST {
        found.swap(0, 1);
    }
    found
}

fn sentences(passage: &str) -> Vec<&str> {
    let mut bounds = Vec::from_iter([0].into_iter().chain(sentence_starts(passage)));
    bounds.push(passage.len());
    bounds.dedup();
    bounds.windows(2).map(|ends| &passage[ends[0]..ends[1]]).collect()
}

/// The first sentence, and those after it that fit.
fn run_on(sentences: &[&str], bytes: usize) -> String {
    let mut quote = String::new();
    for sentence in sentences {
        if !quote.is_empty() && quote.len() + sentence.len() > bytes {
            break;
        }
        quote.push_str(sentence);
    }
    quote
}

fn readable(kind: Kind, text: String) -> String {
    let text = if kind == Kind::Page { text } else { markdown::plain(&text) };
    Vec::from_iter(text.split_whitespace()).join(" ")
}
