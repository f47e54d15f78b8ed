//! Numbered records in one file, of which any few can be replaced together, atomically.
//!
//! A new version of a record goes into a gap or at the end, never over one that the saved table
//! names. [`RecordFile::commit`] then saves the table, which says where each record is.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{File, FileError, FileResult, Files, Slots};

/// A record's room is a multiple of this, so that one which grew a little fits where it once was.
const ROOM_UNIT: u64 = if cfg!(test) { 16 } else { 4_096 };
const WIPE_BYTES_PER_STEP: u64 = if cfg!(test) { 64 } else { 2 << 20 };

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Location {
    offset: u32,
    length: u32,
    checksum: u64,
}

impl Location {
    fn bytes(self) -> Range<u64> {
        self.offset.into()..u64::from(self.offset) + u64::from(self.length)
    }
}

pub struct RecordFile {
    files: Rc<dyn Files>,
    name: String,
    file: Option<Rc<dyn File>>,
    table: Slots,
    locations: BTreeMap<u32, Location>,
    /// Replaced since the last commit, so a table on disk may still name them.
    replaced: Vec<Location>,
    /// Before this offset, whatever is in no record is zero.
    wiped_until: u64,
}

impl RecordFile {
    /// Also returns the note of the last commit, if there is one.
    pub fn open(files: Rc<dyn Files>, name: &str) -> (Self, Option<Vec<u8>>) {
        let (table, saved) = Slots::open(files.clone(), &format!("{name}-table"));
        let (locations, note) = saved.and_then(|bytes| postcard::from_bytes(&bytes).ok()).unzip();
        let records = Self {
            file: files.open(name),
            name: name.to_owned(),
            locations: locations.unwrap_or_default(),
            replaced: Vec::new(),
            wiped_until: 0,
            table,
            files,
        };
        (records, note)
    }

