//! Any query can be searched, and its marks fall on whole characters.

#![no_main]

use retrace_core::words::WordIndex;
use retrace_fuzz::{TEXTS, search, word_files};

thread_local!(static INDEX: WordIndex = WordIndex::open(word_files()));

libfuzzer_sys::fuzz_target!(|query: &str| {
    let results = INDEX.with(|index| search(index, query)).unwrap();
    assert!(results.hits.iter().all(|hit| hit.score.is_finite()));
    for text in TEXTS.into_iter().chain([query]) {
        assert!(results.marker.find(text).into_iter().all(|mark| text.get(mark.range).is_some()));
    }
});
