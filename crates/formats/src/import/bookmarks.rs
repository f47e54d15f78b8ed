//! The Netscape bookmarks file that Chrome, Firefox and Safari export. Folders become tags.

use retrace_protocol::NewItem;

use super::fields::{is_web_address, parse_time};
use super::html_text::single_spaced;
use super::record::Parsed;
use crate::input::html::{Node, Tag};

/// The browsers' own top folders, which say nothing about a link.
const ROOT_ATTRIBUTES: [&str; 2] = ["personal_toolbar_folder", "unfiled_bookmarks_folder"];
const ROOT_NAMES: [&str; 5] =
    ["Favorites", "Favourites", "Bookmarks Menu", "Other bookmarks", "Mobile bookmarks"];
const MAX_FOLDER_TAGS: usize = 16;

#[derive(Default)]
pub struct Bookmarks {
    /// A name for each open list; empty when it gives no tag.
    folders: Vec<String>,
    next_folder: String,
    /// The link or heading being read, and its text so far.
    open: Option<(Tag, String)>,
}

impl Bookmarks {
    pub fn feed(&mut self, node: Node) -> Option<Parsed> {
        match node {
            Node::Text(text) => self.open.as_mut()?.1.push_str(&text),
            Node::Open(tag) if matches!(&*tag.name, "a" | "h3" | "dt" | "dd" | "dl") => {
                let link = self.close();
                match &*tag.name {
                    "dl" => self.folders.push(std::mem::take(&mut self.next_folder)),
                    "a" | "h3" => self.open = Some((tag, String::new())),
                    _ => {}
                }
                return link;
            }
            Node::Close(name) if matches!(&*name, "a" | "h3" | "dl") => {
                let link = self.close();
                if name == "dl" {
                    self.folders.pop();
                }
                return link;
            }
            _ => {}
        }
        None
    }

    fn close(&mut self) -> Option<Parsed> {
        let (tag, text) = self.open.take()?;
        let title = single_spaced(&text);
        if tag.name == "h3" {
            let is_root = ROOT_ATTRIBUTES.iter().any(|name| tag.attribute(name).is_some())
                || (self.folders.len() <= 1 && ROOT_NAMES.contains(&&*title));
            self.next_folder = if is_root { String::new() } else { title };
            return None;
        }
        let url = tag.attribute("href").unwrap_or_default().trim();
        if !is_web_address(url) {
            return Some(Parsed::Ignored);
        }
        let folders = self.folders.iter().take(MAX_FOLDER_TAGS).map(String::as_str);
        let tags = folders.chain(tag.attribute("tags").unwrap_or_default().split(','));
        Some(Parsed::Part(NewItem {
            url: url.into(),
            title,
            time: tag.attribute("add_date").and_then(parse_time),
            tags: Some(tags.map(single_spaced).filter(|tag| !tag.is_empty()).collect()),
            ..NewItem::default()
        }))
    }
}
