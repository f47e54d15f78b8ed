//! The exports that can be imported, one row each, and how each is recognised by its content.
//!
//! To add one, write a file that reads one of its records, and give it a row.

use retrace_protocol::transfer::ImportFormat::{self, *};

use super::record::{HtmlReader, OwnedChat, Parsed, UtcOffset};
use super::{bookmarks, chatgpt, chrome_history, claude, gemini, gemini_html, gemini_workspace};
use crate::input::html::Node;

pub static JSON: &[JsonImporter] = &[
    row(Chatgpt, Sign::Field("mapping"), chatgpt::conversation),
    row(Claude, Sign::Field("chat_messages"), claude::conversation).owned(claude::owner),
    row(Gemini, Sign::Test(gemini::is_activity), gemini::activity).in_parts(),
    row(Gemini, Sign::Field("conversation_turns"), gemini_workspace::conversation),
    row(ChromeHistory, Sign::List("Browser History"), chrome_history::visit).in_parts(),
];

pub static HTML: &[HtmlImporter] = &[
    HtmlImporter { format: Bookmarks, start: bookmarks::start },
    HtmlImporter { format: Gemini, start: gemini_html::start },
];

/// The error is a clause that says what is wrong with the record.
pub type ReadRecord = fn(&str) -> Result<Parsed, String>;
type ReadOwner = fn(&str) -> Option<OwnedChat>;
type Start = fn(&Node, &UtcOffset) -> Option<Box<dyn HtmlReader>>;

pub struct JsonImporter {
    pub format: ImportFormat,
    pub sign: Sign,
    pub read: ReadRecord,
    /// It gives [`Parsed::Part`]s, which the survey must count.
    pub has_parts: bool,
    /// The account that a record belongs to, where one export can hold several people's.
    pub owner: Option<ReadOwner>,
}

pub enum Sign {
    /// A record has this field. The document is a list of them, holds such a list, or is one.
    Field(&'static str),
    /// The records are in the document's member of this name.
    List(&'static str),
    /// The document is a list with a record that passes.
    Test(fn(&str) -> bool),
}

pub struct HtmlImporter {
    pub format: ImportFormat,
    /// Gives a reader if the node opens such an export. That node is the first that it is fed.
    pub start: Start,
}

const fn row(format: ImportFormat, sign: Sign, read: ReadRecord) -> JsonImporter {
    JsonImporter { format, sign, read, has_parts: false, owner: None }
}

impl JsonImporter {
    const fn in_parts(self) -> Self {
        Self { has_parts: true, ..self }
    }

    const fn owned(self, owner: ReadOwner) -> Self {
        Self { owner: Some(owner), ..self }
    }
}