    /// In rising order.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.locations.keys().copied()
    }

    /// Replaces the contents of `bytes` with the record's.
    pub fn read(&self, number: u32, bytes: &mut Vec<u8>) -> FileResult<()> {
        let damaged = || FileError::Corrupt(format!("record {number} of {}", self.name));
        let (file, location) =
            self.file.as_ref().zip(self.locations.get(&number)).ok_or_else(damaged)?;
        if location.length as usize > bytes.capacity() && location.bytes().end > file.size() {
            return Err(damaged());
        }
        bytes.resize(location.length as usize, 0);
        file.read_at(location.offset.into(), bytes)?;
        if xxh3_64(bytes) == location.checksum { Ok(()) } else { Err(damaged()) }
    }

    pub fn write(&mut self, number: u32, bytes: &[u8]) -> FileResult<()> {
        let file = match &self.file {
            Some(file) => file.clone(),
            None => self.file.insert(self.files.create(&self.name)?).clone(),
        };
        let (gaps, end) = self.gaps();
        let mut rooms = gaps.iter().map(|gap| gap.start.next_multiple_of(ROOM_UNIT)..gap.end);
        let fitting = rooms.find(|room| room.start + bytes.len() as u64 <= room.end);
        let offset = fitting.map_or(end.next_multiple_of(ROOM_UNIT), |room| room.start);
        let location = Location {
            offset: offset.try_into().map_err(|_| FileError::Full)?,
            length: bytes.len() as u32,
            checksum: xxh3_64(bytes),
        };
        // A write that fails may leave some of its bytes.
        self.wiped_until = self.wiped_until.min(offset);
        file.write_at(offset, bytes)?;
        self.replaced.extend(self.locations.insert(number, location));
        Ok(())
    }

    pub fn remove(&mut self, number: u32) {
        self.replaced.extend(self.locations.remove(&number));
    }

    /// Makes every write and removal so far durable, with `note`. After a failure, a restart finds
    /// either all of them or none.
    pub fn commit(&mut self, note: &[u8]) -> FileResult<()> {
        self.file.iter().try_for_each(|file| file.flush())?;
        let table = postcard::to_allocvec(&(&self.locations, note));
        self.table.save(&table.expect("plain data always serialises"))?;
        for freed in self.replaced.drain(..) {
            self.wiped_until = self.wiped_until.min(freed.offset.into());
        }
        Ok(())
    }

    /// Overwrites some of what earlier commits replaced or removed. True while more remains.
    pub fn wipe_step(&mut self) -> FileResult<bool> {
        let Some(file) = self.file.clone() else { return Ok(false) };
        let ((gaps, end), size) = (self.gaps(), file.size());
        let (mut budget, mut bytes) = (WIPE_BYTES_PER_STEP, Vec::new());
        for gap in gaps {
            let start = gap.start.max(self.wiped_until);
            let length = gap.end.min(size).saturating_sub(start).min(budget);
            if length == 0 {
                continue;
            }
            bytes.resize(length as usize, 0);
            file.read_at(start, &mut bytes)?;
            // Most gaps were wiped before, and reading is cheaper than writing.
            if bytes.iter().any(|&byte| byte != 0) {
                bytes.fill(0);
                file.write_at(start, &bytes)?;
            }
            (self.wiped_until, budget) = (start + length, budget - length);
            if budget == 0 {
                return Ok(true);
            }
        }
        if size > end {
            file.truncate(end)?;
        }
        file.flush().map(|()| false)
    }

    /// The bytes between records, in order, and where the last record ends.
    fn gaps(&self) -> (Vec<Range<u64>>, u64) {
        let mut taken = Vec::from_iter(self.locations.values().chain(&self.replaced));
        taken.sort_unstable_by_key(|location| location.offset);
        let (mut gaps, mut end) = (Vec::new(), 0);
        for bytes in taken.into_iter().map(|location| location.bytes()) {
            gaps.extend((end < bytes.start).then_some(end..bytes.start));
            end = end.max(bytes.end);
        }
        (gaps, end)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::files::MemoryFiles;
    use crate::index::testing::seeded;

    type Twin = BTreeMap<u32, Vec<u8>>;

    #[derive(Debug, Clone)]
    enum Action {
        Write(u32, Vec<u8>),
        Remove(u32),
        Commit,
        Wipe,
        /// Lets this many changes to files through, and fails the next.
        Fail(u64),
        Restart,
    }

    fn action() -> impl Strategy<Value = Action> {
        prop_oneof![
            6 => (0..8u32, vec(1..=u8::MAX, 1..90)).prop_map(|(it, bytes)| Action::Write(it, bytes)),
            1 => (0..8u32).prop_map(Action::Remove),
            3 => Just(Action::Commit),
            2 => Just(Action::Wipe),
            2 => (0..6u64).prop_map(Action::Fail),
            1 => Just(Action::Restart),
        ]
    }

    fn contents(records: &RecordFile) -> FileResult<Twin> {
        let read = |number| {
            let mut bytes = Vec::new();
            records.read(number, &mut bytes).map(|()| (number, bytes))
        };
        records.numbers().map(read).collect()
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_restart_finds_a_whole_commit_and_a_wipe_leaves_nothing_else(actions in vec(action(), 0..60)) {
            let files = Rc::new(MemoryFiles::default());
            let (mut records, mut twin) = (RecordFile::open(files.clone(), "it").0, Twin::new());
            // What each attempt would save, and the last that is known to have.
            let (mut commits, mut durable) = (vec![Twin::new()], 0);
            for action in actions {
                match action {
                    Action::Write(number, bytes) => {
                        if records.write(number, &bytes).is_ok() {
                            twin.insert(number, bytes);
                        }
                    }
                    Action::Remove(number) => {
                        records.remove(number);
                        twin.remove(&number);
                    }
                    Action::Commit => {
                        commits.push(twin.clone());
                        if records.commit(&[commits.len() as u8 - 1]).is_ok() {
                            durable = commits.len() - 1;
                        }
                    }
                    Action::Wipe => _ = records.wipe_step(),
                    Action::Fail(after) => files.faults.fail(after, 1),
                    Action::Restart => {
                        let note;
                        (records, note) = RecordFile::open(files.clone(), "it");
                        let found = note.map_or(0, |note| note[0].into());
                        prop_assert!(found >= durable);
                        twin = commits[found].clone();
                    }
                }
                prop_assert_eq!(&contents(&records)?, &twin);
            }
            files.faults.heal();
            records.commit(&[0])?;
            while records.wipe_step()? {}
            let bytes = files.open("it").map_or(Ok(Vec::new()), |file| file.read_all())?;
            let written = bytes.iter().filter(|&&byte| byte != 0).count();
            prop_assert_eq!(written, twin.values().map(Vec::len).sum::<usize>());
            prop_assert_eq!(contents(&RecordFile::open(files, "it").0)?, twin);
        }
    }
}
