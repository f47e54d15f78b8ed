//! A packed model for native programs, with its token table read from the file beside it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::format::DIMENSIONS;
use crate::model::{Model, ModelError, TABLE_ROW_BYTES};

pub struct ModelOnDisk {
    pub model: Model,
    table: Option<File>,
}

impl ModelOnDisk {
    /// The table of `NAME.bin`, if it has one, is `NAME.tokens`.
    pub fn open(path: &Path) -> io::Result<Self> {
        let model = Model::load(&fs::read(path)?).map_err(io::Error::other)?;
        Ok(Self { model, table: File::open(path.with_extension("tokens")).ok() })
    }

    pub fn embed(&self, text: &str) -> Result<[f32; DIMENSIONS], ModelError> {
        let numbers = self.model.table_rows(text);
        let mut rows = vec![0; numbers.len() * TABLE_ROW_BYTES];
        for (number, row) in numbers.into_iter().zip(rows.chunks_mut(TABLE_ROW_BYTES)) {
            let mut table = self.table.as_ref().ok_or(ModelError::NoTable)?;
            let sought = table.seek(SeekFrom::Start(u64::from(number) * row.len() as u64));
            sought.and_then(|_| table.read_exact(row)).map_err(|_| ModelError::NoTable)?;
        }
        self.model.embed_with(text, &rows)
    }
}
