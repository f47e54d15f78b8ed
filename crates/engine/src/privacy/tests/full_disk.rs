//! Forgetting, pausing and erasing on a full disk.

use retrace_protocol::{ErrorCode, UNTIL_RESUMED};

use super::*;

const PAGE: &str = "https://a.test/page";

/// With two pages, and when their tabs were opened.
fn filled() -> (Reader, Time) {
    let reader = Reader::new();
    let opened = reader.rig.now();
    reader.capture(PAGE, "marmot", opened);
    reader.capture("https://b.test/", "otter", opened);
    reader.settle();
    reader.rig.store.is_full.set(true);
    let add = json!({"type": "add", "items": [{"url": "https://c.test/", "title": ""}]});
    assert_eq!(send(&reader.engine, add).unwrap_err().code, ErrorCode::DiskFull);
    (reader, opened)
}

#[test]
fn forgetting_and_pausing_work_and_last() {
    let (mut reader, opened) = filled();
    assert_eq!(reader.ask("forget", json!({"url": PAGE}))["forgotten"], 1);
    reader.configure(json!({"pausedUntil": UNTIL_RESUMED}));
    let paused = reader.rig.now();
    reader.configure(json!({"pausedUntil": null}));
    for is_full in [true, false, false] {
        reader.restart();
        reader.rig.store.is_full.set(is_full);
        reader.settle();
        assert_eq!((reader.hits("marmot"), reader.hits("otter")), (0, 1));
        assert!(!reader.holds_bytes("marmot"));
        assert_eq!(reader.capture(PAGE, "marmot", opened), "forgotten");
        assert_eq!(reader.capture("https://c.test/", "vole", paused), "openedWhileOff");
    }
    assert!(!reader.engine.archive.store.owes());
}

#[test]
fn a_visit_that_shares_its_rows_is_forgotten_and_its_neighbours_stay() {
    let (mut reader, _) = filled();
    reader.rig.store.is_full.set(false);
    let url = |number| format!("https://visits.test/{number}");
    let visit = |number| json!({"url": url(number), "title": format!("Vole{number}x")});
    reader.ask("add", json!({"items": Vec::from_iter((0..100).map(visit))}));
    reader.settle();
    reader.rig.store.is_full.set(true);
    assert!(reader.holds_bytes("Vole50x"));

    reader.ask("forgetItems", json!({"ids": [reader.id(&url(50)), reader.id(PAGE)]}));
    for is_full in [true, false] {
        reader.restart();
        reader.rig.store.is_full.set(is_full);
        reader.settle();
        assert!((0..100).all(|number| reader.has(&url(number)) == (number != 50)));
        assert!(!reader.holds_bytes("marmot"));
    }
    assert!(!reader.holds_bytes("Vole50x") && !reader.holds_bytes("visits.test/50"));
}

#[test]
fn erasing_says_that_it_erased() {
    let (mut reader, opened) = filled();
    reader.ask("eraseEverything", json!({}));
    reader.restart();
    reader.rig.store.is_full.set(false);
    assert_eq!(reader.capture(PAGE, "marmot", opened), "forgotten");
    assert!(!reader.holds_bytes("marmot") && !reader.holds_bytes("otter"));
}
