//! Requests that import files and export the archive.

use serde_json::{Map, Value};

use crate::search::Filter;
use crate::{Error, ItemId, Kind, Time};

pub type ExportId = u32;

requests! {
    TransferRequest {
        "importFiles" => ImportFiles -> (): Once, LONG, [Page];
        "importReport" => GetImportReport -> Vec<FileReport>: Reads, QUICK, [Page];
        "cancelImport" => CancelImport -> (): Repeatable, WRITE, [Page];
        "leftOut" => GetLeftOut -> Vec<LeftOut>: Reads, QUICK, [Page];
        "bringBack" => BringBack -> (): Once, LONG, [Page];
        "takeRestoredSettings" => TakeRestoredSettings -> RestoredSettings: Once, LONG, [];
        "startExport" => StartExport -> StartedExport: Once, LONG, [Page];
        "continueExport" => ContinueExport -> ExportProgress: Once, LONG, [Page];
        "cancelExport" => CancelExport -> (): Repeatable, QUICK, [Page];
    }
}

wire! {
    /// Queues the files that travel with the request. One that was interrupted goes on from there.
    #[ts(optional_fields)]
    pub struct ImportFiles {
        /// The address of one of the person's chats, which says whose to take from a team's export.
        pub own_chat: Option<String>,
        /// The recovery key of an encrypted backup, unless it is this device's own.
        pub key: Option<String>,
    }

    /// The files of the latest import, in the order chosen.
    pub struct GetImportReport {}

    /// What has been stored so far stays.
    pub struct CancelImport {}

    #[derive(Copy, Eq)]
    pub enum ImportFormat {
        Chatgpt, Claude, Gemini, ChromeHistory, Bookmarks, Backup, Locus,
        ClaudeCode, Codex, GeminiCli, Cursor,
        Deepseek, Grok, Perplexity, Mistral, Copilot, AiStudio, OpenWebui,
        Pocket, Instapaper, Raindrop, Readwise, Omnivore, Hister, SafariHistory,
        SavedPage, Markdown, Pdf,
    }

    #[derive(Copy, Eq, Default)]
    pub enum ImportStage {
        #[default]
        Waiting,
        /// Being read to its end before anything is stored.
        Checking,
        Importing,
        Done,
        Cancelled,
        /// The engine stopped or the disk failed. Choosing the file again resumes it.
        Interrupted,
        Failed,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct FileReport {
        pub name: String,
        pub size: u64,
        pub modified: Time,
        pub stage: ImportStage,
        pub formats: Vec<ImportFormat>,
        /// From 0 to 1.
        pub progress: f64,
        /// Items and Ask chats dealt with so far.
        pub records: u64,
        pub added: u32,
        pub updated: u32,
        pub unchanged: u32,
        /// Left out because the user had forgotten them.
        pub forgotten: u32,
        /// Left out by a site rule or a pause, or because the address is of a kind that is never kept.
        pub excluded: u32,
        /// Items that were here already, and that a backup's rules or forgetting sent to the Trash.
        pub trashed: u32,
        /// Ask chats added from a backup.
        pub questions: u32,
        /// Chats of a team's export that are other people's.
        pub others: u32,
        /// It is a team's export, and failed for want of `ownChat`.
        pub needs_own_chat: bool,
        pub skipped: u32,
        /// The first of the `skipped`.
        pub named: Vec<SkippedRecord>,
        /// The files in a zip that gave nothing.
        pub unread: Vec<UnreadFiles>,
        /// What else the person should know, in whole sentences.
        pub remarks: Vec<String>,
        pub problem: Option<Error>,
    }

    /// The file that the Import screen makes of the browser's own bookmarks.
    pub struct BookmarksFile { pub retrace_bookmarks: Vec<BrowserBookmark> }

    pub struct BrowserBookmark {
        pub url: String,
        pub title: String,
        #[serde(default, deserialize_with = "crate::item::whole_time")]
        pub added: Option<Time>,
        /// Without the browser's own.
        pub folders: Vec<String>,
    }

    /// The file that the Import screen puts in a PDF's place, since only a page can run pdf.js.
    pub struct PdfFile { pub retrace_pdf: PdfReading }

    #[serde(tag = "type")]
    pub enum PdfReading {
        Read { title: String, text: String, cut: bool },
        Locked,
        TooLarge,
        TooSlow,
        Damaged,
    }

    #[derive(Eq)]
    pub struct UnreadFiles {
        pub reason: String,
        pub count: u32,
        /// The first of them, each with its folders.
        pub names: Vec<String>,
    }

    #[derive(Eq)]
    pub struct SkippedRecord { pub name: String, pub reason: String }

    /// What the backup at index `file` of the report holds that the person has since forgotten,
    /// wholly or in part. The names are held in memory alone, so they go when the engine stops.
    pub struct GetLeftOut { pub file: u32 }

    pub struct LeftOut { pub url: String, pub title: String, pub kind: Kind }

    /// Reads that backup again for these items, and restores them whole.
    pub struct BringBack { pub file: u32, pub urls: Vec<String> }

    /// The engine cannot write to `chrome.storage`, so the service worker collects these.
    pub struct TakeRestoredSettings {}

    pub struct RestoredSettings {
        #[ts(type = "Partial<Settings>")]
        pub settings: Map<String, Value>,
        /// An import is running, so more may follow.
        pub importing: bool,
    }

    #[derive(Copy, Eq)]
    pub enum ExportFormat { Json, Markdown, Backup }

    /// Covers `ids`, or else the hits of `query`, or else all that `filter` admits.
    /// A backup always covers everything.
    #[ts(optional_fields)]
    pub struct StartExport {
        pub format: ExportFormat,
        pub ids: Option<Vec<ItemId>>,
        pub query: Option<String>,
        pub filter: Option<Filter>,
        /// Put the vectors in a backup, so that restoring it embeds nothing again.
        pub vectors: Option<bool>,
    }

    pub struct StartedExport { pub id: ExportId, pub name: String, pub items: u32 }

    /// The file's next bytes travel beside the reply.
    pub struct ContinueExport { pub id: ExportId }

    pub struct ExportProgress { pub progress: f64, pub done: bool }

    pub struct CancelExport { pub id: ExportId }

    #[derive(Default)]
    #[serde(default)]
    pub struct BackupSettings {
        /// `null` turns scheduled backups off.
        pub every_days: Option<u32>,
        pub vectors: bool,
        /// With the recovery key of sync.
        pub encrypted: bool,
    }

    #[serde(tag = "type")]
    pub enum TransferEvent { ImportChanged }
}

impl ImportStage {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Waiting | Self::Checking | Self::Importing)
    }
}
