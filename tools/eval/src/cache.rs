//! Keeps a model's outputs on disk, so that a second run costs almost nothing.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

/// A file of `(hash of the input: u128 | f32 × width)*`.
pub struct Cache {
    file: File,
    outputs: HashMap<u128, Vec<f32>>,
}

impl Cache {
    pub fn open(path: &Path, width: usize) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        let bytes = fs::read(path)?;
        let records = bytes.chunks_exact(16 + 4 * width);
        // An interrupted run can leave part of a record.
        file.set_len((bytes.len() - records.remainder().len()) as u64)?;
        let outputs = records.filter_map(<[u8]>::split_first_chunk).map(|(key, values)| {
            let values = values.as_chunks().0.iter().copied().map(f32::from_le_bytes);
            (u128::from_le_bytes(*key), values.collect())
        });
        Ok(Self { file, outputs: outputs.collect() })
    }

    pub fn get(&self, input: &str) -> Option<Vec<f32>> {
        self.outputs.get(&xxh3_128(input.as_bytes())).cloned()
    }

    pub fn put(&mut self, input: &str, output: &[f32]) -> io::Result<()> {
        let key = xxh3_128(input.as_bytes());
        let values = output.iter().flat_map(|value| value.to_le_bytes());
        self.file.write_all(&key.to_le_bytes().into_iter().chain(values).collect::<Vec<_>>())?;
        self.outputs.insert(key, output.to_vec());
        Ok(())
    }
}
