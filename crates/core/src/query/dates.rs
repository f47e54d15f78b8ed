//! Dates as people write them. Each names a period, and stands for its first moment.

use chrono::{DateTime, Datelike, Days, Month, Months, NaiveDate, NaiveTime, Weekday};
use retrace_protocol::Time;

pub struct Calendar {
    today: NaiveDate,
    utc_offset_ms: i64,
}

impl Calendar {
    pub fn new(now: Time, utc_offset_ms: i64) -> Self {
        let local = DateTime::from_timestamp_millis(now.saturating_add(utc_offset_ms));
        Self { today: local.unwrap_or_default().date_naive(), utc_offset_ms }
    }

    pub fn start_of(&self, period: &str) -> Option<Time> {
        let period = period.to_lowercase();
        let words: Vec<&str> = period
            .split(|c: char| c.is_whitespace() || "-/_,".contains(c))
            .filter(|word| !word.is_empty())
            .collect();
        let midnight = self.first_day(&words)?.and_time(NaiveTime::MIN);
        midnight.and_utc().timestamp_millis().checked_sub(self.utc_offset_ms)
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
