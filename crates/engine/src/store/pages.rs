//! Numbered rows in pages. A row's number gives its page and its slot there.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::try_join;
use lz4_flex::block::{compress_with_dict, decompress_with_dict};
use retrace_protocol::Result;

use super::rows::{Plan, Rows};
use super::slots;
use super::{BULK, DIGITS, MAX_SHARED_BYTES, Series, Write, key_number, number_key};
use crate::platform::Table;

const PAGES: Series = Series("page");
const MAX_VALUE_BYTES: usize = 4_096;
const MAX_PAGES_A_SCAN: u32 = 256;

/// What most visits' records have in common. It is part of the format, and can never change. Each
/// record is compressed by itself against this, so that none needs the bytes of another.
const VISIT: &[u8] = br#"{"item":{"id":1,"kind":"visit","url":"https://www.","title":"","site":".com","firstSeen":17,"seen":[17],"visits":1,"places":[{"project":0,"room":null}],"tags":[],"notices":[],"imported":false,"source":null},"key":"","revision":1,"fingerprint":1,"sightings":[17],"trashed":{"at":17,"reason":"agedOut"},"taken":[{"from":1,"until":17}],"wantedAt":17,"spellings":[{"url":"https://","hash":1,"visited":17,"readings":[[17,0,{"at":17}]]}],"offeredProjects":[0]}"#;

/// The packed values of a page. An empty one is lost.
type Slots<'a> = BTreeMap<u8, Cow<'a, [u8]>>;

fn encode(page: &Slots) -> Option<Vec<u8>> {
    slots::encode(page.iter().map(|(&slot, packed)| (slot, &packed[..])))
}

/// How one table is paged. These numbers are part of the format.
#[derive(Clone, Copy)]
pub struct Pages {
    table: Table,
    slots: u64,
    dictionary: Option<&'static [u8]>,
}

impl Pages {
    /// Small, because a search may read a page for each hit.
    pub const ITEMS: Self = Self { table: Table::Items, slots: 32, dictionary: Some(VISIT) };
    pub const CHANGES: Self = Self { table: Table::Changes, slots: 256, dictionary: None };

    fn locate(self, key: &str) -> Option<(u64, u8)> {
        key_number(key).map(|number| (number / self.slots, (number % self.slots) as u8))
    }

    fn page_of(self, key: &str) -> Option<u64> {
        self.locate(key).map(|(page, _)| page)
    }

