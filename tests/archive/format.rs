//! The stored format's version. The archive of each release is opened in the browser tests.

use retrace_core::files::Files;
use retrace_engine::FORMAT_VERSION;
use retrace_engine::platform::Table;
use retrace_engine::testing::{Rig, send};
use retrace_protocol::ErrorCode;
use serde_json::json;

#[test]
fn an_archive_from_a_newer_release_is_refused_untouched() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    let items = json!([{"url": "https://a.example/", "title": "A", "text": "Kept for later."}]);
    send(&engine, json!({"type": "add", "items": items})).unwrap();
    rig.settle(&engine);
    drop(engine);
    let newer = (FORMAT_VERSION + 1).to_string().into_bytes();
    let stamped = rig.store.rows.borrow_mut().insert((Table::Meta, "version".into()), newer);
    assert_eq!(stamped, Some(FORMAT_VERSION.to_string().into_bytes()));

    let changes = rig.faults.changes_seen();
    assert_eq!(rig.open().err().unwrap().code, ErrorCode::NewerFormat);
    assert_eq!(rig.faults.changes_seen(), changes);
    assert!(!rig.files.list().is_empty());
}
