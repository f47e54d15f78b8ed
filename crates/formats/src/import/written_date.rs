//! A date as an export writes it, or as a spreadsheet writes it again. With no zone it is in UTC.

use chrono::{Datelike, FixedOffset, NaiveDate, NaiveTime};
use retrace_protocol::{DAY, Time};

use super::fields::parse_time;

const MAX_DATE_BYTES: usize = 120;
/// Spreadsheets count days from the end of 1899.
const SERIAL_OF_1970: f64 = 25_569.0;
/// With fewer, seconds that were rounded as in `1.6E+09` no longer give the day.
const MIN_DIGITS: usize = 6;

const YEAR_FIRST: [&str; 4] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日"];
const PLAIN: [&str; 7] =
    ["%d.%m.%Y", "%d-%B-%Y", "%d %B %Y", "%B %d %Y", "%A %B %d %Y", "%A %d %B %Y", "%d/%B/%Y"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
const CLOCKS: [&str; 5] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M", "%H.%M.%S"];

/// What it means if the day is written before the month, and if after. Most mean the same.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Readings {
    pub day_first: Option<Time>,
    pub month_first: Option<Time>,
}

impl Readings {
    /// `None` if it is no date, or could be two.
    pub fn certain(self) -> Option<Time> {
        match (self.day_first, self.month_first) {
            (Some(one), Some(other)) if one != other => None,
            (one, other) => one.or(other),
        }
    }
}

pub fn read(text: &str) -> Readings {
    let both = |time| Readings { day_first: time, month_first: time };
    // JavaScript adds the zone's name in brackets, and a spreadsheet an apostrophe to keep text.
    let text = text.split('(').next().unwrap_or_default().trim().trim_start_matches('\'');
    if text.len() > MAX_DATE_BYTES {
        return both(None);
    }
    if let Some(time) = from_number(text) {
        return both(time);
    }
    let words = text.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty());
    let spaced = Vec::from_iter(words).join(" ");
    let by = |formats: &[&str], has_short_year| {
        formats.iter().find_map(|format| from_calendar(&spaced, format, has_short_year))
    };
    match by(&YEAR_FIRST, false).or_else(|| by(&PLAIN, true)) {
        Some(time) => both(Some(time)),
        None => Readings { day_first: by(&DAY_FIRST, true), month_first: by(&MONTH_FIRST, true) },
    }
}

/// The outer `None` is for what is not a number.
fn from_number(text: &str) -> Option<Option<Time>> {
    if let Some((digits, _)) = text.split_once(['E', 'e']) {
        let number: f64 = text.replace(',', ".").parse().ok()?;
        let is_precise = digits.bytes().filter(u8::is_ascii_digit).count() >= MIN_DIGITS;
        return Some(from_count(number).filter(|_| is_precise));
    }
    let mut groups =
        Vec::from_iter(text.split(|it: char| ",.'’".contains(it) || it.is_whitespace()));
    if !groups.iter().all(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit())) {
        return None;
    }
    let has_fraction =
        matches!(groups[..], [first, .., last] if last.len() != 3 || first.len() > 3);
    let fraction = groups.pop_if(|_| has_fraction).unwrap_or("0");
    let is_grouped = groups.iter().skip(1).all(|thousands| thousands.len() == 3);
    let number = format!("{}.{fraction}", groups.concat()).parse().ok().filter(|_| is_grouped)?;
    Some(from_count(number))
}

/// Days since 1899, the digits of a day, or seconds or less since 1970, told apart by their size.
fn from_count(number: f64) -> Option<Time> {
    match number {
        SERIAL_OF_1970..1e5 => {
            Some(((number - SERIAL_OF_1970) * (DAY / 1_000) as f64).round() as Time * 1_000)
        }
        1e7..1e8 => {
            let day = NaiveDate::parse_from_str(&number.to_string(), "%Y%m%d").ok()?;
            Some(day.and_time(NaiveTime::MIN).and_utc().timestamp_millis())
        }
        1e8.. => parse_time(&number.to_string()),
        _ => None,
    }
}

fn from_calendar(text: &str, format: &str, has_short_year: bool) -> Option<Time> {
    let (day, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
    let day = match day.year() {
        year @ 0..70 if has_short_year => day.with_year(year + 2_000)?,
        1_970..3_000 => day,
        _ => return None,
    };
    let rest = rest.trim_start_matches([' ', 'T', 't']);
    let clock = CLOCKS.iter().find_map(|format| NaiveTime::parse_and_remainder(rest, format).ok());
    let (clock, zone) = clock.unwrap_or((NaiveTime::MIN, rest));
    let offset = match zone.trim().trim_start_matches("UTC").trim_start_matches("GMT") {
        "" | "Z" | "z" => 0,
        // Hours alone, as in `+02`.
        zone if zone.len() == 3 => {
            format!("{zone}00").parse::<FixedOffset>().ok()?.local_minus_utc()
        }
        zone => zone.parse::<FixedOffset>().ok()?.local_minus_utc(),
    };
    Some(day.and_time(clock).and_utc().timestamp_millis() - Time::from(offset) * 1_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_the_same_moment() {
        let spellings = "1600322760 | 1600322760000 | 1,600,322,760 | 1.600.322.760,00 | \
            1\u{a0}600\u{a0}322\u{a0}760 | 1600322760.0 | 1.60032276E+09 | 1,60032276E+09 | \
            44091.25416667 | 2020-09-17T06:06:00.000Z | 2020-09-17 08:06:00+02:00 | 2020/9/17 6:06 | \
            17.09.2020 06:06 | 17/09/2020 06:06:00 | 9/17/20 6:06 | 9/16/2020 11:06:00 PM -07:00 | \
            17-Sep-20 6:06 | September 17, 2020 6:06\u{202f}AM | 2020-09-17 06:06:00 UTC | \
            Thu Sep 17 2020 08:06:00 GMT+0200 (Central European Summer Time)";
        for text in spellings.split(" | ") {
            assert_eq!(read(text).certain(), Some(1_600_322_760_000), "{text}");
        }
    }

    #[test]
    fn what_could_be_several_days_is_none() {
        for text in ["1.6E+09", "1.60E+09", "01/02/2024", "0", "########", "soon", "31/31/2020", ""]
        {
            assert_eq!(read(text).certain(), None, "{text}");
        }
    }
}
