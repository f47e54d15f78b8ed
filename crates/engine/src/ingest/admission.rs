//! Whether an item may be stored at all, and how much of it.

use retrace_core::privacy::governing_rule;
use retrace_core::urls::Address;
use retrace_protocol::capture::Skip;
use retrace_protocol::privacy::RuleLevel;
use retrace_protocol::{CaptureMode, NewItem, Time};
use sha2::{Digest, Sha256};

use super::Origin;
use crate::Engine;
use crate::archive::{Meta, Stored};

/// A tombstone names its item only by this hash. A chat's fallback page shares the chat's.
pub fn tombstone_key(key: &str) -> String {
    format!("{:x}", Sha256::digest(key.strip_prefix("text:").unwrap_or(key)))
}

impl Origin {
    /// The user asked for exactly this item to be saved.
    pub(super) fn is_deliberate(self) -> bool {
        matches!(
            self,
            Self::Request | Self::Page { manual: true, .. } | Self::Chat { manual: true, .. }
        )
    }

    /// When the user came to the page, for the origins that follow the user around.
    fn arrival(self, item: &NewItem) -> Option<Time> {
        match self {
            Self::Page { opened_at, .. } | Self::Chat { opened_at, .. } => Some(opened_at),
            Self::History => Some(item.time.unwrap_or(0)),
            Self::Request | Self::Import => None,
        }
    }
}

impl Engine {
    /// Why the settings keep Retrace from capturing this address unasked.
    pub(crate) fn held_back(&self, meta: &Meta, address: &Address, origin: Origin) -> Option<Skip> {
        let settings = self.settings.borrow();
        let source_is_on = match origin {
            Origin::History => settings.history,
            _ if address.is_chat => settings.chats,
            _ => settings.pages,
        };
        let is_listed = || governing_rule(&meta.rules, &address.url).is_some();
        match settings.capture_mode {
            _ if !source_is_on => Some(Skip::SourceOff),
            // The service worker drops visits made during a pause; the copy brings only older ones.
            _ if origin != Origin::History && settings.is_paused(self.now()) => Some(Skip::Paused),
            CaptureMode::Manual => Some(Skip::ManualOnly),
            CaptureMode::AllowList if !is_listed() => Some(Skip::NotAllowListed),
            _ => None,
        }
    }

    /// Strips `item` to its title where a rule says so.
    pub(super) fn admit(
        &self,
        meta: &Meta,
        item: &mut NewItem,
        address: &Address,
        origin: Origin,
        known: Option<&Stored>,
        forgotten_at: Option<Time>,
    ) -> Result<(), Skip> {
        match governing_rule(&meta.rules, &address.url) {
            Some(rule) if rule.level == RuleLevel::Nothing => {
                return Err(Skip::Rule { rule: rule.clone() });
            }
            Some(rule) if rule.level == RuleLevel::TitleOnly => {
                (item.text, item.turns, item.notices) = (None, None, None)
            }
            _ => {}
        }
        if origin.is_deliberate() {
            return Ok(());
        }
        let hidden_at = known.and_then(|stored| stored.hidden_at);
        let stays_out = match origin.arrival(item) {
            Some(arrived) => {
                if let Some(skip) = self.held_back(meta, address, origin) {
                    return Err(skip);
                }
                // Only a fresh visit brings a page back. Reopening a chat is too easily done.
                (address.is_chat && forgotten_at.is_some() && known.is_none())
                    || [forgotten_at, hidden_at, Some(meta.erased_at)]
                        .iter()
                        .flatten()
                        .any(|&at| at > 0 && arrived <= at)
            }
            None => hidden_at.is_some() || (forgotten_at.is_some() && known.is_none()),
        };
        if stays_out { Err(Skip::Forgotten) } else { Ok(()) }
    }
}
