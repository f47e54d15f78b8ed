//! The one key that encrypts synced files and backups, as `age` files that any `age` 1.3 opens.

use std::io::{self, BufRead, Write};
use std::iter::once;

use age::pq::{Identity, Recipient};
use age::secrecy::ExposeSecret;
use age::stream::{StreamReader, StreamWriter};
use age::{DecryptError, Decryptor, Encryptor};
use retrace_protocol::{Error, ErrorCode, Result};
use sha2::{Digest, Sha256};

use crate::archive::Archive;
use crate::platform::Table;

/// In [`Table::Meta`].
pub const RECOVERY_KEY: &str = "recoveryKey";
const PREFIX: &str = "AGE-SECRET-KEY-";

pub struct RecoveryKey {
    identity: Identity,
    /// Whoever knows it can forge a file, so it is never written anywhere.
    recipient: Recipient,
}

impl RecoveryKey {
    fn of(identity: Identity) -> Self {
        Self { recipient: identity.to_public(), identity }
    }

    pub fn generate() -> Self {
        Self::of(Identity::generate())
    }

    /// In either case and with any spaces, or as the whole file that it was saved in.
    pub fn parse(typed: &str) -> Result<Self> {
        let lines =
            typed.lines().filter(|line| !line.trim_start_matches('\u{feff}').starts_with('#'));
        let key = String::from_iter(lines.flat_map(str::split_whitespace)).to_uppercase();
        let key = key.trim_start_matches('\u{feff}');
        let problem = match key.starts_with(PREFIX) {
            true => "That recovery key has a wrong or missing character. Check it and try again.",
            false => "That is not a recovery key. One starts with AGE-SECRET-KEY.",
        };
        key.parse().map(Self::of).map_err(|_| Error::new(ErrorCode::WrongKey, problem))
    }

    pub async fn stored(archive: &Archive) -> Result<Option<Self>> {
        let text = archive.records::<String>(Table::Meta, &[RECOVERY_KEY.into()]).await?.remove(0);
        Ok(text.and_then(|text| Self::parse(&text).ok()))
    }

    pub fn text(&self) -> String {
        self.identity.to_string().expose_secret().to_owned()
    }

    /// Tells this key's files from any others, and says nothing about the key.
    pub fn archive_id(&self) -> String {
        format!(
            "{:.12x}",
            Sha256::new().chain_update("archive").chain_update(self.text()).finalize()
        )
    }

    pub fn encrypt<W: Write>(&self, output: W) -> io::Result<StreamWriter<W>> {
        let encryptor = Encryptor::with_recipients(once(&self.recipient as _));
        encryptor.expect("there is one recipient").wrap_output(output)
    }

    /// Reading fails where the file has been changed or cut off.
    pub fn decrypt<R: BufRead>(&self, input: R) -> Result<StreamReader<R>, DecryptError> {
        Decryptor::new_buffered(input)?.decrypt(once(&self.identity as _))
    }
}
