//! Devices with wrong clocks, each with its own copy of the folder and a bad program to copy it.

use std::collections::{BTreeMap, BTreeSet};

use retrace_protocol::{DAY, Kind, Time};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Device, address, exchange};
use crate::testing::{IDS_ISSUED, MemoryPlace};

const PAGES: usize = 8;
/// An item keeps a bounded number of earlier copies.
const WORDS_AN_ITEM: usize = 8;

struct World {
    seed: u64,
    draws: u64,
    devices: Vec<Device>,
    /// The words written at each address.
    written: BTreeMap<String, Vec<String>>,
    /// Where something was forgotten, which may rightly take a reading that it had not seen.
    forgotten_at: BTreeSet<String>,
    /// The words that a device held when it forgot their item.
    forgotten: Vec<String>,
}

impl World {
    fn new(seed: u64) -> Self {
        let devices = Vec::from_iter((0..3).map(|_| Device::new(&MemoryPlace::default())));
        let (written, forgotten_at, forgotten) = Default::default();
        let mut world = Self { seed, draws: 0, devices, written, forgotten_at, forgotten };
        let key = world.devices[0].start(json!({})).unwrap();
        for number in 0..3 {
            let skew = [0, 0, -400, 3, 400][world.below(5)] * DAY + number as Time * 7_000_001;
            let (first, device) = (&world.devices[0], &world.devices[number]);
            device.rig.advance(skew);
            device.rig.host.utc_offset.set(number as i64 * 9 * 3_600_000);
            let files = first.rig.place.files.borrow().clone();
            device.rig.place.files.replace(files);
            device.start(json!({"key": key})).unwrap();
        }
        world
    }

    fn below(&mut self, limit: usize) -> usize {
        self.draws += 1;
        xxh3_64_with_seed(&self.draws.to_le_bytes(), self.seed) as usize % limit
    }

    /// A word that is written nowhere else, or `None` once the address has enough.
    fn word_for(&mut self, url: &str) -> Option<String> {
        let words = self.written.entry(url.to_owned()).or_default();
        let word = format!("w{}x", self.draws);
        (words.len() < WORDS_AN_ITEM).then(|| words.push(word.clone())).map(|()| word)
    }

    fn unwrite(&mut self, url: &str) {
        self.written.get_mut(url).unwrap().pop();
    }

    fn act(&mut self) {
        let count = self.devices.len();
        let (at, action) = (self.below(count), self.below(100));
        self.devices.iter().for_each(|device| device.rig.advance(70_000));
        match action {
            0..22 => self.write(at),
            22..42 => self.organise(at),
            42..49 => self.remove(at),
            49..72 => self.sync(at),
            72..97 => self.copy_files(at),
            97 => self.devices[at].work(),
            98 => {
                let device = &self.devices[at];
                device.ask("stopSync", json!({}));
                let key = device.ask("recoveryKey", json!({}))["key"].take();
                device.start(json!({"key": key, "create": true})).unwrap();
            }
            _ if count == 3 => {
                let files = self.devices[at].rig.place.files.borrow().clone();
                let place =
                    MemoryPlace { files: std::rc::Rc::new(files.into()), ..MemoryPlace::default() };
                self.devices.push(self.devices[at].cloned(&place));
            }
            _ => {}
        }
    }

    fn any_item(&mut self, at: usize, fits: fn(Kind) -> bool) -> Option<retrace_protocol::Item> {
        let mut records = self.devices[at].records();
        records.retain(|it| it.stored.trashed.is_none() && fits(it.stored.item.kind));
        (!records.is_empty()).then(|| records.remove(self.below(records.len())).stored.item)
    }

