//! What a page's paragraph is, beyond its words.

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

wire! {
    /// The default is a plain paragraph of the main text.
    #[derive(Default)]
    #[serde(default)]
    #[ts(optional_fields)]
    pub struct Form {
        /// On the page but perhaps not part of its text, as comments and captions are.
        #[serde(skip_serializing_if = "is_default")]
        #[ts(as = "Option<bool>", optional)]
        pub secondary: bool,
        /// How many lists it is in.
        #[serde(skip_serializing_if = "is_default")]
        #[ts(as = "Option<u32>", optional)]
        pub depth: u32,
        /// Set when it opens an entry of the innermost list.
        #[serde(skip_serializing_if = "is_default")]
        pub entry: Option<ListEntry>,
        #[serde(skip_serializing_if = "is_default")]
        pub shape: Option<Shape>,
        #[serde(skip_serializing_if = "is_default")]
        pub owner: Option<Owner>,
    }

    /// The part of a thread or a video that a paragraph belongs to, by which readings are merged.
    #[derive(Copy, Eq, Hash)]
    #[serde(tag = "type")]
    pub enum Owner {
        /// By a hash of the site's id for it, which is never 0.
        Post { id: u32 },
        /// On a site that counts a thread's posts, and shows them in that order.
        NumberedPost { number: u32 },
        /// A line of a transcript, or with a heading's shape a chapter's title.
        Moment { second: u32 },
    }

    /// A bullet has no number.
    #[derive(Copy)]
    pub struct ListEntry { pub number: Option<u32> }

    #[serde(tag = "type")]
    pub enum Shape {
        Heading { level: u32 },
        Quote,
        /// A listing with blank lines is several paragraphs, and all but the first `continue` it.
        Code { continues: bool },
        /// Its cells are joined by `|`. A cell may hold that sign too, so `cells` says how many of
        /// the pieces between signs belong to each cell. It is empty when each has one.
        Row { continues: bool, header: bool, cells: Vec<u32> },
        /// Opens a post, and names its author. `parent` is the id of the post that it answers.
        Byline { parent: Option<u32> },
    }

    /// A frame of the page, and the paragraphs `start..end` that were read in it.
    pub struct FramedText { pub url: String, pub start: u32, pub end: u32 }
}
