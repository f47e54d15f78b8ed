//! The translated local dates of Takeout's HTML, such as `18 Sept 2025, 12:02:52 CET`.
//!
//! The file does not say its language. A date is read by the locales that know all its words, and
//! only if those that fit it best agree. `build.rs` makes their table.

mod line;

use chrono::NaiveDate;
use retrace_protocol::Time;

use self::line::{AFTERNOON, ANY_MONTH, Line, MORNING, is_in_word};
use super::fields::parse_time;

const MAX_DATE_CHARS: usize = 80;
const MINUTE: Time = 60_000;
/// Thai dates may count from the Buddhist era.
const BUDDHIST_YEARS_AHEAD: u32 = 543;

struct Locale {
    /// See [`Line::dotted`].
    dotted: bool,
    twelve_hours: bool,
    /// Each with the months and the halves of the day in which it occurs.
    words: &'static [(&'static str, u16)],
    /// Those of its country, with their offsets in minutes.
    zones: &'static [(&'static str, i16)],
}

// `LOCALES`, and `ZONES`: every zone's abbreviation, the most widely used first.
include!(concat!(env!("OUT_DIR"), "/locales.rs"));

enum Zone {
    Minutes(Time),
    Name(String),
}

/// A short line with a year and a time to the second.
pub fn looks_like_one(text: &str) -> bool {
    let has_year = |line: Line| line.numbers.iter().any(|number| (1300..2800).contains(number));
    text.chars().count() <= MAX_DATE_CHARS && Line::read(text).is_some_and(has_year)
}

/// `own_offset` stands in for an unknown zone: the export is in its owner's own.
pub fn parse(text: &str, own_offset: &dyn Fn(Time) -> Time) -> Option<Time> {
    parse_time(text).or_else(|| {
        let (text, zone) = take_zone(line::plain(text));
        let (local, locales) = local_time(&Line::read(&text)?)?;
        let own = own_offset(local - own_offset(local));
        let offset = match zone {
            Zone::Minutes(minutes) => minutes * MINUTE,
            Zone::Name(name) => offset_of(&name, &locales, own),
        };
        Some(local - offset)
    })
}

/// The time on the wall, with the locales that it may be written in.
fn local_time(line: &Line) -> Option<(Time, Vec<&'static Locale>)> {
    let readings = |loosely| {
        let reading = |locale: &'static Locale| {
            let narrow = |when: u16, word: &String| Some(when & locale.when(word, loosely)?);
            let when = line.words.iter().try_fold(u16::MAX, narrow)?;
            let names_half = when & (MORNING | AFTERNOON) != MORNING | AFTERNOON;
            let fit = (locale.dotted == line.dotted, locale.twelve_hours == names_half, names_half);
            Some((fit, time_of(line, when)?, locale))
        };
        Some(Vec::from_iter(LOCALES.iter().filter_map(reading))).filter(|all| !all.is_empty())
    };
    let mut readings = readings(false).or_else(|| readings(true))?;
    let (best, time, _) = *readings.iter().max_by_key(|reading| reading.0)?;
    readings.retain(|reading| reading.0 == best);
    let agree = readings.iter().all(|reading| reading.1 == time);
    agree.then(|| (time, readings.into_iter().map(|reading| reading.2).collect()))
}

impl Locale {
    /// `loosely` accepts a month that an earlier release of the data cut at another letter.
    fn when(&self, word: &str, loosely: bool) -> Option<u16> {
        let starts = |long: &str, short: &str| short.chars().count() > 2 && long.starts_with(short);
        let is_meant = |known: &str| {
            known == word || (loosely && (starts(known, word) || starts(word, known)))
        };
        self.words
            .iter()
            .filter(|known| is_meant(known.0))
            .map(|known| known.1)
            .reduce(|a, b| a | b)
    }
}

fn time_of(line: &Line, when: u16) -> Option<Time> {
    let named = (when & ANY_MONTH).is_power_of_two().then(|| when.trailing_zeros() + 1);
    // The locales that put the month before the day and the year last spell it out.
    let (year, month, day) = match (&line.numbers[..], named) {
        (&[year @ (1000..), month, day] | &[day, month, year], None) => (year, month, day),
        (&[year @ (1000..), day] | &[day, year], Some(month)) => (year, month, day),
        _ => return None,
    };
    let year = match year {
        1970..2500 => year,
        2500..2800 => year - BUDDHIST_YEARS_AHEAD,
        _ => return None,
    };
    let [hour, minute, second] = line.clock;
    let hour = match when & (MORNING | AFTERNOON) {
        MORNING if hour > 12 => return None,
        MORNING => hour % 12,
        AFTERNOON => hour % 12 + 12,
        _ => hour,
    };
    let time =
        NaiveDate::from_ymd_opt(year as i32, month, day)?.and_hms_opt(hour, minute, second)?;
    Some(time.and_utc().timestamp_millis())
}

/// The text without its zone, which is an offset after a word or else the last word in capitals.
fn take_zone(text: String) -> (String, Zone) {
    for (at, sign) in text.rmatch_indices(['+', '-']) {
        let (before, amount) = (&text[..at], &text[at + 1..]);
        let after = amount.trim_start_matches(|c: char| c.is_ascii_digit() || ":.".contains(c));
        let minutes = minutes_of(&amount[..amount.len() - after.len()]);
        if let Some(minutes) = minutes.filter(|_| !before.ends_with(|c: char| c.is_ascii_digit())) {
            let before = before.trim_end_matches(is_in_word).replace("GMT", "").replace("UTC", "");
            let rest = format!("{before} {after}");
            return (rest, Zone::Minutes(if sign == "+" { minutes } else { -minutes }));
        }
    }
    let mut words = text.rsplit(|c: char| !c.is_uppercase() && !c.is_lowercase());
    let name = words.find(|word| word.chars().count() > 2 && word.chars().all(char::is_uppercase));
    let rest = name.and_then(|name| text.rsplit_once(name)).map(|(a, b)| format!("{a} {b}"));
    let name = name.unwrap_or_default().to_owned();
    (rest.unwrap_or(text), Zone::Name(name))
}

