//! Damaged records, and an archive that cannot open.

use std::rc::Rc;

use futures::executor::block_on;
use proptest::prelude::*;
use retrace_core::files::Files;
use retrace_engine::platform::Table;
use retrace_engine::testing::{Rig, send};
use retrace_engine::transfer::MemorySource;
use retrace_engine::{Engine, Reply, RescuableEngine};
use retrace_protocol::{ErrorCode, Request, Result};
use serde_json::{Value, json};

const NAMES: [&str; 4] = ["otter", "heron", "stoat", "plover"];

fn url(name: &str) -> String {
    format!("https://a.test/{name}")
}

fn page(name: &str) -> Value {
    json!({"url": url(name), "title": format!("The {name}"), "text": format!("River {name}s dive.")})
}

fn ask(engine: &Engine, message: Value) -> Value {
    send(engine, message).unwrap()
}

fn get(engine: &Engine, name: &str) -> Value {
    ask(engine, json!({"type": "get", "url": url(name)}))
}

fn found(engine: &Engine, query: &str) -> usize {
    let reply = ask(engine, json!({"type": "search", "query": query, "mode": "words"}));
    reply["hits"].as_array().unwrap().len()
}

fn status(engine: &Engine) -> Value {
    ask(engine, json!({"type": "status"}))
}

/// Four pages, of which the first is in a project; a forgotten page; and an Ask chat.
fn filled() -> Rig {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    ask(&engine, json!({"type": "add", "items": NAMES.map(page)}));
    ask(&engine, json!({"type": "add", "items": [page("secret")]}));
    ask(&engine, json!({"type": "forget", "url": url("secret")}));
    let project = ask(&engine, json!({"type": "createProject", "name": "Rivers"}))["id"].clone();
    ask(&engine, json!({"type": "placeItems", "ids": [1], "project": project, "copy": false}));
    rig.settle(&engine);
    ask(&engine, json!({"type": "ask", "question": "Do herons dive?"}));
    rig
}

fn cut_in_half(rig: &Rig, table: Table, key: &str) {
    let mut rows = rig.store.rows.borrow_mut();
    let row = rows.get_mut(&(table, key.to_owned())).unwrap();
    row.truncate(row.len() / 2);
}

fn remove_files(rig: &Rig) {
    rig.files.list().iter().for_each(|name| rig.files.remove(name).unwrap());
}

fn backup(handle: impl Fn(Request) -> Result<Reply>) -> Vec<u8> {
    let call = |message| handle(Request::parse(message).unwrap()).unwrap();
    let started = call(json!({"type": "startExport", "format": "backup"}));
    let id = serde_json::from_str::<Value>(&started.json).unwrap()["id"].clone();
    let mut file = Vec::new();
    loop {
        let reply = call(json!({"type": "continueExport", "id": id}));
        file.extend(reply.bytes.unwrap());
        if serde_json::from_str::<Value>(&reply.json).unwrap()["done"] == true {
            return file;
        }
    }
}

fn backup_of(engine: &Engine) -> Vec<u8> {
    backup(|request| block_on(engine.handle(request, Vec::new())))
}

fn restore(rig: &Rig, engine: &Engine, file: Vec<u8>) {
    let request = Request::parse(json!({"type": "importFiles"})).unwrap();
    block_on(engine.handle(request, vec![Rc::new(MemorySource("backup".into(), file))])).unwrap();
    rig.settle(engine);
}

#[test]
fn a_damaged_item_is_named_and_saving_it_again_mends_it() {
    for table in [Table::Items, Table::Bodies] {
        for has_files in [true, false] {
            let rig = filled();
            cut_in_half(&rig, table, "000000000002");
            if !has_files {
                remove_files(&rig);
            }
            let engine = rig.open().unwrap();
            assert!(found(&engine, "river") >= 3);
            rig.settle(&engine);
            drop(engine);

            let engine = rig.open().unwrap();
            let named = json!([{"id": 2, "url": url("heron"), "title": "The heron"}]);
            assert_eq!(status(&engine)["damagedItems"], named, "{table:?}");
            let problem = status(&engine)["problem"]["message"].to_string();
            assert!(problem.contains("The heron") && problem.contains(&url("heron")));
            assert_eq!(get(&engine, "heron")["notices"], json!(["damaged"]));
            // With only its head damaged, it keeps its text.
            assert_eq!(get(&engine, "heron")["text"] == "", table == Table::Bodies);

            ask(&engine, json!({"type": "add", "items": [page("heron")]}));
            rig.settle(&engine);
            let (status, heron) = (status(&engine), get(&engine, "heron"));
            assert_eq!((&heron["text"], &heron["notices"]), (&page("heron")["text"], &json!([])));
            assert_eq!((&status["items"], &status["damaged"]), (&json!(4), &json!(0)));
            assert_eq!((&status["pending"], &status["problem"]), (&json!(0), &Value::Null));
            assert_eq!(found(&engine, "river"), 4);
        }
    }
}

