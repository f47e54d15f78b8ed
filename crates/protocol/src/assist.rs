//! Requests for Ask, deep search, summaries and the providers behind them.

use std::collections::BTreeMap;

pub use crate::saved_exchange::{Citation, ExchangeKind, SavedExchange};
use crate::search::{Block, Filter, PassageAt};
use crate::{Error, Item, ItemId, Link, ProjectId, Time};

pub type ExchangeId = u32;

pub const DEFAULT_CONTEXT_CHARS: u32 = 12_000;

requests! {
    AssistRequest {
        "ask" => Ask -> Answer: Once, REMOTE, [Page];
        "context" => GetContext -> Context: Reads, STEPWISE, [Page];
        "hitContext" => GetHitContext -> Context: Reads, STEPWISE, [Page, Overlay];
        "deepSearch" => DeepSearch -> Exchange: Once, REMOTE, [Page];
        "summarise" => Summarise -> Exchange: Once, REMOTE, [Page];
        "cancelExchange" => CancelExchange -> (): Repeatable, QUICK, [Page];
        "chatLog" => GetChatLog -> Vec<Exchange>: Reads, STEPWISE, [Page];
        "clearChatLog" => ClearChatLog -> (): Once, WRITE, [Page];
        "pruneChatLog" => PruneChatLog -> (): Repeatable, WRITE, [Page];
        "sent" => GetSent -> Vec<Sent>: Reads, QUICK, [Page];
        "providers" => GetProviders -> Providers: Reads, QUICK, [Page];
        "listModels" => ListModels -> Vec<ModelInfo>: Reads, REMOTE, [Page];
        "testProvider" => TestProvider -> (): Reads, REMOTE, [Page];
        "embeddingCost" => GetEmbeddingCost -> EmbeddingCost: Reads, STEPWISE, [Page];
    }
}

