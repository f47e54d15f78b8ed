//! The bytes of a shared row: up to 256 values, each of which can be read without the others.
//!
//! ```text
//! directory | checksum, value | checksum, value | ... | the directory again, backwards
//! directory = checksum (4) | count (2) | count times: slot (1), length (2)
//! ```
//!
//! Either directory tells which values there were and where, so damage costs only those it touches.

use xxhash_rust::xxh3::xxh3_64_with_seed;

const CHECKSUM_BYTES: usize = 4;
const HEADER_BYTES: usize = CHECKSUM_BYTES + 2;
const ENTRY_BYTES: usize = 3;

fn checksum(bytes: &[u8], seed: u8) -> [u8; CHECKSUM_BYTES] {
    (xxh3_64_with_seed(bytes, seed.into()) as u32).to_le_bytes()
}

/// `bytes` after their checksum.
pub fn seal(bytes: &[u8], seed: u8) -> Vec<u8> {
    [&checksum(bytes, seed), bytes].concat()
}

pub fn unseal(sealed: &[u8], seed: u8) -> Option<&[u8]> {
    let (stated, bytes) = sealed.split_first_chunk()?;
    (*stated == checksum(bytes, seed)).then_some(bytes)
}

/// `None` when there are no values, and so no row.
pub fn encode<'a>(slots: impl Iterator<Item = (u8, &'a [u8])>) -> Option<Vec<u8>> {
    let slots = Some(Vec::from_iter(slots)).filter(|slots| !slots.is_empty())?;
    let mut directory = Vec::from((slots.len() as u16).to_le_bytes());
    for &(slot, value) in &slots {
        directory.push(slot);
        directory.extend((value.len() as u16).to_le_bytes());
    }
    let directory = seal(&directory, 0);
    let mut bytes = directory.clone();
    for (slot, value) in slots {
        bytes.extend(checksum(value, slot));
        bytes.extend_from_slice(value);
    }
    bytes.extend(directory.iter().rev());
    Some(bytes)
}

/// The entries of the directory that `bytes` start with.
fn read_directory<'a>(bytes: impl Iterator<Item = &'a u8> + Clone) -> Option<Vec<u8>> {
    let mut count = bytes.clone().skip(CHECKSUM_BYTES);
    let count = usize::from(u16::from_le_bytes([*count.next()?, *count.next()?]));
    let mut sealed = Vec::from_iter(bytes.take(HEADER_BYTES + count * ENTRY_BYTES).copied());
    unseal(&sealed, 0)?;
    Some(sealed.split_off(HEADER_BYTES))
}

/// Each slot with its value, which is empty if it is lost. `None` when both directories are damaged.
pub fn decode(bytes: &[u8]) -> Option<Vec<(u8, &[u8])>> {
    let entries = read_directory(bytes.iter()).or_else(|| read_directory(bytes.iter().rev()))?;
    let mut end = HEADER_BYTES + entries.len();
    let values = entries.chunks_exact(ENTRY_BYTES).map(|entry| {
        let (slot, start) = (entry[0], end);
        end += CHECKSUM_BYTES + usize::from(u16::from_le_bytes([entry[1], entry[2]]));
        let value = bytes.get(start..end).and_then(|sealed| unseal(sealed, slot));
        (slot, value.unwrap_or_default())
    });
    Some(values.collect())
}
