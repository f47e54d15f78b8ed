//! How an exchange is stored: a small head, the exchange itself, and the prompts that were sent.

use retrace_protocol::assist::{ExchangeId, SavedExchange, Sent, Speaker};
use retrace_protocol::{ItemId, ProjectId, Time};
use serde::{Deserialize, Serialize};

use super::prompts::record_start;
use crate::archive::{Transaction, number_key};
use crate::platform::Table;

pub const HEADS: &str = "ask/head/";
pub const EXCHANGES: &str = "ask/exchange/";
pub const PROMPTS: &str = "ask/sent/";
const REMOVED: &str = "[removed when an item was forgotten]";

pub type Saved = SavedExchange<ItemId>;

#[derive(Serialize, Deserialize)]
pub struct Head {
    pub id: ExchangeId,
    pub project: ProjectId,
    pub time: Time,
    pub follows: Option<ExchangeId>,
    pub items: Vec<ItemId>,
}

#[derive(Serialize, Deserialize)]
pub struct SentRecord {
    pub sent: Sent,
    /// The item behind each numbered line of the last message.
    pub items: Vec<ItemId>,
}

impl SentRecord {
    pub fn scrub(&mut self, is_gone: &dyn Fn(ItemId) -> bool) {
        let gone = (1..).zip(&self.items).filter(|&(_, &id)| is_gone(id));
        let starts = Vec::from_iter(gone.map(|(number, _)| record_start(number)));
        for message in &mut self.sent.messages {
            let lines = message.text.split('\n').map(|line| {
                if starts.iter().any(|start| line.starts_with(start)) { REMOVED } else { line }
            });
            message.text = match message.speaker {
                Speaker::Assistant => REMOVED.into(),
                _ => Vec::from_iter(lines).join("\n"),
            };
        }
    }
}

pub fn key(prefix: &str, id: ExchangeId) -> String {
    format!("{prefix}{}", number_key(id))
}

pub fn write(
    transaction: &mut Transaction,
    id: ExchangeId,
    project: ProjectId,
    follows: Option<ExchangeId>,
    saved: &Saved,
) {
    let items = saved.items().copied().collect();
    let head = Head { id, project, time: saved.time, follows, items };
    transaction.set(Table::Records, key(HEADS, id), &head);
    transaction.set(Table::Records, key(EXCHANGES, id), saved);
}
