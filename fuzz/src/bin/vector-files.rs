//! Damaged vector files can be loaded, searched and compacted, and then take new rows.

#![no_main]

use std::rc::Rc;

use retrace_core::files::MemoryFiles;
use retrace_core::vectors::{Probe, VectorStore};
use retrace_fuzz::damaged;

const DIMENSIONS: usize = 4;
const NEW_HASH: u64 = 0x5eed_0123_4567_89ab;

fn open(files: Rc<MemoryFiles>) -> VectorStore {
    VectorStore::open(files, "model", DIMENSIONS)
}

fn vector(seed: u64) -> [f32; DIMENSIONS] {
    [3, 5, 7, 11].map(|period| (seed % period) as f32 - 1.5)
}

/// A whole block with its summary, part of the next, and some rows out of use.
fn vector_files() -> Rc<MemoryFiles> {
    let files = Rc::new(MemoryFiles::default());
    let mut store = open(files.clone());
    (0..270).for_each(|hash| store.append(hash as u32 / 40, &[hash], &vector(hash)).unwrap());
    store.retain(1, &|hash| hash % 2 == 0).unwrap();
    store.flush().unwrap();
    files
}

thread_local!(static GOOD: Rc<MemoryFiles> = vector_files());

libfuzzer_sys::fuzz_target!(|edits: &[u8]| {
    let files = GOOD.with(|good| damaged(good, edits));
    let mut store = open(files.clone());
    let probe = Probe::new(&vector(1));
    store.nearest(&probe, &|_| true, 3).unwrap();
    store.nearest_within(&probe, &[0, 6]).unwrap();
    store.centre(2).unwrap();
    store.forget(&|item| item == 3).unwrap();
    while store.compact_step().unwrap() {}

    store.append(9, &[NEW_HASH], &vector(9)).unwrap();
    store.flush().unwrap();
    assert!(open(files).retain(9, &|_| true).unwrap().contains(&NEW_HASH));
});
