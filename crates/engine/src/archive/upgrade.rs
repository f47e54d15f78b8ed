//! Brings an archive of format 1 to format 2, and its items to their present keys.
//!
//! Each step commits how far it got, so a kill only repeats that step. No passage changes, so
//! nothing is embedded again.

use retrace_core::exclusion::{Closed, Source, Span, Tombstone};
use retrace_core::privacy::{default_rules, read_pattern};
use retrace_core::urls::{self, Address, fallback_key, key_behind_fallback};
use retrace_protocol::privacy::RuleGroup;
use retrace_protocol::trash::{TrashReason, Trashed};
use retrace_protocol::{Event, ItemId, Result, Time};
use serde::Deserialize;

use super::Archive;
use super::meta::Upgrade;
use super::{LAST_KEY, Meta, Record, Stored, Transaction, Workset, decode, number_key};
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

/// With the key that this release gives the item.
fn present_address(stored: &Stored) -> Option<Address> {
    let mut address = urls::identify(&stored.item.url).ok()?;
    if key_behind_fallback(&stored.key) != stored.key {
        address.key = fallback_key(&address.key);
    }
    Some(address)
}

impl Archive {
    pub(crate) async fn upgrade(&self) -> Result<()> {
        loop {
            let mut transaction = self.begin().await;
            let next_item = f64::from(transaction.meta.next_item);
            let half = |from: ItemId| (f64::from(from) / next_item).min(0.98) / 2.0;
            let (next, progress) = match transaction.meta.upgrade.clone() {
                None => return Ok(()),
                Some(Upgrade::Start) => (self.upgrade_state(&mut transaction.meta), 0.0),
                Some(Upgrade::Tombstones(from)) => {
                    (self.upgrade_tombstones(&mut transaction, &from).await?, 0.0)
                }
                Some(Upgrade::Items(from)) => {
                    (self.upgrade_items(&mut transaction, from).await?, half(from))
                }
                Some(Upgrade::Keys(from)) => {
                    (self.upgrade_keys(&mut transaction, from).await?, 0.5 + half(from))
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
            let tombstone = Tombstone { is_former: true, ..Tombstone::whole(forgotten_at) };
            transaction.set(Table::Tombstones, key, &tombstone);
        }
        Ok(next.or(Some(Upgrade::Items(0))))
    }

    /// Gives the next batch with the rows that it was read from, and where the one after it starts.
    async fn items_from(&self, from: ItemId) -> Result<(Vec<(Stored, Vec<u8>)>, Option<ItemId>)> {
        let rows = self.store.scan(Table::Items, &number_key(from), LAST_KEY, BATCH).await?;
        let rows = rows.into_iter().filter_map(|(key, row)| Some((key.parse().ok()?, row)));
        let rows: Vec<(ItemId, Vec<u8>)> = rows.collect();
        let next = rows.last().map(|(id, _)| id + 1);
        // A damaged one is salvaged when it is next read.
        let read = |(id, row): (ItemId, Vec<u8>)| Some((Stored::from_bytes(id, &row)?, row));
        Ok((rows.into_iter().filter_map(read).collect(), next))
    }

    async fn upgrade_items(
        &self,
        transaction: &mut Transaction<'_>,
        from: ItemId,
    ) -> Result<Option<Upgrade>> {
        let (items, next) = self.items_from(from).await?;
        for (before, row) in items {
            let mut stored = before.clone();
            stored.untimed_turns = untimed_days(&stored);
            if let Some(at) = decode(&row).ok().and_then(|Hidden { hidden_at }| hidden_at) {
                let trashed = Trashed { at, reason: TrashReason::HistoryDeleted };
                stored.trash(trashed, vec![Span { from: 1, until: at }]);
            }
            if stored != before {
                transaction.refile(&before, &stored);
                transaction.put(stored, None);
            }
        }
        Ok(Some(next.map_or(Upgrade::Keys(0), Upgrade::Items)))
    }

    /// A thread had an item for each stretch that was scrolled to. As dated copies of one another,
    /// only ten of them would stay, so their texts are joined.
    fn gather_thread(&self, workset: &mut Workset, record: &mut Record) {
        let slot = record.stored.slot();
        let has_text = |record: &Record| !record.body.text.is_empty();
        if has_text(record)
            && workset.get(&slot).is_some_and(has_text)
            && let Some(mut gathered) = workset.take(&slot)
        {
            let mut versions = gathered.versions();
            versions.take_repeat(record.versions());
            record.set_versions(versions.clone());
            gathered.set_versions(versions);
            workset.put(gathered, &*self.host);
        }
    }

    async fn upgrade_keys(
        &self,
        transaction: &mut Transaction<'_>,
        from: ItemId,
    ) -> Result<Option<Upgrade>> {
        if !transaction.meta.has_former_tombstones
            && !self.store.scan(Table::Tombstones, "", LAST_KEY, 1).await?.is_empty()
        {
            transaction.meta.has_former_tombstones = true;
            return Ok(Some(Upgrade::Keys(from)));
        }
        let (items, next) = self.items_from(from).await?;
        let items = Vec::from_iter(
            items.into_iter().filter_map(|(it, _)| Some((present_address(&it)?, it))),
        );
        // A backup says of each item that it honours the tombstone under its present key.
        let spellings = items.iter().map(|(address, stored)| (stored.item.url.as_str(), address));
        let former = self.former_tombstones(spellings).await?;
        let moving =
            Vec::from_iter(items.iter().filter(|(address, stored)| address.key != stored.key));
        let keys = moving.iter().flat_map(|(address, stored)| [&address.key, &stored.key]);
        let keys = keys.chain(former.iter().map(|(address, _)| &address.key));
        let mut workset = self.workset(&Vec::from_iter(keys.cloned())).await?;
        workset.absorb_former(former);
        // All leave before any arrives, since one may be moving to where another was.
        let records = Vec::from_iter(moving.iter().map(|(_, stored)| workset.take(&stored.slot())));
        for (record, (address, stored)) in records.into_iter().zip(moving) {
            let Some(mut record) = record else { continue };
            let tombstone =
                Tombstone { is_former: false, ..workset.tombstone(&stored.key).clone() };
            workset.tombstone(&address.key).absorb(tombstone);
            record.stored.key.clone_from(&address.key);
            if address.is_thread {
                self.gather_thread(&mut workset, &mut record);
            }
            workset.put(record, &*self.host);
        }
        workset.stage(transaction);
        transaction.meta.has_present_keys = next.is_none();
        Ok(next.map(Upgrade::Keys))
    }
}
