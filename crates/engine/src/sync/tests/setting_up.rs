//! Beginning, joining and leaving, and what the recovery key opens.

use std::rc::Rc;

use futures::executor::block_on;
use retrace_protocol::{ErrorCode, Request};
use serde_json::{Value, json};

use super::{Device, meet, synced};
use crate::Lane;
use crate::testing::MemoryPlace;
use crate::transfer::MemorySource;

#[test]
fn nothing_is_asked_of_any_place_until_sync_is_on() {
    let device = Device::new(&MemoryPlace::default());
    device.read_many(2);
    device.forget("p0");
    device.ask("newRecoveryKey", json!({}));
    device.rig.settle(&device.engine);
    assert!(device.try_ask("syncNow", json!({})).is_err());
    assert!(device.rig.place.calls.borrow().is_empty() && !device.holds_bytes("sync/"));
}

#[test]
fn a_wrong_or_missing_key_is_an_error_and_writes_nothing() {
    let [a] = &synced();
    let key = a.ask("recoveryKey", json!({}))["key"].as_str().unwrap().to_owned();
    let (b, files) = (Device::new(&a.rig.place), a.rig.place.files.borrow().clone());
    let other = b.ask("newRecoveryKey", json!({}))["key"].take();
    let rows = b.rig.store.rows.borrow().clone();
    let wrong = [
        json!({}),
        json!({"key": other}),
        json!({"key": other, "create": true}),
        json!({"key": key[..key.len() - 1]}),
        json!({"key": ""}),
    ];
    for fields in wrong {
        assert_eq!(b.start(fields).unwrap_err().code, ErrorCode::WrongKey);
    }
    assert!(files == *a.rig.place.files.borrow() && rows == *b.rig.store.rows.borrow());
    let elsewhere = Device::new(&MemoryPlace::default());
    assert_eq!(elsewhere.start(json!({"key": key})).unwrap_err().code, ErrorCode::NotFound);
    assert!(elsewhere.rig.place.files.borrow().is_empty());

    let as_saved =
        format!("\u{feff}# Keep this safe\r\n {} \r\n{}\r\n", &key[..30], key[30..].to_lowercase());
    assert_eq!(b.start(json!({"key": as_saved})).unwrap(), key);
    assert_eq!(a.start(json!({})).unwrap(), key);
}

#[test]
fn two_archives_that_join_keep_all_but_what_either_forgot() {
    let place = MemoryPlace::default();
    let devices @ [a, b] = &[Device::new(&place), Device::new(&place)];
    for (device, own) in [(a, "first"), (b, "second")] {
        [own, "both", "regretted"].iter().for_each(|name| drop(device.read(name, own)));
    }
    a.rig.advance(5_000);
    a.forget("regretted");
    b.start(json!({"key": a.start(json!({"device": "Desk"})).unwrap(), "device": "Lap"})).unwrap();
    meet(devices);
    assert_eq!((b.status(), b.seen()), ((3, 0), a.seen()));
    assert_eq!(a.get("both")["copies"].as_array().unwrap().len(), 1);
    let status = a.ask("syncStatus", json!({}));
    assert_eq!(status["devices"].as_array().unwrap().len(), 2);
    assert!(!status.to_string().contains("hunter2"));
}

#[test]
fn what_happens_while_sync_is_stopped_is_merged_on_joining_again() {
    let devices @ [a, b] = &synced();
    a.read_many(2);
    meet(devices);
    b.ask("stopSync", json!({}));
    assert!(!b.holds_bytes("sync/") && !b.holds_bytes("hunter2"));
    b.forget("p0");
    b.read("new", "word");
    b.start(json!({"key": b.ask("recoveryKey", json!({}))["key"]})).unwrap();
    meet(devices);
    assert_eq!((a.has("p0"), a.status(), a.seen()), (false, (2, 0), b.seen()));
}

#[test]
fn what_was_brought_back_stays_when_a_device_joins_again() {
    let devices @ [a, b] = &synced();
    a.read_many(12);
    meet(devices);
    a.ask("forgetItems", json!({"ids": a.engine.archive.ids_where(|_| true)}));
    meet(devices);
    b.ask("restoreFromTrash", json!({"ids": b.trash_ids()}));
    meet(devices);
    b.ask("stopSync", json!({}));
    b.start(json!({"key": b.ask("recoveryKey", json!({}))["key"]})).unwrap();
    meet(devices);
    assert_eq!((a.status(), b.status()), ((12, 0), (12, 0)));
    assert_eq!(a.ask("syncStatus", json!({}))["devices"].as_array().unwrap().len(), 2);
}

fn backup(device: &Device) -> Vec<u8> {
    let started = device.ask("startExport", json!({"format": "backup"}));
    assert!(started["name"].as_str().unwrap().ends_with(".json.age"));
    let mut file = Vec::new();
    loop {
        let request = Request::parse(json!({"type": "continueExport", "id": started["id"]}));
        let reply = block_on(device.engine.handle(request.unwrap(), Vec::new())).unwrap();
        file.extend(reply.bytes.unwrap());
        if reply.json.contains("\"done\":true") {
            return file;
        }
    }
}

/// Gives the code of its problem.
fn restore(device: &Device, file: &[u8], key: &Value) -> Value {
    let request = Request::parse(json!({"type": "importFiles", "key": key})).unwrap();
    let source = Rc::new(MemorySource("backup.json.age".into(), file.to_vec()));
    block_on(device.engine.handle(request, vec![source])).unwrap();
    while device.step(Lane::Transfer) {}
    device.ask("importReport", json!({}))[0]["problem"]["code"].take()
}

#[test]
fn an_encrypted_backup_opens_only_with_the_key() {
    let [mut a] = synced();
    a.configure(json!({"backup": {"encrypted": true}}));
    a.read_many(200);
    let (file, key) = (backup(&a), a.ask("recoveryKey", json!({}))["key"].take());
    assert!(file.len() > 65_536 && !String::from_utf8_lossy(&file).contains("word7x"));
    assert_eq!(restore(&a, &file, &Value::Null), Value::Null);

    let b = Device::new(&MemoryPlace::default());
    let other = b.ask("newRecoveryKey", json!({}))["key"].take();
    assert_eq!([Value::Null, other].map(|key| restore(&b, &file, &key)), ["wrong_key"; 2]);
    assert_eq!(restore(&b, &file[..file.len() - 20], &key), "bad_file");
    assert_eq!(b.status(), (0, 0));
    assert_eq!((restore(&b, &file, &key), b.status()), (Value::Null, (200, 0)));

    a.ask("eraseEverything", json!({}));
    let refusal = a.try_ask("startExport", json!({"format": "backup"})).unwrap_err();
    assert_eq!(refusal.code, ErrorCode::WrongKey);
}
