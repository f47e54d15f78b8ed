//! The user's days, and the arithmetic of periods.

use std::ops::Range;
use std::rc::Rc;

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, NaiveTime};
use retrace_protocol::{DAY, Time};

/// A day begins at midnight by the offset that held then, not by today's.
pub struct Calendar {
    pub(super) today: NaiveDate,
    utc_offset: Rc<dyn Fn(Time) -> Time>,
}

/// Whole days on the user's calendar. Never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Period {
    pub days: Range<NaiveDate>,
    pub times: Range<Time>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Day,
    Week,
    Month,
    Year,
}

impl Default for Calendar {
    /// The first day of 1970, in UTC.
    fn default() -> Self {
        Self::new(0, |_| 0)
    }
}

impl Calendar {
    /// `utc_offset` gives local time minus UTC at a moment.
    pub fn new(now: Time, utc_offset: impl Fn(Time) -> Time + 'static) -> Self {
        let local = DateTime::from_timestamp_millis(now.saturating_add(utc_offset(now)));
        Self { today: local.unwrap_or_default().date_naive(), utc_offset: Rc::new(utc_offset) }
    }

    /// A day's first moment, also where the clocks skip its midnight or show it twice.
    pub(super) fn midnight(&self, day: NaiveDate) -> Time {
        let on_the_wall = on_the_wall(day);
        let [by_old, by_new] = [-DAY, DAY]
            .map(|away| on_the_wall.saturating_sub((self.utc_offset)(on_the_wall + away)));
        let (early, late) = (by_old.min(by_new), by_old.max(by_new));
        if early.saturating_add((self.utc_offset)(early)) >= on_the_wall { early } else { late }
    }

    pub(super) fn period(&self, days: Range<NaiveDate>) -> Period {
        Period { times: self.midnight(days.start)..self.midnight(days.end), days }
    }

    /// Known only where the clocks change: they are ahead in January.
    pub(super) fn is_southern(&self) -> bool {
        let offset =
            |ordinal| Some((self.utc_offset)(on_the_wall(self.today.with_ordinal(ordinal)?)));
        offset(15) > offset(196)
    }
}

fn on_the_wall(day: NaiveDate) -> Time {
    day.and_time(NaiveTime::MIN).and_utc().timestamp_millis()
}

impl Period {
    /// 1 inside it, falling to 0 as far outside as it is long, since memory is often a little off.
    pub fn nearness(&self, time: Time) -> f32 {
        let Range { start, end } = self.times;
        let outside = start.saturating_sub(time).max(time.saturating_sub(end));
        let length = end.saturating_sub(start).clamp(2 * DAY, 60 * DAY);
        match self.times.contains(&time) {
            true => 1.0,
            false => (0.5 - 0.5 * outside as f32 / length as f32).max(0.0),
        }
    }
}

impl Unit {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "day" => Some(Self::Day),
            "week" => Some(Self::Week),
            "month" => Some(Self::Month),
            "year" => Some(Self::Year),
            _ => None,
        }
    }

    /// So many of this unit after `day`, or before it.
    pub fn shift(self, day: NaiveDate, count: i32) -> Option<NaiveDate> {
        let size = count.unsigned_abs();
        match (self, count < 0) {
            (Self::Day, true) => day.checked_sub_days(Days::new(size.into())),
            (Self::Day, false) => day.checked_add_days(Days::new(size.into())),
            (Self::Week, _) => Self::Day.shift(day, 7 * count),
            (Self::Month, true) => day.checked_sub_months(Months::new(size)),
            (Self::Month, false) => day.checked_add_months(Months::new(size)),
            (Self::Year, _) => Self::Month.shift(day, 12 * count),
        }
    }

    /// The day, week, month or year that `day` is in.
    pub fn around(self, day: NaiveDate) -> Option<Range<NaiveDate>> {
        let start = match self {
            Self::Day => day,
            Self::Week => Self::Day.shift(day, -(day.weekday().num_days_from_monday() as i32))?,
            Self::Month => day.with_day(1)?,
            Self::Year => day.with_ordinal(1)?,
        };
        Some(start..self.shift(start, 1)?)
    }

    /// How far from `2 weeks ago` the day may really be.
    pub fn half_in_days(self) -> i32 {
        match self {
            Self::Day => 0,
            Self::Week => 4,
            Self::Month => 15,
            Self::Year => 183,
        }
    }
}
