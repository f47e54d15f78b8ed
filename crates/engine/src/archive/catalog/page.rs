//! The entries of 1,024 neighbouring ids, in columns that are stored just as they lie in memory.
//!
//! ```text
//! page = columns | how many sightings: u32 | sighting: i64 … | labels
//! ```
//!
//! An item's run of sightings holds its `seen`, and then its `earlier`.

use bytemuck::{Pod, Zeroable};
use retrace_protocol::trash::Trashed;
use retrace_protocol::{Kind, Place, Time};
use serde::{Deserialize, Serialize};

pub const PAGE_ITEMS: usize = 1_024;

/// What the catalog knows of one item.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Entry<'a> {
    pub kind: Kind,
    pub trashed: Option<Trashed>,
    pub imported: bool,
    pub curated: bool,
    /// It has an address by which the browser's history may know it.
    pub browsed: bool,
    /// When the person last labelled or restored it.
    pub touched_at: Time,
    pub visits: u32,
    pub site: u32,
    pub revision: u64,
    pub fingerprint: u64,
    /// Oldest first, one a day.
    pub seen: &'a [Time],
    /// The other times on those days, oldest first.
    pub earlier: &'a [Time],
    pub places: &'a [Place],
    pub tags: &'a [u32],
}

impl Entry<'_> {
    #[inline]
    pub fn last_seen(&self) -> Time {
        self.seen.last().copied().unwrap_or(0)
    }

    /// Every time at which it is known to have been seen, in no order.
    #[inline]
    pub fn times(&self) -> impl Iterator<Item = Time> {
        self.seen.iter().chain(self.earlier).copied()
    }
}

/// The part of an entry that most neighbours have in common, and so share.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Labels {
    pub kind: Kind,
    pub trashed: Option<Trashed>,
    imported: bool,
    curated: bool,
    browsed: bool,
    touched_at: Time,
    pub places: Vec<Place>,
    pub tags: Vec<u32>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Columns {
    fingerprints: [u64; PAGE_ITEMS],
    revisions: [u64; PAGE_ITEMS],
    sites: [u32; PAGE_ITEMS],
    visits: [u32; PAGE_ITEMS],
    /// Where each item's run of [`Page::seen`] ends.
    seen_ends: [u32; PAGE_ITEMS],
    /// How many at the end of that run are its `earlier`.
    earlier_counts: [u16; PAGE_ITEMS],
    /// Indexes into [`Page::labels`]. The first is always empty, and stands for no item.
    labels: [u16; PAGE_ITEMS],
}

pub struct Page {
    columns: Box<Columns>,
    seen: Vec<Time>,
    labels: Vec<Option<Labels>>,
    /// How many slots have each of `labels`.
    uses: Vec<u32>,
    /// Nothing here was seen after this.
    pub latest: Time,
}

impl Page {
    pub fn new() -> Self {
        Self {
            columns: bytemuck::zeroed_box(),
            seen: Vec::new(),
            labels: vec![None],
            uses: vec![PAGE_ITEMS as u32],
            latest: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.uses[0] == PAGE_ITEMS as u32
    }

    /// Inlined, so that a scan reads only the columns that it uses.
    #[inline(always)]
    pub fn get(&self, slot: usize) -> Option<Entry<'_>> {
        let Columns { fingerprints, revisions, sites, visits, labels, .. } = &*self.columns;
        let labels = self.labels[usize::from(labels[slot])].as_ref()?;
        let times = self.seen.get(self.seen_range(slot)).unwrap_or_default();
        let days = times.len().saturating_sub(self.columns.earlier_counts[slot].into());
        let (seen, earlier) = times.split_at(days);
        Some(Entry {
            kind: labels.kind,
            trashed: labels.trashed,
            imported: labels.imported,
            curated: labels.curated,
            browsed: labels.browsed,
            touched_at: labels.touched_at,
            visits: visits[slot],
            site: sites[slot],
            revision: revisions[slot],
            fingerprint: fingerprints[slot],
            seen,
            earlier,
            places: &labels.places,
            tags: &labels.tags,
        })
    }

    /// Each slot's. That of an empty slot means nothing.
    pub fn sites(&self) -> &[u32] {
        &self.columns.sites
    }

