//! A record that is replaced atomically, on files that have no rename.
//!
//! Saves alternate between two files, each laid out as `crc32 | generation: u64 | record`.

use std::rc::Rc;

use super::{FileResult, Files};

const HEADER_BYTES: usize = 12;

pub struct Slots {
    files: Rc<dyn Files>,
    name: String,
    generation: u64,
}

impl Slots {
    /// Also returns the newest whole record, if there is one.
    pub fn open(files: Rc<dyn Files>, name: &str) -> (Self, Option<Vec<u8>>) {
        let mut slots = Self { files, name: name.to_owned(), generation: 0 };
        let newest = (0..2).filter_map(|slot| slots.read(slot)).max_by_key(|saved| saved.0);
        slots.generation = newest.as_ref().map_or(0, |saved| saved.0);
        (slots, newest.map(|saved| saved.1))
    }

    /// Replaces the record and wipes the previous one. After a failure either may be the one read.
    pub fn save(&mut self, record: &[u8]) -> FileResult<()> {
        let generation = self.generation + 1;
        let mut bytes = [&[0; 4][..], &generation.to_le_bytes(), record].concat();
        let checksum = crc32fast::hash(&bytes[4..]);
        bytes[..4].copy_from_slice(&checksum.to_le_bytes());
        let file = self.files.create(&self.file_name(generation))?;
        file.write_at(0, &bytes)?;
        file.flush()?;
        self.generation = generation;
        self.files.remove(&self.file_name(generation - 1))
    }

    fn file_name(&self, generation: u64) -> String {
        format!("{}.{}", self.name, generation % 2)
    }

    fn read(&self, slot: u64) -> Option<(u64, Vec<u8>)> {
        let mut bytes = self.files.open(&self.file_name(slot))?.read_all().ok()?;
        let (checksum, checked) = bytes.split_first_chunk()?;
        let generation = u64::from_le_bytes(*checked.first_chunk()?);
        // A fuzzer cannot forge checksums, and is there to test what lies behind them.
        if u32::from_le_bytes(*checksum) != crc32fast::hash(checked) && !cfg!(fuzzing) {
            return None;
        }
        bytes.drain(..HEADER_BYTES);
        Some((generation, bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::MemoryFiles;

    #[test]
    fn a_crash_at_any_step_leaves_the_old_record_or_the_new() {
        for step in 0..5 {
            let files = Rc::new(MemoryFiles::default());
            let (mut slots, nothing) = Slots::open(files.clone(), "record");
            assert_eq!(nothing, None);
            slots.save(b"old").unwrap();
            files.faults.fail(step, u64::MAX);
            let saved = slots.save(b"newer").is_ok();
            let record = Slots::open(files, "record").1.unwrap();
            assert!(record == b"newer" || (!saved && record == b"old"), "step {step}");
        }
    }
}
