//! The HTML form of Gemini's activity. Each `outer-cell` has a header cell with the product, then
//! a content cell with the prompt, the date and the reply, then cells that may link to the chat.

use super::html_text::{self, is_block};
use super::record::{HtmlReader, Parsed, UtcOffset};
use super::{gemini, takeout_date};
use crate::input::html::Node;

struct ActivityCards {
    utc_offset: UtcOffset,
    is_gemini: bool,
    card: Option<Card>,
}

#[derive(Default)]
struct Card {
    /// Open `div`s, counting the card's own.
    depth: usize,
    /// The cell being read, and the depth at which it opened.
    cell: Option<(Cell, usize)>,
    product: String,
    content: Vec<Node>,
    chat_id: Option<String>,
    has_image: bool,
}

#[derive(Clone, Copy)]
enum Cell {
    Header,
    Content,
}

fn opens_card(node: &Node) -> bool {
    matches!(node, Node::Open(tag) if tag.name == "div" && tag.has_class("outer-cell"))
}

pub fn start(node: &Node, utc_offset: &UtcOffset) -> Option<Box<dyn HtmlReader>> {
    let utc_offset = opens_card(node).then(|| utc_offset.clone())?;
    Some(Box::new(ActivityCards { utc_offset, is_gemini: false, card: None }))
}

impl HtmlReader for ActivityCards {
    /// Every product's activity has such cards.
    fn is_recognised(&self) -> bool {
        self.is_gemini
    }

    fn feed(&mut self, node: Option<Node>) -> Option<Parsed> {
        let node = node?;
        if opens_card(&node) {
            self.card = Some(Card::default());
        }
        let card = self.card.as_mut()?;
        card.feed(node);
        let is_gemini = gemini::names_gemini(&card.product);
        self.is_gemini |= is_gemini;
        let card = self.card.take_if(|card| card.depth == 0)?;
        Some(if is_gemini { card.exchange(&self.utc_offset) } else { Parsed::Ignored })
    }
}

impl Card {
    fn feed(&mut self, node: Node) {
        self.has_image |= matches!(&node, Node::Open(tag) if tag.name == "img");
        match (&node, self.cell) {
            (Node::Open(tag), cell) if tag.name == "div" => {
                self.depth += 1;
                if cell.is_none() && tag.has_class("header-cell") {
                    self.cell = Some((Cell::Header, self.depth));
                } else if cell.is_none() && tag.has_class("content-cell") && self.content.is_empty()
                {
                    self.cell = Some((Cell::Content, self.depth));
                    return;
                }
            }
            (Node::Close(name), _) if name == "div" => {
                self.cell.take_if(|(_, depth)| *depth == self.depth);
                self.depth -= 1;
            }
            (Node::Text(text), Some((Cell::Header, _))) if self.product.len() < 200 => {
                self.product.push_str(text);
            }
            (Node::Text(text), None) if self.chat_id.is_none() => {
                self.chat_id = text.split_whitespace().find_map(gemini::chat_id);
            }
            (_, None) if self.chat_id.is_none() => self.chat_id = linked_chat(&node),
            _ => {}
        }
        if let Some((Cell::Content, _)) = self.cell {
            self.content.push(node);
        }
    }

    fn exchange(mut self, utc_offset: &UtcOffset) -> Parsed {
        let opens_block = |node: &Node| matches!(node, Node::Open(tag) if is_block(&tag.name));
        let reply_start = self.content.iter().position(opens_block).unwrap_or(self.content.len());
        let reply = html_text::markdown(self.content.split_off(reply_start));
        let chat_id = self.chat_id.or_else(|| self.content.iter().find_map(linked_chat));
        let opening = html_text::markdown(self.content);
        let lines: Vec<_> = opening.lines().collect();
        // A prompt can quote dates too, so the last one is the record's.
        let dated = lines.iter().rposition(|line| takeout_date::looks_like_one(line));
        let time = dated.and_then(|at| takeout_date::parse(lines[at], &**utc_offset));
        let (prompt, rest) = lines.split_at(dated.unwrap_or(lines.len()));
        let lists_files = |line: &str| line.starts_with("Attached ") && line.contains(" file");
        let has_files = self.has_image || prompt.iter().any(|line| lists_files(line));
        let prompt: Vec<_> = prompt.iter().copied().take_while(|line| !lists_files(line)).collect();
        let bare_reply = rest.get(1..).unwrap_or_default().join("\n");
        gemini::exchange(&prompt.join("\n"), [bare_reply, reply], chat_id, time, has_files)
    }
}

fn linked_chat(node: &Node) -> Option<String> {
    let Node::Open(tag) = node else { return None };
    gemini::chat_id(tag.attribute("href")?)
}
