//! The folder that holds the program's copy of the archive, which only the user can read.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone)]
pub struct DataFolder(PathBuf);

impl DataFolder {
    pub fn open(chosen: Option<PathBuf>) -> Result<Self> {
        let usual = || Some(dirs::data_local_dir()?.join("retrace").join("archive"));
        let path = chosen.or_else(usual).context("There is no home folder. Give --data.")?;
        let path = std::path::absolute(path)?;
        prepare(&path).with_context(|| format!("{} cannot hold the archive", path.display()))?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// These records only save work or say when it was done, so a lost one is an empty one.
    pub fn read<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        serde_json::from_slice(&fs::read(self.join(name)).unwrap_or_default()).unwrap_or_default()
    }

    pub fn write(&self, name: &str, record: &impl Serialize) -> Result<()> {
        Ok(replace_file(&self.join(name), &serde_json::to_vec(record)?)?)
    }
}

fn prepare(path: &Path) -> io::Result<()> {
    create_folder(path)?;
    // A folder that holds other things is left as it is. What is put there is private anyway.
    #[cfg(unix)]
    if fs::read_dir(path)?.next().is_none() {
        fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}

/// On Windows, what is under the user's profile is private by inheritance.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)
}

/// For reading and writing. It is made if it is missing.
pub fn open_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}

/// Nobody ever sees a part of it under its name.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let partial = path.with_file_name(format!(".{name}.{}", std::process::id()));
    let written = open_file(&partial).and_then(|mut file| {
        file.set_len(0)?;
        file.write_all(bytes)?;
        file.sync_data()
    });
    written.and_then(|()| fs::rename(&partial, path)).inspect_err(|_| drop(remove_file(&partial)))
}

/// A missing file is fine.
pub fn remove_file(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