#[test]
fn a_backup_mends_a_damaged_item_and_a_dismissed_notice_stays_away() {
    let rig = filled();
    let file = backup_of(&rig.open().unwrap());
    cut_in_half(&rig, Table::Bodies, "000000000002");
    let engine = rig.open().unwrap();
    get(&engine, "heron");
    rig.settle(&engine);
    ask(&engine, json!({"type": "dismissProblem"}));
    let engine = rig.open().unwrap();
    assert_eq!(
        (&status(&engine)["damaged"], &status(&engine)["problem"]),
        (&json!(1), &Value::Null)
    );
    restore(&rig, &engine, file);
    assert_eq!(get(&engine, "heron")["text"], page("heron")["text"]);
    assert_eq!(status(&engine)["damaged"], 0);
}

#[test]
fn forgetting_a_damaged_item_takes_what_was_set_aside_and_its_name() {
    for is_set_aside in [true, false] {
        let rig = filled();
        cut_in_half(&rig, Table::Bodies, "000000000003");
        let engine = rig.open().unwrap();
        if is_set_aside {
            get(&engine, "stoat");
            rig.settle(&engine);
        }
        let is_aside = || rig.store.rows.borrow().keys().any(|it| it.1.starts_with("damaged/"));
        assert_eq!(is_aside(), is_set_aside);
        assert_eq!(ask(&engine, json!({"type": "forget", "url": url("stoat")}))["forgotten"], 1);
        rig.settle(&engine);
        let rows = rig.store.rows.borrow();
        assert!(
            !is_aside() && rows.values().all(|it| !String::from_utf8_lossy(it).contains("stoat"))
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whichever_row_is_cut_short_the_rest_goes_on(
        row: prop::sample::Index,
        length: prop::sample::Index,
        has_files: bool,
    ) {
        let rig = filled();
        {
            let mut rows = rig.store.rows.borrow_mut();
            let count = rows.len();
            let bytes = rows.values_mut().nth(row.index(count)).unwrap();
            bytes.truncate(length.index(bytes.len()));
        }
        if !has_files {
            remove_files(&rig);
        }
        let engine = rig.open().unwrap();
        prop_assert!(found(&engine, "river") >= 3);
        let file: Value = serde_json::from_slice(&backup_of(&engine)).unwrap();
        prop_assert_eq!(file["items"].as_array().unwrap().len(), 4);
        prop_assert_eq!(file["projects"].as_array().unwrap().len(), 2);
        ask(&engine, json!({"type": "chatLog", "project": 0}));
        ask(&engine, json!({"type": "ask", "question": "Do otters dive?"}));
        let state = ask(&engine, json!({"type": "pageState", "url": url("secret")}));
        prop_assert_ne!(&state["skipped"], &Value::Null);
        rig.settle(&engine);

        let added = ask(&engine, json!({"type": "add", "items": NAMES.map(page)}));
        prop_assert_eq!(added, json!({"added": 0, "updated": 4}));
        ask(&engine, json!({"type": "add", "items": [page("new")]}));
        prop_assert_eq!(&get(&engine, "new")["id"], 6);
        rig.settle(&engine);
        let status = status(&engine);
        prop_assert_eq!((&status["items"], &status["pending"]), (&json!(5), &json!(0)));
        prop_assert_eq!((found(&engine, "river"), &status["problem"]), (5, &Value::Null));
        ask(&engine, json!({"type": "eraseEverything"}));
    }
}

fn rescuable(rig: &Rig) -> impl Fn(Request) -> Result<Reply> {
    let engine = block_on(RescuableEngine::open(rig.platform()));
    move |request| block_on(engine.handle(request, Vec::new()))
}

fn request(name: &str) -> Request {
    Request::parse(json!({"type": name, "settings": {}, "keys": {}})).unwrap()
}

#[test]
fn an_archive_that_cannot_open_is_backed_up_untouched_and_then_erased() {
    let rig = filled();
    cut_in_half(&rig, Table::Meta, "state");
    cut_in_half(&rig, Table::Meta, "stateCopy");
    let (handle, writes) = (rescuable(&rig), rig.faults.changes_seen());
    handle(request("adopt")).unwrap();
    assert_eq!(handle(request("status")).err().unwrap().code, ErrorCode::Corrupt);
    let file = backup(&handle);
    assert_eq!(rig.faults.changes_seen(), writes);

    handle(request("eraseEverything")).unwrap();
    assert!(handle(request("status")).unwrap().json.contains(r#""items":0"#));
    let engine = rig.open().unwrap();
    restore(&rig, &engine, file);
    assert_eq!(found(&engine, "river"), 4);
    assert_ne!(get(&engine, "otter")["places"], get(&engine, "heron")["places"]);
}

#[test]
fn an_archive_opens_at_the_next_request_once_it_can() {
    let rig = filled();
    let version = (Table::Meta, "version".to_owned());
    let right = rig.store.rows.borrow_mut().insert(version.clone(), b"999".to_vec()).unwrap();
    let handle = rescuable(&rig);
    assert_eq!(handle(request("status")).err().unwrap().code, ErrorCode::NewerFormat);
    rig.store.rows.borrow_mut().insert(version, right);
    assert!(handle(request("status")).unwrap().json.contains(r#""items":4"#));
}
