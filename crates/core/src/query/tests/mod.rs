//! Parsing operators, dates and half-typed queries.

mod recollection;

use chrono::NaiveDate;
use proptest::prelude::*;

use super::*;

const HOUR: Time = 3_600_000;

fn midnight(year: i32, month: u32, day: u32) -> Time {
    let date = NaiveDate::from_ymd_opt(year, month, day).unwrap();
    date.and_hms_opt(0, 0, 0).unwrap().and_utc().timestamp_millis()
}

/// Parses at noon on Wednesday, 11 February 2026.
fn parsed(text: &str) -> Query {
    parse(text, &Calendar::new(midnight(2026, 2, 11) + 12 * HOUR, |_| 0))
}

fn conditions(text: &str) -> Vec<Condition> {
    parsed(text).filters.into_iter().flat_map(|filter| filter.any_of).collect()
}

#[test]
fn operators_are_taken_out_of_the_text() {
    let text = r#"tide Site:https://WWW.Bücher.example/a is:chat room:"Sea life" tag:later tables"#;
    assert_eq!(parsed(text).meaning_text(), "tide tables");
    assert_eq!(
        conditions(text),
        [
            Condition::Site("xn--bcher-kva.example".into()),
            Condition::Is(Kind::Conversation),
            Condition::Room("Sea life".into()),
            Condition::Tag("later".into()),
        ]
    );
    assert_eq!(parsed("from:me").from, Some(Role::User));
    assert_eq!(parsed("-from:me").from, Some(Role::Assistant));
}

#[test]
fn a_date_stands_for_the_start_of_its_period() {
    for (period, (year, month, day)) in [
        ("2025-03-09", (2025, 3, 9)),
        ("2025/03", (2025, 3, 1)),
        ("2025", (2025, 1, 1)),
        ("today", (2026, 2, 11)),
        ("yesterday", (2026, 2, 10)),
        ("last week", (2026, 2, 2)),
        ("\"last month\"", (2026, 1, 1)),
        ("last-year", (2025, 1, 1)),
        ("this week", (2026, 2, 9)),
        ("March", (2025, 3, 1)),
        ("feb", (2026, 2, 1)),
        ("last february", (2025, 2, 1)),
        ("march 2024", (2024, 3, 1)),
        ("9 march 2024", (2024, 3, 9)),
        ("march 9, 2024", (2024, 3, 9)),
        ("friday", (2026, 2, 6)),
        ("last wednesday", (2026, 2, 4)),
        ("3 days ago", (2026, 2, 8)),
        (" last week", (2026, 2, 2)),
        ("two weeks ago", (2026, 1, 28)),
        ("last 7 days", (2026, 2, 4)),
        ("spring", (2025, 3, 1)),
        ("summer 2024", (2024, 6, 1)),
        ("december 20", (2025, 12, 20)),
        ("20.12.2025", (2025, 12, 20)),
        ("gestern", (2026, 2, 10)),
        ("20 de diciembre de 2024", (2024, 12, 20)),
    ] {
        let text = format!("after:{period} heron");
        assert_eq!(conditions(&text), [Condition::After(midnight(year, month, day))], "{period}");
        assert_eq!(parsed(&text).meaning_text(), "heron", "{period}");
    }
}

#[test]
fn days_begin_at_local_midnight() {
    let query =
        parse("before:today", &Calendar::new(midnight(2026, 2, 11) + 20 * HOUR, |_| 9 * HOUR));
    assert_eq!(query.filters[0].any_of, [Condition::Before(midnight(2026, 2, 12) - 9 * HOUR)]);
}

#[test]
fn a_day_begins_by_the_offset_that_held_on_it() {
    let zone = |summer: std::ops::Range<Time>| {
        let offset = move |at| if summer.contains(&at) { -4 * HOUR } else { -5 * HOUR };
        Calendar::new(midnight(2026, 12, 15), offset)
    };
    let (spring, autumn) = (midnight(2026, 3, 8), midnight(2026, 11, 1));
    let new_york = zone(spring + 7 * HOUR..autumn + 6 * HOUR);
    // Its clocks skip midnight in spring, and show it twice in autumn.
    let havana = zone(spring + 5 * HOUR..autumn + 5 * HOUR);
    for calendar in [new_york, havana] {
        for (day, start, hours) in [
            ("2026-07-04", midnight(2026, 7, 4) + 4 * HOUR, 24),
            ("2026-12-01", midnight(2026, 12, 1) + 5 * HOUR, 24),
            ("2026-03-08", spring + 5 * HOUR, 23),
            ("2026-11-01", autumn + 4 * HOUR, 25),
        ] {
            let after = parse(&format!("after:{day}"), &calendar).filters.remove(0).any_of;
            assert_eq!(after, [Condition::After(start)], "{day}");
            let alone = Recollection::read(day, &calendar, &|_| Vec::new());
            assert_eq!(alone.period().unwrap().times, start..start + hours * HOUR, "{day}");
        }
    }
}

#[test]
fn half_typed_operators_and_stray_marks_are_text() {
    for text in [
        "site:",
        "is:pa",
        "after:20",
        "after:2025-02-30",
        "\"open end",
        "a OR",
        "--force",
        "-1",
        "-",
    ] {
        let query = parsed(text);
        assert_eq!(query.meaning_text(), text);
        assert!(query.filters.is_empty() && !query.clauses.iter().any(Clause::binds), "{text}");
    }
}

#[test]
fn an_operator_that_is_not_understood_is_named() {
    for operator in ["after:whenever", "is:book", "from:bob", "-is:x", "filetype:pdf", "tag:"] {
        assert_eq!(parsed(&format!("{operator} heron")).misread, [operator]);
    }
    for text in
        ["heron after:", "is:pdf title:a", "type: error", "https://a.test", "from::x", "\"is:x\""]
    {
        assert_eq!(parsed(text).misread, [""; 0], "{text}");
    }
}

#[test]
fn or_joins_its_neighbours() {
    let query = parsed("“sea otter” OR heron nest site:a.test OR site:b.test -is:visit -gull");
    let sizes: Vec<_> = query.clauses.iter().map(|c| (c.any_of.len(), c.binds())).collect();
    assert_eq!(sizes, [(2, true), (1, false), (1, true)]);
    assert_eq!(query.meaning_text(), "sea otter heron nest");
    assert!(query.filters[0].holds(|site| *site == Condition::Site("b.test".into())));
    assert!(!query.filters[1].holds(|_| true));
    assert!(!parsed("-gull is:page").has_words());
}

proptest! {
    #![proptest_config(crate::index::testing::seeded(500))]

    #[test]
    fn any_text_parses(
        text in r#"(after:|title:|site:|OR|last|ago|["“ :-]|[0-9]{1,5}|\PC){0,12}"#,
        now: i64,
        offset: i64,
    ) {
        let query = parse(&text, &Calendar::new(now, move |_| offset));
        prop_assert!(query.clauses.iter().all(|clause| !clause.any_of.is_empty()));
        prop_assert_eq!(query.has_words(), !query.meaning_text().is_empty());
    }
}