    fn write(&mut self, at: usize) {
        let (number, kind) = (self.below(PAGES), self.below(8));
        let note = self.any_item(at, |kind| kind == Kind::Locus).filter(|_| kind == 0);
        let url = match (kind, &note) {
            (0, Some(note)) => note.url.clone(),
            (0 | 1, _) => {
                let word = format!("w{}x", self.draws);
                let url = self.devices[at].write_note(Value::Null, &word);
                return self.written.entry(url).or_default().push(word);
            }
            (2 | 3, _) => {
                format!("https://claude.ai/chat/0000000{}-0000-4000-8000-000000000000", number % 2)
            }
            _ => address(&format!("p{number}")),
        };
        let Some(word) = self.word_for(&url) else { return };
        let (device, old) = (&self.devices[at], self.devices[at].get(&url));
        let skipped = match (kind, note) {
            (_, Some(note)) => {
                device.write_note(
                    note.id.into(),
                    &format!("{}\n\n{word}", old["text"].as_str().unwrap()),
                );
                Value::Null
            }
            (2 | 3, _) => {
                let mut turns = old["turns"].as_array().cloned().unwrap_or_default();
                let said = |role| json!({"role": role, "text": format!("{word} {role}{word}")});
                turns.extend(["user", "assistant"].map(said));
                let chat = json!({
                    "url": url, "title": "Chat", "turns": turns, "reachesEnd": true, "live": true,
                    "openedAt": device.rig.now(),
                });
                device.ask("captureChat", chat)["skipped"].take()
            }
            _ => device.read(&url, &word),
        };
        if !skipped.is_null() || !device.text().contains(&word) {
            self.unwrite(&url);
        }
    }

    fn organise(&mut self, at: usize) {
        let ids = Vec::from_iter(self.any_item(at, |_| true).map(|item| item.id));
        let meta = self.devices[at].engine.archive.meta.borrow().clone();
        let project = meta.projects[self.below(meta.projects.len())].id;
        let room = meta.rooms.get(self.below(meta.rooms.len() + 1));
        let (name, other) = (["Work", "Home", "Trip"][self.below(3)], self.below(2) == 0);
        let (kind, fields) = match self.below(15) {
            0 | 1 => ("tagItems", json!({"ids": ids, "add": [name], "remove": []})),
            2 => ("tagItems", json!({"ids": ids, "add": [], "remove": [name]})),
            3 => ("deleteTag", json!({"name": name})),
            4 | 5 => ("createProject", json!({"name": name})),
            6 => ("renameProject", json!({"id": project, "name": name})),
            7 | 8 => {
                ("placeItems", json!({"ids": ids, "project": project, "copy": other, "from": null}))
            }
            9 => ("createRoom", json!({"project": project, "name": name})),
            10 => {
                let (project, room) = (room.map_or(project, |it| it.project), room.map(|it| it.id));
                ("assignRoom", json!({"ids": ids, "project": project, "room": room}))
            }
            11 => ("deleteRoom", json!({"id": room.map(|it| it.id)})),
            12 => ("deleteProject", json!({"id": project, "moveTo": other.then_some(0)})),
            13 if other => ("removeRule", json!({"pattern": "b.test"})),
            13 => ("setRule", json!({"pattern": "b.test", "level": "nothing"})),
            _ => {
                let trashed =
                    self.devices[at].records().into_iter().filter(|it| it.stored.trashed.is_some());
                (
                    "restoreFromTrash",
                    json!({"ids": Vec::from_iter(trashed.map(|it| it.stored.item.id))}),
                )
            }
        };
        let _may_be_refused = self.devices[at].try_ask(kind, fields);
    }

    fn remove(&mut self, at: usize) {
        let (item, is_undone) = (self.any_item(at, |_| true), self.below(4) == 0);
        let (Some(item), device) = (item, &self.devices[at]) else { return };
        let text = device.text();
        let done = device.ask("forgetItems", json!({"ids": [item.id]}));
        self.forgotten_at.insert(item.url.clone());
        if is_undone {
            device.sync();
            if device.try_ask("undo", json!({"id": done["undo"]})).is_ok() {
                return;
            }
        }
        let held = self.written[&item.url].iter().filter(|word| text.contains(*word));
        self.forgotten.extend(held.cloned());
    }

