//! Brings an archive of format 1 to format 2.
//!
//! Each step commits how far it got, so a kill only repeats that step. No passage changes, so
//! nothing is embedded again.

use retrace_core::exclusion::{Closed, Source, Span, Tombstone};
use retrace_core::privacy::{default_rules, read_pattern};
use retrace_core::urls;
use retrace_protocol::privacy::RuleGroup;
use retrace_protocol::trash::{TrashReason, Trashed};
use retrace_protocol::{Event, ItemId, Result, Time};
use serde::Deserialize;

use super::Archive;
use super::meta::Upgrade;
use super::{LAST_KEY, Meta, Stored, Transaction, decode, number_key};
use crate::platform::{Store, Table};

const BATCH: u32 = 1_000;

/// Format 1 hid a page that was deleted from the browser's history.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hidden {
    hidden_at: Option<Time>,
}

/// See [`Stored::untimed_turns`]. An import's turns owe nothing to the browser's history.
fn untimed_days(stored: &Stored) -> Option<Span> {
    let days = Span { from: stored.item.first_seen, until: stored.item.last_seen() };
    (stored.is_long_chat() && !stored.item.imported).then_some(days)
}

/// The key that this release gives the item.
fn present_key(stored: &Stored) -> String {
    let prefix = if stored.key.starts_with("text:") { "text:" } else { "" };
    let address = urls::identify(&stored.item.url);
    address.map_or_else(|_| stored.key.clone(), |address| format!("{prefix}{}", address.key))
}

impl Archive {
    pub(crate) async fn upgrade(&self) -> Result<()> {
        loop {
            let mut transaction = self.begin().await;
            let (next, progress) = match transaction.meta.upgrade.clone() {
                None => return Ok(()),
                Some(Upgrade::Start) => (self.upgrade_state(&mut transaction.meta), 0.0),
                Some(Upgrade::Tombstones(from)) => {
                    (self.upgrade_tombstones(&mut transaction, &from).await?, 0.0)
                }
                Some(Upgrade::Items(from)) => {
                    let progress = f64::from(from) / f64::from(transaction.meta.next_item);
                    (self.upgrade_items(&mut transaction, from).await?, progress.min(0.99))
                }
            };
            let progress = if next.is_some() { progress } else { 1.0 };
            transaction.meta.upgrade = next;
            // An archive that cannot open cannot be made smaller either.
            transaction.make_urgent();
            transaction.commit().await?;
            self.host.announce(Event::Upgrading { progress });
        }
    }

    fn upgrade_state(&self, meta: &mut Meta) -> Option<Upgrade> {
        let (now, defaults) = (self.now(), default_rules());
        meta.device = Meta::new(&*self.host).device;
        for rule in &mut meta.rules {
            // One such as `.example.com` was stored as typed, and matched nothing.
            rule.pattern = read_pattern(&rule.pattern).unwrap_or(rule.pattern.clone());
        }
        let is_ours = |pattern: &str| meta.rules.iter().any(|rule| rule.pattern == pattern);
        let (new, removed): (Vec<_>, Vec<_>) = (defaults.iter().filter(|it| !is_ours(&it.pattern)))
            .partition(|rule| rule.group == Some(RuleGroup::Messaging));
        let edited = meta.rules.iter().filter(|rule| !defaults.contains(rule)).chain(removed);
        let edited = Vec::from_iter(edited.map(|rule| rule.pattern.clone()));
        let stamp = meta.stamp(now);
        meta.rule_edits.extend(edited.into_iter().map(|pattern| (pattern, stamp)));
        meta.rules.extend(new.into_iter().cloned());

        meta.ledger.started = Some(0);
        // Pauses went unrecorded. But the history has been followed since its copy began, so a
        // visit from then on that is not stored was kept out, and no later copy may bring it in.
        if let Some(copy) = &meta.history_copy {
            let followed = Span { from: copy.started_at, until: now - 1 };
            meta.ledger.add(Closed::Source(Source::History), followed);
        }
        Some(Upgrade::Tombstones(String::new()))
    }

    async fn upgrade_tombstones(
        &self,
        transaction: &mut Transaction<'_>,
        from: &str,
    ) -> Result<Option<Upgrade>> {
        let rows = self.store.scan(Table::Tombstones, from, LAST_KEY, BATCH).await?;
        let next = rows.last().map(|(key, _)| Upgrade::Tombstones(format!("{key}+")));
        for (key, forgotten_at) in rows {
            let forgotten_at = decode(&forgotten_at).unwrap_or(self.now());
            transaction.set(Table::Tombstones, key, &Tombstone::whole(forgotten_at));
        }
        Ok(next.or(Some(Upgrade::Items(0))))
    }

    async fn upgrade_items(
        &self,
        transaction: &mut Transaction<'_>,
        from: ItemId,
    ) -> Result<Option<Upgrade>> {
        let (mut next, mut moving, mut long_chats) = (None, Vec::new(), Vec::new());
        let rows = self.store.scan(Table::Items, &number_key(from), LAST_KEY, BATCH).await?;
        for (id, bytes) in rows.iter().filter_map(|(key, row)| Some((key.parse().ok()?, row))) {
            next = Some(Upgrade::Items(id + 1));
            // A damaged one is salvaged when it is next read.
            let Some(stored) = Stored::from_bytes(id, bytes) else { continue };
            let hidden_at = decode(bytes).ok().and_then(|Hidden { hidden_at }| hidden_at);
            let key = present_key(&stored);
            if hidden_at.is_some() || key != stored.key {
                moving.push((stored.slot(), stored.key, key, hidden_at));
            } else if let Some(days) = untimed_days(&stored) {
                long_chats.push((stored, days));
            }
        }
        let keys = moving.iter().flat_map(|(_, old, new, _)| [old.clone(), new.clone()]);
        let mut workset = self.workset(&Vec::from_iter(keys)).await?;
        // All leave before any arrives, since one may be moving to where another was.
        let records = Vec::from_iter(moving.iter().map(|(slot, ..)| workset.take(slot)));
        for (record, (_, old_key, key, hidden_at)) in records.into_iter().zip(moving) {
            let Some(mut record) = record else { continue };
            if let Some(at) = hidden_at {
                let trashed = Trashed { at, reason: TrashReason::HistoryDeleted };
                record.stored.trash(trashed, vec![Span { from: 1, until: at }]);
            }
            let tombstone = workset.tombstone(&old_key).clone();
            workset.tombstone(&key).absorb(tombstone);
            record.stored.key = key;
            record.stored.untimed_turns = untimed_days(&record.stored);
            workset.put(record, &*self.host);
        }
        for (mut chat, days) in long_chats {
            chat.untimed_turns = Some(days);
            // Another item may have joined it just now.
            match workset.get_mut(&chat.slot()) {
                Some(record) => record.stored.untimed_turns = chat.untimed_turns,
                None => transaction.put(chat, None),
            }
        }
        workset.stage(transaction);
        Ok(next)
    }
}
