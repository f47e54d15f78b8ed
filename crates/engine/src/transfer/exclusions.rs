//! Restores what a backup keeps out: its rules, pauses and tombstones. They also apply to what
//! came in before the restore, so that the archive is the same whichever was first.

use std::collections::{BTreeMap, BTreeSet};

use retrace_core::exclusion::{Closed, Span, tombstone_key};
use retrace_core::privacy::{default_rules, read_pattern};
use retrace_core::stamp::Stamp;
use retrace_core::urls;
use retrace_formats::backup::{Header, KeyedTombstone};
use retrace_protocol::privacy::{Rule, RuleGroup};
use retrace_protocol::transfer::FileReport;
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{DAY, Kind, Result};
use rustc_hash::FxHashMap;

use super::Transfer;
use super::queue::Job;
use super::restore::HashedKeys;
use crate::archive::Removal;
use crate::archive::{Cut, Meta, Stored, Transaction, distinct};
use crate::platform::Table;

const READ_BATCH: usize = 2_000;

fn find<'a>(rules: &'a [Rule], pattern: &str) -> Option<&'a Rule> {
    rules.iter().find(|rule| rule.pattern == pattern)
}

/// Those that a tombstone for it may be filed under.
fn hashes_of(stored: &Stored, meta: &Meta) -> BTreeSet<String> {
    let url = &stored.item.url;
    let address = meta.has_former_tombstones.then(|| urls::identify(url).ok()).flatten();
    let former = address.map_or_else(Vec::new, |address| urls::former_keys(url, &address));
    stored.keys().chain(&former).map(|key| tombstone_key(key)).collect()
}

/// For each pattern, the later of the two edits decides. A rule that nobody edited gives way.
fn merge_rules(meta: &mut Meta, header: &Header) {
    let (defaults, theirs) = (default_rules(), &header.rules);
    let edits = header.rule_edits.clone().unwrap_or_else(|| {
        // The first release recorded no edits, and had no rules for messaging to remove.
        let had = defaults.iter().filter(|rule| rule.group != Some(RuleGroup::Messaging));
        let patterns = had.chain(theirs).map(|rule| rule.pattern.clone());
        let edited = patterns.filter(|pattern| find(theirs, pattern) != find(&defaults, pattern));
        edited.map(|pattern| (pattern, Stamp(header.exported_at, 0, 0))).collect()
    });
    // In the backup's own order, which is the one that the list is shown in.
    let patterns = theirs.iter().map(|rule| &rule.pattern).chain(edits.keys());
    for (pattern, &stamp) in patterns.filter_map(|pattern| edits.get_key_value(pattern)) {
        if read_pattern(pattern).is_ok() {
            meta.take_rule_edit(pattern, stamp, find(theirs, pattern).cloned());
        }
    }
}

impl Transfer {
    /// Gives how many items it sent to the Trash.
    pub(super) async fn restore_rules_and_pauses(
        &self,
        transaction: &mut Transaction<'_>,
        header: &Header,
    ) -> Result<u32> {
        let (meta, now) = (&mut transaction.meta, self.archive.now());
        let (rules, ledger) = (meta.rules.clone(), meta.ledger.clone());
        merge_rules(meta, header);
        // Once this archive was running it had pauses of its own, and may be on another device.
        let started = meta.ledger.started.unwrap_or(now);
        let pauses =
            header.pauses.iter().map(|it| Span { until: it.until.min(started - 1), ..*it });
        let pauses = Vec::from_iter(pauses.filter(|pause| !ledger.covers_with_pauses(*pause)));
        pauses.iter().for_each(|pause| meta.ledger.add(Closed::Pause, *pause));
        // Only an archive begun after the backup holds nothing that its rules did not govern.
        if started < header.exported_at {
            return Ok(0);
        }
        if meta.rules != rules {
            meta.history_copy = None;
        }

        let mut cuts = BTreeMap::new();
        let near_a_pause = self.archive.ids_where(|entry| {
            let is_near =
                |it: &Span| entry.seen.iter().any(|&at| it.from <= at && at - DAY <= it.until);
            pauses.iter().any(is_near)
        });
        for stored in self.archive.stored(&near_a_pause).await? {
            cuts.insert(stored.item.id, (stored, Cut::Browsed(pauses.clone())));
        }
        let mut arrived = Vec::from_iter(meta.rules.iter().filter(|rule| !rules.contains(rule)));
        arrived.sort_by_key(|rule| rule.level);
        for rule in arrived {
            for (stored, cut) in self.privacy.cuts_for(rule, &meta.rules).await? {
                match (cuts.get_mut(&stored.item.id), cut) {
                    (Some((_, Cut::Framed(frames))), Cut::Framed(more)) => frames.extend(more),
                    (Some(_), Cut::Framed(_)) => {}
                    (_, cut) => drop(cuts.insert(stored.item.id, (stored, cut))),
                }
            }
        }
        let browsed =
            cuts.into_values().filter(|(it, _)| !it.spellings.is_empty() && !it.item.imported);
        self.exclude(transaction, browsed.collect()).await
    }

