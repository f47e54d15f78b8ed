//! A folder of sync's encrypted files.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::rc::Rc;
use std::{fs, io};

use async_trait::async_trait;
use retrace_engine::platform::{Place, Places};
use retrace_protocol::sync::SyncPlace;
use retrace_protocol::{Error, ErrorCode, Result};

use crate::data_folder::{remove_file, replace_file};

pub struct PackFolder(pub PathBuf);

/// The folder may hold other things, and the browser names files in it.
fn is_pack(name: &str) -> bool {
    let is_plain = |stem: &str| stem.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    name.strip_suffix(".age").is_some_and(|stem| !stem.is_empty() && is_plain(stem))
}

impl PackFolder {
    pub fn failed(&self, why: io::Error) -> Error {
        Error::new(ErrorCode::Sync, format!("{} could not be used: {why}", self.0.display()))
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        let refused = || Error::bad_field("name", "it is not that of one of sync's files");
        is_pack(name).then(|| self.0.join(name)).ok_or_else(refused)
    }

    /// Each one's name and size, in order.
    pub fn files(&self) -> Result<Vec<(String, u64)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.0).map_err(|why| self.failed(why))? {
            let entry = entry.map_err(|why| self.failed(why))?;
            let name = entry.file_name().into_string().ok().filter(|name| is_pack(name));
            // Another device may have deleted it meanwhile.
            files.extend(name.zip(entry.metadata().ok().map(|metadata| metadata.len())));
        }
        files.sort();
        Ok(files)
    }

    /// Changes whenever a file comes, goes or grows.
    pub fn digest(&self) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        self.files()?.hash(&mut hasher);
        Ok(format!("{:x}", hasher.finish()))
    }

    pub fn open(&self, name: &str) -> Result<Option<fs::File>> {
        match fs::File::open(self.path(name)?) {
            Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some).map_err(|why| self.failed(why)),
        }
    }
}

#[async_trait(?Send)]
impl Place for PackFolder {
    async fn list(&self) -> Result<Vec<(String, Option<u64>)>> {
        Ok(self.files()?.into_iter().map(|(name, size)| (name, Some(size))).collect())
    }

    async fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(mut file) = self.open(name)? else { return Ok(None) };
        let mut bytes = Vec::new();
        io::copy(&mut file, &mut bytes).map_err(|why| self.failed(why))?;
        Ok(Some(bytes))
    }

    async fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        replace_file(&self.path(name)?, bytes).map_err(|why| self.failed(why))
    }

    async fn delete(&self, name: &str) -> Result<()> {
        remove_file(&self.path(name)?).map_err(|why| self.failed(why))
    }
}

pub struct Folders;

impl Places for Folders {
    fn open(&self, place: &SyncPlace) -> Result<Rc<dyn Place>> {
        match place {
            SyncPlace::Folder(path) => Ok(Rc::new(PackFolder(path.into()))),
            SyncPlace::Webdav(_) => Err(Error::bad_field("webdav", "the program has no network")),
        }
    }
}
