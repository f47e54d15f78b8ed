//! Streams the tags and text of an HTML document, and notices when it is cut off.

use std::io::Read;

use html5gum::{DefaultEmitter, IoReader, Token, Tokenizer};

use super::metered::{Allowance, Metered};
use crate::Problem;

pub enum Node {
    Open(Tag),
    Close(String),
    Text(String),
    Doctype(String),
    Comment(String),
    Other,
}

pub struct Tag {
    /// In lower case, as attribute names are.
    pub name: String,
    pub is_self_closing: bool,
    attributes: Vec<(String, String)>,
}

impl Tag {
    pub fn named(name: String) -> Self {
        Self { name, is_self_closing: false, attributes: Vec::new() }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.attribute("class").is_some_and(|all| all.split_whitespace().any(|one| one == class))
    }
}

fn node(token: Token) -> Result<Node, Problem> {
    let text = |bytes: &[u8]| match str::from_utf8(bytes) {
        Ok(text) => Ok(text.to_owned()),
        // What is read has been checked, but for a last character that is cut short.
        Err(_) => Err(Problem::CutOff),
    };
    Ok(match token {
        Token::StartTag(tag) => Node::Open(Tag {
            name: text(&tag.name)?,
            is_self_closing: tag.self_closing,
            attributes: (tag.attributes.iter())
                .map(|(name, value)| Ok((text(name)?, text(value)?)))
                .collect::<Result<_, Problem>>()?,
        }),
        Token::EndTag(tag) => Node::Close(text(&tag.name)?),
        Token::String(string) => Node::Text(text(&string)?),
        Token::Doctype(doctype) => Node::Doctype(text(&doctype.name)?),
        Token::Comment(comment) => Node::Comment(text(&comment)?),
        _ => Node::Other,
    })
}

fn emitter() -> DefaultEmitter {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    emitter
}

pub fn fragment(html: &str) -> impl Iterator<Item = Node> {
    Tokenizer::new_with_emitter(html, emitter()).flatten().flat_map(node)
}

pub struct Nodes {
    tokens: Tokenizer<IoReader<Metered>>,
    limit: usize,
    bytes_left: Allowance,
    /// Of the elements that exports always close.
    open_elements: usize,
}

impl Nodes {
    /// Fails once it has read more than `limit` bytes.
    pub fn new(input: Box<dyn Read>, limit: usize) -> Self {
        let (input, bytes_left) = Metered::new(input, limit);
        let tokens = Tokenizer::new_with_emitter(IoReader::new(input), emitter());
        Self { tokens, limit, bytes_left, open_elements: 0 }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Sets a new limit, counted from here.
    pub fn allow(&mut self, limit: usize) {
        self.limit = limit;
        self.bytes_left.set(limit);
    }

    /// An export that ends here has been cut off.
    pub fn is_unfinished(&self) -> bool {
        self.open_elements > 0
    }

    pub fn step(&mut self) -> Result<Option<Node>, Problem> {
        let Some(token) = self.tokens.next().transpose()? else { return Ok(None) };
        let node = node(token)?;
        let always_closed = |name: &str| matches!(name, "html" | "div" | "dl");
        match &node {
            Node::Open(tag) if always_closed(&tag.name) => self.open_elements += 1,
            Node::Close(name) if always_closed(name) => {
                self.open_elements = self.open_elements.saturating_sub(1);
            }
            _ => {}
        }
        Ok(Some(node))
    }
}
