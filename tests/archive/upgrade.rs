//! An archive that the first release wrote, brought to today's format through any crash.

use std::io::Read;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use retrace_core::files::Files;
use retrace_engine::Engine;
use retrace_engine::platform::Table;
use retrace_engine::testing::{BrowserHistory, Rig, send};
use retrace_protocol::{DAY, Event, Time};
use serde_json::{Value, json};

/// More than one step of the upgrade takes.
const FILLERS: u64 = 1_100;
/// The first bytes of a file in the browser hold its name.
const NAME_BYTES: usize = 64;

fn fixture() -> Value {
    let mut json = String::new();
    let packed = &include_bytes!("../fixtures/upgrade/format-1.json.gz")[..];
    flate2::read::GzDecoder::new(packed).read_to_string(&mut json).unwrap();
    serde_json::from_str(&json).unwrap()
}

fn entries(object: &Value) -> impl Iterator<Item = (String, Vec<u8>)> {
    let bytes = |value: &Value| BASE64.decode(value.as_str().unwrap()).unwrap();
    object.as_object().unwrap().iter().map(move |(key, value)| (key.clone(), bytes(value)))
}

fn as_released(fixture: &Value) -> Rig {
    let rig = Rig::default();
    let backup: Value = serde_json::from_str(fixture["backup"].as_str().unwrap()).unwrap();
    rig.host.now.set(backup["exportedAt"].as_i64().unwrap() + 60_000);
    for table in Table::ALL {
        let rows = entries(&fixture["raw"]["tables"][table.name()]);
        rig.store.rows.borrow_mut().extend(rows.map(|(key, value)| ((table, key), value)));
    }
    for (_, bytes) in entries(&fixture["raw"]["files"]).filter(|(_, it)| it.len() > NAME_BYTES) {
        let name = str::from_utf8(&bytes[..NAME_BYTES]).unwrap().trim_end_matches('\0');
        rig.files.create(name).unwrap().write_at(0, &bytes[NAME_BYTES..]).unwrap();
    }
    rig
}

/// Stores a visit as format 1 did.
fn add_visit(rig: &Rig, key: &str, url: &str, tag: &str) {
    let mut rows = rig.store.rows.borrow_mut();
    let state_key = (Table::Meta, "state".to_owned());
    let mut state: Value = serde_json::from_slice(&rows[&state_key]).unwrap();
    let (id, revision) =
        (state["nextItem"].as_u64().unwrap(), state["revision"].as_u64().unwrap() + 1);
    (state["nextItem"], state["revision"]) = (json!(id + 1), json!(revision));
    let item = json!({
        "id": id, "kind": "visit", "url": url, "title": "Filler", "site": "filler.test",
        "firstSeen": id, "seen": [id], "visits": 1, "places": [{"project": 0, "room": null}],
        "tags": [tag], "notices": [], "imported": false, "source": null,
    });
    let stored = json!({"item": item, "key": key, "revision": revision, "fingerprint": 1});
    for (key, value) in [
        (state_key, state),
        ((Table::Items, format!("{id:012}")), stored),
        ((Table::Keys, key.to_owned()), json!(id)),
        ((Table::Changes, format!("{revision:012}")), json!(id)),
    ] {
        rows.insert(key, value.to_string().into_bytes());
    }
}

fn assert_whole(engine: &Engine, fixture: &Value, case: &str) {
    let ask = |message| send(engine, message).unwrap();
    let get = |item: &Value| ask(json!({"type": "get", "url": item["url"]}));
    let (shown, hidden) =
        (fixture["shown"].as_array().unwrap(), fixture["hidden"].as_array().unwrap());
    shown.iter().for_each(|item| assert_eq!(&get(item), item, "{case}"));
    let merged = get(&json!({"url": "https://filler.test/0"}));
    assert_eq!(merged["tags"], json!(["first", "second"]), "{case}");
    assert_eq!(ask(json!({"type": "status"}))["items"], shown.len() as u64 + FILLERS, "{case}");

    assert!(hidden.iter().all(|item| get(item).is_null()), "{case}");
    ask(json!({"type": "restoreFromTrash", "ids": ask(json!({"type": "trash"}))[0]["ids"]}));
    hidden.iter().for_each(|item| assert_eq!(get(item)["text"], item["text"], "{case}"));

    ask(json!({"type": "configure", "settings": {"history": true}}));
    let visit = json!({"url": fixture["forgotten"]["url"], "title": "", "time": fixture["forgotten"]["time"]});
    ask(json!({"type": "recordVisits", "visits": [visit]}));
    assert!(get(&fixture["forgotten"]).is_null(), "{case}");

    let rule_at = |url: &str| {
        ask(json!({"type": "pageState", "url": url}))["skipped"]["rule"]["level"].take()
    };
    let urls = [
        "https://chase.com/",
        "https://paypal.com/",
        "https://reddit.com/",
        "https://web.whatsapp.com/",
    ];
    assert_eq!(json!(urls.map(rule_at)), json!([null, null, "nothing", "titleOnly"]), "{case}");
}

