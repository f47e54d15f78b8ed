//! What the parsers hand to a document, and what an import hands out.

use retrace_protocol::NewItem;
use retrace_protocol::transfer::SkippedRecord;

use crate::backup;
use crate::locus::LocusFile;

#[derive(Debug, PartialEq)]
pub enum Record {
    Item(NewItem),
    Locus(LocusFile),
    /// Comes before the rest of its backup.
    BackupHeader(Box<backup::Header>),
    BackupItem(Box<backup::Item>),
    Tombstone(backup::KeyedTombstone),
    Question(backup::Question),
    /// A bad record, or a bad file in a zip that also has good ones.
    Skipped(SkippedRecord),
}

pub enum Step<T = Parsed> {
    Record(T),
    NothingYet,
    End,
}

pub enum Parsed {
    Whole(Record),
    /// One of perhaps several records with the same address.
    Part(NewItem),
    Bad {
        title: Option<String>,
        reason: String,
    },
    /// Well formed, with nothing to keep.
    Ignored,
}
