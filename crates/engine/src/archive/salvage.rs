//! Makes a new head for an item whose own cannot be read.

use retrace_core::exclusion::Span;
use retrace_core::urls::{self, Address, OWN_SCHEME};
use retrace_protocol::trash::{TrashReason, Trashed};
use retrace_protocol::{DEFAULT_PROJECT, ItemId, Kind, Place, Result};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::{Archive, Body, LAST_KEY, Record, Stored, decode, number_key};
use crate::platform::{Store, Table};

/// The first field of that name in some JSON, if that much of it is whole.
fn field<T: DeserializeOwned>(json: &[u8], name: &str) -> Option<T> {
    let label = format!("\"{name}\":");
    let at = json.windows(label.len()).position(|bytes| bytes == label.as_bytes())?;
    serde_json::Deserializer::from_slice(&json[at + label.len()..]).into_iter().next()?.ok()
}

impl Archive {
    /// Fills in [`super::Damage::heads`] for these rows.
    pub(super) async fn salvage_heads(&self, mut rows: Vec<(ItemId, &[u8])>) -> Result<()> {
        rows.retain(|(id, _)| !self.damage.borrow().heads.contains_key(id));
        if rows.is_empty() {
            return Ok(());
        }
        let mut slots = self.slots_of(&rows).await?;
        for (id, json) in rows {
            let body = self.store.get(Table::Bodies, &[number_key(id)]).await?.remove(0);
            let slot = slots.remove(&id);
            let is_known = self.catalog.borrow().get_even_trashed(id).is_some();
            let head = (slot.is_some() || body.is_some() || is_known).then(|| {
                let body = body.and_then(|bytes| Body::from_bytes(&bytes).ok());
                self.head_from(id, json, slot, body.unwrap_or_default())
            });
            let mut damage = self.damage.borrow_mut();
            damage.items.insert(id);
            damage.heads.insert(id, head);
        }
        Ok(())
    }

    /// Where the table of keys has these items. It is read whole only if their addresses are lost.
    async fn slots_of(&self, rows: &[(ItemId, &[u8])]) -> Result<FxHashMap<ItemId, String>> {
        let key_in = |json| urls::identify(&field::<String>(json, "url")?).ok().map(|it| it.key);
        let likely = Vec::from_iter(rows.iter().filter_map(|(_, json)| key_in(json)));
        let ids = self.records::<ItemId>(Table::Keys, &likely).await?;
        let mut slots = FxHashMap::from_iter(
            ids.into_iter().zip(likely).filter_map(|(id, slot)| Some((id?, slot))),
        );
        let unplaced =
            Vec::from_iter(rows.iter().map(|row| row.0).filter(|id| !slots.contains_key(id)));
        if !unplaced.is_empty() {
            let keys = self.store.scan(Table::Keys, "", LAST_KEY, u32::MAX).await?.into_iter();
            let keys = keys.filter_map(|(slot, id)| Some((decode(&id).ok()?, slot)));
            slots.extend(keys.filter(|(id, _)| unplaced.contains(id)));
        }
        Ok(slots)
    }

    fn head_from(&self, id: ItemId, json: &[u8], slot: Option<String>, body: Body) -> Stored {
        let trashed_key = slot.as_deref().and_then(Stored::key_of_trash_slot);
        let key = trashed_key.or(slot.as_deref());
        // A page's key is an address too. A chat's is not.
        let spellings = field::<String>(json, "url").into_iter().chain(key.map(str::to_owned));
        let address = spellings.filter_map(|url| urls::identify(&url).ok()).next();
        let address = address.unwrap_or_else(|| {
            let url = format!("{OWN_SCHEME}:damaged/{id}");
            Address { key: url.clone(), url, ..Address::default() }
        });
        let mut record = Record { stored: Stored::blank(id, &address), body };
        record.set_versions(record.versions());
        let mut stored = record.stored;
        stored.key = key.map_or(address.key, str::to_owned);

        let item = &mut stored.item;
        item.title = field(json, "title").unwrap_or_default();
        item.visits = field(json, "visits").unwrap_or(1);
        item.tags = field(json, "tags").unwrap_or_default();
        item.places = field(json, "places").unwrap_or_default();
        item.imported = field(json, "imported").unwrap_or_default();
        item.source = field(json, "source");
        let mut seen: Vec<_> = field(json, "seen").unwrap_or_default();
        seen.extend(field::<i64>(json, "firstSeen"));
        let catalog = self.catalog.borrow();
        if let Some(entry) = catalog.get_even_trashed(id) {
            item.tags = entry.tags.iter().map(|&tag| catalog.tag_name(tag).to_owned()).collect();
            item.places = entry.places.to_vec();
            (item.visits, item.imported) = (entry.visits, entry.imported);
            seen.extend(entry.seen.iter());
            (stored.revision, stored.trashed) = (entry.revision, entry.trashed);
            stored.kept = entry.curated;
        }
        if item.places.is_empty() {
            item.places.push(Place { project: DEFAULT_PROJECT, room: None });
        }
        if item.kind == Kind::Visit {
            item.kind = field(json, "kind").unwrap_or(Kind::Visit);
        }
        let now = self.now();
        if slot.is_some() {
            let waiting = Trashed { at: now, reason: TrashReason::HistoryDeleted };
            stored.trashed = trashed_key.map(|_| stored.trashed.unwrap_or(waiting));
        }
        stored.taken = stored.trashed.iter().map(|it| Span { from: 1, until: it.at }).collect();
        stored.set_sightings(if seen.is_empty() { vec![now] } else { seen }, &*self.host);
        stored.mark_damaged();
        stored
    }
}
