//! Lays stored text out as [`Block`]s. Raw HTML stays text, images become their description, and
//! only web links stay links, so nothing in a page or a model's reply can act on a screen.

use std::ops::Range;

use pulldown_cmark::{
    CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd, TextMergeWithOffset,
};
use retrace_core::page_text::{self, Content, Section, clock_time};
use retrace_core::urls;
use retrace_protocol::search::{Block, Run};

/// Finds the byte ranges to mark in a piece of text, in order.
pub type Marks<'a> = &'a dyn Fn(&str) -> Vec<Range<usize>>;

/// Deeper quotes and lists are laid out flat, which bounds recursion here and in the views.
const MAX_DEPTH: usize = 12;

/// Longer than this, a line of a page is a sentence rather than a heading.
const MAX_HEADING_CHARS: usize = 80;

/// In text that came without its structure, code is known by its indentation.
fn is_listing(paragraph: &str) -> bool {
    paragraph.lines().any(|line| line.starts_with("  ") || line.starts_with('\t'))
}

/// A short unfinished line between running text. Among other short lines it is a list's entry.
fn is_heading(before: &str, line: &str, after: &str) -> bool {
    let is_short = |text: &str| text.chars().nth(MAX_HEADING_CHARS).is_none();
    let is_open = |text: &str| text.trim_end().ends_with(|c: char| c.is_alphanumeric() || c == '?');
    let is_prose = |text: &str| !is_short(text) && !is_listing(text);
    is_short(line)
        && is_open(line)
        && !line.contains(['\n', '|'])
        && is_prose(before)
        && is_prose(after)
}

pub fn from_page_text(text: &str, marks: Marks) -> Vec<Block> {
    from_page_at("", text, marks)
}

/// With the page's address, a video's moments link to it.
pub fn from_page_at(url: &str, text: &str, marks: Marks) -> Vec<Block> {
    if !page_text::has_marks(text) {
        return from_plain_text(text, marks);
    }
    let (main, secondary) = page_text::sections(text);
    let (mut blocks, secondary) =
        (from_sections(main, url, marks), from_sections(secondary, url, marks));
    blocks.extend((!secondary.is_empty()).then_some(Block::Secondary { blocks: secondary }));
    blocks
}

fn from_sections(sections: Vec<Section>, url: &str, marks: Marks) -> Vec<Block> {
    let runs = |text: &str| plain_runs(text, marks);
    let moment = |second: u32, block: Block| Block::Moment {
        time: clock_time(second),
        link: urls::at_second(url, second),
        blocks: vec![block],
    };
    let mut blocks = Vec::new();
    for Section { start, content } in sections {
        let block = match content {
            Content::Paragraph(text) => Block::Paragraph { start, runs: runs(text) },
            Content::Heading(level, text) => Block::Heading { start, level, runs: runs(text) },
            Content::Code(code) => {
                Block::Code { start, language: String::new(), runs: runs(&code) }
            }
            Content::Quote(text) => {
                let paragraph = Block::Paragraph { start, runs: runs(text) };
                if let Some(Block::Quote { blocks }) = blocks.last_mut() {
                    blocks.push(paragraph);
                    continue;
                }
                Block::Quote { blocks: vec![paragraph] }
            }
            Content::Post(level, sections) => {
                Block::Post { level, blocks: from_sections(sections, url, marks) }
            }
            Content::Byline(text) => {
                let byline = Run { text: text.into(), strong: true, ..Run::default() };
                Block::Paragraph { start, runs: marked(vec![byline], marks) }
            }
            Content::Chapter(second, title) => {
                moment(second, Block::Heading { start, level: 3, runs: runs(title) })
            }
            Content::Speech(second, said) => {
                moment(second, Block::Paragraph { start, runs: runs(&said) })
            }
            Content::Table(rows) => {
                let cells = |row: Vec<&str>| row.into_iter().map(runs).collect();
                Block::Table { start, rows: rows.into_iter().map(cells).collect() }
            }
            Content::List(first, entries) => {
                let entries = entries.into_iter().map(|entry| from_sections(entry, url, marks));
                Block::List { first, entries: entries.collect() }
            }
        };
        blocks.push(block);
    }
    blocks
}

fn from_plain_text(text: &str, marks: Marks) -> Vec<Block> {
    let mut position = Utf16Position::new(text);
    let (mut offset, mut before) = (0, "");
    let mut blocks = Vec::new();
    let mut paragraphs = text.split_inclusive("\n\n").peekable();
    while let Some(whole) = paragraphs.next() {
        let start = position.of(offset);
        offset += whole.len();
        let (paragraph, after) = (whole.trim_matches('\n'), paragraphs.peek().unwrap_or(&""));
        let runs = plain_runs(paragraph, marks);
        if is_listing(paragraph) {
            blocks.push(Block::Code { start, language: String::new(), runs });
        } else if is_heading(before, paragraph, after) {
            blocks.push(Block::Heading { start, level: 3, runs });
        } else if !runs.is_empty() {
            blocks.push(Block::Paragraph { start, runs });
        }
        before = paragraph;
    }
    blocks
}

