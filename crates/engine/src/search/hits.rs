//! What a view is sent for each item that was found.

use std::borrow::Cow;

use pulldown_cmark::{Event, Options, Parser, TagEnd};
use retrace_core::page_text;
use retrace_core::ranking::excerpt;
use retrace_protocol::Kind;
use retrace_protocol::search::{CopyAt, Hit, PassageAt, Span};

use super::{Found, Retrieval};
use crate::archive::Body;

const FENCE: &str = "```";

impl Retrieval {
    pub fn hit(&self, found: &Found) -> Hit {
        let Found { item, body, .. } = found;
        let passage = found.passages.first().copied();
        let place = body.passages[passage.unwrap_or(0)];
        let part = body.part(place.part);
        let before = &*page_text::plain(part.text.get(..place.start).unwrap_or(""));
        let written = &*body.passage_text(passage.unwrap_or(0));
        let text = match item.kind {
            Kind::Conversation | Kind::Locus => Cow::Owned(without_markdown(before, written)),
            Kind::Page | Kind::Visit => Cow::Borrowed(written),
        };
        let marks = self.words.marker.find(&text);
        let shown = below_headline(&text, &item.title);
        let excerpt = excerpt::shown(shown, &self.words.marker.find(shown));
        let dated =
            |at: usize| CopyAt { index: at as u32, time: Body::time_of(&body.copies[at], item) };
        // The page no longer says what a copy does.
        let can_scroll = passage.is_some()
            && part.copy.is_none()
            && item.kind == Kind::Page
            && item.url.starts_with("http");
        Hit {
            marks: self.spans(&excerpt),
            title_marks: self.spans(&item.title),
            excerpt,
            score: found.score,
            found_by: found.found_by,
            weak: found.weak,
            passage: passage.map(|_| PassageAt {
                copy: part.copy.map(dated),
                turn: part.turn.map(|(index, _)| index as u32),
                turn_id: part.turn.and_then(|(_, turn)| turn.id.clone()),
                span: span(before, written),
            }),
            open_url: match can_scroll {
                true => excerpt::link_to(&item.url, &text, &marks),
                false => item.url.clone(),
            },
            item: item.clone(),
        }
    }

    fn spans(&self, text: &str) -> Vec<Span> {
        let marks = self.words.marker.find(text).into_iter();
        marks.map(|mark| span(&text[..mark.range.start], &text[mark.range])).collect()
    }
}

/// The hit's title already shows the headline.
fn below_headline<'a>(passage: &'a str, title: &str) -> &'a str {
    let rest = passage.split_once('\n').filter(|(line, _)| title.starts_with(line));
    rest.map_or(passage, |(_, rest)| rest.trim_start())
}

fn span(before: &str, inside: &str) -> Span {
    let units = |text: &str| text.encode_utf16().count() as u32;
    let start = units(before);
    Span(start, start + units(inside))
}

/// `before` tells whether the passage starts inside a code block, whose signs are not Markdown's.
fn without_markdown(before: &str, passage: &str) -> String {
    let fences = before.lines().filter(|line| line.trim_start().starts_with(FENCE)).count();
    let source = if fences % 2 == 1 { format!("{FENCE}\n{passage}") } else { passage.to_owned() };
    let mut plain = String::new();
    for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                plain.push_str(&text);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::End(_) | Event::SoftBreak | Event::HardBreak => plain.push('\n'),
            Event::Start(pulldown_cmark::Tag::List(_) | pulldown_cmark::Tag::CodeBlock(_)) => {
                plain.push('\n');
            }
            _ => {}
        }
    }
    plain.trim().to_owned()
}
