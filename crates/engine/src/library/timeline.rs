//! Everything by day. It is computed from the catalog at each request, so it is never stale.

use retrace_protocol::library::{DayCount, Timeline, TimelineEntry, TimelinePage};
use retrace_protocol::search::{Filter, MAX_LIMIT};
use retrace_protocol::{DAY, Error, Result, Time};
use rustc_hash::FxHashMap;

use super::Organiser;

/// In every time zone, a day begins on a quarter of an hour.
const QUARTER: Time = 15 * 60_000;

impl Organiser {
    pub(super) async fn timeline(
        &self,
        Timeline { filter, offset, limit }: Timeline,
    ) -> Result<TimelinePage> {
        if limit > MAX_LIMIT {
            return Err(Error::bad_field("limit", format!("at most {MAX_LIMIT}")));
        }
        let (latest, total) =
            self.archive.latest_sightings(&filter, offset.saturating_add(limit) as usize);
        let page = latest.get(offset as usize..).unwrap_or_default();
        let items = self.archive.items(&Vec::from_iter(page.iter().map(|&(_, id)| id))).await?;
        let mut items = items.into_iter().peekable();
        // An item forgotten during the read is simply absent.
        let entry =
            |&(time, id)| Some(TimelineEntry { time, item: items.next_if(|item| item.id == id)? });
        Ok(TimelinePage { entries: page.iter().filter_map(entry).collect(), total: total as u32 })
    }

    pub(super) fn activity(&self, filter: &Filter) -> Vec<DayCount> {
        let (selector, mut quarters) = (self.archive.selector(filter, &[]), FxHashMap::default());
        self.archive.catalog.borrow().for_each_sighting(&selector, |time, _| {
            *quarters.entry(time.div_euclid(QUARTER)).or_insert(0) += 1;
        });
        let mut quarters: Vec<(Time, u32)> = Vec::from_iter(quarters);
        quarters.sort_unstable_by(|a, b| b.cmp(a));
        let day_of = |&(quarter, _): &(Time, u32)| self.archive.host.local_day(quarter * QUARTER);
        let (mut days, mut rest) = (Vec::new(), quarters.as_slice());
        while let Some(day) = rest.first().map(day_of) {
            // Asking the host for a time zone is slow, so each day's end is found by bisection.
            let near = &rest[..rest.len().min((2 * DAY / QUARTER) as usize)];
            let same_day;
            (same_day, rest) = rest.split_at(near.partition_point(|it| day_of(it) >= day).max(1));
            let date =
                chrono::DateTime::from_timestamp_millis(day * DAY).unwrap_or_default().date_naive();
            let entries = same_day.iter().map(|(_, entries)| entries).sum();
            days.push(DayCount { day: date.to_string(), entries });
        }
        days
    }
}
