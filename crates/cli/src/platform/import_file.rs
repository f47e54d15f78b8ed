//! A file to import.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::UNIX_EPOCH;

use retrace_engine::platform::ImportFile;
use retrace_protocol::Time;

pub struct DiskFile {
    name: String,
    file: File,
    /// As it was when opened. An agent may be adding to it.
    metadata: Metadata,
}

impl DiskFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Before opening it, which a pipe would make wait.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("It is not a regular file. Save it as one first."));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, file: File::open(path)?, metadata })
    }
}

impl ImportFile for DiskFile {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn size(&self) -> u64 {
        self.metadata.len()
    }

    fn modified(&self) -> Time {
        let since = self.metadata.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
        since.unwrap_or_default().as_millis() as Time
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).read_exact(buffer)
    }
}