    /// The site of each item whose labels pass.
    pub fn sites_where(&self, test: impl Fn(&Labels) -> bool) -> impl Iterator<Item = u32> {
        let passes = Vec::from_iter(self.labels.iter().map(|it| it.as_ref().is_some_and(&test)));
        let slots = self.columns.labels.iter().zip(&self.columns.sites);
        slots.filter(move |(labels, _)| passes[usize::from(**labels)]).map(|(_, &site)| site)
    }

    /// Each with the number of items that have it.
    pub fn labels(&self) -> impl Iterator<Item = (&Labels, u32)> {
        self.labels.iter().zip(&self.uses).filter_map(|(it, &uses)| Some((it.as_ref()?, uses)))
    }

    /// Leaves nothing of the slot's earlier entry.
    pub fn set(&mut self, slot: usize, entry: Option<Entry>) {
        let (old, seen) = (self.seen_range(slot), entry.map_or(&[][..], |entry| entry.seen));
        let earlier = entry.map_or(&[][..], |entry| entry.earlier);
        let earlier = &earlier[earlier.len().saturating_sub(u16::MAX.into())..];
        let growth = (seen.len() + earlier.len()).wrapping_sub(old.len()) as u32;
        self.seen.splice(old, seen.iter().chain(earlier).copied());
        self.columns.earlier_counts[slot] = earlier.len() as u16;
        self.latest = seen.iter().copied().fold(self.latest, Time::max);

        let new = entry.map_or(0, |entry| self.index_of_labels(entry));
        let old = usize::from(std::mem::replace(&mut self.columns.labels[slot], new as u16));
        self.uses[new] += 1;
        self.uses[old] -= 1;
        if self.uses[old] == 0 {
            self.labels[old] = None;
        }

        let Columns { fingerprints, revisions, sites, visits, seen_ends, .. } = &mut *self.columns;
        seen_ends[slot..].iter_mut().for_each(|end| *end = end.wrapping_add(growth));
        (fingerprints[slot], revisions[slot], sites[slot], visits[slot]) =
            entry.map_or((0, 0, 0, 0), |it| (it.fingerprint, it.revision, it.site, it.visits));
    }

    #[inline(always)]
    fn seen_range(&self, slot: usize) -> std::ops::Range<usize> {
        let ends = &self.columns.seen_ends;
        slot.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[slot] as usize
    }

    fn index_of_labels(&mut self, entry: Entry) -> usize {
        let Entry { kind, trashed, imported, curated, browsed, touched_at, .. } = entry;
        let (places, tags) = (entry.places.to_vec(), entry.tags.to_vec());
        let labels =
            Some(Labels { kind, trashed, imported, curated, browsed, touched_at, places, tags });
        if let Some(known) = self.labels.iter().position(|known| *known == labels) {
            return known;
        }
        let free = (1..self.labels.len()).find(|&index| self.labels[index].is_none());
        let index = free.unwrap_or_else(|| {
            self.labels.push(None);
            self.uses.push(0);
            self.labels.len() - 1
        });
        self.labels[index] = labels;
        index
    }

    pub fn encode(&self) -> Vec<u8> {
        let count = (self.seen.len() as u32).to_le_bytes();
        let plain = [bytemuck::bytes_of(&*self.columns), &count, bytemuck::cast_slice(&self.seen)];
        postcard::to_extend(&self.labels, plain.concat()).expect("plain data always serialises")
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (column_bytes, rest) = bytes.split_at_checked(size_of::<Columns>())?;
        let (count, rest) = rest.split_first_chunk()?;
        let count = u32::from_le_bytes(*count);
        let (seen, labels) =
            rest.split_at_checked((count as usize).checked_mul(size_of::<Time>())?)?;
        let labels: Vec<Option<Labels>> = postcard::from_bytes(labels).ok()?;

        let mut columns: Box<Columns> = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut(&mut *columns).copy_from_slice(column_bytes);
        let mut uses = vec![0; labels.len()];
        for same in columns.labels.chunk_by(|a, b| a == b) {
            *uses.get_mut(usize::from(same[0]))? += same.len() as u32;
        }
        let is_whole = labels.first() == Some(&None)
            && labels.len() <= 2 * PAGE_ITEMS
            && columns.seen_ends.is_sorted()
            && columns.seen_ends.last() == Some(&count);
        let seen: Vec<Time> = bytemuck::pod_collect_to_vec(seen);
        let latest = seen.iter().copied().fold(0, Time::max);
        is_whole.then_some(Self { columns, seen, labels, uses, latest })
    }
}
