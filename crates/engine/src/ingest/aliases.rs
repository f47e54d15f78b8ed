//! Makes one item of a page that is read at several addresses, as its canonical link says.
//!
//! Any page can say so, and can say something else tomorrow. So each reading is first stored under
//! its own key, and joins the other item only while their texts agree. Its key is then an alias,
//! by which the item is got, visited and forgotten. A link to a page that is not stored is only a
//! claim, which nothing but a later reading looks at.

use retrace_core::urls::{self, only_adds_to};
use retrace_protocol::{ItemId, Kind};

use super::Ingest;
use crate::archive::{Body, Record, Stored, Transaction, Workset};

fn key_of(record: Option<&Record>) -> Option<String> {
    record.map(|record| record.stored.key.clone())
}

/// The item that has `key` only as an alias.
pub(super) fn borrower(workset: &Workset, key: &str) -> Option<String> {
    let holder = workset.holder(key).filter(|holder| holder.stored.key != key);
    key_of(holder)
}

/// The items that what is stored under `key` may be a repeat of.
pub(super) struct Originals<'a> {
    /// The one that it was until now.
    pub former: Option<String>,
    /// The key that it names.
    pub named: Option<&'a str>,
}

impl Ingest {
    /// Joins the item under `key` with those that repeat it, and gives the id that it ends up under.
    pub(super) fn join_repeats(
        &self,
        transaction: &mut Transaction<'_>,
        workset: &mut Workset,
        key: &str,
        Originals { former, named }: Originals,
    ) -> Option<ItemId> {
        let own = &workset.get(key)?.stored;
        // A restored item's aliases may have items of their own here.
        let squatters = own.aliases.iter().filter_map(|alias| key_of(workset.get(alias)));
        let claimant = key_of(workset.holder(&Stored::claim_on(key)));
        for repeat in Vec::from_iter(squatters.chain(claimant)) {
            self.join(transaction, workset, key, &repeat, key);
        }
        let named_item = named.and_then(|it| key_of(workset.holder(it)));
        let claim = named.map(Stored::claim_on);
        let rival = claim.as_ref().and_then(|it| key_of(workset.holder(it)));
        let is_of_named = |key: &str| named.is_some_and(|named| only_adds_to(key, named));
        // A stranger that made the same claim never takes another page in.
        let (sibling, stranger) = match rival.clone() {
            Some(rival) if is_of_named(&rival) => (Some(rival), None),
            rival => (None, rival.filter(|_| is_of_named(key))),
        };
        if let Some(stranger) = stranger {
            self.join(transaction, workset, key, &stranger, key);
        }
        for original in [&named_item, &sibling, &former].into_iter().flatten() {
            let common = named.filter(|_| is_of_named(original)).unwrap_or(original);
            if self.join(transaction, workset, original, key, common) {
                return Some(workset.get(original)?.stored.item.id);
            }
        }
        let mut own = workset.take(key)?;
        if let Some(claim) = claim.filter(|_| rival.is_none() && !own.body.text.is_empty()) {
            own.stored.aliases.retain(|alias| !Stored::is_claim(alias));
            own.stored.add_alias(claim);
        }
        Some(workset.put(own, &*self.archive.host))
    }

    /// Says whether `key`'s item took in that of `repeat_key`. That may bring text of its own only
    /// if its address is `common` and more, since another path can be another author's.
    fn join(
        &self,
        transaction: &mut Transaction<'_>,
        workset: &mut Workset,
        key: &str,
        repeat_key: &str,
        common: &str,
    ) -> bool {
        let (Some(item), Some(repeat)) = (workset.get(key), workset.get(repeat_key)) else {
            return false;
        };
        let may_add = only_adds_to(repeat_key, common);
        let (mut versions, theirs) = (item.versions(), repeat.versions());
        let is_known_visit =
            repeat.stored.item.kind == Kind::Visit && item.stored.keys().any(|it| it == repeat_key);
        let agrees = is_known_visit || versions.is_repeated_by(&theirs, may_add);
        let is_private = item.stored.private.or(repeat.stored.private).is_some();
        if key == repeat_key || is_private || !agrees {
            return false;
        }
        let (Some(mut item), Some(repeat)) = (workset.take(key), workset.take(repeat_key)) else {
            return false;
        };
        let host = &*self.archive.host;
        let (ours, mut stored) = (&mut item.stored, repeat.stored);
        // The one that was read keeps its id, by which open views and Ask's log know it.
        let standing = |it: &Stored| workset.as_stored(it.item.id).map(|it| !it.body.is_empty());
        if standing(&stored) > standing(ours) {
            std::mem::swap(&mut ours.item.id, &mut stored.item.id);
            std::mem::swap(&mut ours.revision, &mut stored.revision);
        }
        if stored.revision == 0 && stored.item.id + 1 == transaction.meta.next_item {
            transaction.meta.next_item -= 1;
        }
        let (one, other) = (&ours.item, &mut stored.item);
        if other.first_seen > one.last_seen() || one.first_seen > other.last_seen() {
            other.visits = other.visits.saturating_add(one.visits);
        }
        other.notices.clear();
        // A fragment that only scrolled leads to its page without one.
        let alias = urls::identify(&stored.key).map(|address| address.key);
        item.absorb(Record { stored, body: Body::default() }, host);
        if !theirs.main.is_empty() {
            versions.take_repeat(theirs);
        }
        if may_add {
            item.body.framed.absorb(repeat.body.framed);
        }
        item.set_versions(versions);
        item.stored.aliases.retain(|it| *it != Stored::claim_on(key));
        alias.into_iter().for_each(|alias| item.stored.add_alias(alias));
        workset.put(item, host);
        transaction.make_incidental();
        true
    }
}
