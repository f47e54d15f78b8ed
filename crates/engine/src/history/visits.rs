//! Takes in the browser's visits as far as they were real loads, and takes back redirect hops.

use retrace_core::exclusion::Span;
use retrace_core::history::{Departure, Loads, Reading, Step, departures};
use retrace_core::page_text;
use retrace_core::urls;
use retrace_protocol::history::{Navigation, NavigationCause, RecordVisits};
use retrace_protocol::{NewItem, Result, Time};
use rustc_hash::FxHashSet;

use super::History;
use crate::archive::Removal;
use crate::archive::{Meta, Stored};
use crate::ingest::{Gate, Incoming, Known, Origin};

fn times_of(visit: &NewItem) -> impl Iterator<Item = Time> {
    visit.time.into_iter().chain(visit.also_seen.iter().flatten().copied())
}

fn at_times(visit: &NewItem, mut times: Vec<Time>) -> Option<NewItem> {
    times.sort_unstable();
    times.dedup();
    Some(NewItem {
        time: Some(times.pop()?),
        visits: visit.visits.map(|_| times.len() as u32 + 1),
        also_seen: Some(times),
        ..visit.clone()
    })
}

/// `admitted` holds the addresses and times of the loads that doubtful visits may belong to.
fn real_loads(
    visit: NewItem,
    loads: &Loads,
    admitted: &FxHashSet<(String, Time)>,
) -> Vec<Incoming> {
    let (mut own, mut settled, mut is_whole) = (Vec::new(), Vec::new(), true);
    for time in times_of(&visit) {
        match loads.step(&visit.url, time) {
            Step::Load => own.push(time),
            Step::Doubtful(load) if admitted.contains(&(visit.url.clone(), load)) => own.push(time),
            step => {
                is_whole = false;
                if let Step::Settled(load) = step {
                    settled.push(load);
                }
            }
        }
    }
    if is_whole {
        return vec![visit.into()];
    }
    settled.retain(|load| !own.contains(load));
    let backdated = |item| Incoming { item, is_backdated: true, ..Incoming::default() };
    let own = at_times(&visit, own).map(Incoming::from);
    own.into_iter().chain(at_times(&visit, settled).map(backdated)).collect()
}

impl History {
    pub(super) async fn record_visits(&self, call: RecordVisits) -> Result<()> {
        let RecordVisits { visits, trail, navigations, copy } = call;
        let (trail, navigations) = (trail.unwrap_or_default(), navigations.unwrap_or_default());
        let loads = Loads::find(&trail, &navigations);

        let mut transaction = self.archive.begin().await;
        let admitted = self.admitted_loads(&transaction.meta, &visits, &loads).await?;
        let incoming = visits.into_iter().flat_map(|visit| real_loads(visit, &loads, &admitted));
        self.ingest.stage(&mut transaction, incoming.collect(), Origin::History).await?;
        // With the source off the batch was dropped, so the copy has not got this far.
        if copy.is_some() && self.archive.settings.borrow().history {
            transaction.meta.history_copy = copy;
        }
        transaction.commit().await?;
        self.take_back_hops(&navigations).await
    }

    /// A visit that may be a move within a page counts only if the gate would admit that page's load.
    async fn admitted_loads(
        &self,
        meta: &Meta,
        visits: &[NewItem],
        loads: &Loads<'_>,
    ) -> Result<FxHashSet<(String, Time)>> {
        let mut doubts = FxHashSet::default();
        for visit in visits {
            for time in times_of(visit) {
                if let Step::Doubtful(load) = loads.step(&visit.url, time) {
                    doubts.insert((visit.url.clone(), load));
                }
            }
        }
        let addresses = doubts.iter().filter_map(|(url, _)| Some((url, urls::identify(url).ok()?)));
        let addresses = Vec::from_iter(addresses);
        let keys = addresses.iter().map(|(_, address)| address.key.clone());
        let mut workset = self.archive.workset(&Vec::from_iter(keys)).await?;
        let spellings = addresses.iter().map(|(url, address)| (url.as_str(), address));
        workset.absorb_former(self.archive.former_tombstones(spellings).await?);
        let (settings, host) = (&*self.archive.settings.borrow(), &*self.archive.host);
        doubts.retain(|(url, load)| {
            let Ok(address) = &urls::identify(url) else { return false };
            let known = Known::of(&mut workset, &address.key);
            if *load == 0 {
                return known.record.is_some() || known.tombstone.spans.is_empty();
            }
            let item = NewItem { url: url.clone(), time: Some(*load), ..NewItem::default() };
            let gate = Gate::new(meta, settings, host, address, Origin::History);
            gate.admit(&mut item.into(), known).is_ok()
        });
        Ok(doubts)
    }

    /// A slow redirect shows what it is only after its page may have been stored.
    async fn take_back_hops(&self, navigations: &[Navigation]) -> Result<()> {
        let departures = departures(navigations);
        let key = |it: &Navigation| urls::identify(&it.url).ok().map(|address| address.key);
        let keys = FxHashSet::from_iter(departures.iter().filter_map(|it| key(it.load)));
        if keys.is_empty() {
            return Ok(());
        }
        let mut transaction = self.archive.begin().await;
        let stored = self.archive.stored_by_key(&Vec::from_iter(keys)).await?;
        let bodies =
            self.archive.bodies(&Vec::from_iter(stored.iter().map(|it| it.item.id))).await?;
        let mut hops = Vec::new();
        for (stored, body) in stored.into_iter().zip(bodies) {
            let is_load = |it: &&Navigation| {
                it.cause != NavigationCause::InPage
                    && key(it).is_some_and(|key| stored.keys().any(|own| *own == key))
            };
            let as_hop = |load: &Navigation| {
                let departure = departures.iter().find(|it| it.load == load)?;
                departure
                    .was_hop(&stored.item.title, &page_text::plain_main(&body.text))
                    .then_some(departure)
            };
            // A page that a sign-in leaves and returns to is no hop.
            let each: Option<Vec<_>> = navigations.iter().filter(is_load).map(as_hop).collect();
            if let Some(each) = each.filter(|_| !stored.is_curated() && body.turns.is_empty()) {
                let spans = each.iter().flat_map(|hop| spans_of(&stored, hop)).collect();
                hops.push((stored, spans));
            }
        }
        transaction.make_incidental();
        self.archive.remove_reading(&mut transaction, hops, Removal::Forget).await?;
        transaction.commit().await
    }
}

fn spans_of<'a>(stored: &'a Stored, hop: &'a Departure) -> impl Iterator<Item = Span> {
    let is_of_hop = |reading: &&Reading| reading.may_be_of(hop.load.time);
    stored.readings().filter(is_of_hop).map(|reading| reading.span)
}
