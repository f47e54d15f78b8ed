//! Takes the part of a source that may hold an answer apart into sentences and listings.

use retrace_core::passages::sentence_starts;
use retrace_core::text::is_pleasantry;
use retrace_formats::markdown::fenced_as;
use retrace_protocol::Role;
use retrace_protocol::search::{Block, Run};

use super::markdown::quotable;
use crate::search::{Found, Stretch};

const MAX_CODE_BYTES: usize = 2_000;
/// Stands where a listing goes on.
const ELISION: &str = "\n⋯";

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Prose,
    Heading,
    /// Of a list or a table, with the sign that leads it, if it is the entry's first sentence.
    Entry(String),
    /// With its language.
    Code(String),
}

#[derive(Debug, Clone)]
pub struct Sentence {
    pub text: String,
    pub shape: Shape,
    /// It is the first of its paragraph or line.
    pub opens: bool,
}

impl Sentence {
    /// What it announces is the answer, not it.
    pub fn leads_in(&self) -> bool {
        self.shape == Shape::Heading || (!self.is_code() && self.text.ends_with([':', '：']))
    }

    pub fn asks(&self) -> bool {
        !self.is_code() && self.text.ends_with(['?', '？', '؟'])
    }

    pub fn is_code(&self) -> bool {
        matches!(self.shape, Shape::Code(_))
    }
}

/// The sentences of one stretch, without an assistant's pleasantries.
pub struct Said {
    pub stretch: Stretch,
    pub speaker: Option<Role>,
    pub sentences: Vec<Sentence>,
    /// It is all of its turn or text.
    pub is_whole: bool,
}

impl Said {
    pub fn read(Found { item, body, .. }: &Found, stretch: Stretch) -> Self {
        let (mut sentences, speaker) = (Vec::new(), body.speaker(stretch.0.start));
        split(&stretch.blocks(item, body), None, &mut sentences);
        sentences.retain(|it| !it.text.is_empty());
        let (opens, ends) = (stretch.opens_part(body), stretch.ends_part(body));
        if let Some(last) = sentences.last_mut().filter(|it| it.is_code() && !ends) {
            last.text += if last.text.ends_with(ELISION) { "" } else { ELISION };
        }
        if speaker == Some(Role::Assistant) {
            let is_idle = |it: &Sentence| {
                let is_blank = !it.text.contains(char::is_alphanumeric);
                it.shape == Shape::Prose && (is_blank || is_pleasantry(&it.text))
            };
            let lead = sentences.iter().take_while(|it| opens && is_idle(it)).count();
            sentences.drain(..lead);
            // A reply's last question only offers more.
            while sentences.pop_if(|it| ends && (is_idle(it) || it.asks())).is_some() {}
        }
        Self { stretch, speaker, sentences, is_whole: opens && ends }
    }
}

/// `sign` leads the first line, in a list's entry.
fn split(blocks: &[Block], mut sign: Option<String>, to: &mut Vec<Sentence>) {
    let tidy = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let line = |runs: &[Run]| tidy(&quotable(runs));
    let whole = |text, shape| Sentence { text, shape, opens: true };
    for block in blocks {
        match block {
            Block::Paragraph { runs, .. } => {
                let (text, mut start) = (quotable(runs), 0);
                for end in sentence_starts(&text).chain([text.len()]) {
                    let shape =
                        sign.as_mut().map(std::mem::take).map_or(Shape::Prose, Shape::Entry);
                    let opens = start == 0 || text[..start].trim_end_matches(' ').ends_with('\n');
                    to.push(Sentence { text: tidy(&text[start..end]), shape, opens });
                    start = end;
                }
            }
            Block::Heading { runs, .. } => to.push(whole(line(runs), Shape::Heading)),
            Block::Code { language, runs, .. } => {
                let mut code = quotable(runs).trim_end().to_owned();
                if code.len() > MAX_CODE_BYTES {
                    let end = code.floor_char_boundary(MAX_CODE_BYTES);
                    code.replace_range(code[..end].rfind('\n').unwrap_or(end).., ELISION);
                }
                to.push(whole(code, Shape::Code(language.clone())));
            }
            Block::Quote { blocks }
            | Block::Secondary { blocks }
            | Block::Post { blocks, .. }
            | Block::Moment { blocks, .. } => split(blocks, None, to),
            Block::List { first, entries } => {
                for (nth, entry) in (0..).zip(entries) {
                    let sign = first.map_or("- ".into(), |first| format!("{}. ", first + nth));
                    split(entry, Some(sign), to);
                }
            }
            Block::Table { rows, .. } => to.extend(rows.iter().map(|row| {
                let cells = Vec::from_iter(row.iter().map(|cell| line(cell)));
                whole(cells.join(" | "), Shape::Entry(String::new()))
            })),
            Block::Rule => {}
        }
    }
}

/// Lines of plain text, with each listing between fences. Only a fence starts a line with one.
pub fn quote_of(sentences: &[Sentence]) -> String {
    let mut quote = String::new();
    for (at, Sentence { text, shape, opens }) in sentences.iter().enumerate() {
        let opens = *opens || at == 0 || sentences[at - 1].is_code();
        let is_spaced = !quote.ends_with(['。', '！', '？']);
        quote += if at == 0 {
            ""
        } else if opens {
            "\n"
        } else if is_spaced {
            " "
        } else {
            ""
        };
        match shape {
            Shape::Code(language) => quote += &fenced_as(language, text),
            Shape::Entry(sign) if !sign.is_empty() => quote.extend([sign.as_str(), text]),
            _ if opens && text.starts_with("```") => quote += text.trim_start_matches('`'),
            _ => quote += text,
        }
    }
    quote
}

/// A quote's lines as paragraphs, and its listings as code.
pub fn lay_out(quote: &str) -> Vec<Block> {
    let runs = |text: String| vec![Run { text, ..Run::default() }];
    let (mut blocks, mut lines) = (Vec::new(), quote.lines());
    while let Some(line) = lines.next() {
        let language = line.trim_start_matches('`');
        let fence = &line[..line.len() - language.len()];
        blocks.push(if fence.len() >= 3 && quote.contains('\n') {
            let code = Vec::from_iter(lines.by_ref().take_while(|line| *line != fence));
            Block::Code { start: 0, language: language.into(), runs: runs(code.join("\n")) }
        } else {
            Block::Paragraph { start: 0, runs: runs(line.into()) }
        });
    }
    blocks
}
