//! Reading the store. Nothing here fails for a damaged record: see `damage.rs`.

use futures::future::try_join;
use itertools::Itertools;
use retrace_core::exclusion::Tombstone;
use retrace_core::privacy::governing_rule;
use retrace_core::urls::{self, Refusal};
use retrace_protocol::privacy::RuleLevel;
use retrace_protocol::{Error, ErrorCode, FullItem, Item, ItemId, Result};
use serde::de::DeserializeOwned;

use super::Archive;
use super::{Body, LAST_KEY, Record, Stored, decode, distinct, number_key};
use crate::platform::{Store, Table};

const HEADS_AT_ONCE: usize = 500;

fn joined(mut stored: Stored, body: Option<Body>) -> Record {
    if body.is_none() {
        stored.mark_damaged();
    }
    Record { stored, body: body.unwrap_or_default() }
}

fn id_keys(ids: &[ItemId]) -> Vec<String> {
    ids.iter().map(|&id| number_key(id)).collect()
}

impl Archive {
    /// For small records that can be done without: one that is damaged reads as absent.
    pub(crate) async fn records<T: DeserializeOwned>(
        &self,
        table: Table,
        keys: &[String],
    ) -> Result<Vec<Option<T>>> {
        let found = self.store.get(table, keys).await?;
        Ok(found.into_iter().map(|bytes| decode(&bytes?).ok()).collect())
    }

    /// Every record in [`Table::Records`] whose key starts with `prefix`, in key order. One that is
    /// damaged is `None`.
    pub(crate) async fn records_under<T: DeserializeOwned>(
        &self,
        prefix: &str,
    ) -> Result<Vec<(String, Option<T>)>> {
        let end = format!("{prefix}{LAST_KEY}");
        let found = self.store.scan(Table::Records, prefix, &end, u32::MAX).await?;
        Ok(found.into_iter().map(|(key, bytes)| (key, decode(&bytes).ok())).collect())
    }

    pub(crate) async fn tombstones(&self, hashes: &[String]) -> Result<Vec<Option<Tombstone>>> {
        let found = self.store.get(Table::Tombstones, hashes).await?;
        Ok(found.into_iter().map(|bytes| Some(self.read_tombstone(&bytes?))).collect())
    }

    /// One for each id.
    async fn heads(&self, ids: &[ItemId]) -> Result<Vec<Option<Stored>>> {
        let rows = self.store.get(Table::Items, &id_keys(ids)).await?;
        let rows = ids.iter().zip(&rows).map(|(&id, row)| Some((id, row.as_deref()?)));
        let read = |(id, bytes)| Stored::from_bytes(id, bytes).ok_or((id, bytes));
        let heads = Vec::from_iter(rows.map(|row| row.map(read)));
        let damaged = heads.iter().flatten().filter_map(|head| head.as_ref().err().copied());
        self.salvage_heads(damaged.collect()).await?;
        let salvaged = |id| self.damage.borrow().heads.get(&id).cloned().flatten();
        Ok(heads.into_iter().map(|head| head?.map_or_else(|(id, _)| salvaged(id), Some)).collect())
    }

    /// In the order asked, those in the Trash included; ids that name nothing are left out.
    pub(crate) async fn stored(&self, ids: &[ItemId]) -> Result<Vec<Stored>> {
        let mut stored = Vec::with_capacity(ids.len());
        for (nth, ids) in ids.chunks(HEADS_AT_ONCE).enumerate() {
            if nth > 0 {
                self.give_way().await;
            }
            stored.extend(self.heads(ids).await?.into_iter().flatten());
        }
        Ok(stored)
    }

    /// The items that the user may see, in the order asked.
    pub(crate) async fn items(&self, ids: &[ItemId]) -> Result<Vec<Item>> {
        let stored = self.stored(ids).await?.into_iter();
        Ok(stored.filter(|stored| stored.trashed.is_none()).map(|stored| stored.item).collect())
    }

    /// One for each id, or `None` where it is damaged.
    async fn readable_bodies(&self, ids: &[ItemId]) -> Result<Vec<Option<Body>>> {
        let rows = self.store.get(Table::Bodies, &id_keys(ids)).await?;
        let read = |(&id, row): (&ItemId, Option<Vec<u8>>)| {
            let body = row.map_or_else(|| Ok(Body::default()), |bytes| Body::from_bytes(&bytes));
            body.inspect_err(|_| self.damage.borrow_mut().items.extend([id])).ok()
        };
        Ok(ids.iter().zip(rows).map(read).collect())
    }

    /// One for each id.
    pub(crate) async fn bodies(&self, ids: &[ItemId]) -> Result<Vec<Body>> {
        Ok(self.readable_bodies(ids).await?.into_iter().map(Option::unwrap_or_default).collect())
    }

