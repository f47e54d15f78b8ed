//! Requests for Ask, deep search, summaries and the providers behind them.

use std::collections::BTreeMap;

use crate::Link;

requests! {
    AssistRequest {
        "ask" => Ask -> Answer,
    }
}

wire! {
    pub struct Ask { pub question: String }

    pub struct Answer { pub answer: String, pub refused: bool, pub sources: Vec<Link> }

    #[derive(Default)]
    #[serde(default)]
    pub struct AssistSettings { pub sync_keys: bool }

    /// By provider.
    #[derive(Default)]
    pub struct ProviderKeys(pub BTreeMap<String, String>);

    #[serde(tag = "type")]
    pub enum AssistEvent { LogChanged }
}
