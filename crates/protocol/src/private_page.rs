//! What tells a private page from a public one when no rule names its site.

wire! {
    /// What a page shows outside its main text. It is judged, and never stored.
    #[derive(Default)]
    #[serde(default)]
    pub struct PageSigns {
        /// The short labels of links, buttons and menu entries, folded ones too.
        pub controls: Vec<String>,
        /// The last part of each address on this site that a link or a form leads to.
        pub paths: Vec<String>,
        pub headings: Vec<String>,
        /// The labels of the boxes for writing in; never what they hold.
        pub writing_boxes: Vec<String>,
        /// What the page's software calls itself.
        pub software: Vec<String>,
        /// What the page tells search engines that it is, as Open Graph and schema.org types.
        pub declared_types: Vec<String>,
        /// It has a region to which messages are added as they come.
        pub has_log: bool,
        pub has_code: bool,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum PrivatePlace { Banking, Health, Messaging }
}
