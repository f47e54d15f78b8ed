//! Requests that find items.

use crate::{FullItem, Item, ItemId, Kind, ProjectId, RoomId, Time};

pub const DEFAULT_LIMIT: u32 = 20;
pub const MAX_LIMIT: u32 = 1_000;
pub const MAX_QUERY_CHARS: usize = 4_000;

requests! {
    SearchRequest {
        "search" => Search -> SearchResults: Reads, STEPWISE, [Page, Overlay];
        "moreHits" => GetMoreHits -> MoreHits: Reads, STEPWISE, [Page, Overlay];
        "preview" => GetPreview -> Preview: Reads, STEPWISE, [Page, Overlay];
        "read" => Read -> Option<Reading>: Reads, STEPWISE, [Page];
        "items" => GetItems -> Vec<Item>: Reads, STEPWISE, [Page];
    }
}

wire! {
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct Search {
        pub query: String,
        pub limit: Option<u32>,
        /// Leaves out so many from the start of a query with no subject, whose list has no end.
        pub skip: Option<u32>,
        pub mode: Option<Mode>,
        pub filter: Option<Filter>,
        /// Names one search box. A newer search from it cancels the older, with `cancelled`.
        pub search_box: Option<String>,
    }

    #[derive(Copy, Eq, Default)]
    pub enum Mode {
        #[default]
        Auto,
        /// Never waits for a model.
        Words,
        Meaning,
        /// `auto` plus the local second pass.
        Thorough,
    }

    /// Every field that is present must hold.
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct Filter {
        pub project: Option<ProjectId>,
        pub room: Option<RoomId>,
        pub kind: Option<Kind>,
        /// A host, with its subdomains.
        pub site: Option<String>,
        pub tag: Option<String>,
        /// Seen on some day at or after this time.
        pub after: Option<Time>,
        /// Seen on some day before this time.
        pub before: Option<Time>,
    }

    #[derive(Default)]
    pub struct SearchResults {
        pub hits: Vec<Hit>,
        /// When the filter's project has no hit by words, how many items the others have.
        pub elsewhere: u32,
        /// The query is not in the local model's language, so only words were matched.
        pub english_only: bool,
        /// Why meaning or the second pass is missing from these hits, when a model failed.
        pub problem: Option<crate::Error>,
        /// A model has not answered in time, so these hits go without it. It works on, and the same
        /// search made again gets its answer.
        pub late: bool,
        /// What the query was taken to say beside its subject.
        pub chips: Vec<Chip>,
        /// Operators that were not understood, and were searched as text.
        pub misread: Vec<String>,
    }

    /// Words that raise the hits that fit them, and rule none out.
    pub struct Chip {
        pub kind: ChipKind,
        /// As typed.
        pub text: String,
        /// The start and the end of a time.
        pub period: Option<(Time, Time)>,
        /// The query with operators that require it. Filler has none.
        pub strict_query: Option<String>,
        /// The query with these words searched like any others.
        pub literal_query: String,
    }

    #[derive(Copy, Eq)]
    pub enum ChipKind { Time, Form, Site, Speaker, Filler }

    pub struct Hit {
        #[serde(flatten)]
        pub item: Item,
        /// Plain text from the passage that matched. A chat's has a line for the prompt and one for
        /// the reply, each led by its speaker's name and a colon.
        pub excerpt: String,
        pub marks: Vec<Span>,
        pub title_marks: Vec<Span>,
        pub score: f64,
        /// When it was last seen, within the time that the search names if it was seen then.
        pub seen_at: Time,
        /// `null` when the query was empty.
        pub found_by: Option<FoundBy>,
        /// Only a faint match.
        pub weak: bool,
        pub passage: Option<PassageAt>,
        /// `url`, made to lead to the passage where it can be: by a text fragment, or a video's time.
        pub open_url: String,
    }

    /// Start and end, in UTF-16 code units.
    #[derive(Copy, Eq)]
    pub struct Span(pub u32, pub u32);

    #[derive(Copy, Eq)]
    pub enum FoundBy { Words, Meaning, Both }

    /// Where a passage is.
    pub struct PassageAt {
        /// Set when it is in one of the item's dated copies, to which `turn` and `span` then refer.
        pub copy: Option<CopyAt>,
        /// Index into a conversation's turns.
        pub turn: Option<u32>,
        /// The site's id for that turn.
        pub turn_id: Option<String>,
        /// Who spoke in that turn.
        pub speaker: Option<crate::Role>,
        /// Within that turn's text, or the item's.
        pub span: Span,
        /// Where a chat's excerpt has this passage's words, apart from the other side's.
        pub in_excerpt: Option<Span>,
        /// When a video says the words that matched.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub second: Option<u32>,
    }

    pub struct CopyAt { pub index: u32, pub time: Time }

    /// Asks for the good hits of a search beyond those on show.
    #[ts(optional_fields)]
    pub struct GetMoreHits {
        pub query: String,
        pub filter: Option<Filter>,
        pub shown: Vec<ItemId>,
        /// Without it, `ids` stops at 1,000.
        pub every_id: Option<bool>,
        /// As in a search.
        pub search_box: Option<String>,
    }

    pub struct MoreHits {
        pub count: u32,
        /// Best first.
        pub ids: Vec<ItemId>,
        /// The ranking ends, at 1,000 hits, before the good ones do.
        pub capped: bool,
    }

    /// With a hit's `passage`, its matching passages in their surroundings. Otherwise its start.
    #[ts(optional_fields)]
    pub struct GetPreview {
        pub id: ItemId,
        pub query: Option<String>,
        pub passage: Option<PassageAt>,
    }

    #[derive(Default)]
    pub struct Preview {
        /// In the order of the text. Empty if the item has none, or is gone.
        pub parts: Vec<PreviewPart>,
        pub gap_after: bool,
    }

    /// Passages that follow one another in one turn or text.
    pub struct PreviewPart {
        /// Set on the first part of each turn.
        pub speaker: Option<String>,
        /// Set when it is from a dated copy.
        pub copy_time: Option<Time>,
        pub gap_before: bool,
        /// About where the hit's passage begins, on the scale of the blocks' `start`.
        pub best_at: Option<u32>,
        pub blocks: Vec<Block>,
    }

    /// Fetches an item for the reader.
    #[ts(optional_fields)]
    pub struct Read {
        pub id: ItemId,
        /// Words to mark.
        pub query: Option<String>,
        /// That of a hit's passage.
        pub second: Option<u32>,
    }

    pub struct Reading {
        pub item: FullItem,
        /// One list for each turn, or a single list for `text`.
        pub parts: Vec<Vec<Block>>,
        /// The same for each of the item's dated copies.
        pub copies: Vec<Vec<Vec<Block>>>,
        /// The command that goes on with a coding agent's session.
        pub resume: Option<String>,
        /// The item's `url`, or a video's at the second that was asked for.
        pub open_url: String,
    }

    /// Stored text laid out for display. It holds no markup, so a view builds only elements it knows.
    #[serde(tag = "type")]
    pub enum Block {
        /// `start` is where the block begins in its turn or text, in UTF-16 code units.
        Paragraph { start: u32, runs: Vec<Run> },
        Heading { start: u32, level: u8, runs: Vec<Run> },
        Code { start: u32, language: String, runs: Vec<Run> },
        Quote { blocks: Vec<Block> },
        /// `first` is the number of an ordered list's first entry.
        List { first: Option<u32>, entries: Vec<Vec<Block>> },
        /// The first row is the header, and has no cells if the table has none.
        Table { start: u32, rows: Vec<Vec<Vec<Run>>> },
        Rule,
        /// A page's secondary text. Its `start`s count on from the end of the main text.
        Secondary { blocks: Vec<Block> },
        /// One of a thread's, so many replies deep. Its byline is a paragraph of strong runs.
        Post { level: u32, blocks: Vec<Block> },
        /// A chapter's title or some lines of a transcript. `link` plays the video from `time`.
        Moment { time: String, link: Option<String>, blocks: Vec<Block> },
    }

    #[derive(Default)]
    pub struct Run {
        pub text: String,
        pub strong: bool,
        pub emphasis: bool,
        pub code: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        pub struck: bool,
        /// It is the box of a task list's entry, ticked or not.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub task: Option<bool>,
        /// Matches the query.
        pub marked: bool,
        /// Always `http` or `https`.
        pub link: Option<String>,
    }

    /// Ids that name nothing are left out.
    #[ts(optional_fields)]
    pub struct GetItems {
        pub ids: Vec<ItemId>,
        /// Give those in the Trash too.
        pub trashed: Option<bool>,
    }
}