    /// A page that no longer says which rows it had may have lost any.
    fn decode(self, page: &[u8]) -> Slots<'_> {
        let all_lost = || (0..self.slots).map(|slot| (slot as u8, &[][..])).collect();
        let slots = slots::decode(page).unwrap_or_else(all_lost).into_iter();
        slots.map(|(slot, packed)| (slot, packed.into())).collect()
    }

    fn decode_all(self, pages: &BTreeMap<u64, Rc<[u8]>>) -> BTreeMap<u64, Slots<'_>> {
        pages.iter().map(|(&number, page)| (number, self.decode(page))).collect()
    }

    fn find<'a>(self, pages: &'a BTreeMap<u64, Slots>, key: &str) -> Option<&'a [u8]> {
        let (page, slot) = self.locate(key)?;
        Some(pages.get(&page)?.get(&slot)?)
    }

    /// `None` for a value that cannot be in a page.
    fn pack(self, value: &[u8]) -> Option<Vec<u8>> {
        (1..=MAX_VALUE_BYTES).contains(&value.len()).then_some(())?;
        let packed =
            self.dictionary.map_or_else(|| value.into(), |it| compress_with_dict(value, it));
        (packed.len() <= MAX_SHARED_BYTES / self.slots as usize).then_some(packed)
    }

    fn unpack(self, packed: &[u8]) -> Vec<u8> {
        let Some(dictionary) = self.dictionary else { return packed.into() };
        // Copied, since the buffer is as large as the largest value.
        decompress_with_dict(packed, MAX_VALUE_BYTES, dictionary)
            .unwrap_or_default()
            .as_slice()
            .into()
    }

    pub async fn get(self, rows: &Rows, keys: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        // Pages in memory first and those on disk last, so that an item with text reads none.
        let (cached, _) =
            rows.cached(self.table, PAGES, keys.iter().flat_map(|it| self.page_of(it)));
        let cached = self.decode_all(&cached);
        let intact = |key: &&str| self.find(&cached, key).filter(|packed| !packed.is_empty());
        let mut values = Vec::from_iter(keys.iter().map(|key| Some(self.unpack(intact(key)?))));
        let unanswered = |values: &[Option<Vec<u8>>]| {
            Vec::from_iter((0..keys.len()).filter(|&at| values[at].is_none()))
        };

        let rest = unanswered(&values);
        let own = rows.own(self.table, &Vec::from_iter(rest.iter().map(|&at| keys[at]))).await?;
        rest.into_iter().zip(own).for_each(|(at, value)| values[at] = value);

        let rest = unanswered(&values);
        let pages = rest.iter().filter_map(|&at| self.page_of(keys[at]));
        let pages = rows.shared(self.table, PAGES, pages).await?;
        let pages = self.decode_all(&pages);
        for at in rest {
            values[at] = self.find(&pages, keys[at]).map(|packed| self.unpack(packed));
        }
        Ok(values)
    }

    pub async fn scan(
        self,
        rows: &Rows,
        from: &str,
        to: &str,
        limit: u32,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let step = (limit / self.slots as u32 + 2).min(MAX_PAGES_A_SCAN);
        let read_from = |page| rows.shared_from(self.table, PAGES, page, step);
        let first = from.get(..DIGITS).and_then(|number| self.page_of(number)).unwrap_or(0);
        let (own, mut pages) =
            try_join(rows.raw.scan(self.table, from, to, limit), read_from(first)).await?;
        let mut found = BTreeMap::from_iter(own);
        while let Some(&(last, _)) = pages.last() {
            for (number, page) in &pages {
                for (slot, packed) in self.decode(page) {
                    let key = number_key(number * self.slots + u64::from(slot));
                    if (from..to).contains(&key.as_str()) {
                        found.entry(key).or_insert_with(|| self.unpack(&packed));
                    }
                }
            }
            let unread = number_key((last + 1) * self.slots);
            let end = found.keys().nth(limit as usize - 1).map_or(to, String::as_str);
            if pages.len() < step as usize || unread.as_str() >= end {
                break;
            }
            pages = read_from(last + 1).await?;
        }
        Ok(found.into_iter().take(limit as usize).collect())
    }

    /// A row stays where it is if it can. A new one enters a page if enough others do.
    pub async fn plan(
        self,
        rows: &Rows,
        writes: &[Write<'_>],
        may_share: impl Fn(&str) -> bool,
    ) -> Result<Plan> {
        let numbers = writes.iter().filter_map(|(key, _)| self.page_of(key));
        let stored = rows.shared(self.table, PAGES, numbers).await?;
        let mut pages = self.decode_all(&stored);
        let is_intact = |pages: &BTreeMap<u64, Slots>, key: &str| {
            self.find(pages, key).is_some_and(|packed| !packed.is_empty())
        };
        let unplaced = writes.iter().filter(|(key, _)| may_share(key) && !is_intact(&pages, key));
        rows.list(self.table, &Vec::from_iter(unplaced.clone().map(|(key, _)| *key))).await?;
        let is_bulk = unplaced.filter(|(_, value)| value.is_some()).count() >= BULK;

        let (mut plan, mut changed, mut outdated) = (Plan::default(), Vec::new(), Vec::new());
        for &(key, value) in writes {
            let Some((number, slot)) = self.locate(key) else {
                plan.write_own(rows, self.table, key, value);
                continue;
            };
            // Also for a row that left its page earlier, as a visit does when it gets text.
            outdated.extend((value.is_none() && stored.contains_key(&number)).then_some(number));
            let was_intact = is_intact(&pages, key);
            let is_new = is_bulk && !rows.may_have_own(self.table, key);
            let shareable = value.filter(|_| (was_intact || is_new) && may_share(key));
            let page = pages.entry(number).or_default();
            if let Some(packed) = shareable.and_then(|value| self.pack(value)) {
                page.insert(slot, packed.into());
                changed.push(number);
                continue;
            }
            changed.extend(page.remove(&slot).map(|_| number));
            if value.is_some() || !was_intact {
                plan.write_own(rows, self.table, key, value);
            }
        }
        changed.dedup();
        outdated.dedup();
        plan.writes.extend(changed.iter().map(|it| (PAGES.key(*it), encode(&pages[it]))));
        plan.outdated = outdated.into_iter().map(|number| PAGES.key(number)).collect();
        Ok(plan)
    }
}
