//! The one way in. Whatever its source, an item passes the same rules, masking and tombstones here.

mod admission;
mod merge;
mod tidy;

use retrace_core::urls::{self, Address, Refusal};
use retrace_protocol::archive::Added;
use retrace_protocol::capture::Skip;
use retrace_protocol::{Error, ErrorCode, ItemId, Kind, NewItem, Notice, Place, Result, Time};
use rustc_hash::FxHashMap;

pub(crate) use self::admission::tombstone_key;
use self::merge::Draft;
pub(crate) use self::tidy::tidy_name;
use crate::Engine;
use crate::archive::{Stored, Transaction};
use crate::platform::Table;

const MAX_ITEMS_A_REQUEST: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The `add` request, or the user writing a locus.
    Request,
    Page {
        opened_at: Time,
        manual: bool,
    },
    Chat {
        opened_at: Time,
        manual: bool,
        reaches_end: bool,
        live: bool,
    },
    History,
    Import,
}

#[derive(Default)]
pub struct Incoming {
    pub item: NewItem,
    /// Left empty, the origin decides.
    pub places: Vec<Place>,
    /// See [`retrace_protocol::Item::imported`].
    pub imported: bool,
}

impl From<NewItem> for Incoming {
    fn from(item: NewItem) -> Self {
        Self { item, ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Added(ItemId),
    Updated(ItemId),
    Unchanged(ItemId),
    Skipped(Skip),
    /// Its URL cannot be used.
    Invalid(Refusal),
}

impl Outcome {
    pub fn id(&self) -> Option<ItemId> {
        match *self {
            Self::Added(id) | Self::Updated(id) | Self::Unchanged(id) => Some(id),
            Self::Skipped(_) | Self::Invalid(_) => None,
        }
    }
}

/// Where a chat's readable text goes when its layout is not recognised and its turns must not be lost.
pub fn fallback_key(chat_key: &str) -> String {
    format!("text:{chat_key}")
}

impl Engine {
    pub(crate) async fn add(&self, items: Vec<NewItem>) -> Result<Added> {
        if items.len() > MAX_ITEMS_A_REQUEST {
            return Err(Error::new(
                ErrorCode::TooLarge,
                format!("items: at most {MAX_ITEMS_A_REQUEST} a request"),
            ));
        }
        if let Some(index) =
            items.iter().position(|item| item.text.is_some() && item.turns.is_some())
        {
            return Err(Error::bad_field(
                &format!("items[{index}].turns"),
                "give text or turns, not both",
            ));
        }
        let mut transaction = self.begin().await;
        let incoming = items.into_iter().map(Incoming::from).collect();
        let mut added = Added::default();
        for (index, outcome) in
            self.ingest(&mut transaction, incoming, Origin::Request).await?.iter().enumerate()
        {
            match outcome {
                Outcome::Added(_) => added.added += 1,
                Outcome::Updated(_) | Outcome::Unchanged(_) => added.updated += 1,
                Outcome::Skipped(_) => added.skipped += 1,
                Outcome::Invalid(why) => {
                    return Err(Error::bad_field(&format!("items[{index}].url"), why));
                }
            }
        }
        transaction.commit().await?;
        Ok(added)
    }

    /// Stages the items and gives an outcome for each. Call it once a transaction.
    pub(crate) async fn ingest(
        &self,
        transaction: &mut Transaction<'_>,
        incoming: Vec<Incoming>,
        origin: Origin,
    ) -> Result<Vec<Outcome>> {
        let mut addresses: Vec<_> =
            incoming.iter().map(|new| urls::identify(&new.item.url)).collect();
        let keys: Vec<String> =
            addresses.iter().flatten().map(|address| address.key.clone()).collect();
        let tombstone_keys: Vec<String> = keys.iter().map(|key| tombstone_key(key)).collect();
        let (mut existing, tombstones) = futures::future::try_join(
            self.stored_by_key(&keys),
            self.records::<Time>(Table::Tombstones, &tombstone_keys),
        )
        .await?;
        if let ([new], [Ok(address)], [stored]) = (&incoming[..], &mut addresses[..], &existing[..])
            && stored.item.kind == Kind::Conversation
            && new
                .item
                .notices
                .iter()
                .flatten()
                .any(|notice| *notice == Notice::LayoutNotRecognised)
        {
            address.key = fallback_key(&address.key);
            existing = self.stored_by_key(std::slice::from_ref(&address.key)).await?;
        }
        let mut drafts = self.drafts(existing).await?;

        let mut tombstones = tombstones.into_iter().zip(tombstone_keys);
        let mut outcomes = Vec::with_capacity(incoming.len());
        for (mut new, address) in incoming.into_iter().zip(addresses) {
            let address: Address = match address {
                Ok(address) => address,
                Err(refusal) => {
                    let never_kept = refusal == Refusal::NeverKept;
                    outcomes.push(if never_kept {
                        Outcome::Skipped(Skip::NeverKept)
                    } else {
                        Outcome::Invalid(refusal)
                    });
                    continue;
                }
            };
            let (forgotten_at, tombstone) = tombstones.next().unwrap_or_default();
            let known = drafts.get(&address.key).map(|draft| &draft.stored);
            if let Err(skip) =
                self.admit(&transaction.meta, &mut new.item, &address, origin, known, forgotten_at)
            {
                outcomes.push(Outcome::Skipped(skip));
                continue;
            }
            if forgotten_at.is_some() && origin.is_deliberate() {
                transaction.unset(Table::Tombstones, tombstone);
            }
            let is_new = known.is_none();
            let draft = drafts.entry(address.key.clone()).or_insert_with(|| {
                transaction.meta.next_item += 1;
                Draft::blank(transaction.meta.next_item - 1, &address)
            });
            let changed =
                self.merge(&transaction.meta, draft, tidy::tidy(new, self.now()), &address, origin);
            let id = draft.stored.item.id;
            outcomes.push(match (is_new, changed) {
                (true, _) => Outcome::Added(id),
                (false, true) => Outcome::Updated(id),
                (false, false) => Outcome::Unchanged(id),
            });
        }

        let mut changed: Vec<Draft> = drafts.into_values().filter(|draft| draft.changed).collect();
        changed.sort_unstable_by_key(|draft| draft.stored.item.id);
        for Draft { stored, body, reworded, .. } in changed {
            transaction.put(stored, reworded.then_some(body));
        }
        Ok(outcomes)
    }

    async fn drafts(&self, existing: Vec<Stored>) -> Result<FxHashMap<String, Draft>> {
        let ids: Vec<ItemId> = existing.iter().map(|stored| stored.item.id).collect();
        let with_bodies = existing.into_iter().zip(self.bodies(&ids).await?);
        Ok(with_bodies
            .map(|(stored, body)| {
                (stored.key.clone(), Draft { stored, body, changed: false, reworded: false })
            })
            .collect())
    }
}
