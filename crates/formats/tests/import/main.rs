//! Whole files through the importer.

mod agents;
mod blocks;
mod chats;
mod encodings;
mod files;
mod links;
mod other_chats;
mod properties;
mod saved;
mod tables;
mod takeout;
mod unread;

use std::io::{Cursor, Write};
use std::rc::Rc;

use retrace_formats::{Import, Problem, Record};
use retrace_protocol::transfer::ImportFormat;
use retrace_protocol::{NewItem, Notice, Role};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

fn open(name: &str, file: &[u8]) -> Result<Import, Problem> {
    Import::new(name, Cursor::new(file.to_vec()), Rc::new(|_| 0))
}

/// Also checks that a refused file has given out nothing.
fn read(file: impl AsRef<[u8]>) -> Result<Vec<Record>, Problem> {
    read_as("chosen", file)
}

fn read_as(name: &str, file: impl AsRef<[u8]>) -> Result<Vec<Record>, Problem> {
    let mut import = open(name, file.as_ref())?;
    let mut records = Vec::new();
    while import.step(&mut records).inspect_err(|_| assert_eq!(records, []))? {}
    Ok(records)
}

fn items(file: impl AsRef<[u8]>) -> Vec<NewItem> {
    items_as("chosen", file)
}

fn items_as(name: &str, file: impl AsRef<[u8]>) -> Vec<NewItem> {
    let item = |record| match record {
        Record::Item(item) | Record::Page(item) => Some(item),
        _ => None,
    };
    read_as(name, file).unwrap().into_iter().filter_map(item).collect()
}

fn only(file: impl AsRef<[u8]>) -> NewItem {
    let [item] = items(file).try_into().unwrap();
    item
}

/// The formats that it is taken for, and the files in it that gave nothing.
fn surveyed(file: impl AsRef<[u8]>) -> (Vec<ImportFormat>, Vec<String>) {
    let mut import = open("chosen", file.as_ref()).unwrap();
    while import.step(&mut Vec::new()).unwrap() {}
    (import.formats(), import.unread().iter().flat_map(|group| group.names.clone()).collect())
}

/// 2025-03-14, 09:26:00 UTC.
const NOW: i64 = 1_741_944_360_000;

fn skipped(file: impl AsRef<[u8]>) -> Vec<String> {
    let line = |record| match record {
        Record::Skipped(record) => Some(format!("{}: {}", record.name, record.reason)),
        _ => None,
    };
    read(file).unwrap().into_iter().filter_map(line).collect()
}

/// Each turn as `U: text` or `A: text`.
fn transcript(item: &NewItem) -> Vec<String> {
    let speaker = |role| if role == Role::User { 'U' } else { 'A' };
    item.turns.iter().flatten().map(|t| format!("{}: {}", speaker(t.role), t.text)).collect()
}

fn zip_with(options: SimpleFileOptions, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(SimpleFileOptions::default().compression_method(CompressionMethod::Deflated), files)
}

fn message(role: &str, text: &str) -> Value {
    json!({"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}})
}

/// A ChatGPT conversation whose texts alternate between the user and the assistant.
fn chatgpt(id: &str, texts: &[impl AsRef<str>]) -> Value {
    let mut mapping = json!({"n0": {"parent": null, "message": null}});
    for (at, text) in texts.iter().enumerate() {
        let message = message(["user", "assistant"][at % 2], text.as_ref());
        mapping[format!("n{}", at + 1)] = json!({"parent": format!("n{at}"), "message": message});
    }
    let leaf = format!("n{}", texts.len());
    json!({"id": id, "title": id, "create_time": 1.7e9, "current_node": leaf, "mapping": mapping})
}

fn list(records: &[Value]) -> Vec<u8> {
    serde_json::to_vec(records).unwrap()
}
