//! A Markdown file that is not one of Retrace's own: a clipped page, or somebody's document.

use pulldown_cmark::{Event, Options, Parser, Tag as Start};
use retrace_protocol::NewItem;
use retrace_protocol::paragraph::Shape;

use super::outline::{Outline, marked};
use super::page::{Page, address};
use crate::import::fields::is_web_address;
use crate::import::written_date;
use crate::input::html::{self, Node, Tag};
use crate::input::stem;
use crate::{Problem, front_matter};

/// As web clippers and note apps name them.
const ADDRESS_FIELDS: [&str; 4] = ["source", "url", "link", "original_url"];
const DATE_FIELDS: [&str; 5] = ["clipped", "saved", "created", "createdAt", "date"];

/// The element that HTML has for it. What only styles a word needs none.
fn element(start: &Start) -> String {
    match start {
        Start::Heading { level, .. } => return level.to_string(),
        Start::Paragraph | Start::FootnoteDefinition(_) => "p",
        Start::BlockQuote(_) => "blockquote",
        Start::CodeBlock(_) => "pre",
        Start::List(Some(_)) => "ol",
        Start::List(None) => "ul",
        Start::Item => "li",
        Start::Table(_) => "table",
        Start::TableHead | Start::TableRow => "tr",
        Start::TableCell => "td",
        _ => "",
    }
    .into()
}

fn outline(markdown: &str) -> Outline {
    let (mut outline, mut open, mut raw) = (Outline::default(), Vec::new(), String::new());
    let mut is_in_head = false;
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    for event in Parser::new_ext(markdown, options) {
        let node = match event {
            Event::Start(start) => {
                is_in_head = start == Start::TableHead || (is_in_head && start != Start::TableRow);
                let is_heading_cell = is_in_head && start == Start::TableCell;
                let name = if is_heading_cell { "th".into() } else { element(&start) };
                open.push(name.clone());
                if name.is_empty() { Node::Other } else { Node::Open(Tag::named(name)) }
            }
            Event::End(_) if !raw.is_empty() => {
                open.pop();
                let block = format!("<div>{}</div>", std::mem::take(&mut raw));
                html::fragment(&block).for_each(|node| outline.feed(&node));
                continue;
            }
            Event::End(_) => {
                open.pop().filter(|it| !it.is_empty()).map_or(Node::Other, Node::Close)
            }
            Event::Text(text) | Event::Code(text) => Node::Text(text.into_string()),
            Event::SoftBreak | Event::HardBreak => Node::Text(" ".into()),
            Event::InlineHtml(tag) if tag.starts_with("<br") => Node::Text(" ".into()),
            Event::Html(line) => {
                raw.push_str(&line);
                continue;
            }
            _ => continue,
        };
        outline.feed(&node);
    }
    outline.finish();
    outline
}

pub fn read(path: &str, file: &str) -> Result<NewItem, Problem> {
    let file = file.replace("\r\n", "\n").replace('\r', "\n");
    let (fields, body) = match front_matter::split(&file) {
        Some((yaml, body)) => match front_matter::read(yaml) {
            Ok(fields) if !fields.is_empty() => (fields, body),
            // It was a rule, or has a fault. Either way its words are kept.
            _ => (Default::default(), &*file),
        },
        None => (Default::default(), &*file),
    };
    let values = |name: &str| fields.get(name).into_iter().flatten().map(String::as_str);
    let blocks = outline(body).blocks;
    let is_heading = |shape: &Option<Shape>| matches!(shape, Some(Shape::Heading { .. }));
    let heading = blocks.first().filter(|block| is_heading(&block.form.shape));
    let title = values("title").next().or(heading.map(|block| &*block.text)).unwrap_or(stem(path));

    // It is known by its name and how it starts, so that it stays one item as it is written.
    let opening = blocks.iter().find(|block| !is_heading(&block.form.shape)).or(blocks.first());
    let own = opening.map(|block| address(&[stem(path), title, &block.text]));
    let url = ADDRESS_FIELDS.into_iter().flat_map(values).find(|url| is_web_address(url));
    let mut dates = DATE_FIELDS.into_iter().flat_map(values).map(written_date::read);
    let page = Page {
        url: url.map(String::from).or(own),
        title: title.into(),
        time: dates.find_map(|date| date.certain()),
        text: marked(blocks.iter().map(|block| (block, false))),
    };
    let tags = values("tags").flat_map(|tags| tags.split(','));
    let tags = tags.map(|tag| tag.trim().trim_start_matches('#').to_owned());
    Ok(NewItem { tags: Some(tags.filter(|tag| !tag.is_empty()).collect()), ..page.item(path)? })
}
