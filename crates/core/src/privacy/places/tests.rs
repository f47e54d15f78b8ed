//! Recognising the pages in `samples.txt`, and masking their titles.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn signs_of<'a>(lines: impl Iterator<Item = &'a str>) -> PageSigns {
    let mut signs = PageSigns::default();
    for (kind, list) in lines.map(|line| line.split_once(": ").unwrap()) {
        let list = list.split(", ").map(String::from).collect();
        match kind {
            "controls" => signs.controls = list,
            "paths" => signs.paths = list,
            "headings" => signs.headings = list,
            "boxes" => signs.writing_boxes = list,
            "software" => signs.software = list,
            "types" => signs.declared_types = list,
            "log" => signs.has_log = true,
            "code" => signs.has_code = true,
            _ => panic!("no sign is called {kind}"),
        }
    }
    signs
}

#[test]
fn each_sample_page_is_known_for_what_it_is() {
    let mut wrong = Vec::new();
    for sample in include_str!("samples.txt").split("\n== ").skip(1) {
        let (head, text) = sample.split_once("\n--\n").unwrap();
        let mut lines = head.lines();
        let (wanted, title) = lines.next().unwrap().split_once(' ').unwrap();
        let place = private_place(&signs_of(lines), "https://a.test/", title, text);
        let found = place.map_or("public".into(), |place| format!("{place:?}").to_lowercase());
        if found != wanted {
            wrong.push(format!("{title}: {found}, not {wanted}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_private_title_loses_its_figures_and_quoted_messages() {
    for (title, masked) in [
        ("Checking ...4821 - $2,418.37", "Checking ...•••• - $•,•••.••"),
        ("Konto 5407324931 | Umsätze", "Konto •••••••••• | Umsätze"),
        ("Ines says: the offer fell through", "Ines says: …"),
        ("New message from Tom: call me", "New message from Tom: …"),
    ] {
        assert_eq!(mask_private_title(title), masked);
    }
    for title in ["(3) general - Heron Works", "Statement 2026-11-30", "Results, March 2026"] {
        assert_eq!(mask_private_title(title), title);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_session_and_menus_without_records_are_never_private(text in "(\\PC{0,12}|balance|savings|残高|\n| ){0,40}") {
        let signs = signs_of(["controls: Accounts, Transfers, Test results, Sign out"].into_iter());
        let text = text.replace(char::is_numeric, "");
        prop_assert_eq!(private_place(&signs, &text, &text, &text), None);
    }
}
