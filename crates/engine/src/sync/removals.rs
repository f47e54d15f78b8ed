//! Notes each removal in the transaction that makes it. Only a noted one spreads as a removal, and
//! the log of changes cannot say what a deleted item's address was.

use std::cell::Cell;
use std::collections::BTreeMap;

use retrace_core::exclusion::tombstone_key;
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{Result, Time};
use serde::{Deserialize, Serialize};

use super::ledger::{Queue, Row, id_of};
use super::lineage::Taken;
use crate::archive::{Archive, Commit, LAST_KEY, Stored, Transaction, encode};
use crate::platform::Table;

/// From this many items in a minute on, a removal may be a slip or a script gone wrong.
pub const MANY: usize = 10;
const MINUTE: Time = 60_000;
const NOTES_A_ROW: usize = 2_000;

#[derive(Serialize, Deserialize)]
pub struct Removed {
    pub hash: String,
    /// `None` if the age limit took it, which is this device's own affair.
    pub taken: Option<Taken>,
}

/// When the latest removal was, and how many items went since the last quiet minute.
#[derive(Default)]
pub struct Recent(Cell<(Time, usize)>);

impl Recent {
    fn add(&self, items: usize, now: Time) -> usize {
        let (at, earlier) = self.0.get();
        let count = items + if (now - at).abs() < MINUTE { earlier } else { 0 };
        self.0.set((now, count));
        count
    }
}

/// Says whether the commit removes anything.
pub fn note(commit: &mut Commit, archive: &Archive, recent: &Recent) -> bool {
    let tombstones = (Table::Tombstones, String::new())..(Table::Tombstones, LAST_KEY.into());
    let changed = commit.rows.range(tombstones).map(|((_, hash), _)| hash.clone());
    let mut notes = BTreeMap::from_iter(changed.map(|hash| (hash, Some(Taken::default()))));
    let mut losses = Vec::new();
    for departed in &commit.removed.departed {
        let hash = tombstone_key(&departed.key);
        let seen = Some(departed.seen).filter(|_| !commit.removed.is_incidental);
        match departed.was_trashed {
            Some(TrashReason::RemovedElsewhere) => {}
            Some(TrashReason::AgedOut) if !notes.contains_key(&hash) => {
                _ = notes.insert(hash, None)
            }
            _ => {
                losses.push((hash, Taken { seen, wanted_at: departed.wanted_at, to_trash: false }))
            }
        }
    }
    let is_set_aside = |stored: &Stored| {
        let before = archive.catalog.borrow().get_even_trashed(stored.item.id).map(|it| it.trashed);
        stored.trashed.is_some_and(|it| it.reason == TrashReason::RemovedElsewhere)
            && before != Some(stored.trashed)
    };
    for (stored, _) in commit.puts {
        let to_trash = is_set_aside(stored);
        if to_trash || commit.removed.items.contains(&stored.item.id) {
            let taken = Taken { seen: None, wanted_at: stored.wanted_at, to_trash };
            losses.push((tombstone_key(&stored.key), taken));
        }
    }
    let is_mass = !losses.is_empty() && recent.add(losses.len(), archive.now()) >= MANY;
    for (hash, taken) in losses {
        let noted = notes.entry(hash).or_default();
        *noted = Some(
            taken
                .and(Taken { to_trash: is_mass, ..Taken::default() })
                .and(noted.unwrap_or_default()),
        );
    }
    let notes = Vec::from_iter(notes.into_iter().map(|(hash, taken)| Removed { hash, taken }));
    for row in notes.chunks(NOTES_A_ROW) {
        commit.rows.insert((Table::Records, Queue::REMOVED.new_key(archive)), Some(encode(&row)));
    }
    !notes.is_empty()
}

/// Moves one row of notes into the ledger.
pub async fn file(transaction: &mut Transaction<'_>, archive: &Archive, key: String) -> Result<()> {
    let notes: Vec<Removed> = Queue::row(archive, &key).await?;
    let rows = Row::load(archive, notes.iter().map(|note| id_of(&note.hash))).await?;
    let mut unsent = Vec::new();
    for (Removed { hash, taken }, row) in notes.into_iter().zip(rows) {
        let mut row = row.unwrap_or_else(|| Row::new(&hash));
        row.is_incomplete |= taken.is_none();
        row.taken = row.taken.into_iter().chain(taken).reduce(Taken::and);
        unsent.extend(taken.map(|_| row.id()));
        row.save(transaction);
    }
    Queue::UNSENT.push(transaction, archive, &unsent);
    transaction.unset(Table::Records, key);
    Ok(())
}
