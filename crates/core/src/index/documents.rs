//! A segment's documents: their keys, their field lengths, and which are deleted.
//!
//! Stored, they are the number of fields, the list of keys, and the list of every document's lengths.

use std::cell::OnceCell;

use serde::ser::{SerializeSeq, SerializeTuple};
use serde::{Deserialize, Serialize, Serializer};
use smallvec::SmallVec;

use super::bits::Bits;
use super::lengths::Lengths;

/// What changes after a segment is written, and so lives in the manifest.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Deletions {
    pub documents: Bits,
    /// One of them was removed for good, not just replaced, so a purge must rewrite the segment.
    pub holds_removed: bool,
}

/// One document's, by field.
pub type FieldLengths = SmallVec<[u32; 8]>;

#[derive(Default)]
pub struct Documents {
    pub fields: usize,
    pub keys: Vec<u32>,
    /// By field.
    pub lengths: Vec<Lengths>,
    pub deletions: Deletions,
    /// A new item's key is above this, so adding one searches no segment.
    highest_key: u32,
    /// The documents, by key and then by age. Searching never needs it.
    by_key: OnceCell<Vec<u32>>,
}

impl Documents {
    pub fn new(fields: usize) -> Self {
        let lengths = (0..fields).map(|_| Lengths::default()).collect();
        Self { fields, lengths, ..Self::default() }
    }

    /// `None` unless `bytes` hold whole documents. Fields added since they were stored are empty.
    pub fn decode(bytes: &[u8], fields: usize) -> Option<Self> {
        let ((stored_fields, keys, count), mut rest) =
            postcard::take_from_bytes::<(usize, Vec<u32>, usize)>(bytes).ok()?;
        if stored_fields > fields || keys.len().checked_mul(stored_fields) != Some(count) {
            return None;
        }
        let highest_key = keys.iter().copied().max().unwrap_or(0);
        let mut documents = Self { keys, highest_key, ..Self::new(fields) };
        for document in 0..documents.count() {
            for lengths in &mut documents.lengths[..stored_fields] {
                let length;
                (length, rest) = postcard::take_from_bytes(rest).ok()?;
                lengths.push(document, length);
            }
        }
        Some(documents)
    }

    pub fn shrink_to_fit(&mut self) {
        self.keys.shrink_to_fit();
        self.lengths.iter_mut().for_each(Lengths::shrink_to_fit);
    }

    /// Deleted documents included.
    pub fn count(&self) -> u32 {
        self.keys.len() as u32
    }

    pub fn deleted_count(&self) -> u32 {
        self.deletions.documents.count()
    }

    #[inline]
    pub fn is_live(&self, document: u32) -> bool {
        !self.deletions.documents.contains(document)
    }

    pub fn lengths_of(&self, document: u32) -> FieldLengths {
        self.lengths.iter().map(|lengths| lengths.get(document)).collect()
    }

    pub fn push(&mut self, key: u32, lengths: &[u32]) {
        let document = self.count();
        if let Some(by_key) = self.by_key.get_mut() {
            by_key.insert(end_of_key(by_key, &self.keys, key), document);
        }
        self.keys.push(key);
        self.highest_key = self.highest_key.max(key);
        self.lengths.iter_mut().zip(lengths).for_each(|(all, &length)| all.push(document, length));
    }

    /// The last document under `key`, even if it is deleted.
    pub fn find(&self, key: u32) -> Option<u32> {
        if key > self.highest_key {
            return None;
        }
        let by_key = self.by_key.get_or_init(|| {
            let mut documents = Vec::from_iter(0..self.count());
            documents.sort_by_key(|&document| self.keys[document as usize]);
            documents
        });
        let last = *by_key[..end_of_key(by_key, &self.keys, key)].last()?;
        (self.keys[last as usize] == key).then_some(last)
    }
}

fn end_of_key(by_key: &[u32], keys: &[u32], key: u32) -> usize {
    by_key.partition_point(|&document| keys[document as usize] <= key)
}

impl Serialize for Documents {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut parts = serializer.serialize_tuple(3)?;
        parts.serialize_element(&self.fields)?;
        parts.serialize_element(&self.keys)?;
        parts.serialize_element(&AllLengths(self))?;
        parts.end()
    }
}

struct AllLengths<'a>(&'a Documents);

impl Serialize for AllLengths<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Documents { keys, lengths, .. } = self.0;
        let mut list = serializer.serialize_seq(Some(keys.len() * lengths.len()))?;
        for document in 0..self.0.count() {
            lengths.iter().try_for_each(|field| list.serialize_element(&field.get(document)))?;
        }
        list.end()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::index::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn documents_are_stored_and_found_as_a_plain_table_is(
            table in vec((0..40u32, vec(prop_oneof![Just(0), 0..9u32, 65_534..65_538u32], 3)), 0..60),
        ) {
            let mut pushed = Documents::new(3);
            for (key, lengths) in &table {
                pushed.find(*key);
                pushed.push(*key, lengths);
            }
            let (keys, lengths): (Vec<u32>, Vec<Vec<u32>>) = table.into_iter().unzip();
            let bytes = postcard::to_allocvec(&pushed).unwrap();
            prop_assert_eq!(&bytes, &postcard::to_allocvec(&(3usize, &keys, lengths.concat())).unwrap());
            for documents in [pushed, Documents::decode(&bytes, 3).unwrap()] {
                for (document, lengths) in (0..).zip(&lengths) {
                    prop_assert_eq!(&documents.lengths_of(document)[..], lengths);
                }
                for key in 0..41 {
                    let plain = keys.iter().rposition(|&other| other == key);
                    prop_assert_eq!(documents.find(key), plain.map(|document| document as u32));
                }
            }
        }
    }
}
