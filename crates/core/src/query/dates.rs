//! Times as people write them: `last spring`, `vor zwei Wochen`, `20 December`, `2025-03`.

use std::ops::Range;

use chrono::{Datelike, NaiveDate, Weekday};

use super::calendar::{Calendar, Unit};
use super::vocabulary::{Sense, Term};

const SATURDAY: u16 = 5;

#[derive(Debug, Clone, PartialEq)]
pub struct Date {
    /// How many terms name it.
    pub length: usize,
    pub days: Range<NaiveDate>,
    /// What `after:` and `before:` count from. For `2 weeks ago` it is inside the days.
    pub start: NaiveDate,
    /// It counts from today, and is not just a name that a subject may have too.
    pub is_relative: bool,
}

impl Date {
    /// The longest that `terms` begin with.
    pub fn leading(terms: &[Term], calendar: &Calendar) -> Option<Self> {
        let first = terms.first()?;
        let counted = first.senses.iter().find_map(|&sense| counted(sense, calendar.today));
        let in_year = |date: &Self| part_of_year(&date.days, &terms[1..], calendar);
        (counted.as_ref().and_then(in_year))
            .or(counted)
            .or_else(|| dated(terms, calendar.today))
            .or_else(|| named(terms, calendar))
            .or_else(|| numeric(first.key()))
    }

    fn of(length: usize, days: Range<NaiveDate>, is_relative: bool) -> Self {
        Self { length, start: days.start, days, is_relative }
    }
}

fn counted(sense: Sense, today: NaiveDate) -> Option<Date> {
    let back = |unit: Unit, count: u16| unit.shift(today, -i32::from(count));
    let days = match sense {
        // People mean the calendar's last week, or the last seven days.
        Sense::Back(Unit::Week, 1) => Unit::Week.around(back(Unit::Week, 1)?)?.start..today,
        Sense::Back(unit, count) => unit.around(back(unit, count)?)?,
        Sense::Past(unit, count) => back(unit, count?.most)?..today.succ_opt()?,
        Sense::Ago(unit, count) => {
            let (early, late) = (back(unit, count?.most)?, back(unit, count?.least)?);
            let slack = unit.half_in_days();
            let days = Unit::Day.shift(early, -slack)?..Unit::Day.shift(late, slack + 1)?;
            return Some(Date { start: early, ..Date::of(1, days, true) });
        }
        _ => return None,
    };
    Some(Date::of(1, days, true))
}

/// As in `去年3月` or `letztes Jahr im Sommer`, after the term for the year.
fn part_of_year(year: &Range<NaiveDate>, rest: &[Term], calendar: &Calendar) -> Option<Date> {
    (Unit::Year.around(year.start)? == *year).then_some(())?;
    let lead = usize::from(rest.first()?.is_any(&[Sense::When, Sense::Glue]));
    let is_part = |sense: &&Sense| matches!(sense, Sense::Month(_) | Sense::Season(_));
    let &part = rest.get(lead)?.senses.iter().find(is_part)?;
    Some(Date::of(lead + 2, latest(part, year.end.pred_opt()?, calendar)?, true))
}

/// A month, weekday or season, with any `last` or `this`, or the season's year.
fn named(terms: &[Term], calendar: &Calendar) -> Option<Date> {
    let is_marked = terms.first()?.is_any(&[Sense::Last, Sense::This]);
    let name = terms.get(usize::from(is_marked))?;
    let abbreviated = name.key().parse::<Weekday>().ok().filter(|_| terms[0].is(Sense::Last));
    let abbreviated = abbreviated.map(|day| Sense::Weekday(day.num_days_from_monday() as u16));
    let days_until = |until| {
        let mut senses = name.senses.iter().copied().chain(abbreviated);
        senses.find_map(|sense| latest(sense, until, calendar))
    };
    let days = days_until(calendar.today)?;
    let is_season = name.senses.iter().any(|sense| matches!(sense, Sense::Season(_)));
    if let Some((length, year)) = year_after(&terms[1..]).filter(|_| is_season && !is_marked) {
        return Some(Date::of(
            1 + length,
            days_until(NaiveDate::from_ymd_opt(year, 12, 31)?)?,
            false,
        ));
    }
    // As in `lundi dernier`. In English, `last` begins the next phrase.
    let is_followed = terms.get(1).is_some_and(|next| next.is(Sense::Last) && next.key() != "last");
    let is_last = terms[0].is(Sense::Last) || !is_marked && is_followed;
    let days = match is_last && days.contains(&calendar.today) {
        true => days_until(days.start.pred_opt()?)?,
        false => days,
    };
    let is_relative = is_marked || is_last;
    Some(Date::of(1 + usize::from(is_relative), days, is_relative))
}

