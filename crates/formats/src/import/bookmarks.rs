//! The Netscape bookmarks file that Chrome, Firefox and Safari export. Folders become tags,
//! and the note under a link becomes its text.

use retrace_protocol::NewItem;

use super::fields::{is_web_address, parse_time};
use super::html_text::single_spaced;
use super::record::{HtmlReader, Parsed, UtcOffset};
use crate::input::html::{Node, Tag};

/// The browsers' own top folders, which say nothing about a link.
const ROOT_ATTRIBUTES: [&str; 2] = ["personal_toolbar_folder", "unfiled_bookmarks_folder"];
const ROOT_NAMES: [&str; 5] =
    ["Favorites", "Favourites", "Bookmarks Menu", "Other bookmarks", "Mobile bookmarks"];
const MAX_FOLDER_TAGS: usize = 16;

#[derive(Default)]
struct Bookmarks {
    /// A name for each open list; empty when it gives no tag.
    folders: Vec<String>,
    next_folder: String,
    /// The link, heading or note being read, and its text so far.
    open: Option<(Tag, String)>,
    /// The last link, until it is known whether a note follows.
    link: Option<NewItem>,
}

pub fn start(node: &Node, _: &UtcOffset) -> Option<Box<dyn HtmlReader>> {
    match node {
        Node::Doctype(name) if name.starts_with("netscape-bookmark-file") => {
            Some(Box::new(Bookmarks::default()))
        }
        _ => None,
    }
}

impl HtmlReader for Bookmarks {
    fn feed(&mut self, node: Option<Node>) -> Option<Parsed> {
        let in_note = self.open.as_ref().is_some_and(|(tag, _)| tag.name == "dd");
        match node {
            Some(Node::Text(text)) => self.open.as_mut()?.1.push_str(&text),
            Some(Node::Open(tag)) => match &*tag.name {
                "br" | "p" => self.open.as_mut()?.1.push('\n'),
                "a" if in_note => {}
                "dd" => {
                    self.close();
                    self.open = Some((tag, String::new()));
                }
                "a" | "h3" | "dt" | "dl" => {
                    let link = self.end_entry();
                    match &*tag.name {
                        "dl" => self.folders.push(std::mem::take(&mut self.next_folder)),
                        "dt" => {}
                        _ => self.open = Some((tag, String::new())),
                    }
                    return link;
                }
                _ => {}
            },
            Some(Node::Close(name)) if name == "dl" => {
                let link = self.end_entry();
                self.folders.pop();
                return link;
            }
            Some(Node::Close(name)) if !in_note && matches!(&*name, "a" | "h3") => self.close(),
            Some(_) => {}
            None => return self.end_entry(),
        }
        None
    }
}

impl Bookmarks {
    fn end_entry(&mut self) -> Option<Parsed> {
        self.close();
        let link = self.link.take()?;
        Some(if is_web_address(&link.url) { Parsed::Part(link) } else { Parsed::Ignored })
    }

    fn close(&mut self) {
        let Some((tag, text)) = self.open.take() else { return };
        if tag.name == "dd" {
            let lines = text.lines().map(single_spaced).filter(|line| !line.is_empty());
            if let Some(link) = &mut self.link {
                link.text = lines.reduce(|note, line| note + "\n" + &line);
            }
            return;
        }
        let title = single_spaced(&text);
        if tag.name == "h3" {
            let is_root = ROOT_ATTRIBUTES.iter().any(|name| tag.attribute(name).is_some())
                || (self.folders.len() <= 1 && ROOT_NAMES.contains(&&*title));
            self.next_folder = if is_root { String::new() } else { title };
            return;
        }
        let url = tag.attribute("href").unwrap_or_default().trim();
        let folders = self.folders.iter().take(MAX_FOLDER_TAGS).map(String::as_str);
        let tags = folders.chain(tag.attribute("tags").unwrap_or_default().split(','));
        self.link = Some(NewItem {
            url: url.into(),
            title,
            time: tag.attribute("add_date").and_then(parse_time),
            tags: Some(tags.map(single_spaced).filter(|tag| !tag.is_empty()).collect()),
            ..NewItem::default()
        });
    }
}
