//! A place for sync in memory, which can fail on command.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use async_trait::async_trait;
use retrace_protocol::sync::SyncPlace;
use retrace_protocol::{Error, ErrorCode, Result};

use crate::platform::{Place, Places};

/// Its clones are the same place.
#[derive(Clone, Default)]
pub struct MemoryPlace {
    pub files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    /// The name of each operation so far.
    pub calls: Rc<RefCell<Vec<&'static str>>>,
    /// How many more operations succeed. A write that fails leaves half its file.
    pub fails_after: Rc<Cell<Option<u32>>>,
}

impl MemoryPlace {
    fn admit(&self, call: &'static str) -> Result<()> {
        self.calls.borrow_mut().push(call);
        let left = self.fails_after.replace(self.fails_after.get().map(|it| it.saturating_sub(1)));
        match left {
            Some(0) => Err(Error::new(ErrorCode::Sync, "The place cannot be reached.")),
            _ => Ok(()),
        }
    }
}

impl Places for MemoryPlace {
    fn open(&self, _: &SyncPlace) -> Result<Rc<dyn Place>> {
        Ok(Rc::new(self.clone()))
    }
}

#[async_trait(?Send)]
impl Place for MemoryPlace {
    async fn list(&self) -> Result<Vec<(String, Option<u64>)>> {
        self.admit("list")?;
        let files = self.files.borrow();
        Ok(files.iter().map(|(name, bytes)| (name.clone(), Some(bytes.len() as u64))).collect())
    }

    async fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.admit("get").map(|()| self.files.borrow().get(name).cloned())
    }

    async fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let admitted = self.admit("put");
        let written = if admitted.is_ok() { bytes.len() } else { bytes.len() / 2 };
        self.files.borrow_mut().insert(name.to_owned(), bytes[..written].to_vec());
        admitted
    }

    async fn delete(&self, name: &str) -> Result<()> {
        self.admit("delete").map(|()| drop(self.files.borrow_mut().remove(name)))
    }
}
