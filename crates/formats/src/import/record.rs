//! What the parsers hand to a document, and what an import hands out.

use std::rc::Rc;

use retrace_protocol::transfer::SkippedRecord;
use retrace_protocol::{NewItem, Time};

use crate::backup;
use crate::input::html::Node;
use crate::locus::LocusFile;

/// Local time minus UTC at a given time, in milliseconds.
pub type UtcOffset = Rc<dyn Fn(Time) -> Time>;

#[derive(Debug, PartialEq)]
pub enum Record {
    Item(NewItem),
    /// Its text is marked with forms: see [`retrace_core::page_text`].
    Page(NewItem),
    Locus(LocusFile),
    /// Comes before the rest of its backup.
    BackupHeader(Box<backup::Header>),
    BackupItem(Box<backup::Item>),
    Tombstone(backup::KeyedTombstone),
    Question(backup::Question),
    /// A bad record, or a bad file in a zip that also has good ones.
    Skipped(SkippedRecord),
    /// Something that the person should know about what was imported.
    Remark(String),
}

pub enum Step<T = Parsed> {
    Record(T),
    NothingYet,
    End,
}

pub trait HtmlReader {
    /// Gives a record when this node ends one. `None` is the end of the document.
    fn feed(&mut self, node: Option<Node>) -> Option<Parsed>;

    /// False while the document may still be another export of the same look.
    fn is_recognised(&self) -> bool {
        true
    }
}

pub enum Parsed {
    Whole(Record),
    /// One of perhaps several records with the same address.
    Part(NewItem),
    /// The page that the whole document is. Its text is marked.
    File(NewItem),
    /// A link whose text may be in other files of its zip, named by `slug`.
    Listed {
        slug: String,
        link: NewItem,
    },
    Bad {
        title: Option<String>,
        reason: String,
    },
    /// Well formed, with nothing to keep.
    Ignored,
}

/// A chat of an export that can hold several people's.
#[derive(Debug, Clone, PartialEq)]
pub struct OwnedChat {
    pub url: String,
    pub account: String,
}
