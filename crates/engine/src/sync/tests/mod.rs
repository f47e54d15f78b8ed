//! Devices that share a place, driven through the requests that the extension sends.

mod editing;
mod files;
mod removing;
mod setting_up;
mod simulation;

use std::collections::BTreeSet;
use std::io::Read;
use std::rc::Rc;

use flate2::read::MultiGzDecoder;
use futures::executor::block_on;
use retrace_core::files::Files;
use retrace_protocol::trash::TrashReason;
use retrace_protocol::{Result, Time};
use serde_json::{Value, json};

use crate::archive::{Record, encode};
use crate::embedding::testing::WordHashEmbedder;
use crate::recovery_key::RecoveryKey;
use crate::testing::{MemoryPlace, Rig, send};
use crate::{Engine, Lane};

struct Device {
    rig: Rig,
    engine: Engine,
    embedder: Rc<WordHashEmbedder>,
    settings: Value,
}

fn address(name: &str) -> String {
    if name.contains(':') { name.to_owned() } else { format!("https://a.test/{name}") }
}

/// Long enough never to pass for a slight variant of another.
fn paragraph(word: &str) -> String {
    format!("{word} is the word of this paragraph. ").repeat(8).trim().to_owned()
}

/// Devices that have joined one archive, and have nothing left to send.
fn synced<const COUNT: usize>() -> [Device; COUNT] {
    let (place, mut key) = (MemoryPlace::default(), Value::Null);
    let devices = std::array::from_fn(|number| {
        let device = Device::new(&place);
        // No two notes are made in the same millisecond.
        device.rig.advance(number as Time * 1_000);
        key = device.start(json!({"key": key})).unwrap();
        device
    });
    meet(&devices);
    devices
}

/// Syncs until nobody has anything to send, and brings the clocks together.
fn meet<const COUNT: usize>(devices: &[Device; COUNT]) {
    exchange(&Vec::from_iter(devices));
    let latest = devices.iter().map(|device| device.rig.now()).max().unwrap();
    for (number, device) in devices.iter().enumerate() {
        device.rig.host.now.set(latest + 1_000 + number as Time * 1_000);
    }
}

fn sync_each<const COUNT: usize>(devices: [&Device; COUNT]) {
    devices.iter().for_each(|device| _ = device.sync());
}

fn exchange(devices: &[&Device]) {
    let is_quiet = |_| {
        let counts = Vec::from_iter(devices.iter().map(|device| device.sync()));
        counts.iter().all(|&count| count == (0, 0))
    };
    assert!((0..12).any(is_quiet), "the devices never stop sending");
}

impl Device {
    fn new(place: &MemoryPlace) -> Self {
        let embedder = Rc::new(WordHashEmbedder::default());
        let rig = Rig { place: place.clone(), embedder: embedder.clone(), ..Rig::default() };
        let mut device = Self { engine: rig.open().unwrap(), rig, embedder, settings: Value::Null };
        device.configure(json!({"pages": true, "chats": true, "history": true}));
        device
    }

    /// As when a profile's folder is copied to another computer.
    fn cloned(&self, place: &MemoryPlace) -> Self {
        let mut clone = Self::new(place);
        clone.rig.store.rows.replace(self.rig.store.rows.borrow().clone());
        clone.rig.host.now.set(self.rig.now() + 500);
        clone.restart();
        clone
    }

    fn try_ask(&self, kind: &str, mut fields: Value) -> Result<Value> {
        fields["type"] = kind.into();
        self.rig.advance(1);
        send(&self.engine, fields)
    }

    fn ask(&self, kind: &str, fields: Value) -> Value {
        self.try_ask(kind, fields).unwrap()
    }

    fn configure(&mut self, changes: Value) {
        self.settings = self.ask("configure", json!({"settings": changes}));
    }

    fn restart(&mut self) {
        self.engine = self.rig.open().unwrap();
        self.ask("adopt", json!({"settings": self.settings, "keys": {}}));
    }

    /// Gives the key.
    fn start(&self, mut fields: Value) -> Result<Value> {
        fields["webdav"] = json!({"url": "https://dav.test/", "user": "", "password": "hunter2"});
        Ok(self.try_ask("startSync", fields)?["key"].take())
    }

    /// How many it sent and received.
    fn sync(&self) -> (u64, u64) {
        let counts = self.ask("syncNow", json!({}));
        (counts["sent"].as_u64().unwrap(), counts["received"].as_u64().unwrap())
    }

    /// All the background work but sync.
    fn work(&self) {
        for _ in 0..2 {
            self.rig.advance(20_000);
            while [Lane::Upkeep, Lane::Embedding].map(|it| self.step(it)).contains(&true) {}
        }
    }

    fn step(&self, lane: Lane) -> bool {
        block_on(self.engine.step(lane))
    }

    fn read(&self, name: &str, word: &str) -> Value {
        let (url, text, opened_at) = (address(name), paragraph(word), self.rig.now() + 1);
        let page = json!({"url": url, "title": name, "text": text, "openedAt": opened_at});
        self.ask("capturePage", page)["skipped"].take()
    }

