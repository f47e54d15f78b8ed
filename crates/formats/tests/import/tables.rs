//! A table gives the same links after a spreadsheet has saved it, or says why it cannot.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn dated(dates: &[&str]) -> String {
    let row = |(at, date)| format!("T,https://a.test/{at},\"{date}\",\n");
    format!("title,url,time_added,tags\n{}", String::from_iter(dates.iter().enumerate().map(row)))
}

#[test]
fn other_rows_say_whether_the_day_or_the_month_is_first() {
    let first = |dates| items(dated(dates))[0].time.unwrap() / retrace_protocol::DAY;
    let march_4 = NOW / retrace_protocol::DAY - 10;
    assert_eq!([first(&["04/03/2025", "14/03/2025"]), first(&["3/4/25", "3/14/25"])], [march_4; 2]);
    for dates in [&["", "04/03/2025"][..], &["14/03/2025", "04/03/2025", "03/14/2025"]] {
        let ambiguous = Problem::AmbiguousDate { row: 3, date: "04/03/2025".into() };
        assert_eq!(read(dated(dates)), Err(ambiguous));
    }
}

#[test]
fn a_rounded_date_is_left_out_and_the_report_says_so() {
    let records = read(dated(&["1.7E+09", "1.74194436E+09", "1.7E+09"])).unwrap();
    let [Record::Item(rounded), Record::Item(exact), _, Record::Remark(remark)] = &records[..]
    else {
        panic!("{records:?}");
    };
    assert_eq!((rounded.time, exact.time), (None, Some(NOW)));
    assert!(remark.starts_with("2 rows were imported without a date, because “1.7E+09” in row 2"));
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    let header = "title,url,time_added,tags\nA,https://a.test/,1741944360,\n";
    for (rest, problem) in [
        (
            &b"\"B,https://b.test/,1741944360,\nC,https://c.test/,1741944360,\n"[..],
            Problem::OpenQuote(3),
        ),
        (b"B,https://b.te", Problem::CutOff),
        (b"Caf\xe9,https://b.test/,1741944360,\n", Problem::Encoding),
    ] {
        assert_eq!(read_as("a.csv", [header.as_bytes(), rest].concat()), Err(problem));
    }
    assert_eq!(read("title,url,time_added\n"), Err(Problem::NothingInside));
    assert_eq!(read_as("a.csv", "name,price\nTea,3\n"), Err(Problem::UnknownColumns));
    assert_eq!(read_as("a.xlsx", zip(&[("xl/workbook.xml", b"<a/>")])), Err(Problem::Workbook));
    let shifted = format!("{header}B,b,https://b.test/,1741944360,tag\n");
    assert_eq!(skipped(shifted), ["Row 3, “B”: It has more cells than the table has columns."]);
}

fn written(rows: &[[String; 4]], order: &[usize], delimiter: char, line_end: &str) -> String {
    let cell = |text: &String| match text.contains([delimiter, '"', '\n']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.clone(),
    };
    let line = |row: &[String; 4]| {
        Vec::from_iter(order.iter().map(|&at| cell(&row[at]))).join(&delimiter.to_string())
    };
    Vec::from_iter(rows.iter().map(line)).join("\n").replace('\n', line_end)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::with_cases(64)
    })]

    #[test]
    fn a_resaved_table_gives_the_same_links(
        texts in vec("[a-z][,;\t\"' \né語😀a]{0,12}[a-z]", 1..5),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        delimiter in prop::sample::select(&[',', ';', '\t'][..]),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        above in prop::sample::select(&["", "sep=;\n", "My links\n\n"][..]),
        date in prop::sample::select(&["1741944360", "1,741,944,360.00", "14.03.2025 09:26"][..]),
    ) {
        let mut rows = vec![[" Url", "TITLE", "Selection ", "timestamp"].map(String::from)];
        for (at, text) in texts.iter().enumerate() {
            rows.push([format!("https://a.test/{at}"), "T".into(), text.clone(), date.into()]);
            rows.push(Default::default());
        }
        let file = format!("\u{feff}{above}{}", written(&rows, &order, delimiter, line_end));
        let wide = Vec::from_iter(file.encode_utf16().flat_map(u16::to_le_bytes));
        for file in [file.into_bytes(), wide] {
            prop_assert_eq!(skipped(&file), [""; 0]);
            let found = Vec::from_iter(items(file).into_iter().map(|it| (it.text.unwrap(), it.time)));
            prop_assert_eq!(found, Vec::from_iter(texts.iter().map(|it| (it.clone(), Some(NOW)))));
        }
    }

    #[test]
    fn any_date_is_read_or_named(date in "[0-9]{0,10}([-/., :TE+][0-9]{0,4}){0,7}( PM|Z|é)?") {
        match read(dated(&[&date])).as_deref() {
            Ok([Record::Item(item)]) => prop_assert!(item.time.is_some() || ["", "0"].contains(&date.trim())),
            Ok([Record::Item(item), Record::Remark(_)]) => prop_assert_eq!(item.time, None),
            other => assert!(matches!(other, Err(Problem::AmbiguousDate { .. })), "{other:?}"),
        }
    }
}
