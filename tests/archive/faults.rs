//! Fails each change to storage in turn, and compares what is left with what was acknowledged.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use futures::executor::block_on;
use retrace_core::files::Files;
use retrace_engine::Engine;
use retrace_engine::platform::Platform;
use retrace_engine::testing::{Rig, send};
use retrace_protocol::ErrorCode;
use serde_json::{Value, json};

use crate::power_cut::CachedFiles;

#[derive(Clone, Copy)]
enum Step {
    /// Stores these pages, each holding one word that no other version of any page holds.
    Add(&'static [(u32, &'static str)]),
    Forget(u32),
    /// Saves, merges, embeds and purges.
    Settle,
    Erase,
}
use Step::*;

const LIFE: &[Step] = &[
    Add(&[(1, "aardvark"), (2, "bison"), (3, "capybara")]),
    Settle,
    Add(&[(2, "dugong"), (4, "echidna")]),
    Forget(1),
    Settle,
    Add(&[(5, "ferret")]),
    Settle,
    Add(&[(6, "gibbon"), (1, "hamster")]),
    Settle,
    Add(&[(7, "impala")]),
    Forget(4),
    Settle,
    Add(&[(3, "jackal")]),
];

const ERASING: &[Step] =
    &[Add(&[(1, "aardvark"), (2, "bison")]), Settle, Erase, Add(&[(3, "capybara")]), Settle];

type Model = BTreeMap<u32, &'static str>;

fn url(page: u32) -> String {
    format!("https://zoo.example/{page}")
}

fn text(word: &str) -> String {
    format!("Today the keeper fed the {word}.")
}

struct Machine {
    rig: Rig,
    files: Rc<CachedFiles>,
}

impl Machine {
    fn new() -> Self {
        let rig = Rig::default();
        Self { files: Rc::new(CachedFiles::new(rig.files.clone())), rig }
    }

    fn open(&self) -> Engine {
        let Rig { store, host, embedder, http, .. } = self.rig.clone();
        let files = self.files.clone();
        block_on(Engine::open(Platform {
            store,
            files,
            host,
            embedder,
            http,
            places: Rc::new(retrace_engine::testing::MemoryPlace::default()),
        }))
        .unwrap()
    }

    /// Gives the pages whose requests were acknowledged.
    fn live(&self, engine: &Engine, steps: &[Step]) -> Model {
        let mut model = Model::new();
        let succeeds = |message| match send(engine, message) {
            Err(error) if error.code != ErrorCode::DiskFull => panic!("{error}"),
            reply => reply.is_ok(),
        };
        for &step in steps {
            match step {
                Add(pages) => {
                    let item = |&(page, word)| json!({"url": url(page), "title": "Diary", "text": text(word)});
                    let items: Vec<Value> = pages.iter().map(item).collect();
                    if succeeds(json!({"type": "add", "items": items})) {
                        model.extend(pages.iter().copied());
                    }
                }
                Forget(page) => {
                    if succeeds(json!({"type": "forget", "url": url(page)})) {
                        model.remove(&page);
                    }
                }
                Settle => self.rig.settle(engine),
                // One that reports a failure has erased all or nothing.
                Erase => {
                    if succeeds(json!({"type": "eraseEverything"})) || count(engine) == 0 {
                        model.clear();
                    }
                }
            }
        }
        model
    }

    fn assert_holds(&self, engine: &Engine, model: &Model, steps: &[Step], case: &str) {
        assert_eq!(count(engine), model.len(), "{case}");
        for (page, word) in versions(steps) {
            let stored = send(engine, json!({"type": "get", "url": url(page)})).unwrap();
            assert_eq!(stored["text"], json!(model.get(&page).map(|word| text(word))), "{case}");
            let expected = (model.get(&page) == Some(&word)).then(|| url(page));
            let found = found(engine, &format!("\"{word}\""), "words");
            assert_eq!(found, expected.into_iter().collect(), "{word}, {case}");
        }
        self.rig.settle(engine);
        assert_eq!(send(engine, json!({"type": "status"})).unwrap()["pending"], 0, "{case}");
        let every_page: BTreeSet<String> = model.keys().map(|&page| url(page)).collect();
        assert_eq!(found(engine, &text("animal"), "meaning"), every_page, "{case}");
        assert_eq!(found(engine, "keeper", "words"), every_page, "{case}");
    }
}

fn versions(steps: &[Step]) -> Vec<(u32, &'static str)> {
    steps
        .iter()
        .flat_map(|step| if let Add(pages) = step { *pages } else { &[] })
        .copied()
        .collect()
}

