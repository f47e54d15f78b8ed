//! Requests that keep things out of the archive, or take them out.

use crate::library::NameCount;
use crate::search::Filter;
use crate::undo::UndoId;
use crate::{Item, ItemId, Time};

requests! {
    PrivacyRequest {
        "forget" => Forget -> Forgotten: Once, WRITE, [Page];
        "forgetItems" => ForgetItems -> ForgottenItems: Once, LONG, [Page];
        "spellingsOf" => SpellingsOf -> Vec<String>: Reads, QUICK, [];
        "previewForget" => PreviewForget -> ForgetPreview: Reads, LONG, [Page];
        "countFraming" => CountFraming -> u32: Reads, LONG, [Page];
        "eraseEverything" => EraseEverything -> (): Once, LONG, [Page];
        "rules" => GetRules -> Vec<Rule>: Reads, QUICK, [Page];
        "setRule" => SetRule -> RuleSet: Once, LONG, [Page];
        "patternsFor" => PatternsFor -> Patterns: Reads, STEPWISE, [Page];
        "removeRule" => RemoveRule -> (): Once, WRITE, [Page];
        "resetRules" => ResetRules -> (): Once, WRITE, [Page];
        "purgeRule" => PurgeRule -> ForgottenItems: Once, LONG, [Page];
        "countTooOld" => CountTooOld -> u32: Reads, STEPWISE, [Page];
        "usage" => GetUsage -> Usage: Reads, STEPWISE, [Page];
    }
}

wire! {
    pub struct Forget { pub url: String }

    pub struct Forgotten { pub forgotten: u32 }

    #[ts(optional_fields)]
    pub struct ForgetItems {
        pub ids: Vec<ItemId>,
        /// Delete their entries in the browser's history too.
        pub browser_history: Option<bool>,
        /// With either of these, only what was read in that time goes.
        pub after: Option<Time>,
        pub before: Option<Time>,
    }

    pub struct ForgottenItems {
        pub forgotten: u32,
        /// Loci made from these items, which still hold their text.
        pub loci: Vec<Item>,
        /// Every spelling that the browser's history is known to hold, of those that went whole.
        pub urls: Vec<String>,
        /// Those of `urls` that the history also holds with a credential, which was never stored.
        pub disguised: Vec<String>,
        pub undo: Option<UndoId>,
    }

    /// Those of `candidates` that are the same address as `url`.
    pub struct SpellingsOf { pub url: String, pub candidates: Vec<String> }

    /// Lists what a bulk forget would cover: a search's hits, or all that the filter admits.
    #[ts(optional_fields)]
    pub struct PreviewForget {
        pub query: Option<String>,
        pub filter: Filter,
        /// For a site or a time rather than a list in view: takes in the Trash, and no locus.
        pub all_reading: Option<bool>,
    }

    pub struct ForgetPreview {
        pub candidates: Vec<ForgetCandidate>,
        /// The search has more hits by words than one search can list.
        pub more: bool,
    }

    pub struct ForgetCandidate {
        pub id: ItemId,
        /// False for a hit found only by meaning.
        pub ticked: bool,
        pub in_trash: bool,
    }

    /// How many other pages showed these items in a frame, and lose that text if they are forgotten.
    pub struct CountFraming { pub ids: Vec<ItemId> }

    /// Deletes the database and every file: items, loci, projects, rules and Ask chats.
    /// This device leaves sync.
    #[ts(optional_fields)]
    pub struct EraseEverything {
        /// Also deletes the synced files, and has the other devices move everything to the Trash.
        pub everywhere: Option<bool>,
    }

    #[derive(Eq)]
    pub struct Rule {
        /// A host with its subdomains, optionally followed by a path prefix. `*` matches any run.
        pub pattern: String,
        pub level: RuleLevel,
        /// Set on the rules that Retrace starts with.
        pub group: Option<RuleGroup>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum RuleLevel { Allow, TitleOnly, Nothing }

    #[derive(Copy, Eq)]
    pub enum RuleGroup { Webmail, Messaging, Banks, PasswordManagers, Health, SignIn }

    pub struct GetRules {}

    pub struct SetRule { pub pattern: String, pub level: RuleLevel }

    pub struct RuleSet {
        pub rule: Rule,
        /// Stored items, in the Trash too, that `purgeRule` would forget or strip to their title.
        pub matches: Vec<ItemId>,
        /// Those of them that would lose only the text of a frame that the rule covers.
        pub framing: Vec<ItemId>,
    }

    /// The rules that could keep these items out for good.
    pub struct PatternsFor { pub ids: Vec<ItemId> }

    pub struct Patterns {
        /// One for each item. Empty if they are many, or if a rule cannot tell one from its site.
        pub pages: Vec<String>,
        /// The 50 with the most of these items, most first.
        pub sites: Vec<NameCount>,
    }

    pub struct RemoveRule { pub pattern: String }

    /// Brings back the default rules; the user's own stay.
    pub struct ResetRules {}

    /// Touches only those of `ids` that the rule still matches.
    pub struct PurgeRule { pub pattern: String, pub ids: Vec<ItemId> }

    /// How many items an age limit of `days` would move to the Trash now.
    pub struct CountTooOld { pub days: u32 }

    pub struct GetUsage {}

    pub struct Usage {
        pub pages: u32,
        pub conversations: u32,
        pub loci: u32,
        pub visits: u32,
        pub index_bytes: u64,
        pub vector_bytes: u64,
    }
}
