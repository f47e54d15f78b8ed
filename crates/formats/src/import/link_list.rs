//! Pocket's older `ril_export.html` and Instapaper's HTML export: lists of links under headings.

use super::fields::parse_time;
use super::html_text::single_spaced;
use super::instapaper::is_own_folder;
use super::link::Link;
use super::record::{HtmlReader, Parsed, UtcOffset};
use crate::input::html::{Node, Tag};

#[derive(Default)]
struct LinkList {
    folder: String,
    /// The link or heading being read, and its text so far.
    open: Option<(Tag, String)>,
}

pub fn start_pocket(node: &Node, _: &UtcOffset) -> Option<Box<dyn HtmlReader>> {
    start_at("Pocket Export", node)
}

pub fn start_instapaper(node: &Node, _: &UtcOffset) -> Option<Box<dyn HtmlReader>> {
    start_at("Instapaper: Export", node)
}

fn start_at(title: &str, node: &Node) -> Option<Box<dyn HtmlReader>> {
    let is_title = matches!(node, Node::Text(text) if single_spaced(text) == title);
    is_title.then(|| Box::new(LinkList::default()) as _)
}

impl HtmlReader for LinkList {
    fn feed(&mut self, node: Option<Node>) -> Option<Parsed> {
        match node? {
            Node::Open(tag) if matches!(&*tag.name, "a" | "h1") => {
                self.open = Some((tag, String::new()));
            }
            Node::Text(text) => self.open.as_mut()?.1.push_str(&text),
            Node::Close(name) if name == "h1" => self.folder = self.open.take()?.1,
            Node::Close(name) if name == "a" => {
                let (tag, title) = self.open.take()?;
                let attribute = |name| tag.attribute(name).unwrap_or_default();
                let folder = Some(&*self.folder).filter(|name| !is_own_folder(name));
                let link = Link {
                    url: attribute("href"),
                    title: &title,
                    time: parse_time(attribute("time_added")),
                    tags: attribute("tags").split(',').chain(folder).collect(),
                    ..Link::default()
                };
                return Some(match link.item() {
                    Ok(item) => Parsed::Part(item),
                    Err(reason) => Parsed::Bad { title: Some(title), reason },
                });
            }
            _ => {}
        }
        None
    }
}
