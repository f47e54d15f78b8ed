//! The translated local dates of Takeout's HTML, such as `18 Sept 2025, 12:02:52 CET`.
//!
//! Date libraries parse one known pattern in English; here the pattern and language are unknown.

use chrono::{NaiveDate, NaiveTime};
use retrace_protocol::Time;

use super::fields::parse_time;

const MAX_DATE_CHARS: usize = 60;
/// How months start in English, German, French, Spanish, Portuguese, Italian, Dutch and Russian.
const MONTHS: [&str; 12] = [
    "jan ene gen янв",
    "feb fév fev фев",
    "mar mär mrt мар",
    "apr avr abr апр",
    "may mai mag mei мая",
    "jun juin giu июн",
    "jul juil lug июл",
    "aug aoû ago авг",
    "sep set сен",
    "oct okt out ott окт",
    "nov ноя",
    "dec dez déc dic дек",
];
const AFTERNOON: [&str; 6] = [" pm ", " p m ", "午後", "下午", "晚上", "오후"];
const MORNING: [&str; 5] = [" am ", " a m ", "午前", "上午", "오전"];

/// A short line with a year and a time to the second.
pub fn looks_like_one(line: &str) -> bool {
    line.chars().count() <= MAX_DATE_CHARS
        && numbers(line).any(|number| (1990..2200).contains(&number))
        && (split_at_clock(line).is_some() || parse_time(line).is_some() && line.contains(':'))
}

/// `utc_offset_ms` stands in for an unknown zone: the export is in its owner's own.
pub fn parse(line: &str, utc_offset_ms: i64) -> Option<Time> {
    parse_time(line).or_else(|| {
        let (date, [hour, minute, second], zone) = split_at_clock(line)?;
        let words = line.to_lowercase().replace(|c: char| !c.is_alphabetic(), " ") + " ";
        let words = words.replace("  ", " ").replace("  ", " ");
        let hour = match [&AFTERNOON[..], &MORNING].map(|all| all.iter().any(|w| words.contains(w)))
        {
            [true, _] => hour % 12 + 12,
            [_, true] => hour % 12,
            _ => hour,
        };
        let local = day(date)?.and_time(NaiveTime::from_hms_opt(hour, minute, second)?);
        let offset = zone_minutes(zone, date).map_or(utc_offset_ms, |minutes| minutes * 60_000);
        Some(local.and_utc().timestamp_millis() - offset)
    })
}

fn numbers(text: &str) -> impl Iterator<Item = u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// What precedes the time of day, its three numbers, and what follows it.
fn split_at_clock(line: &str) -> Option<(&str, [u32; 3], &str)> {
    let runs = line.split(|c: char| !(c.is_ascii_digit() || c == ':' || c == '.'));
    let is_clock = |run: &&str| run.len() <= 8 && numbers(run).count() == 3;
    let clock = runs.rev().find(is_clock)?;
    let (date, zone) = line.rsplit_once(clock)?;
    Some((date, numbers(clock).collect::<Vec<_>>().try_into().ok()?, zone))
}

fn day(date: &str) -> Option<NaiveDate> {
    let lower = date.to_lowercase();
    let named = lower.split(|c: char| !c.is_alphabetic()).find_map(|word| {
        (1..).zip(MONTHS).find(|(_, starts)| starts.split(' ').any(|start| word.starts_with(start)))
    });
    // The one locale that puts the month first also spells it out.
    let (year, month, day) = match (&numbers(date).collect::<Vec<_>>()[..], named) {
        (&[year @ (1000..), month, day] | &[day, month, year], _) => (year, month, day),
        (&[year @ (1000..), day] | &[day, year], Some((month, _))) => (year, month, day),
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year as i32, month, day)
}

fn zone_minutes(zone: &str, date: &str) -> Option<i64> {
    let zone = zone.split_whitespace().last()?;
    if let Some((_, amount)) = zone.split_once(['+', '-', '−']) {
        let mut parts = numbers(amount).map(i64::from);
        let minutes = parts.next().filter(|hours| *hours < 15)? * 60 + parts.next().unwrap_or(0);
        return Some(if zone.contains('+') { minutes } else { -minutes });
    }
    Some(match zone {
        "IST" => 330,
        "CST" if date.contains('年') => 480,
        _ => {
            60 * match zone {
                "HST" => -10,
                "PST" => -8,
                "PDT" | "MST" => -7,
                "MDT" | "CST" => -6,
                "CDT" | "EST" => -5,
                "EDT" => -4,
                "BRT" | "ART" => -3,
                "UTC" | "GMT" | "WET" => 0,
                "CET" | "MEZ" | "BST" | "WEST" => 1,
                "CEST" | "MESZ" | "EET" | "SAST" => 2,
                "EEST" | "MSK" => 3,
                "WIB" | "ICT" => 7,
                "SGT" | "HKT" | "AWST" => 8,
                "JST" | "KST" => 9,
                "AEST" => 10,
                "AEDT" => 11,
                "NZST" => 12,
                "NZDT" => 13,
                _ => return None,
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_many_languages_and_zones() {
        for (line, utc) in [
            ("Jul 3, 2026, 9:15:00\u{202f}PM CEST", "2026-07-03T19:15:00Z"),
            ("Jul 3, 2026, 12:15:00 AM GMT+5:30", "2026-07-02T18:45:00Z"),
            ("18 Sept 2025, 12:02:52 CET", "2025-09-18T11:02:52Z"),
            ("2026年6月19日 12:23:08 CST", "2026-06-19T04:23:08Z"),
            ("2026. 6. 19. 오후 1:23:08 KST", "2026-06-19T04:23:08Z"),
            ("03.07.2026, 09:15:00 MESZ", "2026-07-03T07:15:00Z"),
            ("10 de mai. de 2026, 03:46:09 BRT", "2026-05-10T06:46:09Z"),
            ("3 juil. 2026, 9:15:00 p. m. XYZ", "2026-07-03T20:15:00Z"),
        ] {
            assert!(looks_like_one(line), "{line}");
            assert_eq!(parse(line, 3_600_000), parse_time(utc), "{line}");
        }
        assert!(!looks_like_one("What happened in 2020?"));
        assert_eq!(parse("31 Feb 2026, 10:00:00 UTC", 0), None);
    }
}
