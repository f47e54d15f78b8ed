//! Synchronous files on the origin private file system.
//!
//! Opening an OPFS handle is asynchronous, so every handle is opened up front and a few empty files
//! are kept ready. A file's real name means nothing: the name it goes by is in its first bytes.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::join_all;
use js_sys::{IteratorNext, Promise};
use retrace_core::files::{CREATES_PER_STEP, File, FileError, FileResult, Files, MAX_NAME_BYTES};
use retrace_protocol::Result;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    FileSystemDirectoryHandle, FileSystemFileHandle, FileSystemGetFileOptions,
    FileSystemReadWriteOptions, FileSystemSyncAccessHandle, WorkerGlobalScope,
};

use crate::errors::storage_error;

/// The name, padded with zeros.
const HEADER_BYTES: usize = MAX_NAME_BYTES + 4;
const SPARES: usize = CREATES_PER_STEP + 2;

async fn resolve<T: JsCast>(
    promise: Promise<impl wasm_bindgen::convert::FromWasmAbi + 'static>,
) -> FileResult<T> {
    let promise: Promise = promise.unchecked_into();
    Ok(JsFuture::from(promise).await.map_err(storage_error)?.unchecked_into())
}

struct Handle {
    access: FileSystemSyncAccessHandle,
    position: FileSystemReadWriteOptions,
}

impl Handle {
    async fn open(file: FileSystemFileHandle) -> FileResult<Rc<Self>> {
        let access = resolve(file.create_sync_access_handle()).await?;
        Ok(Rc::new(Self { access, position: FileSystemReadWriteOptions::new() }))
    }

    fn at(&self, offset: u64) -> &FileSystemReadWriteOptions {
        self.position.set_at(offset as f64);
        &self.position
    }

    fn name(&self) -> Option<String> {
        let mut header = [0; HEADER_BYTES];
        let read = self.access.read_with_u8_array_and_options(&mut header, self.at(0)).ok()?;
        let name = str::from_utf8(&header).ok()?.trim_end_matches('\0');
        (read as usize == HEADER_BYTES && !name.is_empty()).then(|| name.to_owned())
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> FileResult<()> {
        let written = self
            .access
            .write_with_u8_array_and_options(bytes, self.at(offset))
            .map_err(storage_error)?;
        if written as usize == bytes.len() { Ok(()) } else { Err(FileError::Full) }
    }

    fn wipe(&self) -> FileResult<()> {
        self.access.truncate_with_u32(0).map_err(storage_error)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.access.close();
    }
}

impl File for Handle {
    fn size(&self) -> u64 {
        (self.access.get_size().unwrap_or(0.0) as u64).saturating_sub(HEADER_BYTES as u64)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> FileResult<()> {
        let at = self.at(offset.saturating_add(HEADER_BYTES as u64));
        let read = self.access.read_with_u8_array_and_options(buffer, at).map_err(storage_error)?;
        if read as usize == buffer.len() {
            Ok(())
        } else {
            Err(FileError::Corrupt("a file ends early".into()))
        }
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> FileResult<()> {
        self.write(offset + HEADER_BYTES as u64, bytes)
    }

    fn truncate(&self, size: u64) -> FileResult<()> {
        self.access.truncate_with_f64((size + HEADER_BYTES as u64) as f64).map_err(storage_error)
    }

    fn flush(&self) -> FileResult<()> {
        self.access.flush().map_err(storage_error)
    }
}

pub struct Opfs {
    folder: FileSystemDirectoryHandle,
    named: RefCell<BTreeMap<String, Rc<Handle>>>,
    spares: RefCell<Vec<Rc<Handle>>>,
    next_number: Cell<u32>,
    opening: futures::lock::Mutex<()>,
}

impl Opfs {
    pub async fn open() -> Result<Rc<Self>> {
        let scope: WorkerGlobalScope = js_sys::global().unchecked_into();
        let folder: FileSystemDirectoryHandle =
            resolve(scope.navigator().storage().get_directory()).await?;
        let (listing, mut found, mut next_number) = (folder.values(), Vec::new(), 0);
        loop {
            let next: IteratorNext = resolve(listing.next().map_err(storage_error)?).await?;
            if next.done() {
                break;
            }
            let file: FileSystemFileHandle = JsValue::unchecked_into(next.value());
            if let Ok(number) = file.name().parse::<u32>() {
                next_number = next_number.max(number + 1);
                found.push(Handle::open(file));
            }
        }
        let (mut named, mut spares) = (BTreeMap::new(), Vec::new());
        for handle in join_all(found).await {
            let handle = handle?;
            match handle.name() {
                Some(name) => spares.extend(named.insert(name, handle)),
                None => spares.push(handle),
            }
        }
        Ok(Rc::new(Self {
            folder,
            named: named.into(),
            spares: spares.into(),
            next_number: next_number.into(),
            opening: Default::default(),
        }))
    }

    /// A failure here is reported by the `create` that finds no spare.
    pub async fn open_spares(&self) {
        let _alone = self.opening.lock().await;
        let options = FileSystemGetFileOptions::new();
        options.set_create(true);
        let missing = SPARES.saturating_sub(self.spares.borrow().len());
        let opened = join_all((0..missing).map(async |_| {
            let name = self.next_number.replace(self.next_number.get() + 1).to_string();
            Handle::open(resolve(self.folder.get_file_handle_with_options(&name, &options)).await?)
                .await
        }))
        .await;
        self.spares.borrow_mut().extend(opened.into_iter().flatten());
    }
}

impl Files for Opfs {
    fn list(&self) -> Vec<String> {
        self.named.borrow().keys().cloned().collect()
    }

    fn open(&self, name: &str) -> Option<Rc<dyn File>> {
        self.named.borrow().get(name).map(|handle| handle.clone() as Rc<dyn File>)
    }

    fn create(&self, name: &str) -> FileResult<Rc<dyn File>> {
        self.remove(name)?;
        let mut header = [0; HEADER_BYTES];
        header[..name.len()].copy_from_slice(name.as_bytes());
        let handle = self.spares.borrow().last().cloned();
        let handle = handle.ok_or_else(|| FileError::Io("no new file could be made".into()))?;
        handle.wipe()?;
        handle.write(0, &header)?;
        self.spares.borrow_mut().pop();
        self.named.borrow_mut().insert(name.to_owned(), handle.clone());
        Ok(handle)
    }

    fn remove(&self, name: &str) -> FileResult<()> {
        let Some(handle) = self.named.borrow().get(name).cloned() else { return Ok(()) };
        // Flushed, so that a crash cannot leave two files under one name.
        handle.wipe()?;
        handle.flush()?;
        self.named.borrow_mut().remove(name);
        self.spares.borrow_mut().push(handle);
        Ok(())
    }
}