    pub(crate) async fn with_bodies(&self, heads: Vec<Stored>) -> Result<Vec<Record>> {
        let ids = Vec::from_iter(heads.iter().map(|head| head.item.id));
        let bodies = self.readable_bodies(&ids).await?;
        Ok(heads.into_iter().zip(bodies).map(|(head, body)| joined(head, body)).collect())
    }

    async fn visible_records(&self, ids: &[ItemId]) -> Result<impl Iterator<Item = Record>> {
        let (heads, bodies) = try_join(self.heads(ids), self.readable_bodies(ids)).await?;
        let records = heads.into_iter().zip(bodies).filter_map(|it| Some(joined(it.0?, it.1)));
        Ok(records.filter(|record| record.stored.trashed.is_none()))
    }

    /// Like [`Self::items`], with their bodies, for searching and embedding.
    pub(crate) async fn load(&self, ids: &[ItemId]) -> Result<Vec<(Item, Body)>> {
        let usable = |Record { stored, body }| match stored.quarantined {
            true => (stored.item, Body::default()),
            false => (stored.item, body),
        };
        Ok(self.visible_records(ids).await?.map(usable).collect())
    }

    /// For showing or editing one, with its text even if it is quarantined.
    pub(crate) async fn load_whole(&self, id: ItemId) -> Result<Option<(Item, Body)>> {
        Ok(self.visible_records(&[id]).await?.next().map(|it| (it.stored.item, it.body)))
    }

    pub(crate) async fn load_one(&self, id: ItemId) -> Result<(Item, Body)> {
        let gone = || Error::new(ErrorCode::NotFound, format!("id: there is no item {id}"));
        self.load_whole(id).await?.ok_or_else(gone)
    }

    /// With what the Trash holds of those keys.
    pub(crate) async fn stored_or_trashed_by_key(&self, keys: &[String]) -> Result<Vec<Stored>> {
        if self.catalog.borrow().trashed() == 0 {
            return self.stored_by_key(keys).await;
        }
        let slots = keys.iter().flat_map(|key| [key.clone(), Stored::trash_slot(key)]);
        self.stored_by_key(&Vec::from_iter(slots)).await
    }

    /// Keys that name nothing are left out.
    pub(crate) async fn stored_by_key(&self, keys: &[String]) -> Result<Vec<Stored>> {
        let rows = self.store.get(Table::Keys, keys).await?;
        let (mut ids, mut damaged) = (Vec::new(), Vec::new());
        for (key, row) in keys.iter().zip(rows) {
            match row.map(|bytes| decode(&bytes)) {
                Some(Ok(id)) => ids.push(id),
                Some(Err(_)) => damaged.push(key),
                None => {}
            }
        }
        ids.extend(self.ids_of_slots(&damaged).await?.into_iter().flatten());
        // An item's aliases lead to it too.
        self.stored(&ids.into_iter().unique().collect_vec()).await
    }

    pub(crate) async fn stored_by_url(&self, url: &str) -> Result<Option<Stored>> {
        match urls::identify(url) {
            Ok(address) => {
                Ok(self.stored_by_key(&Vec::from_iter(address.keys())).await?.into_iter().next())
            }
            Err(Refusal::NeverKept) => Ok(None),
            Err(refusal) => Err(Error::bad_field("url", refusal)),
        }
    }

    pub(crate) async fn get(&self, url: &str) -> Result<Option<FullItem>> {
        let Some(stored) = self.stored_by_url(url).await? else { return Ok(None) };
        Ok(self.load_whole(stored.item.id).await?.map(|(item, body)| body.into_full(item)))
    }

    /// The next changes after `revision`, as the ids changed and the revision that they reach.
    pub(crate) async fn changes_after(
        &self,
        revision: u64,
        limit: u32,
    ) -> Result<(Vec<ItemId>, u64)> {
        let latest = self.meta.borrow().revision;
        let changes =
            self.store.scan(Table::Changes, &number_key(revision + 1), LAST_KEY, limit).await?;
        let (mut ids, mut damaged, mut reached) = (Vec::new(), Vec::new(), latest);
        for (key, id) in changes {
            reached = key.parse().unwrap_or(latest);
            match decode(&id) {
                Ok(id) => ids.push(id),
                Err(_) => damaged.push(reached),
            }
        }
        if !damaged.is_empty() {
            ids = distinct(&[ids, self.ids_of_changes(&damaged).await?].concat());
        }
        Ok((ids, reached.min(latest)))
    }

    /// Nothing from a site that a rule restricts goes to a provider, nor does a locus made from it.
    pub(crate) fn may_send(&self, item: &Item) -> bool {
        let rules = &self.meta.borrow().rules;
        let mut urls = [&item.url].into_iter().chain(item.source.iter().map(|link| &link.url));
        urls.all(|url| governing_rule(rules, url).is_none_or(|rule| rule.level == RuleLevel::Allow))
    }
}
