//! A frame's text goes with the frame's address, from every page that showed it.

use retrace_protocol::DAY;

use super::*;

const PAGE: &str = "https://a.test/portal";
const FRAME: &str = "https://a.test/notes/1";

/// Gives the capture, as an open tab would send it again.
fn read_framing(reader: &Reader, own: &str, framed: &str) -> Value {
    reader.rig.advance(DAY);
    let page = json!({
        "url": PAGE, "title": "Portal", "text": format!("{own}\n\n{framed}\n\nBy the trust"),
        "openedAt": reader.rig.now(), "frames": [{"url": format!("{FRAME}/#a"), "start": 1, "end": 2}],
    });
    reader.ask("capturePage", page.clone());
    page
}

/// With one framed text in a dated copy, and another in the main text.
fn reader_and_tab() -> (Reader, Value) {
    let reader = Reader::new();
    read_framing(&reader, "Herons nest by the weir.", "A framed walrus lay on the ice");
    let tab = read_framing(&reader, "Otters swim past the mill.", "One narwhal came up for air");
    assert_eq!(found(&reader), [1; 4]);
    assert!(reader.get(PAGE)["copies"].is_array());
    (reader, tab)
}

fn found(reader: &Reader) -> [usize; 4] {
    ["herons", "otters", "walrus", "narwhal"].map(|word| reader.hits(word))
}

#[test]
fn a_later_rule_lists_the_page_and_takes_only_the_frames_text_until_undone() {
    for level in ["nothing", "titleOnly"] {
        let ((reader, _), pattern) = (reader_and_tab(), "a.test/notes");
        let set = reader.ask("setRule", json!({"pattern": pattern, "level": level}));
        assert_eq!([&set["matches"], &set["framing"]], [&json!([reader.id(PAGE)]); 2]);
        let purge = || reader.ask("purgeRule", json!({"pattern": pattern, "ids": set["matches"]}));
        let undo = purge()["undo"].take();
        assert_eq!(found(&reader), [1, 1, 0, 0]);
        reader.ask("undo", json!({"id": undo}));
        assert_eq!(found(&reader), [1; 4]);
        purge();
        reader.settle();
        assert!(!reader.holds_bytes("walrus") && !reader.holds_bytes("a.test/notes/1"));
    }
}

#[test]
fn forgetting_the_frames_address_reaches_it_and_an_open_tab_does_not_bring_it_back() {
    for is_an_item in [true, false] {
        let (reader, tab) = reader_and_tab();
        if is_an_item {
            reader.read(FRAME, "A note");
            let ids = json!({"ids": [reader.id(FRAME)]});
            assert_eq!(reader.ask("countFraming", ids.clone()), 1);
            assert_eq!(reader.ask("forgetItems", ids)["forgotten"], 1);
        } else {
            assert_eq!(reader.ask("forget", json!({"url": FRAME}))["forgotten"], 1);
        }
        assert!(reader.ask("capturePage", tab)["skipped"].is_null());
        assert_eq!(found(&reader), [1, 1, 0, 0]);
        read_framing(&reader, "Otters swim past the mill.", "One narwhal came up for air");
        assert_eq!(found(&reader), [1, 1, 0, 1]);
    }
}
