//! Damaged segments and manifests give errors, whether they are searched or merged.

#![no_main]

use std::rc::Rc;

use retrace_core::files::MemoryFiles;
use retrace_core::words::WordIndex;
use retrace_fuzz::{damaged, put, search, word_files};

const QUERIES: [&str; 4] =
    ["grey heron riv", "\"the otter\" -brulee", "intitle:notes 图书馆 shalows", "from:me buffer"];

thread_local!(static GOOD: Rc<MemoryFiles> = word_files());

libfuzzer_sys::fuzz_target!(|edits: &[u8]| {
    let mut index = WordIndex::open(GOOD.with(|good| damaged(good, edits)));
    QUERIES.iter().for_each(|query| drop(search(&index, query)));
    put(&mut index, 5);
    index.remove(140);
    index.commit(3).ok();
    while index.maintain(true) == Ok(true) {}
    search(&index, QUERIES[0]);
});