/// The latest month, weekday or season of that name to have begun by `until`.
fn latest(sense: Sense, until: NaiveDate, calendar: &Calendar) -> Option<Range<NaiveDate>> {
    let months = |first: u16, count| {
        let year = until.year() - i32::from(u32::from(first) > until.month());
        let start = NaiveDate::from_ymd_opt(year, first.into(), 1)?;
        Some(start..Unit::Month.shift(start, count)?)
    };
    let days = |first: u16, count| {
        let since = (until.weekday().num_days_from_monday() + 7 - u32::from(first)) % 7;
        let start = Unit::Day.shift(until, -(since as i32))?;
        Some(start..Unit::Day.shift(start, count)?)
    };
    match sense {
        Sense::Month(month) => months(month, 1),
        Sense::Season(first) if calendar.is_southern() => months((first + 5) % 12 + 1, 3),
        Sense::Season(first) => months(first, 3),
        Sense::Weekday(day) => days(day, 1),
        Sense::Weekend => days(SATURDAY, 2),
        _ => None,
    }
}

/// A month's name with a day on either side, a year, or both.
fn dated(terms: &[Term], today: NaiveDate) -> Option<Date> {
    let is = |at: usize, sense| usize::from(terms.get(at).is_some_and(|term| term.is(sense)));
    let mut day = day_number(terms.first()?);
    let mut at = if day.is_some() { 1 + is(1, Sense::Of) } else { 0 };
    let month = terms.get(at)?.senses.iter().find_map(|sense| match sense {
        Sense::Month(month) => Some(u32::from(*month)),
        _ => None,
    })?;
    at += 1;
    if day.is_none() {
        day = terms.get(at).and_then(day_number);
        at += if day.is_some() { 1 + is(at + 1, Sense::Date) } else { 0 };
    }
    let in_year = |year| NaiveDate::from_ymd_opt(year, month, day.unwrap_or(1));
    let (length, first) = match year_after(&terms[at..]) {
        Some((length, year)) => (at + length, in_year(year)?),
        None => {
            // The 29th of February may be years back.
            let mut dates = (today.year() - 8..=today.year()).rev().filter_map(in_year);
            (at, day.and(dates.find(|&date| date <= today))?)
        }
    };
    let unit = if day.is_some() { Unit::Day } else { Unit::Month };
    Some(Date::of(length, unit.around(first)?, false))
}

fn day_number(term: &Term) -> Option<u32> {
    let mut endings = ["st", "nd", "rd", "th", "er", ""].into_iter();
    let number = endings.find_map(|ending| term.key().strip_suffix(ending))?;
    number.parse().ok().filter(|day| (1..=31).contains(day))
}

/// The year that `terms` begin with, and how many of them give it.
fn year_after(terms: &[Term]) -> Option<(usize, i32)> {
    let lead = usize::from(terms.first()?.is(Sense::Of));
    Some((lead + 1, year(terms.get(lead)?.key())?))
}

/// A year has four digits, so that `after:20` is still being typed.
fn year(digits: &str) -> Option<i32> {
    digits.parse().ok().filter(|year| (1000..=9999).contains(year))
}

/// The year first, which no country reads in another order; or last, with dots.
fn numeric(key: &str) -> Option<Date> {
    let mut parts = Vec::from_iter(key.split(['-', '/', '.']));
    if key.matches('.').count() == 2 && year(parts[0]).is_none() {
        parts.reverse();
    }
    let number = |at: usize| parts.get(at).map_or(Some(1), |part| part.parse().ok());
    let first = NaiveDate::from_ymd_opt(year(parts[0])?, number(1)?, number(2)?)?;
    let unit = [Unit::Year, Unit::Month, Unit::Day].get(parts.len() - 1)?;
    Some(Date::of(1, unit.around(first)?, false))
}
