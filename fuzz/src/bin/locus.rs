//! A locus that was read is written so that it reads the same.

#![no_main]

use retrace_formats::locus::{read, write};

libfuzzer_sys::fuzz_target!(|file: &str| {
    let Ok(locus) = read(file) else { return };
    // Reading turns Windows line ends into plain ones, so a carriage return need not survive.
    if !locus.text.contains('\r') {
        assert_eq!(read(&write(&locus)), Ok(locus));
    }
});
