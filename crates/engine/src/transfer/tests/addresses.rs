//! A backup keeps which addresses are one item, whose frame a text was, and what was forgotten.

use retrace_core::exclusion::tombstone_key;

use super::*;

fn get(engine: &Engine, path: &str) -> Value {
    ask(engine, json!({"type": "get", "url": format!("https://a.test/{path}")}))
}

#[test]
fn aliases_and_views_come_back_as_they_were() {
    let rig = Rig::default();
    let old = rig.open().unwrap();
    ask(&old, json!({"type": "configure", "settings": {"pages": true}}));
    let read = [("p", "Rye"), ("p?r=1", "Rye"), ("wiki#one", "Prune"), ("wiki#two", "Graft")];
    for (path, text) in read {
        rig.advance(1_000);
        let page = json!({"type": "capturePage", "url": format!("https://a.test/{path}"), "text": text,
            "title": "", "openedAt": rig.now(), "canonical": "https://a.test/p", "mayBeView": true});
        ask(&old, page);
    }
    let (file, before, new) = (backup(&old), contents(&old), Rig::default().open().unwrap());
    ask(&new, json!({"type": "configure", "settings": {"history": true}}));
    let visit = json!({"url": "https://a.test/p?r=1", "title": "", "time": rig.now() - 60_000});
    ask(&new, json!({"type": "recordVisits", "visits": [visit]}));
    for engine in [&old, &new, &new] {
        import(engine, &file);
        assert_eq!(contents(engine).len(), 3);
        for (path, text) in read.into_iter().chain([("wiki", "Prune")]) {
            assert_eq!(get(engine, path)["text"], text, "{path}");
        }
        assert_eq!(get(engine, "wiki")["url"], "https://a.test/wiki#one");
    }
    assert_eq!(contents(&old), before);
}

#[test]
fn a_tombstone_under_a_former_key_holds_before_and_after_the_history_copy() {
    let rig = Rig::default();
    let (url, now) = ("https://www.a.test/gone/", rig.now());
    let mut file: Value = serde_json::from_slice(&backup(&rig.open().unwrap())).unwrap();
    let tombstone = json!({"at": now, "spans": [{"from": 0, "until": now}]});
    file["tombstones"] = json!([{"hash": tombstone_key(url), "tombstone": tombstone}]);
    let visit = json!({"url": url, "title": "Gone", "time": now - 60_000});
    for copies_first in [true, false] {
        let new = Rig::default().open().unwrap();
        ask(&new, json!({"type": "configure", "settings": {"history": true}}));
        for copies in [copies_first, !copies_first] {
            match copies {
                true => drop(ask(&new, json!({"type": "recordVisits", "visits": [visit]}))),
                false => drop(import(&new, file.to_string())),
            }
        }
        assert!(get(&new, "gone").is_null(), "{copies_first}");
    }
}

#[test]
fn a_frames_text_is_known_after_a_restore_and_stays_out_once_forgotten_or_ruled_out() {
    let (rig, frame) = (Rig::default(), "https://a.test/notes");
    let old = rig.open().unwrap();
    ask(&old, json!({"type": "configure", "settings": {"pages": true}}));
    let page = json!({"type": "capturePage", "url": "https://a.test/p", "text": "Herons\n\nA walrus",
        "title": "", "openedAt": rig.now(), "frames": [{"url": frame, "start": 1, "end": 2}]});
    ask(&old, page);
    let file = backup(&old);
    let forget = json!({"type": "forget", "url": frame});
    let rule = json!({"type": "setRule", "pattern": "a.test/notes", "level": "nothing"});
    for (restores_first, request) in [(true, forget), (false, rule)] {
        let rig = Rig::default();
        rig.advance(1_000);
        let new = rig.open().unwrap();
        if restores_first {
            import(&new, &file);
            assert_eq!(get(&new, "p")["text"], "Herons\n\nA walrus");
        }
        ask(&new, request);
        import(&new, &file);
        assert_eq!(
            (get(&new, "p")["text"].take(), found(&new, "walrus", "words").len()),
            (json!("Herons"), 0)
        );
    }
}

#[test]
fn a_restored_rule_takes_a_frames_text_from_what_was_read_since_the_reinstall() {
    let old = Rig::default().open().unwrap();
    ask(&old, json!({"type": "setRule", "pattern": "a.test/notes", "level": "nothing"}));
    let rig = Rig::default();
    rig.advance(1_000);
    let new = rig.open().unwrap();
    ask(&new, json!({"type": "configure", "settings": {"pages": true}}));
    let frame = json!({"url": "https://a.test/notes", "start": 1, "end": 2});
    let page = json!({"type": "capturePage", "url": "https://a.test/p", "text": "Herons\n\nA walrus",
        "title": "", "openedAt": rig.now(), "frames": [frame]});
    ask(&new, page);
    assert_eq!(import(&new, backup(&old)).trashed, 1);
    assert_eq!(get(&new, "p")["text"], "Herons");
}
