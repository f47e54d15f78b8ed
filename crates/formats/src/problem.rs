//! Why a file cannot be imported, in words for the person who chose it.

use std::io;

use retrace_protocol::{Error, ErrorCode};

use crate::limits::*;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("The file is empty.")]
    Empty,
    #[error("The file is cut off before its end. Download or copy it again.")]
    CutOff,
    #[error("The file is damaged: {0}.")]
    Damaged(String),
    #[error("The file could not be read: {0}.")]
    Unreadable(String),
    #[error(
        "This is not a file that Retrace can import. Choose an export of chats, links or history, \
         a coding agent’s transcript, a saved page, a Markdown file or a backup."
    )]
    Unknown,
    #[error("The file holds no chats, history, bookmarks or notes.")]
    NothingInside,
    #[error("This file holds account details, so it was left unread.")]
    AccountFile,
    #[error("Not opened: pictures, sound, video and other attachments.")]
    Attachment,
    #[error(
        "The file’s text encoding is not UTF-8, and it does not say which it is. Import the \
         original file, or save it again as UTF-8 (in a spreadsheet, as “CSV UTF-8”)."
    )]
    Encoding,
    #[error(
        "Pages and chats that Retrace exported as Markdown are for other programs. To bring them \
         back, import a JSON export or a backup."
    )]
    OwnMarkdown,
    #[error(
        "This export holds the chats of several accounts, as a team’s does, and does not say which \
         are yours. Nothing was imported."
    )]
    SeveralAccounts,
    #[error("That link is not of a chat in this export. Nothing was imported.")]
    NoSuchChat,
    #[error("This is a .tgz or .gz archive. Export it as a zip, or unpack it first.")]
    Gzip,
    #[error("This is a 7z archive. Unpack it and choose its files.")]
    SevenZip,
    #[error("This is a spreadsheet’s own file. Save it as “CSV UTF-8”, and import that.")]
    Workbook,
    #[error(
        "The table lacks the columns of a known export. Links need “url” with “time_added”, \
         “Selection”, “created” or “Saved date”, and Copilot’s chats need “Conversation”, “Time”, \
         “Author” and “Message”."
    )]
    UnknownColumns,
    #[error("Not opened: a table may hold passwords. To import it, choose it by itself.")]
    ClosedTable,
    #[error(
        "Row {0} opens a quotation mark that is never closed, so the file is cut off or damaged."
    )]
    OpenQuote(u64),
    #[error(
        "The date “{date}” in row {row} could have its day or its month first. Import the original \
         file, or format that column as year-month-day and save it again."
    )]
    AmbiguousDate { row: u64, date: String },
    #[error("The file has no text to keep.")]
    NoText,
    #[error("Taken for a part of the export. To import it as a page, choose it by itself.")]
    BesideExport,
    #[error(
        "A PDF is read only when it is chosen by itself on the extension’s Import screen, not in a \
         zip or by the retrace program."
    )]
    Pdf,
    #[error("The PDF has no text, as a scan has none.")]
    ScannedPdf,
    #[error("The PDF is locked with a password. Save a copy without one, and import that.")]
    LockedPdf,
    #[error("The zip is encrypted or packed in an unusual way. Unpack it and choose its files.")]
    UnusualZip,
    #[error(
        "This is Claude's list of downloads, not the export itself. Open it in a text editor, \
         download {0} from the link inside, and import that."
    )]
    ClaudeManifest(String),
    #[error("This note cannot be imported: {0}.")]
    BadLocus(String),
    #[error("This backup has format version {0}, from a later Retrace. Update Retrace first.")]
    NewerBackup(u32),
    #[error("The zip unpacks to more than the limit of {} GB.", MAX_UNPACKED_BYTES >> 30)]
    UnpacksTooLarge,
    #[error(
        "A file in the zip unpacks to more than the limit of {MAX_PACKING_RATIO} times its size."
    )]
    PackedTooTightly,
    #[error("Zips are nested deeper than the limit of {MAX_ZIP_DEPTH}. Unpack the outer one.")]
    NestedTooDeep,
    #[error("One record is larger than the limit of {} MB.", MAX_RECORD_BYTES >> 20)]
    RecordTooLarge,
    #[error(
        "More than the limit of {} MB of chats are interleaved. Export a shorter period.",
        MAX_GATHERED_BYTES >> 20
    )]
    TooScattered,
    #[error("The file is larger than the limit of {} MB for one page.", MAX_RECORD_BYTES >> 20)]
    FileTooLarge,
    #[error("Its links and highlights exceed the limit of {} MB.", MAX_GATHERED_BYTES >> 20)]
    LibraryTooLarge,
    #[error("Its projects, rooms and rules exceed the limit of {} MB.", MAX_HEADER_BYTES >> 20)]
    HeaderTooLarge,
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        error.downcast().unwrap_or_else(|error| match error.kind() {
            UnexpectedEof => Self::CutOff,
            InvalidData | InvalidInput => Self::Damaged(error.to_string()),
            _ => Self::Unreadable(error.to_string()),
        })
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        use Problem::*;
        let code = match problem {
            NewerBackup(_) => ErrorCode::NewerFormat,
            UnpacksTooLarge | PackedTooTightly | NestedTooDeep | RecordTooLarge | TooScattered
            | HeaderTooLarge | FileTooLarge | LibraryTooLarge => ErrorCode::TooLarge,
            _ => ErrorCode::BadFile,
        };
        Error::new(code, problem.to_string())
    }
}
