//! An exchange as the chat log and a backup keep it. Every field has a default, so that a later
//! release can add more.

use serde::{Deserialize, Serialize};

use crate::search::PassageAt;
use crate::{Error, Time};

/// `R` names an item: its id in the log, and its URL in a backup.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SavedExchange<R: Default = String> {
    pub kind: ExchangeKind,
    pub time: Time,
    pub question: String,
    /// The words that a follow-up is searched with, beside its own.
    pub topic: String,
    /// It ran to its end, and was neither stopped nor interrupted.
    pub finished: bool,
    pub problem: Option<Error>,
    pub model: Option<String>,
    pub scrubbed: bool,
    /// What the model wrote, or a summary made on the device.
    pub text: String,
    /// What was left out, in counts alone.
    pub note: Option<String>,
    /// An answer that tells the topics of a period.
    pub is_overview: bool,
    /// The sources of an answer or a summary, a refusal's nearest hits, or a deep search's picks.
    pub sources: Vec<Citation<R>>,
    /// Other items that `text` may repeat, such as the sources of the answers before a follow-up.
    pub background: Vec<R>,
    pub keywords: Vec<String>,
    pub own_keywords: bool,
    pub unranked: bool,
    pub local_hits: Vec<Citation<R>>,
    pub candidates: Vec<R>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ExchangeKind {
    #[default]
    Answer,
    Refusal,
    Deep,
    Summary,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Citation<R: Default> {
    pub item: R,
    pub open_url: String,
    pub passage: Option<PassageAt>,
    pub excerpt: String,
    /// The item's own sentences that answer the question, as plain lines and fenced listings.
    pub quotes: Vec<String>,
    /// Why the model picked it.
    pub reason: String,
}

impl<R: Default> SavedExchange<R> {
    /// The items that are shown as links.
    pub fn cited(&self) -> impl Iterator<Item = &R> {
        self.sources.iter().chain(&self.local_hits).map(|citation| &citation.item)
    }

    pub fn items(&self) -> impl Iterator<Item = &R> {
        self.cited().chain(&self.background).chain(&self.candidates)
    }

    /// Names each item anew. One that gets no name is taken out, and with it all that the model
    /// wrote, since there is no telling which of those words came from that item.
    pub fn rename<S: Default>(self, name: impl Fn(&R) -> Option<S>) -> SavedExchange<S> {
        let whole = self.items().all(|item| name(item).is_some());
        let written = |text: String| if whole { text } else { String::new() };
        let cite = |Citation { item, open_url, passage, excerpt, quotes, reason }| {
            let (item, reason) = (name(&item)?, written(reason));
            Some(Citation { item, open_url, passage, excerpt, quotes, reason })
        };
        SavedExchange {
            kind: self.kind,
            time: self.time,
            question: self.question,
            topic: self.topic,
            finished: self.finished,
            problem: self.problem,
            model: self.model,
            scrubbed: self.scrubbed || !whole,
            text: written(self.text),
            note: self.note.filter(|_| whole),
            is_overview: self.is_overview,
            sources: self.sources.into_iter().filter_map(cite).collect(),
            background: self.background.iter().filter_map(&name).collect(),
            keywords: self.keywords,
            own_keywords: self.own_keywords,
            unranked: self.unranked,
            local_hits: self.local_hits.into_iter().filter_map(cite).collect(),
            candidates: self.candidates.iter().filter_map(&name).collect(),
        }
    }
}
