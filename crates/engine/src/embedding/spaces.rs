//! The vector stores in use: the chosen model's, and a bundled one's while that catches up.

use std::collections::BTreeMap;
use std::rc::Rc;

use retrace_core::files::{FileResult, Files, Slots};
use retrace_core::vectors::{MAX_DIMENSIONS, VectorStore};
use retrace_protocol::{Error, ErrorCode, ItemId, Result};
use serde::{Deserialize, Serialize};

use crate::archive::{decode, encode};

/// Holds each model's dimensions, which only its first answer tells.
const SIZES_NAME: &str = "vector-sizes";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VectorModel {
    pub name: String,
    pub dimensions: usize,
}

pub struct Space {
    pub model: VectorModel,
    pub store: VectorStore,
}

pub struct Spaces {
    files: Rc<dyn Files>,
    sizes: BTreeMap<String, usize>,
    sizes_record: Slots,
    pub chosen_name: String,
    /// `None` until the chosen model has made a vector.
    pub chosen: Option<Space>,
    stand_in: Option<Space>,
    switch_finished: bool,
}

impl Space {
    fn open(files: &Rc<dyn Files>, name: &str, dimensions: usize) -> Self {
        let store = VectorStore::open(files.clone(), name, dimensions);
        Self { model: VectorModel { name: name.to_owned(), dimensions }, store }
    }
}

impl Spaces {
    pub fn open(files: Rc<dyn Files>, chosen: &str, bundled: &[&str]) -> Self {
        let (sizes_record, bytes) = Slots::open(files.clone(), SIZES_NAME);
        let sizes: BTreeMap<String, usize> =
            bytes.and_then(|bytes| decode(&bytes).ok()).unwrap_or_default();
        let open = |name: &str| Some(Space::open(&files, name, *sizes.get(name)?));
        let others = bundled.iter().filter(|&&name| name != chosen).filter_map(|name| open(name));
        let others = others.filter(|space| space.store.disk_bytes() > 0);
        Self {
            chosen: open(chosen),
            stand_in: others.max_by_key(|space| space.store.disk_bytes()),
            chosen_name: chosen.to_owned(),
            switch_finished: false,
            files,
            sizes,
            sizes_record,
        }
    }

    /// Says whether that changed which vectors there are. A server can swap the model behind a name.
    pub fn fit(&mut self, dimensions: usize) -> Result<bool> {
        if self.chosen.as_ref().is_some_and(|space| space.model.dimensions == dimensions) {
            return Ok(false);
        }
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            let message = format!(
                "The embedding model gave vectors of {dimensions} dimensions; \
                 Retrace takes 1 to {MAX_DIMENSIONS}."
            );
            return Err(Error::new(ErrorCode::Model, message));
        }
        self.sizes.insert(self.chosen_name.clone(), dimensions);
        self.sizes_record.save(&encode(&self.sizes))?;
        self.switch_finished = false;
        let space = Space::open(&self.files, &self.chosen_name, dimensions);
        let had_rows = space.store.disk_bytes() > 0;
        Ok(self.chosen.replace(space).is_some() || had_rows)
    }

    fn all(&self) -> impl Iterator<Item = &VectorStore> {
        self.chosen.iter().chain(&self.stand_in).map(|space| &space.store)
    }

    pub fn stores(&mut self) -> impl Iterator<Item = &mut VectorStore> {
        self.chosen.iter_mut().chain(&mut self.stand_in).map(|space| &mut space.store)
    }

    /// The one that searches use: whichever covers more of the archive.
    pub fn searched(&mut self) -> Option<&mut Space> {
        let spaces = self.stand_in.iter_mut().chain(&mut self.chosen);
        let rows = |space: &Space| space.store.disk_bytes() / space.model.dimensions as u64;
        spaces.filter(|space| rows(space) > 0).max_by_key(|space| rows(space))
    }

    pub fn named(&mut self, model: &VectorModel) -> Option<&mut VectorStore> {
        let mut spaces = self.chosen.iter_mut().chain(&mut self.stand_in);
        spaces.find(|space| space.model == *model).map(|space| &mut space.store)
    }

    pub fn fingerprint(&self, id: ItemId) -> u64 {
        self.chosen.as_ref().map_or(0, |space| space.store.fingerprint(id))
    }

    pub fn damage_found(&self) -> u64 {
        self.chosen.as_ref().map_or(0, |space| space.store.damage_found())
    }

    pub fn disk_bytes(&self) -> u64 {
        self.all().map(VectorStore::disk_bytes).sum()
    }

    pub fn is_loaded(&self) -> bool {
        self.all().all(VectorStore::is_loaded)
    }

    pub fn load_step(&mut self) -> FileResult<()> {
        self.stores().try_for_each(|store| store.load_step().map(drop))
    }

    pub fn flush(&mut self) -> FileResult<()> {
        self.stores().try_for_each(VectorStore::flush)
    }

    /// True when there was something to compact. Otherwise all that was written is now durable.
    pub fn compact_step(&mut self) -> FileResult<bool> {
        if let Some(store) = self.stores().find(|store| store.needs_compaction()) {
            return store.compact_step().map(|_| true);
        }
        self.flush().map(|()| false)
    }

    pub fn delete_unused(&self) -> FileResult<()> {
        VectorStore::delete_others(&*self.files, &self.all().collect::<Vec<_>>())
    }

    /// Other models' vectors stay until now, so that going back on a choice costs nothing.
    pub fn finish_switch(&mut self) -> FileResult<()> {
        if !self.switch_finished {
            self.flush()?;
            self.stand_in = None;
            self.delete_unused()?;
            self.switch_finished = true;
        }
        Ok(())
    }
}
