//! Lists the documents in a chosen file: the file itself, or what its zips hold.

use std::io::Read;

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::unpack::PackedBytes;
use super::{Section, entry_names};
use crate::Problem;
use crate::limits::*;

pub enum WalkStep {
    /// `path` is empty for the chosen file itself.
    Document {
        path: String,
        bytes: Box<dyn Read>,
    },
    /// An entry that cannot be opened. The walk goes on.
    Broken {
        path: String,
        problem: Problem,
    },
    /// An entry that is not opened, because of its name.
    Closed {
        path: String,
        why: Problem,
    },
    NothingYet,
}

pub struct Walk {
    /// The chosen file, when it is not a zip.
    plain: Option<Section>,
    /// A zip whose directory is read next.
    entering: Option<(String, Section)>,
    zips: Vec<Zip>,
    unpacked_bytes: u64,
}

struct Zip {
    path: String,
    bytes: Section,
    archive: ZipArchive<Section>,
    /// Last first.
    entries: Vec<ZipEntry>,
}

struct ZipEntry {
    index: usize,
    name: String,
    offset: u64,
    size: u64,
    packed_size: u64,
    why_closed: Option<Problem>,
}

impl Walk {
    pub fn new(name: &str, file: Section) -> Result<Self, Problem> {
        if entry_names::is_account_file(name) {
            return Err(Problem::AccountFile);
        }
        let mut magic = Vec::new();
        file.part(0, 5).read_to_end(&mut magic)?;
        let (plain, entering) = match magic[..] {
            [b'P', b'K', ..] if entry_names::has_extension(name, "numbers ods xlsx") => {
                return Err(Problem::Workbook);
            }
            [b'P', b'K', ..] => (None, Some((String::new(), file))),
            [0x1f, 0x8b, ..] => return Err(Problem::Gzip),
            [b'7', b'z', 0xbc, 0xaf, 0x27] => return Err(Problem::SevenZip),
            [b'%', b'P', b'D', b'F', b'-'] => return Err(Problem::Pdf),
            _ => (Some(file), None),
        };
        Ok(Self { plain, entering, zips: Vec::new(), unpacked_bytes: 0 })
    }

    /// An error means that the whole file is refused.
    pub fn step(&mut self) -> Result<Option<WalkStep>, Problem> {
        if let Some(file) = self.plain.take() {
            return Ok(Some(WalkStep::Document { path: String::new(), bytes: Box::new(file) }));
        }
        if let Some((path, bytes)) = self.entering.take() {
            return match Zip::open(&path, &bytes) {
                Ok(Some(zip)) => self.enter(zip).map(|()| Some(WalkStep::NothingYet)),
                Ok(None) => {
                    self.entering = Some((path, bytes));
                    Ok(Some(WalkStep::NothingYet))
                }
                Err(problem) => Ok(Some(WalkStep::Broken { path, problem })),
            };
        }
        let Some(zip) = self.zips.last_mut() else { return Ok(None) };
        let Some(entry) = zip.entries.pop() else {
            self.zips.pop();
            return Ok(Some(WalkStep::NothingYet));
        };
        let path = format!("{}{}", zip.path, entry.name);
        if let Some(why) = entry.why_closed {
            return Ok(Some(WalkStep::Closed { path, why }));
        }
        if !zip.bytes.approach(entry.offset)? {
            zip.entries.push(entry);
            return Ok(Some(WalkStep::NothingYet));
        }
        Ok(Some(match zip.locate(&entry) {
            Err(problem) => WalkStep::Broken { path, problem },
            Ok(_) if entry_names::is_zip(&path) && self.zips.len() == MAX_ZIP_DEPTH => {
                return Err(Problem::NestedTooDeep);
            }
            Ok(packed) if entry_names::is_zip(&path) => {
                self.entering = Some((path, packed.seekable()));
                WalkStep::NothingYet
            }
            Ok(packed) => WalkStep::Document { path, bytes: Box::new(packed.read()) },
        }))
    }

    fn enter(&mut self, zip: Zip) -> Result<(), Problem> {
        for entry in zip.entries.iter().filter(|entry| entry.why_closed.is_none()) {
            self.unpacked_bytes = self.unpacked_bytes.saturating_add(entry.size);
            if self.unpacked_bytes > MAX_UNPACKED_BYTES {
                return Err(Problem::UnpacksTooLarge);
            }
            let ratio = entry.size / entry.packed_size.max(1);
            if entry.size > PACKING_RATIO_FROM_BYTES && ratio > MAX_PACKING_RATIO {
                return Err(Problem::PackedTooTightly);
            }
        }
        self.zips.push(zip);
        Ok(())
    }
}

impl Zip {
    /// `None` while the directory has not been unpacked yet.
    fn open(path: &str, bytes: &Section) -> Result<Option<Self>, Problem> {
        if !bytes.approach(bytes.size())? {
            return Ok(None);
        }
        if !has_end_record(bytes)? {
            return Err(Problem::CutOff);
        }
        let archive = ZipArchive::new(bytes.clone())?;
        let (metadata, mut entries) = (archive.metadata(), Vec::new());
        for index in 0..metadata.len() {
            let entry = metadata.entry(index)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            entries.push(ZipEntry {
                index,
                why_closed: entry_names::why_closed(&name),
                name,
                offset: entry.header_start(),
                size: entry.size(),
                packed_size: entry.compressed_size(),
            });
        }
        entries.retain(|entry| !entry.name.ends_with(['/', '\\']));
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.offset));
        let path = if path.is_empty() { String::new() } else { format!("{path}/") };
        Ok(Some(Self { path, bytes: bytes.clone(), archive, entries }))
    }

    fn locate(&mut self, entry: &ZipEntry) -> Result<PackedBytes, Problem> {
        let file = self.archive.by_index_raw(entry.index)?;
        let deflated = file.compression() == CompressionMethod::Deflated;
        if file.encrypted() || !(deflated || file.compression() == CompressionMethod::Stored) {
            return Err(Problem::UnusualZip);
        }
        let bytes = self.bytes.part(file.data_start().ok_or(Problem::CutOff)?, entry.packed_size);
        Ok(PackedBytes { bytes, deflated, size: entry.size, crc: file.crc32() })
    }
}

/// Without this check the library searches all of a cut-off download for the record.
fn has_end_record(zip: &Section) -> Result<bool, Problem> {
    const RECORD_AND_LONGEST_COMMENT: u64 = 22 + u16::MAX as u64;
    let mut end = Vec::new();
    zip.part(zip.size().saturating_sub(RECORD_AND_LONGEST_COMMENT), u64::MAX)
        .read_to_end(&mut end)?;
    Ok(memchr::memmem::rfind(&end, b"PK\x05\x06").is_some_and(|start| end.len() - start >= 22))
}

impl From<ZipError> for Problem {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::InvalidArchive(_) => Self::Damaged("its list of files is not valid".into()),
            _ => Self::UnusualZip,
        }
    }
}
