//! Lays a segment out, from lists given in the order of term and then field.
//!
//! ```text
//! segment = (positions… postings… block of terms)… documents directory footer
//! footer  = offset of documents: u32 | offset of directory: u32
//! ```

use serde::{Deserialize, Serialize};

use super::documents::Documents;
use super::insides::Insides;
use super::pages::Sink;
use super::postings::{self, Posting};
use super::terms::{BLOCK_TERMS, ListSize, StoredBlock, Strings};

/// Finds the block that a term would be in.
#[derive(Default, Serialize, Deserialize)]
pub struct Directory {
    pub first_terms: Strings,
    /// Where each block starts and ends.
    pub blocks: Vec<(u32, u32)>,
    /// The most postings that any term of each block has.
    pub peaks: Vec<u32>,
    pub insides: Insides,
}

#[derive(Default)]
pub struct SegmentWriter {
    pub sink: Sink,
    directory: Directory,
    block: StoredBlock,
    block_postings: Vec<u8>,
    last_term: String,
    last_term_postings: u32,
    block_peak: u32,
}

impl SegmentWriter {
    pub fn new(sink: Sink) -> Self {
        Self { sink, ..Self::default() }
    }

    /// A list with no postings leaves no trace, not even its term.
    pub fn add(&mut self, term: &str, field: usize, postings: &[Posting], positions: &[u8]) {
        if postings.is_empty() {
            return;
        }
        if self.block.term_count() == 0 || term != self.last_term {
            if self.block.term_count() == BLOCK_TERMS {
                self.end_block();
            }
            if self.block.term_count() == 0 {
                self.directory.first_terms.push(term);
            }
            self.block.push_term(term, &self.last_term);
            self.directory.insides.add_term(term);
            term.clone_into(&mut self.last_term);
            self.last_term_postings = 0;
        }
        self.last_term_postings += postings.len() as u32;
        self.block_peak = self.block_peak.max(self.last_term_postings);
        let start = self.block_postings.len();
        postings::encode(postings, &mut self.block_postings);
        self.sink.pending.extend_from_slice(positions);
        self.block.push_list(ListSize {
            field: field as u32,
            count: postings.len() as u32,
            postings: (self.block_postings.len() - start) as u32,
            positions: positions.len() as u32,
        });
    }

    pub fn finish(mut self, documents: &Documents) -> Sink {
        if self.block.term_count() > 0 {
            self.end_block();
        }
        let offsets = [append(&mut self.sink, documents), append(&mut self.sink, &self.directory)];
        self.sink.pending.extend(offsets.into_iter().flat_map(u32::to_le_bytes));
        self.sink
    }

    fn end_block(&mut self) {
        self.sink.pending.append(&mut self.block_postings);
        let start = append(&mut self.sink, &std::mem::take(&mut self.block));
        self.directory.blocks.push((start, self.sink.offset() as u32));
        self.directory.insides.end_block();
        self.directory.peaks.push(std::mem::take(&mut self.block_peak));
    }
}

/// Returns the offset that `value` starts at.
fn append(sink: &mut Sink, value: &impl Serialize) -> u32 {
    let start = sink.offset() as u32;
    sink.pending = serialise(value, std::mem::take(&mut sink.pending));
    start
}

pub fn serialise(value: &impl Serialize, after: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, after).expect("plain data always serialises into a vector")
}
