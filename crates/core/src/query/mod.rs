//! What a person types into the search box, taken apart.
//!
//! Parsing never fails: whatever is not a well-formed operator is searched as text.
//! [`Recollection`] reads the rest as a memory, for search and for Ask.

mod calendar;
mod dates;
mod frame;
mod hint;
mod parse;
mod recollection;
#[cfg(test)]
mod tests;
mod units;
mod vocabulary;

pub use calendar::{Calendar, Period};
pub use hint::{Clue, Hint, Site};
pub use parse::{means_name, parse};
pub use recollection::Recollection;
use retrace_protocol::{Kind, Role, Time};
pub use vocabulary::Form;

/// What `is:video` means, with their subdomains.
pub const VIDEO_SITES: [&str; 10] = [
    "bilibili.com",
    "dailymotion.com",
    "loom.com",
    "nebula.tv",
    "ted.com",
    "tiktok.com",
    "twitch.tv",
    "vimeo.com",
    "youtu.be",
    "youtube.com",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Query {
    /// Every one must hold. The word index ignores them, because it does not know these facts.
    pub filters: Vec<QueryFilter>,
    /// Only this side of conversations is searched.
    pub from: Option<Role>,
    /// Whether the address must have the word `pdf`, or must not.
    pub pdf: Option<bool>,
    pub clauses: Vec<Clause>,
    /// What looks like an operator but is none, and is searched as text.
    pub misread: Vec<String>,
}

/// One operator, or several joined by `OR`.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice<T> {
    /// Never empty.
    pub any_of: Vec<T>,
    pub negated: bool,
}

pub type QueryFilter = Choice<Condition>;
pub type Clause = Choice<Wording>;

#[derive(Debug, Clone, PartialEq)]
pub enum Condition {
    /// A host as URLs spell it (lower case, Punycode), without `www.`.
    Site(String),
    Is(Kind),
    /// A page or a visit that is no video.
    Article,
    Video,
    /// As typed; so are the names of rooms and projects.
    Tag(String),
    Room(String),
    Project(String),
    /// Seen at some time before this one.
    Before(Time),
    /// Seen at this time or later.
    After(Time),
}

/// A run of text between spaces, or between quotes.
#[derive(Debug, Clone, PartialEq)]
pub struct Wording {
    pub text: String,
    pub quoted: bool,
    pub in_title: bool,
    /// It ends the query, so its last word may be half typed.
    pub unfinished: bool,
}

impl<T> Choice<T> {
    /// Whether an item passes, given a test of one alternative against it.
    pub fn holds(&self, test: impl FnMut(&T) -> bool) -> bool {
        self.any_of.iter().any(test) != self.negated
    }
}

impl Clause {
    /// Plain words only rank items. Phrases, exclusions and `title:` also rule items out.
    pub fn binds(&self) -> bool {
        self.negated || self.any_of.iter().any(|wording| wording.quoted || wording.in_title)
    }
}

impl Query {
    /// The text to embed: everything sought, without operators or exclusions.
    pub fn meaning_text(&self) -> String {
        self.sought().map(|wording| wording.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// False when the query is empty, or only filters and exclusions.
    pub fn has_words(&self) -> bool {
        self.sought().next().is_some()
    }

    pub(crate) fn sought(&self) -> impl Iterator<Item = &Wording> {
        self.clauses.iter().filter(|clause| !clause.negated).flat_map(|clause| &clause.any_of)
    }
}
