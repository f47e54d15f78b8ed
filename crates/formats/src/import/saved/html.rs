//! A page saved as HTML, by a browser or by an extension such as SingleFile.

use retrace_protocol::{NewItem, Time};

use super::outline::Outline;
use super::page::Page;
use super::selection::main_text;
use crate::Problem;
use crate::import::fields::is_web_address;
use crate::import::html_text::single_spaced;
use crate::import::written_date;
use crate::input::has_extension;
use crate::input::html::{self, Node, Tag};

/// What gives a page's address, the most trusted first.
#[derive(Clone, Copy)]
enum Witness {
    Saver,
    Canonical,
    OpenGraph,
}

#[derive(Default)]
pub struct HtmlPage {
    outline: Outline,
    addresses: [Option<String>; 3],
    title: Option<String>,
    is_in_title: bool,
    time: Option<Time>,
    /// Not XML, which starts in the same way.
    is_html: bool,
}

pub fn text_of_html(html: &str) -> String {
    let mut page = HtmlPage::default();
    html::fragment(html).for_each(|node| page.feed(&node));
    page.outline.finish();
    main_text(&page.outline)
}

impl HtmlPage {
    /// For a page inside a file that says where and when it was saved.
    pub fn saved(url: &str, time: Option<Time>) -> Self {
        let mut page = Self { time, is_html: true, ..Self::default() };
        page.hear(Witness::Saver, url);
        page
    }

    pub fn is_in_title(&self) -> bool {
        self.is_in_title
    }

    pub fn feed(&mut self, node: &Node) {
        match node {
            Node::Doctype(name) => self.is_html |= name == "html",
            Node::Comment(comment) if self.outline.blocks.is_empty() => self.comment(comment),
            Node::Open(tag) => self.open(tag),
            Node::Text(text) if self.is_in_title => {
                self.title.get_or_insert_default().push_str(text)
            }
            Node::Close(_) => self.is_in_title = false,
            _ => {}
        }
        self.outline.feed(node);
    }

    fn hear(&mut self, witness: Witness, url: &str) {
        if is_web_address(url.trim()) {
            self.addresses[witness as usize].get_or_insert_with(|| url.trim().into());
        }
    }

    fn date(&mut self, date: &str) {
        self.time = self.time.or_else(|| written_date::read(date).certain());
    }

    fn comment(&mut self, comment: &str) {
        // The address follows its length, as in `url=(0015)https://a.test/`.
        if let Some(rest) = comment.trim().strip_prefix("saved from url=(") {
            self.hear(Witness::Saver, rest.split_once(')').map_or("", |(_, url)| url));
        } else if comment.contains("SingleFile") {
            for line in comment.split(['\n', '\r']).map(str::trim) {
                line.strip_prefix("url:").inspect(|url| self.hear(Witness::Saver, url));
                line.strip_prefix("saved date:").inspect(|date| self.date(date));
            }
        }
    }

    fn open(&mut self, tag: &Tag) {
        let attribute = |name| tag.attribute(name).unwrap_or_default();
        match &*tag.name {
            "html" | "body" => {
                self.is_html = true;
                self.hear(Witness::Saver, attribute("data-scrapbook-source"));
            }
            // A drawing has titles too.
            "title" => self.is_in_title = self.title.is_none() && !self.outline.is_in_unshown(),
            "link" if attribute("rel").eq_ignore_ascii_case("canonical") => {
                self.hear(Witness::Canonical, attribute("href"));
            }
            "meta" => match tag.attribute("property").unwrap_or(attribute("name")) {
                "og:url" => self.hear(Witness::OpenGraph, attribute("content")),
                "savepage-url" => self.hear(Witness::Saver, attribute("content")),
                "savepage-date" => self.date(attribute("content")),
                _ => {}
            },
            _ => {}
        }
    }

    pub fn may_be_page(&self, path: &str) -> bool {
        self.is_html || has_extension(path, "htm html xhtml")
    }

    pub fn item(mut self, path: &str) -> Result<NewItem, Problem> {
        self.outline.finish();
        let title = single_spaced(&self.title.unwrap_or_default());
        let url = self.addresses.into_iter().flatten().next();
        Page { url, title, time: self.time, text: main_text(&self.outline) }.item(path)
    }
}