fn count(engine: &Engine) -> usize {
    send(engine, json!({"type": "status"})).unwrap()["items"].as_u64().unwrap() as usize
}

fn found(engine: &Engine, query: &str, mode: &str) -> BTreeSet<String> {
    let reply = send(engine, json!({"type": "search", "query": query, "mode": mode})).unwrap();
    let hits = reply["hits"].as_array().unwrap();
    hits.iter().map(|hit| hit["url"].as_str().unwrap().to_owned()).collect()
}

/// Runs `steps` once for each change that they make to storage, failing `failures` from there on.
fn fail_each_change(failures: u64, recover: impl Fn(&Machine, Engine) -> Engine) {
    for steps in [LIFE, ERASING] {
        let healthy = Machine::new();
        healthy.live(&healthy.open(), steps);
        let changes = healthy.rig.faults.changes_seen();
        assert!(changes > 4 * steps.len() as u64, "the steps must reach the files");
        for first in 0..=changes {
            let machine = Machine::new();
            let engine = machine.open();
            machine.rig.faults.fail(first, failures);
            let model = machine.live(&engine, steps);
            machine.rig.faults.heal();
            let engine = recover(&machine, engine);
            machine.assert_holds(&engine, &model, steps, &format!("failing change {first}"));
            drop(engine);
            machine.assert_holds(&machine.open(), &model, steps, &format!("after {first}"));
        }
    }
}

#[test]
fn the_engine_carries_on_after_any_one_failure() {
    fail_each_change(1, |_, engine| engine);
}

#[test]
fn the_engine_carries_on_once_a_full_disk_has_room_again() {
    const LONGEST_WAIT_BEFORE_A_RETRY: i64 = 600_000;
    fail_each_change(u64::MAX, |machine, engine| {
        machine.rig.advance(LONGEST_WAIT_BEFORE_A_RETRY);
        engine
    });
}

#[test]
fn a_crash_at_any_point_loses_nothing_acknowledged() {
    fail_each_change(u64::MAX, |machine, engine| {
        drop(engine);
        machine.open()
    });
}

#[test]
fn a_power_cut_at_any_point_loses_nothing_acknowledged() {
    fail_each_change(u64::MAX, |machine, engine| {
        drop(engine);
        machine.files.cut_power();
        machine.open()
    });
}

#[test]
fn any_file_can_be_lost_cut_short_or_damaged_anywhere() {
    let lived = || {
        let machine = Machine::new();
        let engine = machine.open();
        let model = machine.live(&engine, LIFE);
        machine.rig.settle(&engine);
        (machine, model)
    };
    let names = lived().0.files.list();
    assert!(names.len() >= 3, "{names:?}");
    for name in &names {
        for damage in 0..10 {
            let (machine, model) = lived();
            let file = machine.files.open(name).unwrap();
            let at = file.size().saturating_sub(1) * (damage % 8) / 7;
            match damage {
                8 => machine.files.remove(name).unwrap(),
                9 => file.truncate(file.size() / 2).unwrap(),
                _ if file.size() == 0 => {}
                _ => file.write_at(at, &[!file.read_all().unwrap()[at as usize]]).unwrap(),
            }
            let engine = machine.open();
            // Damage is noticed when it is read.
            found(&engine, "keeper", "auto");
            machine.assert_holds(&engine, &model, LIFE, &format!("{name}, damage {damage}"));
        }
    }
}

#[test]
fn forgotten_words_leave_the_files_even_after_a_crash() {
    let holds = |machine: &Machine, word: &str| {
        let contents = |name: &String| machine.files.open(name).unwrap().read_all().unwrap();
        let files = machine.files.list();
        let rows = machine.rig.store.rows.borrow();
        let mut everything = files.iter().map(contents).chain(rows.values().cloned());
        everything.any(|bytes| bytes.windows(word.len()).any(|run| run == word.as_bytes()))
    };
    for first in 0.. {
        let machine = Machine::new();
        let engine = machine.open();
        machine.live(&engine, &[Add(&[(1, "quokka"), (2, "bison")]), Settle]);
        assert!(holds(&machine, "quokka"));
        machine.live(&engine, &[Forget(1)]);
        let before = machine.rig.faults.changes_seen();
        machine.rig.faults.fail(first, u64::MAX);
        machine.rig.settle(&engine);
        let crashed = machine.rig.faults.changes_seen() > before + first;
        machine.rig.faults.heal();
        drop(engine);
        machine.rig.settle(&machine.open());
        assert!(!holds(&machine, "quokka"), "crashing at change {first}");
        if !crashed {
            break;
        }
    }
}
