//! The exports that can be imported, one row each, and how each is recognised by its content.
//!
//! To add one, write a file that reads one of its records, and give it a row.

use retrace_protocol::transfer::ImportFormat::{self, *};

use super::record::{HtmlReader, OwnedChat, Parsed, UtcOffset};
use super::table_row::Row;
use super::{
    ai_studio, bookmarks, browser_bookmarks, chatgpt, chrome_history, claude, copilot, deepseek,
    gemini, gemini_html, gemini_workspace, grok, hister, instapaper, link_list, mistral, omnivore,
    open_webui, perplexity, pocket, raindrop, readwise, safari_history,
};
use crate::input::html::Node;

pub static JSON: &[JsonImporter] = &[
    // Before ChatGPT, whose records have a `mapping` too.
    row(Deepseek, Sign::Fields(&["mapping", "inserted_at"]), deepseek::conversation),
    row(Deepseek, Sign::Member("mapping", deepseek::is_mapping), deepseek::conversation),
    row(Chatgpt, Sign::Field("mapping"), chatgpt::conversation),
    row(Claude, Sign::Field("chat_messages"), claude::conversation).owned(claude::owner),
    row(Gemini, Sign::Test(gemini::is_activity), gemini::activity).in_parts(),
    row(Gemini, Sign::Field("conversation_turns"), gemini_workspace::conversation),
    row(ChromeHistory, Sign::List("Browser History"), chrome_history::visit).in_parts(),
    row(Grok, Sign::Fields(&["conversation", "responses"]), grok::conversation),
    row(Perplexity, Sign::Fields(&["context_uuid", "entries"]), perplexity::thread),
    row(Mistral, Sign::Fields(&["chatId", "role"]), mistral::message).in_parts(),
    row(AiStudio, Sign::Field("chunkedPrompt"), ai_studio::conversation),
    row(OpenWebui, Sign::Test(open_webui::is_chat), open_webui::conversation),
    row(OpenWebui, Sign::Member("chat", open_webui::is_chat), open_webui::conversation),
    row(OpenWebui, Sign::Member("history", open_webui::is_history), open_webui::conversation),
    row(SafariHistory, Sign::Within("history", &["url", "time_usec"]), safari_history::visit)
        .in_parts(),
    row(Omnivore, Sign::Fields(&["url", "slug", "savedAt"]), omnivore::entry).in_parts(),
    row(Hister, Sign::Fields(&["url", "added", "text"]), hister::page),
    row(Pocket, Sign::Test(pocket::has_highlights), pocket::highlights),
    row(Bookmarks, Sign::List("retraceBookmarks"), browser_bookmarks::bookmark).in_parts(),
];

pub static TABLES: &[TableImporter] = &[
    table(Pocket, &["url", "timeadded"], "timeadded", pocket::link),
    table(Instapaper, &["url", "selection"], "timestamp", instapaper::link),
    table(Raindrop, &["url", "created"], "created", raindrop::link),
    table(Readwise, &["url", "saveddate"], "saveddate", readwise::link),
    table(Instapaper, &["url", "title", "folder"], "timestamp", instapaper::link),
    table(Copilot, &["conversation", "time", "author", "message"], "time", copilot::message),
    TableImporter {
        is_month_first: true,
        ..table(Copilot, &["chatname", "author", "messagecontent"], "createdat", copilot::message)
    },
];

pub static HTML: &[HtmlImporter] = &[
    HtmlImporter { format: Bookmarks, start: bookmarks::start },
    HtmlImporter { format: Gemini, start: gemini_html::start },
    HtmlImporter { format: Pocket, start: link_list::start_pocket },
    HtmlImporter { format: Instapaper, start: link_list::start_instapaper },
];

/// The error is a clause that says what is wrong with the record.
pub type ReadRecord = fn(&str) -> Result<Parsed, String>;
type ReadRow = fn(&Row) -> Result<Parsed, String>;
type ReadOwner = fn(&str) -> Option<OwnedChat>;
type Start = fn(&Node, &UtcOffset) -> Option<Box<dyn HtmlReader>>;

pub struct JsonImporter {
    pub format: ImportFormat,
    pub sign: Sign,
    pub read: ReadRecord,
    /// It gives [`Parsed::Part`]s or [`Parsed::Listed`]s, which the survey must see.
    pub has_parts: bool,
    /// The account that a record belongs to, where one export can hold several people's.
    pub owner: Option<ReadOwner>,
}

pub enum Sign {
    /// A record has this field. The document is a list of them, holds such a list, or is one.
    Field(&'static str),
    /// A record in a list has all these fields.
    Fields(&'static [&'static str]),
    /// The same, in the document's member of this name.
    Within(&'static str, &'static [&'static str]),
    /// The document is one record, whose member of this name passes.
    Member(&'static str, fn(&str) -> bool),
    /// The records are in the document's member of this name.
    List(&'static str),
    /// The document is a list with a record that passes.
    Test(fn(&str) -> bool),
}

/// Columns are named as [`super::table_row::column_name`] spells them.
pub struct TableImporter {
    pub format: ImportFormat,
    /// The header has all of these.
    pub sign: &'static [&'static str],
    pub date: &'static str,
    /// The export itself writes dates as `1/31/2026`.
    pub is_month_first: bool,
    pub read: ReadRow,
}

const fn table(
    format: ImportFormat,
    sign: &'static [&'static str],
    date: &'static str,
    read: ReadRow,
) -> TableImporter {
    TableImporter { format, sign, date, is_month_first: false, read }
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
