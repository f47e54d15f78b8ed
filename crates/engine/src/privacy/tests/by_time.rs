//! The gate judges by when something happened, not by when it is reported.

use retrace_protocol::{DAY, Event, UNTIL_RESUMED};

use super::*;

const PAGE: &str = "https://a.test/page";
const CHAT: &str = "https://claude.ai/chat/1";

impl Reader {
    /// Gives a moment inside the spell during which `settings` held.
    fn for_a_while(&mut self, settings: Value, afterwards: Value) -> Time {
        self.configure(settings);
        self.rig.advance(1_000);
        self.configure(afterwards);
        self.rig.now() - 500
    }

    fn pause_a_while(&mut self) -> Time {
        self.for_a_while(json!({"pausedUntil": UNTIL_RESUMED}), json!({"pausedUntil": null}))
    }

    fn show_chat(&self, title: &str, texts: &[&str], manual: bool) {
        let turn = |(role, text)| json!({"role": role, "text": text});
        let turns = Vec::from_iter(["user", "assistant"].iter().cycle().zip(texts).map(turn));
        let chat = json!({
            "url": CHAT, "title": title, "turns": turns, "reachesEnd": true, "live": true,
            "manual": manual,
        });
        self.ask("captureChat", chat);
    }
}

#[test]
fn what_was_opened_while_capture_was_closed_stays_out_however_late_it_is_reported() {
    for (closed, open) in [
        (json!({"pausedUntil": UNTIL_RESUMED}), json!({"pausedUntil": null})),
        (json!({"pages": false, "history": false}), json!({"pages": true, "history": true})),
        (json!({"captureMode": "manual"}), json!({"captureMode": "automatic"})),
        (json!({"captureMode": "allowList"}), json!({"captureMode": "automatic"})),
    ] {
        let mut reader = Reader::new();
        let then = reader.for_a_while(closed.clone(), open);
        reader.restart();
        assert_eq!(reader.capture(PAGE, "heron", then), "openedWhileOff", "{closed}");
        reader.visit(PAGE, then);
        assert!(!reader.has(PAGE), "{closed}");
        reader.read(PAGE, "heron");
        assert_eq!(reader.get(PAGE)["firstSeen"], reader.rig.now() - 1, "{closed}");
    }
}

#[test]
fn a_visit_made_under_a_rule_stays_out_once_the_rule_is_gone() {
    let reader = Reader::new();
    reader.ask("setRule", json!({"pattern": "a.test", "level": "nothing"}));
    reader.rig.advance(1_000);
    reader.ask("removeRule", json!({"pattern": "a.test"}));
    reader.visit(PAGE, reader.rig.now() - 500);
    assert!(!reader.has(PAGE));
}

#[test]
fn an_open_page_goes_on_after_a_pause_without_what_arrived_in_it() {
    let mut reader = Reader::new();
    let opened = reader.rig.now();
    reader.capture(PAGE, "before", opened);
    let during = reader.pause_a_while();
    let arrivals = [opened, during, reader.rig.now()].map(|time| [time, time]);
    let text = "before\n\nduring\n\nafter";
    let page =
        json!({"url": PAGE, "title": "", "text": text, "openedAt": opened, "arrivals": arrivals});
    reader.ask("capturePage", page);
    assert_eq!(reader.get(PAGE)["text"], "before\n\nafter");
}

#[test]
fn a_chat_begun_in_a_pause_keeps_its_title_out_too_even_past_erasing_until_save_now() {
    let mut reader = Reader::new();
    reader.configure(json!({"pausedUntil": UNTIL_RESUMED}));
    reader.show_chat("", &["quokka", "wombat"], false);
    reader.configure(json!({"pausedUntil": null}));
    let all = ["quokka", "wombat", "heron", "otter"];
    for _ in 0..2 {
        reader.ask("recordVisits", json!({"visits": [{"url": CHAT, "title": "About a quokka"}]}));
        reader.show_chat("About a quokka", &all, false);
        reader.settle();
        let chat = reader.get(CHAT);
        assert_eq!((&chat["title"], &chat["notices"]), (&json!("heron"), &json!(["withheld"])));
        assert!(!reader.holds_bytes("quokka") && !reader.holds_bytes("wombat"));
        reader.ask("eraseEverything", json!({}));
    }
    reader.show_chat("About a quokka", &all, true);
    assert_eq!((reader.hits("wombat"), reader.get(CHAT)["notices"].take()), (1, json!([])));
}

