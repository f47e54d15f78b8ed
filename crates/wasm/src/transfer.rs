//! Files that the user chose, read in slices.

use std::io;
use std::rc::Rc;

use js_sys::Uint8Array;
use retrace_engine::transfer::ImportFile;
use retrace_protocol::Time;
use web_sys::{File, FileReaderSync};

struct ChosenFile(File);

pub fn source(file: File) -> Rc<dyn ImportFile> {
    Rc::new(ChosenFile(file))
}

impl ImportFile for ChosenFile {
    fn name(&self) -> String {
        self.0.name()
    }

    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    fn modified(&self) -> Time {
        self.0.last_modified() as Time
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (start, end) = (offset as f64, (offset + buffer.len() as u64) as f64);
        let slice = self.0.slice_with_f64_and_f64(start, end);
        let read = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        match read.map(|bytes| Uint8Array::new(&bytes)) {
            Ok(bytes) if bytes.length() as usize == buffer.len() => {
                bytes.copy_to(buffer);
                Ok(())
            }
            _ => {
                Err(io::Error::other("it is a folder, or was moved or changed after it was chosen"))
            }
        }
    }
}
