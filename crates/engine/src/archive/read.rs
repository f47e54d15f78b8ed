//! Reading the store. Each call is one round trip, however many items it names.

use retrace_core::privacy::governing_rule;
use retrace_core::urls::{self, Refusal};
use retrace_protocol::privacy::RuleLevel;
use retrace_protocol::{Error, ErrorCode, FullItem, Item, ItemId, Result};
use serde::de::DeserializeOwned;

use super::Archive;
use super::{Body, LAST_KEY, Stored, decode, number_key};
use crate::platform::{Store, Table};

fn id_keys(ids: &[ItemId]) -> Vec<String> {
    ids.iter().map(|&id| number_key(id)).collect()
}

impl Archive {
    pub(crate) async fn records<T: DeserializeOwned>(
        &self,
        table: Table,
        keys: &[String],
    ) -> Result<Vec<Option<T>>> {
        let found = self.store.get(table, keys).await?;
        found.iter().map(|bytes| bytes.as_deref().map(decode).transpose()).collect()
    }

    /// Every record in [`Table::Records`] whose key starts with `prefix`, in key order.
    pub(crate) async fn records_under<T: DeserializeOwned>(
        &self,
        prefix: &str,
    ) -> Result<Vec<(String, T)>> {
        let found = self
            .store
            .scan(Table::Records, prefix, &format!("{prefix}{LAST_KEY}"), u32::MAX)
            .await?;
        found.into_iter().map(|(key, bytes)| Ok((key, decode(&bytes)?))).collect()
    }

    /// In the order asked, those in the Trash included; ids that name nothing are left out.
    pub(crate) async fn stored(&self, ids: &[ItemId]) -> Result<Vec<Stored>> {
        Ok(self.records(Table::Items, &id_keys(ids)).await?.into_iter().flatten().collect())
    }

    /// The items that the user may see, in the order asked.
    pub(crate) async fn items(&self, ids: &[ItemId]) -> Result<Vec<Item>> {
        let stored = self.stored(ids).await?.into_iter();
        Ok(stored.filter(|stored| stored.trashed.is_none()).map(|stored| stored.item).collect())
    }

    /// One for each id.
    pub(crate) async fn bodies(&self, ids: &[ItemId]) -> Result<Vec<Body>> {
        let found = self.store.get(Table::Bodies, &id_keys(ids)).await?;
        found
            .iter()
            .map(|bytes| bytes.as_deref().map_or_else(|| Ok(Body::default()), Body::from_bytes))
            .collect()
    }

    /// Like [`Self::items`], with their bodies.
    pub(crate) async fn load(&self, ids: &[ItemId]) -> Result<Vec<(Item, Body)>> {
        let (heads, bodies) = futures::future::try_join(
            self.records::<Stored>(Table::Items, &id_keys(ids)),
            self.bodies(ids),
        )
        .await?;
        let visible = |(head, body): (Option<Stored>, Body)| {
            head.filter(|head| head.trashed.is_none()).map(|head| (head.item, body))
        };
        Ok(heads.into_iter().zip(bodies).filter_map(visible).collect())
    }

    pub(crate) async fn load_one(&self, id: ItemId) -> Result<(Item, Body)> {
        let gone = || Error::new(ErrorCode::NotFound, format!("id: there is no item {id}"));
        self.load(&[id]).await?.pop().ok_or_else(gone)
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
        let ids: Vec<ItemId> =
            self.records(Table::Keys, keys).await?.into_iter().flatten().collect();
        self.stored(&ids).await
    }

    pub(crate) async fn stored_by_url(&self, url: &str) -> Result<Option<Stored>> {
        match urls::identify(url) {
            Ok(address) => Ok(self.stored_by_key(&[address.key]).await?.pop()),
            Err(Refusal::NeverKept) => Ok(None),
            Err(refusal) => Err(Error::bad_field("url", refusal)),
        }
    }

    pub(crate) async fn get(&self, url: &str) -> Result<Option<FullItem>> {
        let Some(stored) = self.stored_by_url(url).await? else { return Ok(None) };
        Ok(self.load(&[stored.item.id]).await?.pop().map(|(item, body)| body.into_full(item)))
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
        let reached = changes.last().and_then(|(key, _)| key.parse().ok()).unwrap_or(latest);
        Ok((changes.iter().map(|(_, id)| decode(id)).collect::<Result<_>>()?, reached))
    }

    /// Nothing from a site that a rule restricts goes to a provider, nor does a locus made from it.
    pub(crate) fn may_send(&self, item: &Item) -> bool {
        let rules = &self.meta.borrow().rules;
        let mut urls = [&item.url].into_iter().chain(item.source.iter().map(|link| &link.url));
        urls.all(|url| governing_rule(rules, url).is_none_or(|rule| rule.level == RuleLevel::Allow))
    }
}
