//! Dates as people write them. Each names a period, and stands for its first moment.

use std::rc::Rc;

use chrono::{DateTime, Datelike, Days, Month, Months, NaiveDate, NaiveTime, Weekday};
use retrace_protocol::{DAY, Time};

/// The user's days. A day begins at midnight by the offset that held then, not by today's.
pub struct Calendar {
    today: NaiveDate,
    utc_offset: Rc<dyn Fn(Time) -> Time>,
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
    fn midnight(&self, day: NaiveDate) -> Time {
        let on_the_wall = day.and_time(NaiveTime::MIN).and_utc().timestamp_millis();
        let [by_old, by_new] = [-DAY, DAY]
            .map(|away| on_the_wall.saturating_sub((self.utc_offset)(on_the_wall + away)));
        let (early, late) = (by_old.min(by_new), by_old.max(by_new));
        if early.saturating_add((self.utc_offset)(early)) >= on_the_wall { early } else { late }
    }

    /// The end of the day that begins at `midnight`. A day has 23 to 25 hours.
    pub fn end_of_day(&self, midnight: Time) -> Option<Time> {
        let local = DateTime::from_timestamp_millis(midnight + (self.utc_offset)(midnight))?;
        Some(self.midnight(local.date_naive().succ_opt()?))
    }

    pub fn start_of(&self, period: &str) -> Option<Time> {
        let period = period.to_lowercase();
        let words: Vec<&str> = period
            .split(|c: char| c.is_whitespace() || "-/_,".contains(c))
            .filter(|word| !word.is_empty())
            .collect();
        Some(self.midnight(self.first_day(&words)?))
    }

    fn first_day(&self, words: &[&str]) -> Option<NaiveDate> {
        match *words {
            ["today"] => Some(self.today),
            ["yesterday"] => self.today.pred_opt(),
            ["this", unit] => start_of_unit(self.today, unit),
            ["last", name] => go_back(self.today, 1, name)
                .and_then(|day| start_of_unit(day, name))
                .or_else(|| latest_weekday(self.today.pred_opt()?, name))
                .or_else(|| latest_month(self.today.with_day(1)?.pred_opt()?, name)),
            [count, unit, "ago"] => go_back(self.today, count.parse().ok()?, unit),
            [name] => date(name, 1, "1")
                .or_else(|| latest_weekday(self.today, name))
                .or_else(|| latest_month(self.today, name)),
            [first, second] => match month_named(first) {
                Some(month) => date(second, month, "1"),
                None => date(first, second.parse().ok()?, "1"),
            },
            [first, second, third] => match (month_named(first), month_named(second)) {
                (Some(month), _) => date(third, month, second),
                (_, Some(month)) => date(third, month, first),
                _ => date(first, second.parse().ok()?, third),
            },
            _ => None,
        }
    }
}

/// A year has four digits, so that `after:20` is still being typed.
fn date(year: &str, month: u32, day: &str) -> Option<NaiveDate> {
    let year = year.parse().ok().filter(|year| (1000..=9999).contains(year))?;
    NaiveDate::from_ymd_opt(year, month, day.parse().ok()?)
}

fn month_named(name: &str) -> Option<u32> {
    name.parse::<Month>().ok().map(|month| month.number_from_month())
}

fn go_back(from: NaiveDate, count: u16, unit: &str) -> Option<NaiveDate> {
    match unit.strip_suffix('s').unwrap_or(unit) {
        "day" => from.checked_sub_days(Days::new(count.into())),
        "week" => from.checked_sub_days(Days::new(7 * u64::from(count))),
        "month" => from.checked_sub_months(Months::new(count.into())),
        "year" => from.checked_sub_months(Months::new(12 * u32::from(count))),
        _ => None,
    }
}

fn start_of_unit(day: NaiveDate, unit: &str) -> Option<NaiveDate> {
    match unit {
        "week" => latest_weekday(day, "monday"),
        "month" => day.with_day(1),
        "year" => day.with_ordinal(1),
        _ => None,
    }
}

fn latest_weekday(until: NaiveDate, name: &str) -> Option<NaiveDate> {
    let days = until.weekday().days_since(name.parse::<Weekday>().ok()?);
    until.checked_sub_days(Days::new(days.into()))
}

fn latest_month(until: NaiveDate, name: &str) -> Option<NaiveDate> {
    let month = month_named(name)?;
    NaiveDate::from_ymd_opt(until.year() - i32::from(month > until.month()), month, 1)
}
