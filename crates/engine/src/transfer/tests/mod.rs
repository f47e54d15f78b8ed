//! Helpers that import, export and back up as the screens do.

mod addresses;
mod backups;
mod imports;
mod restores;
mod saved;

use std::rc::Rc;

use futures::executor::block_on;
use retrace_protocol::transfer::{FileReport, ImportStage};
use retrace_protocol::{FullItem, Request};
use serde_json::{Value, json};

use super::{ImportFile, MemorySource};
use crate::testing::{Rig, send};
use crate::{Engine, Lane};

fn ask(engine: &Engine, message: Value) -> Value {
    send(engine, message).unwrap()
}

fn choose(engine: &Engine, files: &[&[u8]]) -> retrace_protocol::Result<()> {
    let source = |(at, bytes): (usize, &&[u8])| -> Rc<dyn ImportFile> {
        Rc::new(MemorySource(format!("file {at}"), bytes.to_vec()))
    };
    let request = Request::parse(json!({"type": "importFiles"}))?;
    block_on(engine.handle(request, files.iter().enumerate().map(source).collect())).map(drop)
}

fn step(engine: &Engine) -> bool {
    block_on(engine.step(Lane::Transfer))
}

fn report(engine: &Engine) -> Vec<FileReport> {
    block_on(engine.transfer.import_report()).unwrap()
}

fn import(engine: &Engine, file: impl AsRef<[u8]>) -> FileReport {
    choose(engine, &[file.as_ref()]).unwrap();
    while step(engine) {}
    report(engine).pop().unwrap()
}

fn export(engine: &Engine, mut request: Value) -> Vec<u8> {
    request["type"] = json!("startExport");
    let id = ask(engine, request)["id"].as_u64().unwrap() as u32;
    let mut file = Vec::new();
    loop {
        let (progress, bytes) = block_on(engine.transfer.continue_export(id)).unwrap();
        file.extend(bytes);
        if progress.done {
            return file;
        }
    }
}

fn backup(engine: &Engine) -> Vec<u8> {
    export(engine, json!({"format": "backup"}))
}

/// Every item, oldest id first, with the ids blanked.
fn contents(engine: &Engine) -> Vec<FullItem> {
    let loaded = block_on(engine.archive.load(&engine.archive.ids_where(|_| true))).unwrap();
    let full = loaded.into_iter().map(|(item, body)| body.into_full(item));
    full.map(|full| FullItem { item: retrace_protocol::Item { id: 0, ..full.item }, ..full })
        .collect()
}

fn found(engine: &Engine, query: &str, mode: &str) -> Vec<Value> {
    let results = ask(engine, json!({"type": "search", "query": query, "mode": mode}));
    let hits = results["hits"].as_array().unwrap().iter();
    hits.map(|hit| json!([hit["url"], hit["excerpt"], hit["score"]])).collect()
}

fn add(engine: &Engine, item: Value) -> u32 {
    ask(engine, json!({"type": "add", "items": [item]}));
    ask(engine, json!({"type": "get", "url": item["url"]}))["id"].as_u64().unwrap() as u32
}

fn page(name: &str, text: &str) -> Value {
    json!({"url": format!("https://a.test/{name}"), "title": name, "text": text})
}