wire! {
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct Ask {
        pub question: String,
        /// Where to look. Left out, it looks everywhere and is logged in the active project.
        pub project: Option<ProjectId>,
        /// The answer that this question may be following up.
        pub after: Option<ExchangeId>,
    }

    pub struct Answer {
        pub answer: String,
        pub refused: bool,
        pub sources: Vec<Link>,
        pub id: ExchangeId,
        /// See [`Written::note`].
        pub note: Option<String>,
        /// Why the provider's answer is missing or incomplete.
        pub problem: Option<Error>,
    }

    /// The best hits of `query`, or the items at `urls`, or with both their passages that match first.
    #[ts(optional_fields)]
    pub struct GetContext {
        pub query: Option<String>,
        pub urls: Option<Vec<String>>,
        /// In UTF-16 code units.
        pub max_chars: Option<u32>,
    }

    /// Of each hit, what its preview shows. An item in which nothing matches is given from its start.
    #[ts(optional_fields)]
    pub struct GetHitContext {
        pub hits: Vec<HitAt>,
        pub query: Option<String>,
        pub max_chars: Option<u32>,
    }

    #[ts(optional_fields)]
    pub struct HitAt { pub id: ItemId, pub passage: Option<PassageAt> }

    #[derive(Default)]
    pub struct Context {
        pub markdown: String,
        /// How many items it quotes.
        pub items: u32,
    }

    /// Needs a provider. Without one, "Search deeper" is a `thorough` search.
    #[ts(optional_fields)]
    pub struct DeepSearch {
        pub question: String,
        pub filter: Option<Filter>,
        pub depth: Option<Depth>,
        /// The question's words, from the service worker, which has the browser's dictionaries for
        /// scripts without spaces.
        pub words: Option<Vec<String>>,
    }

    #[derive(Copy, Eq, Default)]
    pub enum Depth { Superficial, #[default] Regular, Exhaustive, Sheerlock }

    /// Covers what the filter admits: a sitting, a day or a project.
    pub struct Summarise {
        pub title: String,
        pub filter: Filter,
        /// Have the provider write it. Otherwise topics are grouped on the device.
        pub prose: bool,
    }

    /// One question and what came of it.
    pub struct Exchange {
        pub id: ExchangeId,
        pub project: ProjectId,
        pub time: Time,
        pub question: String,
        pub stage: Stage,
        pub outcome: Outcome,
        /// What failed. The outcome then holds the local result.
        pub problem: Option<Error>,
        /// The model that was asked, if anything left the device.
        pub model: Option<String>,
        /// Text was removed because an item it drew on has been forgotten.
        pub scrubbed: bool,
    }

    #[derive(Copy, Eq)]
    pub enum Stage { Expanding, Searching, Picking, Writing, Done, Cancelled }

    #[serde(tag = "type")]
    pub enum Outcome {
        Answer(Written),
        Summary(Written),
        Refusal { nearest: Vec<Reference> },
        Deep(Findings),
    }

    #[derive(Default)]
    pub struct Written {
        /// An answer cites its first source as `[1]`. A summary is Markdown with its own links.
        pub text: String,
        /// `text` laid out. Where there are sources, every link is the `openUrl` of one.
        pub blocks: Vec<Block>,
        pub sources: Vec<Reference>,
        /// The sources' own sentences, where no model has given a whole answer.
        pub quotes: Vec<Block>,
        /// What was left out. `text` ends in it, unless it is a model's answer.
        pub note: Option<String>,
        /// `blocks` name every source already.
        pub lists_sources: bool,
    }

    #[derive(Default)]
    pub struct Findings {
        pub keywords: Vec<String>,
        /// The model gave no usable keywords, so these are the question's own words.
        pub own_keywords: bool,
        pub picks: Vec<Reference>,
        /// The model gave no usable ranking, so the picks are the first candidates.
        pub unranked: bool,
        /// The question's best hits on the device.
        pub local: Vec<Reference>,
        pub candidates: Vec<ItemId>,
    }

    /// An item that an exchange links to.
    pub struct Reference {
        #[serde(flatten)]
        pub item: Item,
        pub open_url: String,
        pub passage: Option<PassageAt>,
        pub excerpt: String,
        /// Why the model picked it, in a deep search.
        pub reason: String,
    }

    pub struct CancelExchange { pub id: ExchangeId }

    /// The latest 200, oldest first.
    pub struct GetChatLog { pub project: ProjectId }

    pub struct ClearChatLog { pub project: ProjectId }

    /// Deletes what is older than the `keepLog` setting allows.
    pub struct PruneChatLog {}

    pub struct GetSent { pub id: ExchangeId }

    /// One prompt, as it left the device.
    pub struct Sent { pub url: String, pub model: String, pub messages: Vec<SentMessage> }

    pub struct SentMessage { pub speaker: Speaker, pub text: String }

    #[derive(Copy, Eq)]
    pub enum Speaker { System, User, Assistant }

    #[derive(Copy, Eq)]
    pub enum Provider { Gemini, Openai, Anthropic, Compatible, BuiltIn }

    #[derive(Eq)]
    pub struct ModelChoice {
        pub provider: Provider,
        pub model: String,
        /// A compatible server's base address. The other providers' addresses are fixed.
        #[serde(default)]
        pub server: String,
    }

    pub struct GetProviders {}

    pub struct Providers {
        pub presets: Vec<Preset>,
        /// The origins that a key is saved for.
        pub keyed: Vec<String>,
    }

    pub struct Preset {
        pub provider: Provider,
        pub name: String,
        pub base: String,
        /// The default first.
        pub chat_models: Vec<String>,
        pub embedding_models: Vec<String>,
    }

    #[ts(optional_fields)]
    pub struct ListModels { pub choice: ModelChoice, pub key: Option<TrialKey> }

    pub struct ModelInfo {
        pub id: String,
        /// As `YYYY-MM-DD`, where the provider has announced one.
        pub shutdown_date: Option<String>,
    }

    /// Sends the model one fixed word and nothing from the archive.
    #[ts(optional_fields)]
    pub struct TestProvider {
        pub choice: ModelChoice,
        pub embedding: bool,
        pub key: Option<TrialKey>,
    }

    pub struct GetEmbeddingCost {}

    /// What a provider's embedding model is sent to cover today's archive.
    pub struct EmbeddingCost { pub items: u32, pub bytes: u64 }

    #[derive(Default)]
    #[serde(default)]
    pub struct AssistSettings {
        /// Writes answers, keywords and summaries. `null` keeps all of it on the device.
        pub chat: Option<ModelChoice>,
        /// Replaces the local embedding model.
        pub embedding: Option<ModelChoice>,
        pub depth: Depth,
        pub keep_log: KeepLog,
        pub sync_keys: bool,
    }

    #[derive(Copy, Eq, Default)]
    pub enum KeepLog { Day, Week, Month, #[default] UntilCleared }

    #[serde(tag = "type")]
    pub enum AssistEvent {
        /// An exchange has begun, advanced or ended.
        Advanced { exchange: Box<Exchange> },
        /// Exchanges were deleted or scrubbed.
        LogChanged,
    }
}

/// By origin, so that a key can only go to the server it was saved for.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
pub struct ProviderKeys(pub BTreeMap<String, String>);

impl std::fmt::Debug for ProviderKeys {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_set().entries(self.0.keys()).finish()
    }
}

/// Used for one request in place of the saved key, and not kept.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
pub struct TrialKey(pub String);

impl std::fmt::Debug for TrialKey {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("TrialKey")
    }
}

impl Depth {
    pub fn keywords(self) -> usize {
        match self {
            Self::Superficial => 5,
            Self::Regular => 20,
            Self::Exhaustive => 50,
            Self::Sheerlock => 100,
        }
    }
}

impl KeepLog {
    /// In milliseconds.
    pub fn max_age(self) -> Option<Time> {
        match self {
            Self::Day => Some(crate::DAY),
            Self::Week => Some(7 * crate::DAY),
            Self::Month => Some(30 * crate::DAY),
            Self::UntilCleared => None,
        }
    }
}
