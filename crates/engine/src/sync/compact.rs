//! Keeps the packs complete, few, and free of removed text. Any device may do this at any time.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use retrace_protocol::sync::SyncStage;
use retrace_protocol::{Result, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::{EntryId, Listed, Queue, Row, listing};
use super::pack::{FULL_BYTES, Reader, Writer};
use super::receive::Fetched;
use super::round::Round;
use crate::platform::Table;

/// More packs than this that are under a quarter full are put together.
pub const MAX_SMALL_PACKS: usize = 24;
const ROWS_A_READ: usize = 1_000;
/// A purge that is set for later than this was set by a wrong clock.
const LATEST_PURGE: Time = 2 * 3_600_000;

/// The lines of each known pack, by its name.
type Listings = BTreeMap<String, Vec<Listed>>;

/// For each state of each entry, the pack whose copy of it is the one to keep. Every device chooses
/// alike, so two that compact at once never each drop a state for being in the other's pack.
fn keepers(listings: &Listings) -> FxHashMap<(EntryId, u32), (bool, &str)> {
    let mut keepers = FxHashMap::default();
    for (name, lines) in listings {
        for line in lines {
            let copy = (line.has_vectors, name.as_str());
            let keeper = keepers.entry((line.id, line.tag)).or_insert(copy);
            *keeper = copy.max(*keeper);
        }
    }
    keepers
}

impl Round<'_> {
    /// A pack whose listing is damaged is forgotten, and so read again.
    async fn listings(&mut self) -> Result<Listings> {
        let mut listings = Listings::new();
        for name in Vec::from_iter(self.state.packs.keys().cloned()) {
            match listing(self.archive, &name).await? {
                Some(lines) => drop(listings.insert(name, lines)),
                None => drop(self.state.packs.remove(&name)),
            }
            self.archive.give_way().await;
        }
        Ok(listings)
    }

    /// The tag of each one's present state.
    async fn tags(&self, ids: &[EntryId]) -> Result<FxHashMap<EntryId, u32>> {
        let mut tags = FxHashMap::default();
        for ids in ids.chunks(ROWS_A_READ) {
            let rows = Row::load(self.archive, ids.iter().copied()).await?.into_iter().flatten();
            tags.extend(rows.map(|row| (row.id(), row.lineage.tag())));
            self.archive.give_way().await;
        }
        Ok(tags)
    }

    /// A pack that has gone or been cut short deletes nothing: what only it held is sent again.
    pub(super) async fn replace_missing(&mut self) -> Result<()> {
        let missing = self.state.packs.iter().filter(|(name, known)| {
            self.listed.get(*name).is_none_or(|size| size.is_some_and(|it| it != known.file_bytes))
        });
        let missing = Vec::from_iter(missing.map(|(name, _)| name.clone()));
        self.replace(&missing).await
    }

    async fn replace(&mut self, packs: &[String]) -> Result<()> {
        if packs.is_empty() {
            return Ok(());
        }
        let mut listings = self.listings().await?;
        let mut lost = Vec::from_iter(packs.iter().filter_map(|it| listings.remove(it)).flatten());
        let kept = keepers(&listings);
        lost.retain(|line| !kept.contains_key(&(line.id, line.tag)));
        let tags = self.tags(&Vec::from_iter(lost.iter().map(|line| line.id))).await?;
        lost.retain(|line| tags.get(&line.id) == Some(&line.tag));
        let mut transaction = self.begin().await?;
        let ids = Vec::from_iter(lost.iter().map(|line| line.id));
        Queue::UNSENT.push(&mut transaction, self.archive, &ids);
        packs.iter().for_each(|name| self.drop_pack(&mut transaction, name));
        self.commit(transaction).await
    }

    fn small_packs(&self) -> impl Iterator<Item = &String> {
        self.state.packs.iter().filter(|(_, it)| it.line_bytes < FULL_BYTES / 4).map(|it| it.0)
    }

    pub(super) async fn compact(&mut self) -> Result<()> {
        let is_due = |at: Time| !(1..LATEST_PURGE).contains(&(at - self.archive.now()));
        let purges = self.state.purge_at.is_some_and(|at| self.is_asked_for || is_due(at));
        // Whoever adds a pack tidies up, which keeps the others from doing the same work.
        let limit = if self.has_sent { MAX_SMALL_PACKS } else { 2 * MAX_SMALL_PACKS };
        let is_crowded = self.small_packs().count() > limit;
        if !purges && !is_crowded {
            return Ok(());
        }
        let listings = self.listings().await?;
        let purge_rows = Queue::TO_PURGE.keys(self.archive).await?;
        let mut chosen = self.holding_removed_text(&listings, &purge_rows).await?;
        if is_crowded {
            chosen.extend(self.small_packs().chain(mostly_outdated(&listings)).cloned());
        }
        let is_done = self.rewrite(&chosen, &listings).await?;
        let mut transaction = self.begin().await?;
        if is_done {
            purge_rows.into_iter().for_each(|key| transaction.unset(Table::Records, key));
            self.state.purge_at = None;
        }
        self.commit(transaction).await
    }

    async fn holding_removed_text(
        &self,
        listings: &Listings,
        purge_rows: &[String],
    ) -> Result<BTreeSet<String>> {
        let mut ids = Vec::new();
        for key in purge_rows {
            ids.extend(Queue::row::<EntryId>(self.archive, key).await?);
        }
        let tags = self.tags(&ids).await?;
        let is_earlier = |line: &Listed| tags.get(&line.id).is_some_and(|&tag| tag != line.tag);
        let holding = listings.iter().filter(|(_, lines)| lines.iter().any(is_earlier));
        Ok(holding.map(|(name, _)| name.clone()).collect())
    }

    /// Copies what is still needed of these packs into new ones. False if any could not be read.
    async fn rewrite(&mut self, packs: &BTreeSet<String>, listings: &Listings) -> Result<bool> {
        let keepers = keepers(listings);
        let (mut output, mut copied, mut broken) = (Writer::default(), Vec::new(), Vec::new());
        let mut were_all_read = true;
        for (done, name) in packs.iter().enumerate() {
            self.syncer.show(SyncStage::Tidying, done as f64 / packs.len() as f64);
            let bytes = self.state.packs.get(name).map_or(0, |known| known.line_bytes);
            if output.bytes > 0 && output.bytes + bytes > FULL_BYTES {
                self.swap(std::mem::take(&mut output), &std::mem::take(&mut copied)).await?;
            }
            match self.fetch(name).await? {
                Fetched::Pack(reader, _) => {
                    self.copy_needed(name, *reader, &keepers, &mut output).await?;
                    copied.push(name);
                    continue;
                }
                Fetched::Unreadable => broken.push(name.clone()),
                Fetched::Gone => {}
            }
            were_all_read = false;
        }
        if !copied.is_empty() {
            self.swap(output, &copied).await?;
        }
        if !broken.is_empty() {
            self.replace(&broken).await?;
            self.send().await?;
        }
        Ok(were_all_read)
    }

    async fn copy_needed(
        &self,
        name: &str,
        mut reader: Reader,
        keepers: &FxHashMap<(EntryId, u32), (bool, &str)>,
        output: &mut Writer,
    ) -> Result<()> {
        let mut copied = FxHashSet::default();
        loop {
            let lines = reader.next_lines(self.archive).await?;
            if lines.is_empty() {
                return Ok(());
            }
            let rows = Row::load(self.archive, lines.iter().map(|(it, _)| it.listed().id)).await?;
            for ((line, json), row) in lines.into_iter().zip(rows) {
                self.archive.give_way().await;
                let listed @ Listed { id, tag, has_vectors } = line.listed();
                let is_replaced = row.is_some_and(|Row { lineage, .. }| {
                    keepers.contains_key(&(id, lineage.tag()))
                        && (lineage.rank(&line.lineage) == Some(Ordering::Greater)
                            || lineage.taken_since(&line.lineage).is_some())
                });
                let is_the_copy_to_keep = keepers.get(&(id, tag)) == Some(&(has_vectors, name));
                if is_the_copy_to_keep && !is_replaced && copied.insert((id, tag)) {
                    // As it is, with whatever a later release has added.
                    output.add(listed, &json);
                }
            }
        }
    }

    async fn swap(&mut self, new: Writer, old: &[&String]) -> Result<()> {
        let mut transaction = self.upload(new, true).await?;
        old.iter().for_each(|name| self.drop_pack(&mut transaction, name));
        self.commit(transaction).await
    }
}

/// Those of which over half the entries are in a later pack too.
fn mostly_outdated(listings: &Listings) -> Vec<&String> {
    let mut later = FxHashSet::default();
    let outdated = listings.iter().rev().filter(|(_, lines)| {
        lines.iter().filter(|line| !later.insert(line.id)).count() * 2 > lines.len()
    });
    outdated.map(|(name, _)| name).collect()
}