    pub(super) async fn restore_tombstones(
        &self,
        job: &mut Job,
        tombstones: Vec<KeyedTombstone>,
        mut report: FileReport,
    ) -> Result<()> {
        let mut transaction = self.begin_for(job).await?;
        let hashes = BTreeSet::from_iter(tombstones.iter().map(|it| it.hash.clone()));
        let hashes =
            Vec::from_iter(hashes.into_iter().filter(|it| it.len() == 64 && it.is_ascii()));
        let stored = self.archive.tombstones(&hashes).await?;
        let mut ours = FxHashMap::from_iter(hashes.iter().zip(stored));
        let keys = &mut job.restore.hashed_keys;
        let meta = &mut transaction.meta;
        if !meta.has_former_tombstones && tombstones.iter().any(|it| it.tombstone.is_former) {
            (meta.has_former_tombstones, *keys) = (true, HashedKeys::default());
        }
        self.hash_new_keys(keys, meta).await?;
        let ids = hashes.iter().filter_map(|hash| keys.ids.get(hash)).flatten().copied();
        let mut items = FxHashMap::<String, Vec<Stored>>::default();
        for stored in self.archive.stored(&distinct(&Vec::from_iter(ids))).await? {
            for hash in hashes_of(&stored, meta) {
                items.entry(hash).or_default().push(stored.clone());
            }
        }

        let mut cuts = Vec::new();
        for KeyedTombstone { hash, tombstone } in tombstones {
            let Some(own) = ours.remove(&hash).map(Option::unwrap_or_default) else { continue };
            let (mut items, mut merged) = (items.remove(&hash).unwrap_or_default(), own.clone());
            items.retain(|it| {
                tombstone.is_former || it.keys().any(|key| tombstone_key(key) == hash)
            });
            let cut_for = |stored: &Stored| match stored.item.kind {
                Kind::Conversation if tombstone.is_whole() => Cut::Whole,
                Kind::Conversation if !tombstone.withheld.is_empty() => {
                    Cut::Turns(tombstone.withheld.clone())
                }
                _ => Cut::Dated(tombstone.spans.clone()),
            };
            let is_overruled = items.iter().any(|stored| stored.wanted_at > tombstone.at);
            merged.absorb(tombstone.clone());
            if merged != own && !is_overruled {
                cuts.extend(
                    items.into_iter().map(|it| (cut_for(&it), it)).map(|(cut, it)| (it, cut)),
                );
                transaction.set(Table::Tombstones, hash, &merged);
            }
        }
        report.trashed += self.exclude(&mut transaction, cuts).await?;
        self.commit_for(job, transaction, report).await
    }

    async fn hash_new_keys(&self, keys: &mut HashedKeys, meta: &Meta) -> Result<()> {
        let ids = Vec::from_iter(std::mem::replace(&mut keys.next, meta.next_item)..meta.next_item);
        for ids in ids.chunks(READ_BATCH) {
            let present =
                ids.iter().copied().filter(|&id| self.archive.catalog.borrow().get(id).is_some());
            for stored in self.archive.stored(&Vec::from_iter(present)).await? {
                for hash in hashes_of(&stored, meta) {
                    keys.ids.entry(hash).or_default().push(stored.item.id);
                }
            }
        }
        Ok(())
    }

    /// Gives how many went to the Trash. A bare visit only mirrors the browser's history, and just goes.
    async fn exclude(
        &self,
        transaction: &mut Transaction<'_>,
        mut cuts: Vec<(Stored, Cut)>,
    ) -> Result<u32> {
        cuts.retain(|(stored, _)| stored.trashed.is_none() && !stored.is_curated());
        let (copied, read) = cuts.into_iter().partition(|(stored, _)| {
            stored.item.kind == Kind::Visit && !stored.spellings.is_empty() && !stored.item.imported
        });
        self.archive.take_out(transaction, copied, Removal::Erase).await?;
        let how = Removal::Trash(TrashReason::ExcludedByBackup);
        Ok(self.archive.take_out(transaction, read, how).await?.len() as u32)
    }
}