#[test]
fn format_1_opens_whole_wherever_the_upgrade_is_killed() {
    let (fixture, mut kills) = (fixture(), 0);
    let filled = as_released(&fixture);
    for number in 0..FILLERS {
        let url = format!("https://filler.test/{number}");
        add_visit(&filled, &url, &url, "first");
    }
    // As if an earlier rule for keys had taken one page for two.
    add_visit(&filled, "https://filler.test/0?utm_source=a", "https://filler.test/0", "second");
    loop {
        let rig = as_released(&fixture);
        rig.store.rows.replace(filled.store.rows.borrow().clone());
        rig.faults.fail(kills, u64::MAX);
        let was_killed = rig.open().is_err();
        rig.faults.heal();
        assert_whole(&rig.open().unwrap(), &fixture, &format!("killed at change {kills}"));
        if !was_killed {
            let events = rig.host.events.borrow();
            let is_midway = |it: &Event| matches!(it, Event::Upgrading { progress } if (0.5..1.0).contains(progress));
            assert!(
                events.iter().any(is_midway)
                    && events.contains(&Event::Upgrading { progress: 1.0 })
            );
            break;
        }
        kills += 1;
    }
    assert!(kills >= 5, "each step must have been cut short");
}

/// Makes a captured chat of the fixture one that was written in at `times`. Gives its address.
fn spread_a_chat(rig: &Rig, times: [Time; 2]) -> String {
    let mut rows = rig.store.rows.borrow_mut();
    let items = rows.iter_mut().filter(|((table, _), _)| *table == Table::Items);
    let (mut stored, bytes) = items
        .map(|(_, bytes)| (serde_json::from_slice::<Value>(bytes).unwrap(), bytes))
        .find(|(stored, _)| stored["item"]["kind"] == "conversation")
        .unwrap();
    let url = stored["item"]["url"].as_str().unwrap().to_owned();
    stored["spellings"] = json!([{"url": url, "hash": 1, "visited": times[1]}]);
    let item = &mut stored["item"];
    (item["firstSeen"], item["seen"]) = (json!(times[0]), json!(times));
    (item["tags"], item["imported"]) = (json!([]), json!(false));
    item["places"] = json!([{"project": 0, "room": null}]);
    *bytes = stored.to_string().into_bytes();
    url
}

#[test]
fn a_chat_of_several_days_goes_with_its_history_and_to_the_trash_with_a_part_of_it() {
    let fixture = fixture();
    for deleted in [[true, true], [true, false], [false, true], [false, false]] {
        let (rig, mut history) = (as_released(&fixture), BrowserHistory::default());
        let times = [9, 2].map(|days| rig.now() - days * DAY);
        let url = spread_a_chat(&rig, times);
        let visits = times.map(|time| time - 60_000);
        // It was also opened once without a word being written.
        let reopened = rig.now() - 5 * DAY;
        [visits[0], reopened, visits[1]].into_iter().for_each(|time| history.add(&url, time));
        let engine = rig.open().unwrap();
        let ask = |message| send(&engine, message).unwrap();
        let turns = || ask(json!({"type": "get", "url": url}))["turns"].take();
        let before = turns();
        assert!(before.is_array());
        history.confirm(&engine).unwrap();

        rig.advance(1_000);
        let goes = |time| visits.iter().position(|&it| it == time).is_none_or(|at| deleted[at]);
        let deletion = history.delete(rig.now(), |_, time| goes(time));
        history.report(&engine, &[deletion]).unwrap();
        assert_eq!(turns().is_null(), deleted.contains(&true), "{deleted:?}");
        for group in ask(json!({"type": "trash"})).as_array().unwrap() {
            ask(json!({"type": "restoreFromTrash", "ids": group["ids"]}));
        }
        assert_eq!(
            turns(),
            if deleted == [true, true] { Value::Null } else { before },
            "{deleted:?}"
        );
    }
}