    fn read_many(&self, count: usize) {
        (0..count)
            .for_each(|number| drop(self.read(&format!("p{number}"), &format!("word{number}x"))));
    }

    fn write_note(&self, id: Value, text: &str) -> String {
        let note = self.ask("saveLocus", json!({"id": id, "title": "Note", "text": text}));
        note["url"].as_str().unwrap().to_owned()
    }

    fn get(&self, name: &str) -> Value {
        self.ask("get", json!({"url": address(name)}))
    }

    fn has(&self, name: &str) -> bool {
        !self.get(name).is_null()
    }

    fn id(&self, name: &str) -> Value {
        self.get(name)["id"].take()
    }

    fn forget(&self, name: &str) {
        self.ask("forget", json!({"url": address(name)}));
    }

    fn tag(&self, name: &str, add: &[&str], remove: &[&str]) {
        self.ask("tagItems", json!({"ids": [self.id(name)], "add": add, "remove": remove}));
    }

    fn status(&self) -> (u64, u64) {
        let status = self.ask("status", json!({}));
        (status["items"].as_u64().unwrap(), status["trashed"].as_u64().unwrap())
    }

    fn trash_ids(&self) -> Vec<Value> {
        let groups = self.ask("trash", json!({}));
        groups
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| it["ids"].as_array().unwrap().clone())
            .collect()
    }

    /// But for the copies that it keeps of what was removed elsewhere.
    fn records(&self) -> Vec<Record> {
        let archive = &self.engine.archive;
        let ids = archive
            .ids_where(|it| it.trashed.is_none_or(|it| it.reason != TrashReason::RemovedElsewhere));
        block_on(async { archive.with_bodies(archive.stored(&ids).await?).await }).unwrap()
    }

    fn text(&self) -> String {
        let bodies = self.records().into_iter().map(|record| encode(&record.body));
        String::from_utf8(bodies.flatten().collect()).unwrap()
    }

    /// A project's or room's name, after that of its project.
    fn shelf(&self, id: u32) -> String {
        let meta = self.engine.archive.meta.borrow();
        let room = meta.rooms.iter().find(|room| room.id == id);
        let project = meta.projects.iter().find(|it| it.id == room.map_or(id, |room| room.project));
        format!("{}/{}", project.unwrap().name, room.map_or("", |room| &room.name))
    }

    fn shelves(&self) -> Vec<String> {
        let meta = self.engine.archive.meta.borrow();
        let ids = meta.projects.iter().map(|it| it.id).chain(meta.rooms.iter().map(|it| it.id));
        let mut names = Vec::from_iter(ids.map(|id| self.shelf(id)));
        names.sort();
        names
    }

    fn places(&self, name: &str) -> Vec<String> {
        let places: Vec<retrace_protocol::Place> =
            serde_json::from_value(self.get(name)["places"].take()).unwrap();
        places.iter().map(|place| self.place(place)).collect()
    }

    fn place(&self, place: &retrace_protocol::Place) -> String {
        let name = self.shelf(place.room.unwrap_or(place.project));
        assert!(name.starts_with(&self.shelf(place.project)), "{name} is another project's room");
        name
    }

    /// All that a person can see of the archive, with nothing that is this device's own.
    fn seen(&self) -> BTreeSet<String> {
        let told = |Record { stored, body }: Record| {
            let (slot, times, item) = (stored.slot(), stored.sightings(), stored.item);
            let places = Vec::from_iter(item.places.iter().map(|it| self.place(it)));
            json!([slot, item.kind, item.title, item.tags, places, item.visits, times, body])
                .to_string()
        };
        let meta = self.engine.archive.meta.borrow();
        let rules = meta.rules.iter().map(|rule| json!(rule).to_string());
        self.records()
            .into_iter()
            .map(told)
            .chain(rules)
            .chain([self.shelves().join(",")])
            .collect()
    }

    /// Whether any record, key or file spells out `word`.
    fn holds_bytes(&self, word: &str) -> bool {
        let spells = |bytes: &[u8]| bytes.windows(word.len()).any(|run| run == word.as_bytes());
        let (files, rows) = (&self.rig.files, self.rig.store.rows.borrow());
        rows.iter().any(|((_, key), value)| spells(key.as_bytes()) || spells(value))
            || files
                .list()
                .iter()
                .any(|name| spells(&files.open(name).unwrap().read_all().unwrap()))
    }

    /// What the files in its place say, opened as a standard tool would.
    fn packs_text(&self) -> String {
        let key = block_on(RecoveryKey::stored(&self.engine.archive)).unwrap().unwrap();
        let mut text = String::new();
        for file in self.rig.place.files.borrow().values() {
            let _cut_off =
                key.decrypt(&file[..]).map(|it| MultiGzDecoder::new(it).read_to_string(&mut text));
        }
        text
    }
}
