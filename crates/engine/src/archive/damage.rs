//! Damaged records. Reads work round one at once, and upkeep then sets it aside and names its item.
//!
//! | Damaged | Until the item is saved again |
//! |---|---|
//! | An item's head | It is made anew from what is left of it, its key and the catalog. |
//! | Its body | The item has its title alone. The bytes move to [`Table::Records`]. |
//! | A key or a change | It is worked out from the items. |
//! | A tombstone | The whole address counts as forgotten, which errs on the private side. |

use std::collections::{BTreeMap, BTreeSet};

use retrace_core::exclusion::Tombstone;
use retrace_protocol::archive::DamagedItem;
use retrace_protocol::{Error, ErrorCode, ItemId, Result};

use super::{Archive, Body, LAST_KEY, Meta, Stored, decode, number_key, set_aside_key};
use crate::platform::{Batch, Store, Table};

const SCAN_BATCH: u32 = 1_000;
const MENDED_AT_ONCE: usize = 100;
const NAMED: usize = 10;

/// What reads have come across, and upkeep has yet to write down.
#[derive(Default)]
pub struct Damage {
    pub items: BTreeSet<ItemId>,
    /// `None` for a row that stands for no item.
    pub heads: BTreeMap<ItemId, Option<Stored>>,
    keys: BTreeMap<String, Option<ItemId>>,
}

impl Archive {
    pub fn has_unmended_damage(&self) -> bool {
        let damage = self.damage.borrow();
        !damage.items.is_empty() || !damage.keys.is_empty()
    }