pub fn from_markdown(text: &str, marks: Marks) -> Vec<Block> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_MATH
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    // Merged, because the parser cuts text at each sign, which would split a word like `a_b`.
    let events =
        TextMergeWithOffset::new(Parser::new_ext(text, options).into_offset_iter()).peekable();
    Layout { events, marks, position: Utf16Position::new(text) }.blocks(0)
}

fn plain_runs(text: &str, marks: Marks) -> Vec<Run> {
    marked(vec![Run { text: text.into(), ..Run::default() }], marks)
}

/// Looks in the runs' text as a whole, since a phrase may run on through a change of style.
fn marked(runs: Vec<Run>, marks: Marks) -> Vec<Run> {
    let text = String::from_iter(runs.iter().map(|run| &*run.text));
    let mut marks = marks(&text).into_iter().peekable();
    let (mut pieces, mut at) = (Vec::new(), 0);
    for mut style in runs {
        let end = at + std::mem::take(&mut style.text).len();
        while at < end {
            while marks.next_if(|mark| mark.end <= at).is_some() {}
            let (marked, until) = match marks.peek().filter(|_| style.task.is_none()) {
                Some(mark) if mark.start <= at => (true, mark.end.min(end)),
                Some(mark) => (false, mark.start.min(end)),
                None => (false, end),
            };
            pieces.push(Run { text: text[at..until].into(), marked, ..style.clone() });
            at = until;
        }
    }
    pieces
}

/// Converts rising byte offsets in one pass over the text.
struct Utf16Position<'a> {
    text: &'a str,
    bytes: usize,
    units: u32,
}

impl<'a> Utf16Position<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, bytes: 0, units: 0 }
    }

    fn of(&mut self, offset: usize) -> u32 {
        if let Some(passed) = self.text.get(self.bytes..offset) {
            self.units += passed.encode_utf16().count() as u32;
            self.bytes = offset;
        }
        self.units
    }
}

struct Layout<'a> {
    events: std::iter::Peekable<TextMergeWithOffset<'a, OffsetIter<'a>>>,
    marks: Marks<'a>,
    position: Utf16Position<'a>,
}

fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => is_inline(&Event::End(tag.to_end())),
        Event::End(end) => {
            matches!(
                end,
                TagEnd::Emphasis
                    | TagEnd::Strong
                    | TagEnd::Strikethrough
                    | TagEnd::Link
                    | TagEnd::Image
            )
        }
        event => *event != Event::Rule,
    }
}

