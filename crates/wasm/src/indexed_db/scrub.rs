//! Gets deleted records out of the browser's files.
//!
//! Chromium keeps IndexedDB in LevelDB, where deleting only writes a marker. The bytes go when the
//! marker's file is merged with the record's, which no API asks for. Two things lead to it:
//!
//! - Deleting a database writes the log out as a file, merges that database's files, and removes
//!   the files that earlier merges have replaced.
//! - A file that a hundred or so lookups have searched in vain is merged into the level below.
//!
//! Neither changes a record, so where they do not work the cost is a little time.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use futures::lock::Mutex;
use gloo_timers::future::sleep;
use idb::{Factory, Transaction};
use retrace_engine::platform::{Batch, Table};
use retrace_protocol::Result;
use wasm_bindgen::JsValue;

use super::{IndexedDb, failed};

const SCRATCH: &str = "retrace-scratch";
/// More than a file of 2 MB, the largest that a merge writes, is allowed.
const MISSES: usize = 140;
/// Rounds of lookups after each deletion of the scratch database. The first deletion can put a
/// record and its marker in one file, and the next gives that file another to be merged with. One
/// merge starts at a time, and nothing tells when it has ended, so each round ends in a pause.
const PASSES: [usize; 4] = [1, 6, 7, 1];
const MERGE_TIME: Duration = Duration::from_millis(150);
const MAX_DELETED: usize = 24;
const MAX_OVERWRITTEN: usize = 6;

type Place = (Table, String);

/// Sorts just after `key`. No record has such a key, since theirs are ASCII.
fn just_after(key: &str, distance: char) -> JsValue {
    format!("{key}\0\u{80}{distance}").into()
}

/// Two tables hold only numbers and hashes.
fn is_telling((table, _): &Place) -> bool {
    !matches!(table, Table::Changes | Table::Tombstones)
}

#[derive(Default)]
pub struct Scrubber {
    deleted: RefCell<BTreeSet<Place>>,
    /// The latest keys written, whose old values may have held what has now been forgotten.
    overwritten: RefCell<VecDeque<Place>>,
    running: Mutex<()>,
}

impl Scrubber {
    pub fn note(&self, batch: &Batch) {
        let mut overwritten = self.overwritten.borrow_mut();
        for (place, value) in batch.iter().filter(|(place, _)| is_telling(place)) {
            if value.is_none() {
                self.deleted.borrow_mut().insert(place.clone());
            } else if !overwritten.contains(place) {
                overwritten.truncate(MAX_OVERWRITTEN - 1);
                overwritten.push_front(place.clone());
            }
        }
    }

    pub fn note_outdated(&self, places: Vec<Place>) {
        self.deleted.borrow_mut().extend(places.into_iter().filter(is_telling));
    }

    /// Records that are still in the log would share one file with their markers, and stay in it.
    pub async fn before_erase(&self) {
        self.take_places();
        cycle_scratch().await;
    }

    /// A failure is passed over, since each step does some good without the others.
    pub async fn run(&self, store: &IndexedDb) {
        let _alone = self.running.lock().await;
        let places = self.take_places();
        for place in &places {
            let _ = fence(store, place).await;
        }
        for rounds in PASSES {
            cycle_scratch().await;
            for _ in 0..rounds {
                for place in &places {
                    let _ = miss(store, place).await;
                }
                sleep(MERGE_TIME).await;
            }
        }
        cycle_scratch().await;
    }

    /// Of many deletions, an even spread: neighbours share their files.
    fn take_places(&self) -> Vec<Place> {
        let deleted = self.deleted.take();
        let stride = deleted.len().div_ceil(MAX_DELETED).max(1);
        deleted.into_iter().step_by(stride).chain(self.overwritten.take()).collect()
    }
}

async fn cycle_scratch() {
    let cycle = async {
        let factory = Factory::new()?;
        factory.open(SCRATCH, None)?.await?.close();
        factory.delete(SCRATCH)?.await
    };
    let _: Result<(), idb::Error> = cycle.await;
}

/// Leaves a second marker beyond the first, so that a lookup between them falls inside their file.
async fn fence(store: &IndexedDb, (table, key): &Place) -> Result<()> {
    let transaction = Transaction::from(store.begin(&[*table], "readwrite")?);
    let fenced = async {
        let (table, key) = (transaction.object_store(table.name())?, just_after(key, '2'));
        table.put(&JsValue::NULL, Some(&key))?;
        table.delete(key)?;
        transaction.commit()?.await
    };
    fenced.await.map(drop).map_err(failed)
}

async fn miss(store: &IndexedDb, (table, key): &Place) -> Result<()> {
    let (table, key) = (store.reading(*table)?, just_after(key, '1'));
    let missed = async {
        for _ in 1..MISSES {
            table.get(key.clone())?;
        }
        table.get(key)?.await
    };
    missed.await.map(drop).map_err(failed)
}
