//! Everything by day. It is computed from the catalog at each request, so it is never stale.

use std::cmp::Reverse;

use retrace_protocol::library::{DayCount, Timeline, TimelineEntry, TimelinePage};
use retrace_protocol::search::{Filter, MAX_LIMIT};
use retrace_protocol::{DAY, Error, Result};

use super::Organiser;

impl Organiser {
    pub(super) async fn timeline(
        &self,
        Timeline { filter, offset, limit }: Timeline,
    ) -> Result<TimelinePage> {
        if limit > MAX_LIMIT {
            return Err(Error::bad_field("limit", format!("at most {MAX_LIMIT}")));
        }
        let mut all = self.archive.sightings(&filter);
        let total = all.len() as u32;
        let page = smallest(&mut all, offset as usize, limit as usize);
        let items = self
            .archive
            .items(&page.iter().map(|Reverse((_, id))| *id).collect::<Vec<_>>())
            .await?;
        let mut items = items.into_iter().peekable();
        // An item forgotten during the read is simply absent.
        let entry = |&Reverse((time, id))| {
            Some(TimelineEntry { time, item: items.next_if(|item| item.id == id)? })
        };
        Ok(TimelinePage { entries: page.iter().filter_map(entry).collect(), total })
    }

    pub(super) fn activity(&self, filter: &Filter) -> Vec<DayCount> {
        let mut all = self.archive.sightings(filter);
        all.sort_unstable();
        let mut days = Vec::new();
        let mut rest = all.as_slice();
        while let Some(&Reverse((time, _))) = rest.first() {
            // Asking the host for a time zone is slow, so each day's end is found by bisection.
            let day = self.archive.host.local_day(time);
            let entries = rest
                .partition_point(|&Reverse((time, _))| self.archive.host.local_day(time) >= day);
            let date =
                chrono::DateTime::from_timestamp_millis(day * DAY).unwrap_or_default().date_naive();
            days.push(DayCount { day: date.to_string(), entries: entries as u32 });
            rest = &rest[entries.max(1)..];
        }
        days
    }
}

/// The `count` values from rank `skip` on, in order, without sorting the rest.
fn smallest<T: Ord>(values: &mut [T], skip: usize, count: usize) -> &[T] {
    if skip >= values.len() {
        return &[];
    }
    values.select_nth_unstable(skip);
    let rest = &mut values[skip..];
    if count < rest.len() {
        rest.select_nth_unstable(count);
    }
    let end = count.min(rest.len());
    rest[..end].sort_unstable();
    &rest[..end]
}
