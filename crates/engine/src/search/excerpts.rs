//! The words that a hit shows: its passage, and for a chat the other side of the exchange too.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use retrace_core::page_text;
use retrace_core::ranking::excerpt;
use retrace_core::text::after_pleasantries;
use retrace_core::words::Marker;
use retrace_protocol::{Kind, Role};

use super::stretch::resumed;
use super::{Exchange, Found, speaker_name};

/// The other side is looked for among this many of its passages.
const OTHER_SIDE_PASSAGES: usize = 8;
/// It has one line of a list.
const OTHER_SIDE_BYTES: usize = 200;

#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// For a chat, where each side's words are, after the speaker's name.
    pub sides: Vec<(Role, Range<usize>)>,
}

impl Found {
    /// A passage as a person reads it.
    pub(super) fn readable(&self, passage: usize) -> Cow<'_, str> {
        let (place, written) = (self.body.passages[passage], self.body.passage_text(passage));
        let before = self.body.part(place.part).text.get(..place.start).unwrap_or("");
        match self.item.kind {
            Kind::Conversation | Kind::Locus => {
                without_markdown(&page_text::plain(before), &written).into()
            }
            Kind::Page | Kind::Visit => written,
        }
    }

    /// `text` is that of `passage`. A chat has a line for each speaker, which begins with the name.
    pub(super) fn excerpt(&self, passage: usize, text: &str, marker: &Marker) -> Excerpt {
        let shown = |text: &str| excerpt::shown(text, &marker.find(text));
        let Some(Exchange { prompt, reply }) = Exchange::around(&self.body, passage) else {
            let text = shown(below_headline(text, &self.item.title));
            return Excerpt { text, sides: Vec::new() };
        };
        let sides = [(Role::User, prompt), (Role::Assistant, reply)].into_iter();
        let lines = sides.filter_map(|(role, passages)| {
            let said = |text: &str| match after_pleasantries(text) {
                rest if role == Role::Assistant && !rest.is_empty() => {
                    let loses_match = marker.find(rest).is_empty() && passages.contains(&passage);
                    shown(if loses_match && !marker.find(text).is_empty() { text } else { rest })
                }
                _ => shown(text),
            };
            let line = if passages.contains(&passage) {
                said(text)
            } else {
                let weight = |at| excerpt::weight(&marker.find(&self.body.passage_text(at)));
                let weighed = passages.clone().take(OTHER_SIDE_PASSAGES).map(|at| (weight(at), at));
                let (_, best) = weighed.rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
                excerpt::shortened(&said(&self.readable(best)), OTHER_SIDE_BYTES)
            };
            Some((role, line))
        });
        let mut excerpt = Excerpt::default();
        for (role, line) in lines {
            let gap = if excerpt.text.is_empty() { "" } else { "\n" };
            excerpt.text += &format!("{gap}{}: {line}", speaker_name(&self.item, role));
            excerpt.sides.push((role, excerpt.text.len() - line.len()..excerpt.text.len()));
        }
        excerpt
    }
}

/// The hit's title already shows the headline.
fn below_headline<'a>(passage: &'a str, title: &str) -> &'a str {
    let rest = passage.split_once('\n').filter(|(line, _)| title.starts_with(line));
    rest.map_or(passage, |(_, rest)| rest.trim_start())
}

/// `before` tells whether the passage starts inside a code block, whose signs are not Markdown's.
fn without_markdown(before: &str, passage: &str) -> String {
    let mut plain = String::new();
    for event in Parser::new_ext(&resumed(before, passage), Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                plain.push_str(&text);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::End(_) | Event::SoftBreak | Event::HardBreak => plain.push('\n'),
            Event::Start(Tag::List(_) | Tag::CodeBlock(_)) => plain.push('\n'),
            _ => {}
        }
    }
    plain.trim().to_owned()
}