    /// Those outside the Trash.
    fn visibly_damaged<'a>(&self, meta: &'a Meta) -> Vec<&'a DamagedItem> {
        let catalog = self.catalog.borrow();
        meta.damaged.values().filter(|item| catalog.get(item.id).is_some()).collect()
    }

    /// How many there are, and the first few.
    pub fn damaged_items(&self) -> (u32, Vec<DamagedItem>) {
        let meta = self.meta.borrow();
        let damaged = self.visibly_damaged(&meta);
        (damaged.len() as u32, damaged.into_iter().take(NAMED).cloned().collect())
    }

    /// The latest failure, or else the damage that the person has not been told of.
    pub fn current_problem(&self) -> Option<Error> {
        self.problem.borrow().clone().or_else(|| {
            let meta = self.meta.borrow();
            let damaged = self.visibly_damaged(&meta).into_iter();
            let mut untold = damaged.filter(|item| !meta.damage_dismissed.contains(&item.id));
            let DamagedItem { title, url, .. } = untold.next()?;
            let name =
                if title.is_empty() { url.clone() } else { format!("“{title}” ({url})") };
            let message = match untold.count() {
                0 => format!(
                    "The stored copy of {name} is damaged and has been set aside. \
                     Open or import it again to mend it."
                ),
                more => format!(
                    "The stored copies of {name} and {more} more are damaged and have been set \
                     aside. Open or import each again to mend it."
                ),
            };
            Some(Error::new(ErrorCode::Corrupt, message))
        })
    }

    pub async fn dismiss_problem(&self) -> Result<()> {
        if self.problem.take().is_some() {
            return Ok(());
        }
        let mut transaction = self.begin().await;
        transaction.meta.damage_dismissed = transaction.meta.damaged.keys().copied().collect();
        transaction.commit().await
    }

    pub fn read_tombstone(&self, bytes: &[u8]) -> Tombstone {
        decode(bytes).unwrap_or_else(|_| Tombstone::whole(self.now()))
    }

    /// Passes over the whole table, with `None` for a head that cannot be read.
    async fn each_head(&self, mut visit: impl FnMut(ItemId, Option<Stored>)) -> Result<()> {
        let mut from = String::new();
        loop {
            let rows = self.store.scan(Table::Items, &from, LAST_KEY, SCAN_BATCH).await?;
            let Some((last, _)) = rows.last() else { return Ok(()) };
            from = format!("{last}+");
            for (key, bytes) in rows {
                key.parse().into_iter().for_each(|id| visit(id, Stored::from_bytes(id, &bytes)));
            }
        }
    }

    /// The ids that these damaged rows of [`Table::Keys`] held.
    pub(super) async fn ids_of_slots(&self, slots: &[&String]) -> Result<Vec<Option<ItemId>>> {
        let known = |slot: &&String| self.damage.borrow().keys.get(*slot).copied();
        let mut found = BTreeMap::from_iter(slots.iter().map(|it| (*it, known(it).flatten())));
        if slots.iter().any(|slot| known(slot).is_none()) {
            self.each_head(|id, head| {
                head.and_then(|head| found.get_mut(&head.slot())).map(|it| it.replace(id));
            })
            .await?;
            self.damage.borrow_mut().keys.extend(found.iter().map(|(it, id)| ((*it).clone(), *id)));
        }
        Ok(slots.iter().map(|slot| found[slot]).collect())
    }

    /// The items that these damaged changes may have named: by their revision, or by being gone.
    pub(super) async fn ids_of_changes(&self, revisions: &[u64]) -> Result<Vec<ItemId>> {
        let (mut ids, mut next) = (Vec::new(), 1);
        self.each_head(|id, head| {
            ids.extend(std::mem::replace(&mut next, id + 1)..id);
            ids.extend(head.is_none_or(|head| revisions.contains(&head.revision)).then_some(id));
        })
        .await?;
        ids.extend(next..self.meta.borrow().next_item);
        Ok(ids)
    }

    /// Says whether there was anything to do.
    pub async fn mend_step(&self) -> Result<bool> {
        if !self.has_unmended_damage() {
            return Ok(false);
        }
        let mut transaction = self.begin().await;
        let ids = Vec::from_iter(self.damage.borrow().items.iter().copied().take(MENDED_AT_ONCE));
        let slots = self.damage.borrow().keys.clone();
        let rows = self.store.get(Table::Keys, &Vec::from_iter(slots.keys().cloned())).await?;
        for ((slot, id), row) in slots.iter().zip(rows) {
            match (row.as_deref().map(decode::<ItemId>), id) {
                (Some(Err(_)), Some(id)) => transaction.set(Table::Keys, slot.clone(), id),
                (Some(Err(_)), None) => transaction.unset(Table::Keys, slot.clone()),
                _ => {}
            }
        }
        // Read again, since each may have been saved anew or forgotten meanwhile.
        for &id in &ids {
            let key = [number_key(id)];
            let Some(head) = self.store.get(Table::Items, &key).await?.remove(0) else { continue };
            let Some(mut stored) = self.stored(&[id]).await?.pop() else {
                transaction.unset(Table::Items, number_key(id));
                continue;
            };
            let bytes = self.store.get(Table::Bodies, &key).await?.remove(0);
            let body = bytes.as_deref().map(Body::from_bytes).transpose();
            if body.is_err() {
                transaction.extend(Batch::from([((Table::Records, set_aside_key(id)), bytes)]));
                transaction.unset(Table::Bodies, number_key(id));
            } else if Stored::from_bytes(id, &head).is_some() {
                continue;
            }
            stored.mark_damaged();
            transaction.put(stored, Some(body.ok().flatten().unwrap_or_default()));
        }
        transaction.commit().await?;
        let mut damage = self.damage.borrow_mut();
        damage.items.retain(|id| !ids.contains(id));
        damage.heads.retain(|id, _| !ids.contains(id));
        damage.keys.retain(|slot, _| !slots.contains_key(slot));
        Ok(true)
    }

    /// Keeps the item that the engine has been dying on away from the index and the models.
    pub async fn quarantine_culprit(&self) -> Result<()> {
        let Some(id) = self.crash_guard.culprit() else { return Ok(()) };
        let mut transaction = self.begin().await;
        if let Some(mut stored) = self.stored(&[id]).await?.pop() {
            if std::mem::replace(&mut stored.quarantined, true) {
                // Its text is out of the way already.
                stored.item.title.clear();
            }
            stored.mark_damaged();
            transaction.put(stored, None);
        }
        transaction.make_urgent();
        transaction.commit().await?;
        self.crash_guard.clear();
        Ok(())
    }
}