impl Layout<'_> {
    /// Reads up to and including the end of the enclosing quote or list entry.
    fn blocks(&mut self, depth: usize) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut flattened = 0;
        while let Some((event, range)) = self.events.peek() {
            let start = self.position.of(range.start);
            if is_inline(event) {
                // The entries of a tight list have no paragraph around their text.
                blocks.push(Block::Paragraph { start, runs: self.runs() });
                continue;
            }
            match self.events.next().map(|(event, _)| event) {
                Some(Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item))
                    if depth >= MAX_DEPTH =>
                {
                    flattened += 1
                }
                Some(Event::Start(tag)) => blocks.push(self.block(tag, start, depth)),
                Some(Event::Rule) => blocks.push(Block::Rule),
                _ if flattened > 0 => flattened -= 1,
                _ => break,
            }
        }
        blocks
    }

    fn block(&mut self, tag: Tag, start: u32, depth: usize) -> Block {
        match tag {
            Tag::BlockQuote(_) => Block::Quote { blocks: self.blocks(depth + 1) },
            Tag::List(first) => Block::List {
                first: first.map(|first| first as u32),
                entries: self.children(|list| list.blocks(depth + 1)),
            },
            Tag::Table(_) => Block::Table {
                start,
                rows: self.children(|table| table.children(Self::closed_runs)),
            },
            Tag::Heading { level, .. } => {
                Block::Heading { start, level: level as u8, runs: self.closed_runs() }
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                Block::Code { start, language: language.into_string(), runs: self.closed_runs() }
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => {
                Block::Code { start, language: String::new(), runs: self.closed_runs() }
            }
            _ => Block::Paragraph { start, runs: self.closed_runs() },
        }
    }

    /// Reads each child with `read`, which consumes the child's end, and then the parent's end.
    fn children<T>(&mut self, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut children = Vec::new();
        while let Some((Event::Start(_), _)) = self.events.next() {
            children.push(read(self));
        }
        children
    }

    fn closed_runs(&mut self) -> Vec<Run> {
        let runs = self.runs();
        self.events.next();
        runs
    }

    fn runs(&mut self) -> Vec<Run> {
        let (mut runs, mut style) = (Vec::new(), Run::default());
        while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event)) {
            let mut push =
                |text: &str, style: &Run| runs.push(Run { text: text.into(), ..style.clone() });
            match event {
                Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                    style.strong = matches!(event, Event::Start(_))
                }
                Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                    style.emphasis = matches!(event, Event::Start(_))
                }
                Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                    match self.position.text[range].starts_with("~~") {
                        true => style.struck = matches!(event, Event::Start(_)),
                        // Single tildes are more often paths, ranges or "about".
                        false => push("~", &style),
                    }
                }
                Event::TaskListMarker(done) => {
                    let text = if done { "[x] " } else { "[ ] " };
                    push(text, &Run { task: Some(done), ..Run::default() })
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    let web = url::Url::parse(&dest_url)
                        .ok()
                        .filter(|url| matches!(url.scheme(), "http" | "https"));
                    style.link = web.map(String::from);
                }
                Event::End(TagEnd::Link) => style.link = None,
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    push(&text, &style)
                }
                // The signs stay, because "$5-$9" reads as a formula too. Only as code is TeX
                // written out again as it was.
                Event::InlineMath(text) => {
                    push(&format!("${text}$"), &Run { code: text.contains('\\'), ..style.clone() })
                }
                Event::Code(text) | Event::DisplayMath(text) => {
                    push(&text, &Run { code: true, ..style.clone() })
                }
                Event::SoftBreak | Event::HardBreak => push("\n", &Run::default()),
                _ => {}
            }
        }
        marked(runs, self.marks)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn runs_of(blocks: &[Block]) -> Vec<Run> {
        let of_one = |block: &Block| match block {
            Block::Paragraph { runs, .. }
            | Block::Heading { runs, .. }
            | Block::Code { runs, .. } => runs.clone(),
            Block::Quote { blocks }
            | Block::Secondary { blocks }
            | Block::Post { blocks, .. }
            | Block::Moment { blocks, .. } => runs_of(blocks),
            Block::List { entries, .. } => runs_of(&entries.concat()),
            Block::Table { rows, .. } => rows.concat().concat(),
            Block::Rule => Vec::new(),
        };
        blocks.iter().flat_map(of_one).collect()
    }

    fn otters(text: &str) -> Vec<Range<usize>> {
        text.match_indices("otter").map(|(at, word)| at..at + word.len()).collect()
    }

    #[test]
    fn markup_stays_text_and_only_web_links_stay_links() {
        let text =
            "<b>x</b> [a](javascript:alert(1)) ![pic](https://a.test/p.png) [b](https://a.test/)";
        let runs = runs_of(&from_markdown(text, &otters));
        assert_eq!(runs.iter().map(|run| &*run.text).collect::<String>(), "<b>x</b> a pic b");
        let links: Vec<_> = runs.iter().filter_map(|run| run.link.as_deref()).collect();
        assert_eq!(links, ["https://a.test/"]);
    }

    #[test]
    fn struck_text_and_tasks_lose_their_signs_but_a_lone_tilde_stays() {
        for list in ["- [x] ~~old~~ ~a~\n- [ ] new", "- [x] ~~old~~ ~a~\n\n- [ ] new"] {
            let runs = runs_of(&from_markdown(list, &otters));
            assert_eq!(Vec::from_iter(runs.iter().filter_map(|run| run.task)), [true, false]);
            let words = runs.iter().filter(|run| run.task.is_none());
            assert_eq!(String::from_iter(words.map(|run| &*run.text)), "old ~a~new");
            let struck = runs.iter().filter(|run| run.struck);
            assert_eq!(String::from_iter(struck.map(|run| &*run.text)), "old");
        }
    }

    #[test]
    fn blocks_know_where_they_start() {
        let blocks = from_plain_text("😀 one\n\nan otter", &otters);
        let Block::Paragraph { start, runs } = &blocks[1] else { panic!("{blocks:?}") };
        assert_eq!((*start, runs[1].marked, &*runs[1].text), (8, true, "otter"));
    }

    #[test]
    fn prices_keep_their_signs_and_an_escape_does_not_split_a_match() {
        let runs = runs_of(&from_markdown("$5-$9 for an ot&#116;er", &otters));
        assert_eq!(runs.iter().map(|run| &*run.text).collect::<String>(), "$5-$9 for an otter");
        assert!(runs.last().is_some_and(|run| run.marked));
    }

    #[test]
    fn a_page_gets_headings_and_listings_but_a_list_stays_plain() {
        let prose = "A sentence that goes on. ".repeat(5);
        let text = [&prose, "Diet", &prose, "fish", "crabs", &prose, "if x:\n  y"].join("\n\n");
        let shape = |block: &Block| match block {
            Block::Heading { .. } => 'h',
            Block::Code { .. } => 'c',
            _ => 'p',
        };
        assert_eq!(
            from_plain_text(&text, &otters).iter().map(shape).collect::<String>(),
            "phppppc"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_nesting_loses_the_text_after_it(before in "(> > > > |- - - - |1\\. |\n|\n\n|# |\\*\\*|~~|- \\[x\\] |a|\\|a\\|\n\\|-\\|\n|---){0,24}") {
            let runs = runs_of(&from_markdown(&format!("{before} otter\n\nlast otter"), &otters));
            prop_assert!(runs.last().is_some_and(|run| run.marked), "{runs:?}");
        }
    }
}
