//! Any run of messages, one a line, is answered or refused, and leaves an archive that opens again.

#![no_main]

use futures::FutureExt;
use retrace_engine::testing::{Rig, send};
use retrace_protocol::Request;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let parse = |line| Request::parse(serde_json::from_str(line).ok()?).ok();
    let requests: Vec<Request> = lines.lines().filter_map(parse).collect();
    if requests.is_empty() {
        return;
    }
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    for request in requests {
        // A request that waits for the user or for background work is dropped, as a closed tab's is.
        engine.handle(request, Vec::new()).now_or_never();
    }
    rig.settle(&engine);
    let items = |engine| send(&engine, json!({"type": "status"})).unwrap()["items"].clone();
    assert_eq!(items(engine), items(rig.open().unwrap()));
});