    /// It may lose the place or be killed at any point.
    fn sync(&mut self, at: usize) {
        let (trouble, after) = (self.below(6), self.below(12));
        let device = &mut self.devices[at];
        match trouble {
            0 => device.rig.place.fails_after.set(Some(after as u32 / 2)),
            1 => device.rig.faults.fail(after as u64, u64::MAX),
            _ => {}
        }
        let outcome = device.try_ask("syncNow", json!({}));
        assert!(trouble < 2 || outcome.is_ok(), "seed {}: {outcome:?}", self.seed);
        device.rig.place.fails_after.take();
        device.rig.faults.heal();
        if trouble < 3 {
            device.restart();
        }
    }

    fn copy_files(&mut self, at: usize) {
        let from = self.below(self.devices.len());
        let theirs = self.devices[from].rig.place.files.borrow().clone();
        let mut ours = self.devices[at].rig.place.files.take();
        if self.below(15) == 0 {
            ours.clear();
        }
        ours.retain(|name, _| theirs.contains_key(name) || self.below(4) > 0);
        for (name, bytes) in theirs {
            match self.below(12) {
                0 => ours.insert(name, bytes[..bytes.len() / 2].to_vec()),
                1 => ours.insert(name.replace(".age", ".sync-conflict-1.age"), bytes),
                2..5 => None,
                _ => ours.insert(name, bytes),
            };
        }
        self.devices[at].rig.place.files.replace(ours);
    }

    /// The copying program works at last, and is given the longest copy of each file.
    fn share_one_folder(&mut self) {
        let place = MemoryPlace::default();
        for device in &mut self.devices {
            for (name, bytes) in device.rig.place.files.take() {
                let mut files = place.files.borrow_mut();
                if !name.contains("conflict")
                    && files.get(&name).is_none_or(|it| it.len() < bytes.len())
                {
                    files.insert(name, bytes);
                }
            }
            device.rig.place = place.clone();
            device.restart();
        }
    }

    fn check(&self) {
        let (seed, first) = (self.seed, &self.devices[0]);
        exchange(&Vec::from_iter(&self.devices));
        let newcomer = Device::new(&first.rig.place);
        newcomer.start(json!({"key": first.ask("recoveryKey", json!({}))["key"]})).unwrap();
        exchange(&Vec::from_iter(self.devices.iter().chain([&newcomer])));
        for device in self.devices.iter().chain([&newcomer]) {
            let differences =
                Vec::from_iter(device.seen().symmetric_difference(&first.seen()).cloned());
            assert!(differences.is_empty(), "seed {seed}: the devices differ in {differences:#?}");
        }
        let (text, packs) = (first.text(), first.packs_text());
        let kept = self.written.iter().filter(|(url, _)| !self.forgotten_at.contains(*url));
        for (url, word) in kept.flat_map(|(url, words)| words.iter().map(move |word| (url, word))) {
            assert!(text.contains(word), "seed {seed}: {word} of {url} is lost");
        }
        for word in &self.forgotten {
            let url = self.written.iter().find(|(_, words)| words.contains(word)).unwrap().0;
            assert!(!text.contains(word), "seed {seed}: {word} of {url} has come back");
            assert!(!packs.contains(word), "seed {seed}: {word} of {url} is still in a pack");
        }
    }
}

fn live(seed: u64) {
    IDS_ISSUED.set(seed << 32);
    let mut world = World::new(seed);
    (0..160).for_each(|_| world.act());
    world.share_one_folder();
    world.check();
}

/// `RETRACE_SYNC_SEEDS=30..2000` tries others. A seed repeats exactly.
#[test]
fn devices_converge_with_nothing_lost_and_nothing_forgotten_returning() {
    let seeds = std::env::var("RETRACE_SYNC_SEEDS").unwrap_or("0..30".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds = first.parse().unwrap()..end.parse().unwrap();
    let failed = Vec::from_iter(seeds.filter(|&it| std::panic::catch_unwind(|| live(it)).is_err()));
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
