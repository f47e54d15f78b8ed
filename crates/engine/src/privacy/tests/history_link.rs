use retrace_protocol::DAY;

use super::*;

const PAGE: &str = "https://a.test/guide";
const CHAT: &str = "https://claude.ai/chat/1";

impl Reader {
    fn remove_from_history(&self, urls: &[impl serde::Serialize]) {
        self.ask("historyRemoved", json!({"allHistory": false, "urls": urls}));
    }

    fn clear_history(&self) {
        self.ask("historyRemoved", json!({"allHistory": true, "urls": []}));
    }

    fn held(&self) -> Value {
        self.ask("held", json!({}))
    }
}

#[test]
fn a_deletion_forgets_unless_the_link_is_off() {
    let mut reader = Reader::new();
    reader.read(PAGE, "text");
    reader.configure(json!({"followDeletions": false}));
    reader.remove_from_history(&[PAGE]);
    reader.clear_history();
    assert!(reader.has(PAGE));
    reader.configure(json!({"followDeletions": true}));
    reader.remove_from_history(&[PAGE]);
    assert_eq!((reader.has(PAGE), reader.held()), (false, Value::Null));
}

#[test]
fn the_browsers_own_expiry_forgets_nothing() {
    let reader = Reader::new();
    let tracked = format!("{PAGE}?utm_source=x");
    reader.read(&tracked, "text");
    reader.read("https://a.test/once", "text");
    reader.rig.advance(60 * DAY);
    reader.read(PAGE, "text");
    reader.rig.advance(30 * DAY);
    reader.remove_from_history(&[&tracked, "https://a.test/once", "https://a.test/guide#unseen"]);
    assert!(reader.has(PAGE) && reader.has("https://a.test/once"));
    reader.remove_from_history(&[PAGE]);
    assert!(!reader.has(PAGE));
}

#[test]
fn clearing_history_spares_chats_loci_and_what_is_tagged_or_in_a_room() {
    let reader = Reader::new();
    let [tagged, shelved] = ["https://a.test/tagged", "https://a.test/shelved"];
    for url in [PAGE, tagged, shelved] {
        reader.read(url, "heron");
    }
    reader.chat(CHAT, "heron", false);
    reader.ask("crystallise", json!({"id": reader.id(PAGE)}));
    reader.tag(tagged);
    let room = reader.ask("createRoom", json!({"project": 0, "name": "Birds"}))["id"].take();
    reader.ask("assignRoom", json!({"ids": [reader.id(shelved)], "project": 0, "room": room}));

    reader.remove_from_history(&[tagged, shelved, CHAT]);
    reader.clear_history();
    let held = json!({"hidden": 1, "remaining": 4, "erasesAt": reader.rig.now() + 7 * DAY});
    assert_eq!(reader.held(), held);
    assert_eq!((reader.has(PAGE), reader.hits("heron"), reader.hits("")), (false, 4, 4));
}

#[test]
fn many_deleted_pages_are_hidden_until_restored_or_erased() {
    let mut reader = Reader::new();
    let urls: Vec<String> = (0..10).map(|n| format!("{PAGE}/{n}")).collect();
    let opened = reader.rig.now();
    for url in &urls {
        reader.read(url, "marmot");
    }
    reader.remove_from_history(&urls);
    reader.restart();
    assert_eq!(reader.capture(&urls[0], "marmot again", opened), "forgotten");
    assert_eq!((reader.hits("marmot"), reader.held()["hidden"].take()), (0, json!(10)));
    reader.ask("settleHeld", json!({"restore": true}));
    assert_eq!((reader.hits("marmot"), reader.held()), (10, Value::Null));

    reader.remove_from_history(&urls);
    reader.ask("settleHeld", json!({"restore": false}));
    reader.settle();
    assert!(reader.held().is_null() && !reader.holds_bytes("marmot"));
}

#[test]
fn hidden_pages_are_erased_after_a_week_in_the_same_round_as_the_age_limit() {
    let mut reader = Reader::new();
    reader.configure(json!({"maxAgeDays": 7}));
    reader.read(PAGE, "marmot");
    reader.chat(CHAT, "walrus", false);
    reader.clear_history();
    reader.rig.advance(6 * DAY);
    reader.settle();
    assert!(reader.holds_bytes("marmot") && reader.has(CHAT));
    reader.rig.advance(DAY);
    reader.settle();
    assert!(!reader.holds_bytes("marmot") && !reader.has(CHAT));
}

#[test]
fn a_deletion_that_cannot_be_stored_is_shown() {
    let reader = Reader::new();
    reader.read(PAGE, "text");
    reader.rig.faults.fail(0, 1);
    let removal = json!({"type": "historyRemoved", "allHistory": false, "urls": [PAGE]});
    assert!(send(&reader.engine, removal).is_err());
    assert!(reader.ask("status", json!({}))["problem"].is_object());
}
