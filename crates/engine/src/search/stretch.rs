//! Lays out some neighbouring passages with the structure that they have in the whole text.

use std::borrow::Cow;
use std::ops::Range;

use retrace_core::page_text;
use retrace_protocol::search::Block;
use retrace_protocol::{Item, Kind};

use crate::archive::Body;
use crate::blocks;

/// Passages that follow one another in one turn or text.
#[derive(Debug, Clone)]
pub struct Stretch(pub Range<usize>);

impl Stretch {
    /// In the order of the text, whatever that of `passages`.
    pub fn all_of(body: &Body, passages: impl IntoIterator<Item = usize>) -> Vec<Self> {
        let mut passages = Vec::from_iter(passages);
        passages.sort_unstable();
        passages.dedup();
        let joins = |&a: &usize, &b: &usize| {
            let [one, next] = [a, b].map(|at| body.passages[at]);
            // A copy has only the passages that the main text lacks.
            let between = body.part(one.part).text.get(one.end..next.start);
            one.part == next.part
                && between.is_some_and(|it| page_text::plain(it).trim().is_empty())
        };
        passages.chunk_by(joins).map(|run| Self(run[0]..run[run.len() - 1] + 1)).collect()
    }

    /// The text before it in its turn or page, its own, and that after it.
    fn parts<'a>(&self, body: &'a Body) -> [&'a str; 3] {
        let (first, last) = (body.passages[self.0.start], body.passages[self.0.end - 1]);
        let text = body.part(first.part).text;
        [0..first.start, first.start..last.end, last.end..text.len()]
            .map(|range| text.get(range).unwrap_or(""))
    }

    pub fn opens_part(&self, body: &Body) -> bool {
        page_text::words(self.parts(body)[0]).trim().is_empty()
    }

    pub fn ends_part(&self, body: &Body) -> bool {
        page_text::split(self.parts(body)[2]).0.trim().is_empty()
    }

    pub fn blocks(&self, item: &Item, body: &Body) -> Vec<Block> {
        self.marked_blocks(item, body, &|_| Vec::new())
    }

    pub fn marked_blocks(&self, item: &Item, body: &Body, marks: blocks::Marks) -> Vec<Block> {
        let [before, text, _] = self.parts(body);
        if body.speaker(self.0.start).is_some() || item.kind == Kind::Locus {
            return blocks::from_markdown(&resumed(before, text), marks);
        }
        let paragraph = before.rsplit(page_text::BREAK).next().unwrap_or("");
        let form = &paragraph[..paragraph.len() - page_text::words(paragraph).len()];
        let indent = indent_of(page_text::words(paragraph));
        let blocks = blocks::from_page_text(&[form, indent, text].concat(), marks);
        let unfolded = |block| match block {
            Block::Secondary { blocks } => blocks,
            block => vec![block],
        };
        blocks.into_iter().flat_map(unfolded).collect()
    }
}

/// The spaces that `before` ends in, if they begin a line. A passage starts after them.
fn indent_of(before: &str) -> &str {
    before.rsplit('\n').next().filter(|line| line.trim().is_empty()).unwrap_or("")
}

/// Markdown that reads alone as it does after `before`, which may have left a listing open.
pub fn resumed<'a>(before: &str, text: &'a str) -> Cow<'a, str> {
    let mut open: Option<(&str, &str)> = None;
    for line in before.lines() {
        let bare = line.trim();
        let Some(sign) = bare.chars().next().filter(|sign| "`~".contains(*sign)) else { continue };
        let (fence, rest) = bare.split_at(bare.len() - bare.trim_start_matches(sign).len());
        open = match open {
            None if fence.len() >= 3 && !rest.contains('`') => Some((fence, line)),
            Some((opening, _)) if rest.is_empty() && fence.starts_with(opening) => None,
            unchanged => unchanged,
        };
    }
    let Some((_, opening)) = open else { return text.into() };
    // In a list's entry, all of the listing is indented as its fence is.
    let margin = &opening[..opening.len() - opening.trim_start().len()];
    let source = format!("{opening}\n{}{text}", indent_of(before));
    let lines = source.lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
    Vec::from_iter(lines).join("\n").into()
}
