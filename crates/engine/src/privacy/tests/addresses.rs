//! One page is one item under all its addresses, and no page can write to another's.

use retrace_core::exclusion::tombstone_key;
use retrace_protocol::DAY;

use super::*;
use crate::platform::Table;
use crate::testing::BrowserHistory;

const PAGE: &str = "https://a.test/p/rye";
const SHARED: &str = "https://a.test/p/rye?r=4kq";
const MAILED: &str = "https://a.test/p/rye?ref=weekly";
const REPRINT: &str = "https://a.test/reprint";
const WIKI: &str = "https://a.test/wiki";

fn story() -> String {
    format!("The pumpernickel needs a day.\n\n{}.", "Knead it well and let it rest ".repeat(12))
}

impl Reader {
    /// Gives when the tab was opened.
    fn open(&self, url: &str, text: &str, mut more: Value) -> Time {
        self.rig.advance(60_000);
        let opened_at = self.rig.now();
        (more["url"], more["text"], more["title"]) = (url.into(), text.into(), "Title".into());
        more["openedAt"] = opened_at.into();
        self.ask("capturePage", more);
        opened_at
    }

    fn repeat(&self, url: &str, text: &str) -> Time {
        self.open(url, text, json!({"canonical": PAGE}))
    }

    fn view(&self, fragment: &str, text: &str) -> Time {
        self.open(&format!("{WIKI}#{fragment}"), text, json!({"mayBeView": true}))
    }

    fn count(&self) -> Value {
        self.ask("status", json!({}))["items"].take()
    }
}

#[test]
fn addresses_with_one_text_and_canonical_link_are_one_item_in_any_order() {
    let all = [PAGE, SHARED, MAILED, REPRINT];
    for first in 0..all.len() {
        let mut reader = Reader::new();
        let order = Vec::from_iter(all.into_iter().cycle().skip(first).take(all.len()));
        reader.visit(order[1], reader.rig.now());
        reader.repeat(order[0], &story());
        let id = reader.id(order[0]);
        for url in order.iter().skip(1).chain(&order) {
            reader.repeat(url, &story());
            assert_eq!(reader.count(), 1, "{order:?} at {url}");
        }
        reader.restart();
        assert!(all.iter().all(|url| reader.id(url) == id), "{order:?}");
        let item = reader.get(SHARED);
        assert_eq!(
            [&item["url"], &item["text"], &item["copies"]],
            [&json!(PAGE), &json!(story()), &Value::Null]
        );
    }
}

#[test]
fn a_canonical_link_joins_nothing_whose_text_differs() {
    let reader = Reader::new();
    reader.repeat(PAGE, &format!("{}\n\nOrder 1111", story()));
    reader.repeat(SHARED, &format!("{}\n\nOrder 2222", story()));
    reader.repeat(MAILED, "The second page");
    assert_eq!((reader.count(), reader.hits("1111"), reader.hits("2222")), (json!(3), 1, 1));
}

#[test]
fn comments_that_only_one_address_showed_are_kept() {
    let reader = Reader::new();
    for (url, comment) in [(SHARED, "An otter"), (PAGE, "A mink"), (MAILED, "A stoat")] {
        let more = json!({"canonical": PAGE, "forms": [{}, {}, {"secondary": true}]});
        reader.open(url, &format!("{}\n\n{comment}", story()), more);
    }
    assert_eq!(
        (reader.count(), ["otter", "mink", "stoat"].map(|it| reader.hits(it))),
        (json!(1), [1; 3])
    );
}

#[test]
fn a_page_that_names_another_as_its_original_cannot_change_it() {
    let (reader, forged) = (Reader::new(), format!("{}\n\nA walrus", story()));
    reader.repeat(REPRINT, &forged);
    assert!(!reader.has(PAGE));
    reader.repeat(PAGE, &story());
    // First the very same text, and then its own.
    let other = "https://a.test/other";
    reader.repeat(other, &story());
    assert_eq!(reader.id(other), reader.id(PAGE));
    reader.repeat(other, &forged);
    reader.repeat("https://b.test/p/rye", &story());
    let item = reader.get(PAGE);
    assert_eq!([&item["text"], &item["copies"]], [&json!(story()), &Value::Null]);
    assert_eq!((reader.count(), &reader.get(other)["text"]), (json!(4), &json!(forged)));
    reader.ask("forget", json!({"url": other}));
    assert!(reader.has(PAGE));
}

#[test]
fn a_copy_that_was_read_first_does_not_take_the_page_with_it_when_it_changes() {
    let reader = Reader::new();
    reader.repeat(REPRINT, &story());
    reader.repeat(SHARED, &story());
    reader.repeat(REPRINT, &story().replace("Knead", "Burn"));
    assert_eq!((reader.get(SHARED)["text"].take(), reader.count()), (json!(story()), json!(2)));
}

#[test]
fn forgetting_by_an_alias_keeps_out_every_address_and_undo_brings_them_back() {
    let reader = Reader::new();
    let opened = [PAGE, SHARED, MAILED].map(|url| (url, reader.repeat(url, &story())));
    let undo = reader.ask("forgetItems", json!({"ids": [reader.id(PAGE)]}))["undo"].take();
    assert!(!reader.has(SHARED));
    reader.ask("undo", json!({"id": undo}));
    assert_eq!(reader.ask("forget", json!({"url": MAILED}))["forgotten"], 1);
    for (url, at) in opened {
        assert_eq!(reader.capture(url, &story(), at), "forgotten");
        reader.visit(url, at);
    }
    reader.settle();
    assert!(reader.count() == 0 && !reader.holds_bytes("weekly"));
}