#[test]
fn a_chat_left_unnamed_in_a_pause_stays_out_past_erasing_even_if_the_history_names_it_first() {
    let prompt = "What does a quokka eat in the winter?";
    let mut reader = Reader::new();
    reader.configure(json!({"pausedUntil": UNTIL_RESUMED}));
    let chat = json!({
        "url": "https://claude.ai/new", "title": "", "turns": [{"role": "user", "text": prompt}],
        "reachesEnd": true, "live": true, "unnamed": true,
    });
    reader.ask("captureChat", chat);
    reader.configure(json!({"pausedUntil": null}));
    reader.ask("eraseEverything", json!({}));
    reader.restart();

    reader.ask("recordVisits", json!({"visits": [{"url": CHAT, "title": "About a quokka"}]}));
    assert!(reader.has(CHAT));
    reader.show_chat("About a quokka", &[prompt, "wombat"], false);
    assert!(!reader.has(CHAT));
    let all = [prompt, "wombat", "heron", "otter"];
    reader.show_chat("About a quokka", &all, false);
    reader.settle();
    assert_eq!(reader.hits("otter"), 1);
    assert!(!reader.holds_bytes("quokka") && !reader.holds_bytes("wombat"));
    for manual in [true, false] {
        reader.show_chat("About a quokka", &all, manual);
        assert_eq!(reader.hits("wombat"), 1);
    }
}

#[test]
fn forgetting_a_time_takes_only_what_was_read_in_it() {
    let reader = Reader::new();
    reader.read(PAGE, "heron");
    reader.show_chat("", &["otter", "vole"], false);
    reader.rig.advance(3 * DAY);
    let after = reader.rig.now();
    reader.read(PAGE, "quokka");
    reader.show_chat("", &["otter", "vole", "wombat", "numbat"], false);
    reader.settle();
    reader.ask("forgetItems", json!({"ids": [reader.id(PAGE), reader.id(CHAT)], "after": after}));
    reader.capture(PAGE, "quokka", after + 1);
    reader.show_chat("", &["otter", "vole", "wombat", "numbat"], false);
    reader.settle();
    let page = reader.get(PAGE);
    assert_eq!((&page["text"], page["seen"].as_array().unwrap().len()), (&json!("heron"), 1));
    assert_eq!(reader.hits("vole"), 1);
    assert!(["quokka", "wombat", "numbat"].iter().all(|word| !reader.holds_bytes(word)));
}

#[test]
fn a_mode_that_this_release_does_not_know_saves_nothing_unasked() {
    let mut reader = Reader::new();
    reader.settings["captureMode"] = json!("weekdays");
    reader.restart();
    assert_eq!(reader.read(PAGE, "heron"), "manualOnly");
}

#[test]
fn a_page_whose_whole_text_may_be_from_a_pause_leaves_not_even_its_title() {
    let mut reader = Reader::new();
    let opened = reader.rig.now();
    reader.pause_a_while();
    reader.capture(PAGE, "unwatched", opened);
    assert!(!reader.has(PAGE));
}

#[test]
fn a_reading_that_is_all_from_a_pause_does_not_hold_up_the_next() {
    let mut reader = Reader::new();
    let opened = reader.rig.now();
    reader.capture(PAGE, "before", opened);
    let during = reader.pause_a_while();
    let arrivals = [[during, during]];
    let page = json!({"url": PAGE, "title": "during", "text": "during", "openedAt": opened, "arrivals": arrivals});
    assert_eq!(reader.ask("capturePage", page)["skipped"], Value::Null);
    assert_eq!(reader.hits("during"), 0);
}

#[test]
fn an_open_popup_hears_once_of_a_page_that_is_refused_after_the_pause() {
    let mut reader = Reader::new();
    let then = reader.pause_a_while();
    for is_first in [true, false] {
        reader.rig.host.events.take();
        assert_eq!(reader.capture(PAGE, "heron", then), "openedWhileOff");
        assert_eq!(reader.rig.host.events.take().contains(&Event::Changed), is_first);
    }
}
