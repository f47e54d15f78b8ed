//! Backups that are encrypted with the recovery key.

use std::cell::RefCell;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

use age::DecryptError;
use age::stream::{StreamReader, StreamWriter};
use retrace_formats::Outlet;
use retrace_protocol::{Error, ErrorCode, Result, Time};

use super::source::{Blocks, ImportFile};
use crate::archive::Archive;
use crate::recovery_key::RecoveryKey;

const SIGNATURE: &[u8] = b"age-encryption.org/v1\n";

/// Encrypts a backup a chunk at a time.
pub struct Sealer {
    writer: StreamWriter<Outlet>,
    output: Outlet,
}

impl Sealer {
    pub async fn new(archive: &Archive) -> Result<Self> {
        let message = "Backups are set to be encrypted, but this device has no recovery key any \
                       more. Set up sync again, or turn off encryption in Settings.";
        let key = RecoveryKey::stored(archive).await?;
        let key = key.ok_or_else(|| Error::new(ErrorCode::WrongKey, message))?;
        let output = Outlet::default();
        Ok(Self { writer: key.encrypt(output.clone()).expect("memory takes any write"), output })
    }

    pub fn seal(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.writer.write_all(bytes).expect("memory takes any write");
        self.output.take()
    }

    pub fn finish(mut self, bytes: &[u8]) -> Vec<u8> {
        let sealed = self.seal(bytes);
        [sealed, self.writer.finish().expect("memory takes any write").take()].concat()
    }
}

struct Decrypted {
    name: String,
    size: u64,
    modified: Time,
    reader: RefCell<StreamReader<BufReader<Blocks>>>,
}

impl ImportFile for Decrypted {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn modified(&self) -> Time {
        self.modified
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut reader = self.reader.borrow_mut();
        reader.seek(SeekFrom::Start(offset))?;
        reader.read_exact(buffer)
    }
}

/// `file` itself, unless it is encrypted. Without `typed`, this device's own key is tried.
pub async fn decrypted(
    file: Rc<dyn ImportFile>,
    typed: Option<&str>,
    archive: &Archive,
) -> Result<Rc<dyn ImportFile>> {
    let mut start = [0; SIGNATURE.len()];
    let is_long_enough = file.size() >= start.len() as u64;
    if !is_long_enough || file.read_at(0, &mut start).is_err() || start != SIGNATURE {
        return Ok(file);
    }
    let (key, problem) = match typed {
        Some(typed) => (Some(RecoveryKey::parse(typed)?), "That key does not open this backup."),
        None => (RecoveryKey::stored(archive).await?, "This backup needs its recovery key."),
    };
    let wrong_key = || Error::new(ErrorCode::WrongKey, problem);
    let damaged = || Error::new(ErrorCode::BadFile, "This encrypted backup is cut off or damaged.");
    let mut reader =
        match key.ok_or_else(wrong_key)?.decrypt(BufReader::new(Blocks::new(file.clone()))) {
            Err(DecryptError::NoMatchingKeys) => return Err(wrong_key()),
            reader => reader.map_err(|_| damaged())?,
        };
    let size = reader.seek(SeekFrom::End(0)).map_err(|_| damaged())?;
    let name = file.name().trim_end_matches(".age").to_owned();
    Ok(Rc::new(Decrypted { name, size, modified: file.modified(), reader: reader.into() }))
}
