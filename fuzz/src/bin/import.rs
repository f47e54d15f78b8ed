//! Any file is imported or refused.

#![no_main]

use std::io::Cursor;
use std::rc::Rc;

use retrace_formats::Import;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(mut import) = Import::new("export", Cursor::new(file.to_vec()), Rc::new(|_| 0)) else {
        return;
    };
    while import.step(&mut Vec::new()) == Ok(true) {}
});