/// Reads `2`, `5:30`, `5.30` and `0530`.
fn minutes_of(amount: &str) -> Option<Time> {
    let (hours, minutes) = match amount.split_once([':', '.']) {
        Some(parts) => parts,
        None if amount.len() == 4 => amount.split_at(2),
        None => (amount, "0"),
    };
    let [hours, minutes] = [hours, minutes].map(|part| part.parse::<u8>().ok().map(Time::from));
    Some(hours.filter(|hours| *hours < 15)? * 60 + minutes?)
}

/// `IST` is Irish, Indian and Israeli. This browser's own zone decides, and else the language.
fn offset_of(name: &str, locales: &[&Locale], own: Time) -> Time {
    let offset = |zone: &(&str, i16)| Time::from(zone.1) * MINUTE;
    let named = || ZONES.iter().filter(|zone| zone.0 == name);
    named()
        .find(|zone| offset(zone) == own && LOCALES.iter().any(|it| it.zones.contains(zone)))
        .or_else(|| named().find(|zone| locales.iter().any(|it| it.zones.contains(zone))))
        .or_else(|| named().next())
        .map_or(own, offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_reads(own_minutes: Time, cases: &[(&str, &str)]) {
        let is_wrong = |(text, utc): &&(&str, &str)| {
            let time = parse(text, &|_| own_minutes * MINUTE);
            !looks_like_one(text) || time != parse_time(&format!("{utc}Z"))
        };
        assert_eq!(Vec::from_iter(cases.iter().filter(is_wrong)), [&("", ""); 0]);
    }

    #[test]
    fn dates_are_read_in_many_languages_and_zones() {
        assert_reads(
            60,
            &[
                ("Jul 3, 2026, 9:15:00\u{202f}PM CEST", "2026-07-03T19:15:00"),
                ("Jul 3, 2026, 12:15:00 AM GMT+5:30", "2026-07-02T18:45:00"),
                ("Jul 3, 2026, 1:15:00 AM AKDT", "2026-07-03T09:15:00"),
                ("18 Sept 2025, 12:02:52 CET", "2025-09-18T11:02:52"),
                ("18-Sep-2025, 12:02:52 am GMT-03:00", "2025-09-18T03:02:52"),
                ("2026年6月19日 12:23:08 CST", "2026-06-19T04:23:08"),
                ("2026年6月19日 GMT+8 下午1:23:08", "2026-06-19T05:23:08"),
                ("2026. 6. 19. 오후 1:23:08 KST", "2026-06-19T04:23:08"),
                ("03.07.2026, 09:15:00 MESZ", "2026-07-03T07:15:00"),
                ("10 de mai. de 2026, 03:46:09 BRT", "2026-05-10T06:46:09"),
                ("3 jul 2026, 12:15:00 a. m. XYZ", "2026-07-02T23:15:00"),
                ("3 juill. 2026, 21 h 15 min 00 s UTC−4", "2026-07-04T01:15:00"),
                ("3 фев. 2026 г., 21:15:00 MSK", "2026-02-03T18:15:00"),
                ("3. jaan 2026, 21:15:00 GMT +2", "2026-01-03T19:15:00"),
                ("3/01/2026, 12:15:00 a. m. COT", "2026-01-03T05:15:00"),
                ("21:15:00 GMT+7 3 thg 2, 2026", "2026-02-03T14:15:00"),
                ("3 ก.พ. 2569 21:15:00 GMT+7", "2026-02-03T14:15:00"),
                ("٠٣\u{200f}/٠٢\u{200f}/٢٠٢٦، ٩:١٥:٠٠ م غرينتش+٢", "2026-02-03T19:15:00"),
            ],
        );
    }

    #[test]
    fn a_month_that_two_languages_share_is_told_by_the_pattern() {
        let polish = ("3 lis 2026, 21:15:00 UTC", "2026-11-03T21:15:00");
        let croatian = ("3. lis 2026. 21:15:00 UTC", "2026-10-03T21:15:00");
        assert_reads(0, &[polish, croatian]);
    }

    #[test]
    fn a_zone_that_countries_share_is_the_browsers_own_or_else_the_languages() {
        let (irish, indian) = ("3 Jul 2026, 21:00:00 IST", "3 Jul 2026, 9:00:00 pm IST");
        let (in_ireland, in_india) = ("2026-07-03T20:00:00", "2026-07-03T15:30:00");
        assert_reads(60, &[(irish, in_ireland), (indian, in_ireland)]);
        assert_reads(330, &[(irish, in_india), (indian, in_india)]);
        assert_reads(0, &[(irish, in_ireland), (indian, in_india)]);
        assert_reads(-300, &[("Jan 3, 2026, 9:00:00 AM CST", "2026-01-03T15:00:00")]);
    }

    #[test]
    fn what_cannot_be_read_for_sure_is_left_undated() {
        assert!(!looks_like_one("What happened in 2020?"));
        for text in [
            "31 Feb 2026, 10:00:00 UTC",
            "3 Feb 2026, 9:00:00 zzz UTC",
            "۲۷ اردیبهشت ۱۴۰۴، ۱۵:۰۴:۰۹ UTC",
        ] {
            assert!(looks_like_one(text) && parse(text, &|_| 0).is_none(), "{text}");
        }
    }
}
