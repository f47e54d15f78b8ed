//! The word pieces, as a hash table that is built when packing and read in place.

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

pub const VOCABULARY_SIZE: usize = 30_522;
const SLOTS: usize = 1 << 16;
const TEXT_BYTES: usize = 200 * 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vocabulary {
    /// Ids, by linear probing. Id 0 is `[PAD]`, which no text yields, so it marks an empty slot.
    slots: [u16; SLOTS],
    /// Piece `id` is `text[starts[id]..starts[id + 1]]`.
    starts: [u32; (VOCABULARY_SIZE + 1).next_multiple_of(16)],
    text: [u8; TEXT_BYTES],
}

fn probes(piece: &[u8]) -> impl Iterator<Item = usize> + use<> {
    let first = xxh3_64(piece) as usize % SLOTS;
    (first..first + SLOTS).map(|slot| slot % SLOTS)
}

impl Vocabulary {
    pub fn id(&self, piece: &[u8]) -> Option<u32> {
        probes(piece)
            .map(|slot| usize::from(self.slots[slot]))
            .take_while(|id| (1..VOCABULARY_SIZE).contains(id))
            .find(|&id| {
                self.text.get(self.starts[id] as usize..self.starts[id + 1] as usize) == Some(piece)
            })
            .map(|id| id as u32)
    }

    /// Takes one piece a line, in the order of their ids. `None` if they do not fit.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn from_lines(lines: &str) -> Option<Box<Self>> {
        let mut table: Box<Self> = bytemuck::zeroed_box();
        let mut end = 0;
        for (id, piece) in lines.lines().map(str::as_bytes).enumerate() {
            table.text.get_mut(end..end + piece.len())?.copy_from_slice(piece);
            end += piece.len();
            *table.starts.get_mut(id + 1)? = end as u32;
            let slot = probes(piece).find(|&slot| table.slots[slot] == 0)?;
            table.slots[slot] = id as u16;
        }
        Some(table)
    }
}
