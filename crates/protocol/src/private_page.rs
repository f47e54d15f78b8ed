//! What tells a private page from a public one when no rule names its site.

wire! {
    /// What a page shows outside its main text.
    #[derive(Default)]
    #[serde(default)]
    pub struct PageSigns {
        pub signed_in: bool,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum PrivatePlace { Banking, Health, Messaging }
}
