//! One term's documents in one field, bit-packed in blocks, and its positions as varints.
//!
//! A block holds up to 128 postings: three 5-bit widths in a `u16`, then for each posting the gap
//! from the previous document, `frequency - 1` and `extra_bytes`, at those widths.

use smallvec::SmallVec;

use super::damaged;
use crate::files::FileResult;

const BLOCK_POSTINGS: usize = 128;
const WIDTH_BITS: usize = 5;
/// What eight bytes hold, wherever in the first a value starts.
const BITS_PER_LOAD: usize = 57;
pub const MAX_FREQUENCY: u32 = i32::MAX as u32;
/// [`decode`] loads eight bytes at a time, so it needs this many after the list.
pub const SLACK_BYTES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Posting {
    pub document: u32,
    pub frequency: u32,
    /// How many bytes the positions take beyond one each. With it, they can be skipped unread.
    pub extra_bytes: u32,
}

impl Posting {
    pub fn position_bytes(&self) -> usize {
        (self.frequency as usize).saturating_add(self.extra_bytes as usize)
    }
}

pub fn encode(postings: &[Posting], out: &mut Vec<u8>) {
    let mut next_document = 0;
    for block in postings.chunks(BLOCK_POSTINGS) {
        let mut all_bits = [0; 3];
        let mut next = next_document;
        for posting in block {
            let values = values(posting, &mut next);
            all_bits = [0, 1, 2].map(|nth| all_bits[nth] | values[nth]);
        }
        let widths = all_bits.map(|bits| u32::BITS - bits.leading_zeros());
        let header = widths[0] | widths[1] << WIDTH_BITS | widths[2] << (2 * WIDTH_BITS);
        out.extend_from_slice(&(header as u16).to_le_bytes());
        let (mut bits, mut filled) = (0u64, 0);
        for posting in block {
            for (value, width) in values(posting, &mut next_document).into_iter().zip(widths) {
                bits |= u64::from(value) << filled;
                filled += width;
                if filled >= 32 {
                    out.extend_from_slice(&(bits as u32).to_le_bytes());
                    (bits, filled) = (bits >> 32, filled - 32);
                }
            }
        }
        out.extend(bits.to_le_bytes().into_iter().take(filled.div_ceil(8) as usize));
    }
}

fn values(posting: &Posting, next_document: &mut u32) -> [u32; 3] {
    let gap = posting.document - std::mem::replace(next_document, posting.document + 1);
    [gap, posting.frequency - 1, posting.extra_bytes]
}

/// Calls `each` with `count` postings in rising order, all of documents below `documents`.
#[inline]
pub fn decode(
    mut bytes: &[u8],
    count: u32,
    documents: u32,
    mut each: impl FnMut(Posting),
) -> FileResult<()> {
    let bad = || damaged("a list of postings");
    let (mut left, mut next_document) = (count as usize, 0);
    while left > 0 {
        let postings = left.min(BLOCK_POSTINGS);
        let (header, packed) = bytes.split_first_chunk().ok_or_else(bad)?;
        let header = usize::from(u16::from_le_bytes(*header));
        let [gap_bits, frequency_bits, extra_bits] =
            [0, 1, 2].map(|nth| header >> (nth * WIDTH_BITS) & 31);
        let stride = gap_bits + frequency_bits + extra_bits;
        let length = (postings * stride).div_ceil(8);
        if packed.len() < length + SLACK_BYTES {
            return Err(bad());
        }
        let word_at = |bit: usize| {
            packed[bit / 8..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word)) >> (bit % 8)
        };
        for nth in 0..postings {
            let (bit, word) = (nth * stride, word_at(nth * stride));
            let value = |skip: usize, width: usize| {
                let bits = if stride <= BITS_PER_LOAD { word >> skip } else { word_at(bit + skip) };
                bits as u32 & ((1 << width) - 1)
            };
            let document = next_document + value(0, gap_bits);
            if document >= documents {
                return Err(bad());
            }
            next_document = document + 1;
            each(Posting {
                document,
                frequency: value(gap_bits, frequency_bits) + 1,
                extra_bytes: value(gap_bits + frequency_bits, extra_bits),
            });
        }
        bytes = &packed[length..];
        left -= postings;
    }
    Ok(())
}

/// Appends the distance from the previous position, and returns the bytes it took beyond one.
#[inline]
pub fn encode_position(mut gap: u32, out: &mut SmallVec<[u8; 8]>) -> u32 {
    let mut extra_bytes = 0;
    while gap >= 0x80 {
        out.push(gap as u8 | 0x80);
        gap >>= 7;
        extra_bytes += 1;
    }
    out.push(gap as u8);
    extra_bytes
}

/// Calls `each` with the positions of one posting, in rising order.
#[inline]
pub fn decode_positions(bytes: &[u8], mut each: impl FnMut(u32)) {
    let (mut position, mut shift) = (0u32, 0u32);
    for &byte in bytes {
        position = position.wrapping_add(u32::from(byte & 0x7f).wrapping_shl(shift));
        shift = shift.wrapping_add(7);
        if byte < 0x80 {
            each(position);
            shift = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::index::testing::seeded;

    /// Every width from no bits to 31 is about as likely.
    fn any_width() -> impl Strategy<Value = u32> {
        (0..MAX_FREQUENCY, 0..32u32).prop_map(|(value, shift)| value >> shift)
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn postings_round_trip(list in btree_map(any_width(), (any_width(), any_width()), 0..300)) {
            let postings: Vec<Posting> = list
                .into_iter()
                .map(|(document, (more, extra_bytes))| Posting { document, frequency: more + 1, extra_bytes })
                .collect();
            let (mut bytes, mut decoded) = (Vec::new(), Vec::new());
            encode(&postings, &mut bytes);
            bytes.extend([0xff; SLACK_BYTES]);
            decode(&bytes, postings.len() as u32, MAX_FREQUENCY, |p| decoded.push(p)).unwrap();
            prop_assert_eq!(decoded, postings);
        }

        #[test]
        fn positions_round_trip(gaps in vec(any_width().prop_map(|gap| gap >> 5), 0..30)) {
            let (mut bytes, mut decoded) = (SmallVec::new(), vec![0]);
            let extra: u32 = gaps.iter().map(|&gap| encode_position(gap, &mut bytes)).sum();
            prop_assert_eq!(bytes.len(), gaps.len() + extra as usize);
            decode_positions(&bytes, |position| decoded.push(position));
            prop_assert_eq!(decoded.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>(), gaps);
        }
    }
}
