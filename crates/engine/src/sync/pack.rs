//! A pack: an `age` file of gzipped JSON, with a header on its first line and then an entry a line.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor, Read, Write};

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use retrace_protocol::{Error, ErrorCode, Result, Time};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::entry::SharedEntry;
use super::ledger::{Listed, id_of};
use super::library::{SharedRule, SharedShelves};
use super::lineage::Lineage;
use crate::archive::{Archive, decode, encode};
use crate::embedding::VectorModel;
use crate::platform::Host;
use crate::recovery_key::RecoveryKey;

/// Raise this when an earlier release would misread what is written.
const FORMAT: u32 = 1;
/// Of its lines, before compression. One entry may take a pack past it.
pub const FULL_BYTES: usize = if cfg!(test) { 24 << 10 } else { 4 << 20 };
const IN_MEMORY: &str = "memory takes any write";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Device {
    pub name: String,
    pub sent_at: Time,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Header {
    pub format: u32,
    /// See [`Name::of_erasure`].
    pub is_erasure: bool,
    pub at: Time,
    pub devices: BTreeMap<u32, Device>,
    pub shelves: SharedShelves,
    pub rules: BTreeMap<String, SharedRule>,
}

impl Header {
    pub fn empty() -> Self {
        Self { format: FORMAT, ..Self::default() }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Line {
    /// Of the address's key, as a tombstone is filed.
    pub hash: String,
    pub lineage: Lineage,
    pub entry: SharedEntry,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vectors: Vec<Vectors>,
}

#[derive(Serialize, Deserialize)]
pub struct Vectors {
    pub model: VectorModel,
    /// Of the text that they were made from.
    pub fingerprint: u64,
    /// Base64.
    pub rows: String,
}

impl Line {
    pub fn listed(&self) -> Listed {
        let has_vectors = !self.vectors.is_empty();
        Listed { id: id_of(&self.hash), tag: self.lineage.tag(), has_vectors }
    }
}

/// `<archive>-<number>-<lot>-<hash of the file>.age`. A pack's number is above all that its writer
/// saw. The lot orders those of one number: the host draws it, so a simulation can repeat the order.
pub struct Name<'a> {
    pub archive: &'a str,
    pub number: u64,
    hash: &'a str,
}

impl<'a> Name<'a> {
    /// `None` for any other file, such as a sync program's renamed copy.
    pub fn parse(name: &'a str) -> Option<Self> {
        let parts = Vec::from_iter(name.strip_suffix(".age")?.split('-'));
        let [archive, number, lot, hash] = parts[..] else { return None };
        let is_hex = |part: &str, length| {
            part.len() == length && part.bytes().all(|it| it.is_ascii_hexdigit())
        };
        (is_hex(archive, 12) && is_hex(number, 10) && is_hex(lot, 8) && is_hex(hash, 32))
            .then_some(())?;
        Some(Self { archive, number: number.parse().ok()?, hash })
    }

    pub fn of(archive: &str, number: u64, bytes: &[u8], host: &dyn Host) -> String {
        let lot = xxh3_64(host.random_id().as_bytes()) as u32;
        format!("{archive}-{number:010}-{lot:08x}-{:032x}.age", xxh3_128(bytes))
    }

    /// The pack that says that an archive has been erased on every device.
    pub fn of_erasure(archive: &str) -> String {
        format!("{archive}-erased.age")
    }

    pub fn fits(&self, bytes: &[u8]) -> bool {
        format!("{:032x}", xxh3_128(bytes)) == self.hash
    }
}

pub struct Writer {
    lines: GzEncoder<Vec<u8>>,
    pub listed: Vec<Listed>,
    pub bytes: usize,
}

impl Default for Writer {
    fn default() -> Self {
        let lines = GzEncoder::new(Vec::new(), Compression::new(2));
        Self { lines, listed: Vec::new(), bytes: 0 }
    }
}

impl Writer {
    pub fn add(&mut self, listed: Listed, json: &[u8]) {
        self.lines.write_all(json).and_then(|()| self.lines.write_all(b"\n")).expect(IN_MEMORY);
        self.listed.push(listed);
        self.bytes += json.len();
    }

    /// The header is made last, to name every project that a line does, and is a gzip member of its own.
    pub fn finish(self, header: &Header, key: &RecoveryKey) -> Vec<u8> {
        let write = || {
            let mut first = GzEncoder::new(key.encrypt(Vec::new())?, Compression::default());
            first.write_all(&[encode(header), b"\n".to_vec()].concat())?;
            let mut file = first.finish()?;
            file.write_all(&self.lines.finish()?)?;
            file.finish()
        };
        write().expect(IN_MEMORY)
    }
}

pub struct Reader {
    lines: BufReader<MultiGzDecoder<Cursor<Vec<u8>>>>,
    pub header: Header,
    /// Of the lines read so far.
    pub bytes: usize,
}

fn from_a_newer_release() -> Error {
    let message = "Another device has a newer Retrace. Update this one to go on syncing.";
    Error::new(ErrorCode::NewerFormat, message)
}

impl Reader {
    /// `None` unless the whole file is as this key's holder wrote it.
    pub fn open(file: &[u8], key: &RecoveryKey) -> Result<Option<Self>> {
        let mut zipped = Vec::new();
        if !key.decrypt(file).is_ok_and(|mut plain| plain.read_to_end(&mut zipped).is_ok()) {
            return Ok(None);
        }
        let lines = BufReader::new(MultiGzDecoder::new(Cursor::new(zipped)));
        let mut reader = Self { lines, header: Header::default(), bytes: 0 };
        let header = reader.next::<Header>()?.map(|(header, _)| header);
        reader.header = header.filter(|it| it.format == FORMAT).ok_or_else(from_a_newer_release)?;
        reader.bytes = 0;
        Ok(Some(reader))
    }

    /// With its JSON.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<(T, Vec<u8>)>> {
        let mut json = Vec::new();
        self.lines.read_until(b'\n', &mut json).map_err(|_| from_a_newer_release())?;
        if json.pop().is_none() {
            return Ok(None);
        }
        self.bytes += json.len();
        Ok(Some((decode(&json).map_err(|_| from_a_newer_release())?, json)))
    }

    /// As many lines as one transaction should take. Empty at the end.
    pub async fn next_lines(&mut self, archive: &Archive) -> Result<Vec<(Line, Vec<u8>)>> {
        const BYTES_A_COMMIT: usize = 1 << 20;
        let (mut lines, until) = (Vec::new(), self.bytes + BYTES_A_COMMIT);
        while lines.len() < archive.items_a_commit() && self.bytes < until {
            archive.give_way().await;
            let Some(line) = self.next()? else { break };
            lines.push(line);
        }
        Ok(lines)
    }
}