#[test]
fn the_history_visits_and_deletes_by_an_alias() {
    let (reader, mut history) = (Reader::new(), BrowserHistory::default());
    let opened = [PAGE, SHARED].map(|url| (url, reader.repeat(url, &story())));
    for (url, at) in opened {
        history.add(url, at);
        reader.visit(url, at);
    }
    history.confirm(&reader.engine).unwrap();
    assert_eq!([reader.count(), reader.get(PAGE)["visits"].take()], [1, 2]);
    for (gone, is_left) in [(PAGE, true), (SHARED, false)] {
        reader.rig.advance(1_000);
        let deletion = history.delete(reader.rig.now(), |url, _| url == gone);
        history.report(&reader.engine, &[deletion]).unwrap();
        assert_eq!(reader.hits("pumpernickel") == 1, is_left, "{gone}");
    }
}

#[test]
fn an_alias_opened_in_a_pause_leaves_no_trace() {
    let mut reader = Reader::new();
    reader.repeat(PAGE, &story());
    let before = reader.get(PAGE);
    reader.configure(json!({"pausedUntil": reader.rig.now() + DAY}));
    reader.repeat(MAILED, &story());
    assert!(reader.get(PAGE) == before && !reader.holds_bytes("weekly"));
}

#[test]
fn a_view_whose_text_all_came_in_a_pause_leaves_no_visit() {
    let mut reader = Reader::new();
    reader.configure(json!({"pausedUntil": reader.rig.now() + 1_000}));
    let paused = reader.rig.now() + 500;
    let more = json!({"mayBeView": true, "arrivals": [[paused, paused]]});
    reader.open(&format!("{WIKI}#Grafting"), "Bind the scion.", more);
    assert_eq!(reader.count(), 0);
}

#[test]
fn each_view_is_an_item_that_opens_it_and_a_fragment_with_the_same_text_is_none() {
    let reader = Reader::new();
    let views = [("Pruning", "Cut the espalier back."), ("Grafting", "Bind the scion.")];
    for (fragment, text) in views.into_iter().chain(views).chain([("gone", views[0].1)]) {
        reader.view(fragment, text);
    }
    assert_eq!(reader.count(), 2);
    reader.open(WIKI, "Welcome to the orchard.", json!({}));
    for (fragment, text) in views {
        let url = format!("{WIKI}#{fragment}");
        reader.visit(&url, reader.rig.now());
        let item = reader.get(&url);
        assert_eq!(
            [&item["url"], &item["text"], &item["copies"]],
            [&json!(url), &json!(text), &Value::Null]
        );
    }
    assert_eq!(reader.get(&format!("{WIKI}#part"))["text"], "Welcome to the orchard.");

    let (url, at) = (format!("{WIKI}#Grafting"), reader.view("Grafting", views[1].1));
    assert_eq!(reader.ask("forget", json!({"url": url}))["forgotten"], 1);
    assert_eq!(reader.capture(&url, views[1].1, at), "forgotten");
    assert_eq!((reader.count(), reader.hits("scion")), (json!(2), 0));
}

#[test]
fn a_fragment_that_may_be_a_key_is_no_part_of_the_first_address() {
    let reader = Reader::new();
    reader.view("8f3Kd92mQx71LpZ0aB4c", "A pasted note");
    assert_eq!(reader.get(WIKI)["url"], WIKI);
}

#[test]
fn what_was_stored_and_forgotten_under_former_keys_is_still_so() {
    let mut reader = Reader::new();
    let (read_at, spellings) = (reader.rig.now(), ["http://www.a.test/x/", "https://a.test/x/"]);
    for (number, text) in ["An otter", "A mink"].iter().enumerate() {
        reader.read(&format!("https://a.test/stand-in-{number}"), text);
    }
    let rewritten = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes).replace(r#""hasPresentKeys":true,"#, "");
        let text = text.replace("https://a.test/stand-in-0", spellings[0]);
        text.replace("https://a.test/stand-in-1", spellings[1])
    };
    let rows = reader.rig.store.rows.take().into_iter().map(|((table, key), row)| {
        let row = if table == Table::Bodies { row } else { rewritten(&row).into_bytes() };
        ((table, rewritten(key.as_bytes())), row)
    });
    reader.rig.store.rows.replace(rows.collect());
    let old = json!({"at": reader.rig.now(), "spans": [{"from": 0, "until": reader.rig.now()}]});
    for key in ["https://www.a.test/gone/", "https://a.test/talks"] {
        let row = (Table::Tombstones, tombstone_key(key));
        reader.rig.store.rows.borrow_mut().insert(row, old.to_string().into_bytes());
    }
    reader.restart();
    assert_eq!((reader.count(), reader.hits("otter"), reader.hits("mink")), (json!(1), 1, 1));
    assert_eq!(reader.get("https://a.test/x")["url"], spellings[1]);

    for url in
        ["https://www.a.test/gone/", "http://a.test/gone", "https://a.test/talks?sessionId=41"]
    {
        reader.visit(url, read_at);
        assert!(!reader.has(url), "{url}");
    }
    // What is forgotten now is that page alone.
    reader.read("https://a.test/items", "A list");
    reader.ask("forget", json!({"url": "https://a.test/items"}));
    reader.visit("https://a.test/items?pk_id=4", read_at);
    assert!(reader.has("https://a.test/items?pk_id=4"));
}
