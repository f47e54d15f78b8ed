//! What pauses, the capture mode and site rules keep out.

use retrace_protocol::UNTIL_RESUMED;

use super::*;

const PAGE: &str = "https://a.test/page";
const CHAT: &str = "https://claude.ai/chat/1";

#[test]
fn a_pause_ends_by_itself_and_save_now_overrides_it() {
    let mut reader = Reader::new();
    reader.configure(json!({"pausedUntil": reader.rig.now() + 3_600_000}));
    assert_eq!(reader.read(PAGE, "heron"), "openedWhileOff");
    reader.chat(CHAT, "heron", false);
    assert_eq!(reader.hits("heron"), 0);
    reader.rig.advance(3_600_000);
    assert_eq!(reader.read(PAGE, "heron"), Value::Null);

    reader.configure(json!({"pausedUntil": UNTIL_RESUMED}));
    reader.save_now("https://a.test/other", "heron");
    assert_eq!(reader.hits("heron"), 2);
}

#[test]
fn the_capture_mode_governs_pages_and_history_alike() {
    let mut reader = Reader::new();
    reader.ask("setRule", json!({"pattern": "listed.test", "level": "allow"}));
    reader.configure(json!({"captureMode": "allowList"}));
    assert_eq!(reader.read(PAGE, "text"), "notAllowListed");
    reader.visit(PAGE, reader.rig.now());
    assert!(!reader.has(PAGE));
    assert_eq!(reader.read("https://docs.listed.test/", "text"), Value::Null);

    reader.configure(json!({"captureMode": "manual"}));
    assert_eq!(reader.read("https://listed.test/", "text"), "manualOnly");
    reader.visit("https://listed.test/", reader.rig.now());
    assert!(!reader.has("https://listed.test/"));
}

#[test]
fn rules_hold_for_captures_save_now_and_the_history_copy() {
    let reader = Reader::new();
    let (mail, bank) = ("https://mail.google.com/mail/u/0", "https://secure.chase.com/accounts");
    for url in [mail, bank] {
        assert_eq!(reader.read(url, "balance"), "rule");
        reader.save_now(url, "balance");
        reader.visit(url, reader.rig.now());
    }
    assert_eq!(reader.get(mail)["kind"], "visit");
    assert!(!reader.has(bank));
    assert!(!reader.holds_bytes("balance"));
    let state = reader.ask("pageState", json!({"url": bank}));
    assert_eq!(state["skipped"]["rule"]["pattern"], "chase.com");
}

#[test]
fn a_new_rule_counts_what_it_would_purge_and_purges_only_that() {
    let reader = Reader::new();
    reader.ask("setRule", json!({"pattern": "open.a.test", "level": "allow"}));
    for url in [PAGE, "https://sub.a.test/", "https://open.a.test/", "https://nota.test/"] {
        reader.read(url, "quokka");
    }
    reader.visit("https://a.test/seen", reader.rig.now());
    let purge = |level: &str| {
        let set = reader.ask("setRule", json!({"pattern": "https://www.A.test/", "level": level}));
        let purged = reader.ask("purgeRule", json!({"pattern": "a.test", "ids": set["matches"]}));
        assert_eq!(purged["forgotten"], set["matches"].as_array().unwrap().len());
        purged["forgotten"].clone()
    };
    reader.read("https://a.test/own", "numbat");
    reader.settle();
    assert_eq!(purge("titleOnly"), 3);
    reader.settle();
    assert!(!reader.holds_bytes("numbat"));
    assert_eq!((reader.hits("quokka"), reader.get(PAGE)["title"].take()), (2, json!("Title")));
    assert_eq!(purge("nothing"), 4);
    assert!(!reader.has(PAGE));

    // Only the rule kept it out.
    reader.ask("removeRule", json!({"pattern": "a.test"}));
    reader.visit(PAGE, 1);
    assert!(reader.has(PAGE));
}

#[test]
fn resetting_brings_the_defaults_back_and_keeps_the_users_rules() {
    let mut reader = Reader::new();
    let count = |reader: &Reader| reader.ask("rules", json!({})).as_array().unwrap().len();
    let defaults = count(&reader);
    reader.ask("removeRule", json!({"pattern": "paypal.com"}));
    reader.ask("setRule", json!({"pattern": "a.test", "level": "nothing"}));
    reader.restart();
    assert_eq!(reader.read("https://paypal.com/", "text"), Value::Null);
    reader.ask("resetRules", json!({}));
    assert_eq!(count(&reader), defaults + 1);
    assert_eq!(reader.read("https://paypal.com/", "text"), "rule");
}

#[test]
fn credentials_and_keys_reach_no_record() {
    let reader = Reader::new();
    let key = format!("ghp_{}", "q7Zr2Lm9Xc".repeat(4));
    let url = "https://me:hunter2@a.test/doc?access_token=hunter2&page=2";
    reader.read(url, &format!("the key {key} leaked"));
    reader.visit(url, reader.rig.now());
    reader.chat(CHAT, &key, false);
    reader.settle();
    assert_eq!(reader.get(url)["text"], "the key [secret removed] leaked");
    assert_eq!(reader.get(CHAT)["turns"][0]["text"], "[secret removed]");
    assert!(!reader.holds_bytes("hunter2"));
}

#[test]
fn a_batch_that_arrives_with_history_off_does_not_advance_the_copy() {
    let mut reader = Reader::new();
    let batch = json!({"visits": [], "copy": {"startedAt": 9, "reached": 5, "progress": 0.5}});
    reader.configure(json!({"history": false}));
    reader.ask("recordVisits", batch.clone());
    assert_eq!(reader.ask("historyCopy", json!({})), Value::Null);
    reader.configure(json!({"history": true}));
    reader.ask("recordVisits", batch);
    reader.restart();
    assert_eq!(reader.ask("historyCopy", json!({}))["reached"], 5);
}
